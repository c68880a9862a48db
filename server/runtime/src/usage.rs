//! The tags that say which build of an engine played, and what it used.

use std::sync::Arc;

use banqi_bridge::Meters;
use banqi_formats::Record;
use banqi_host::EngineUsage;
use banqi_rules::Seat;

#[derive(Debug)]
pub(crate) struct UsageTags(pub(crate) Arc<Meters>);

impl EngineUsage for UsageTags {
    fn add_to(&self, record: &mut Record) {
        for (seat, prefix) in [(Seat::First, "First"), (Seat::Second, "Second")] {
            let Some((usage, sha256)) = record.id.and_then(|game| self.0.read(game, seat)) else {
                continue;
            };
            let mut add = |name, value| record.tags.insert(format!("{prefix}{name}"), value);
            add("Sha256", sha256);
            add("CpuTime", format!("{:.2}", usage.cpu_time.as_secs_f64()));
            if usage.peak_memory > 0 {
                add("PeakMemory", usage.peak_memory.to_string());
            }
        }
    }
}
