//! An engine's own process, without its children, and with its memory as it is at that moment.

use std::time::Duration;

use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, System};

use super::Usage;

pub(super) fn measure(engine: u32) -> Option<Usage> {
    let engine = Pid::from_u32(engine);
    let figures = ProcessRefreshKind::nothing().with_cpu().with_memory();
    let mut system = System::new().ok()?;
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[engine]), true, figures);

    let process = system.process(engine)?;
    Some(Usage {
        cpu_time: Duration::from_millis(process.accumulated_cpu_time()),
        peak_memory: process.memory(),
    })
}
