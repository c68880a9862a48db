//! What a process costs, from `/proc`.

use std::fmt;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

/// Linux reports times in hundredths of a second.
const TICKS_A_SECOND: f64 = 100.0;
/// Where a user time lies in `/proc/PID/stat`, counted from the field after the program's name.
/// The system time follows it.
const OWN_TIME_FIELD: usize = 11;
const ENDED_CHILDREN_TIME_FIELD: usize = 13;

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
    let kib: u64 = line.trim_end_matches("kB").trim().parse().ok()?;
    Some(kib / 1024)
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
        / TICKS_A_SECOND
}

fn cpu_of_ended_children() -> f64 {
    cpu_from("self", ENDED_CHILDREN_TIME_FIELD)
}

/// The CPU time of all the threads of a running process.
pub(crate) fn cpu_seconds(process: u32) -> f64 {
    cpu_from(&process.to_string(), OWN_TIME_FIELD)
}

/// Runs a command that must succeed, without its output.
pub(crate) fn of(command: &mut Command) -> Usage {
    let cpu_before = cpu_of_ended_children();
    let began = Instant::now();
    let mut child = command.stdout(Stdio::null()).spawn().unwrap();

    let mut peak = 0;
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

pub(crate) struct Quantiles {
    pub(crate) median: f64,
    pub(crate) percentile_99: f64,
    pub(crate) largest: f64,
}

impl Quantiles {
    /// There must be at least one value.
    pub(crate) fn of(mut values: Vec<f64>) -> Self {
        values.sort_by(f64::total_cmp);
        let at = |percent: usize| values[(values.len() - 1) * percent / 100];
        Self {
            median: at(50),
            percentile_99: at(99),
            largest: at(100),
        }
    }
}
