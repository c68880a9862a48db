//! What a process costs, from `/proc`.

use std::fmt;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

/// Linux reports times in hundredths of a second.
const TICKS: f64 = 100.0;

pub(crate) struct Usage {
    pub(crate) cpu_seconds: f64,
    pub(crate) seconds: f64,
    pub(crate) peak_mib: u64,
}

impl fmt::Display for Usage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{:.2} s of CPU in {:.2} s, {} MiB",
            self.cpu_seconds, self.seconds, self.peak_mib
        )
    }
}

/// The most memory that a running process has had resident.
pub(crate) fn peak_mib(process: u32) -> Option<u64> {
    let status = std::fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    let line = status
        .lines()
        .find_map(|line| line.strip_prefix("VmHWM:"))?;
    Some(line.trim_end_matches("kB").trim().parse::<u64>().ok()? >> 10)
}

/// User and system time, from this field of a process's `stat`.
fn cpu_from(process: &str, field: usize) -> f64 {
    let stat = std::fs::read_to_string(format!("/proc/{process}/stat")).unwrap();
    let fields = stat.rsplit(") ").next().unwrap().split(' ');
    fields
        .skip(field)
        .take(2)
        .map(|ticks| ticks.parse::<f64>().unwrap())
        .sum::<f64>()
        / TICKS
}

fn cpu_of_ended_children() -> f64 {
    cpu_from("self", 13)
}

/// Of all its threads.
pub(crate) fn cpu_seconds(process: u32) -> f64 {
    cpu_from(&process.to_string(), 11)
}

/// Runs a command that must succeed, without its output.
pub(crate) fn of(command: &mut Command) -> Usage {
    let (cpu_before, began, mut peak) = (cpu_of_ended_children(), Instant::now(), 0);
    let mut child = command.stdout(Stdio::null()).spawn().unwrap();
    while child.try_wait().unwrap().is_none() {
        peak = peak_mib(child.id()).unwrap_or(peak);
        std::thread::sleep(Duration::from_millis(5));
    }
    assert!(child.wait().unwrap().success());
    Usage {
        cpu_seconds: cpu_of_ended_children() - cpu_before,
        seconds: began.elapsed().as_secs_f64(),
        peak_mib: peak,
    }
}

/// The median, the 99th percentile and the largest.
pub(crate) fn quantiles(values: &mut [f64]) -> [f64; 3] {
    values.sort_by(f64::total_cmp);
    [50, 99, 100].map(|percent| values[(values.len() - 1) * percent / 100])
}
