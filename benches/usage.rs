//! What a process costs, from `/proc`.

use std::fmt;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use crate::support::Sandbox;

/// Linux reports times in hundredths of a second.
const TICKS_A_SECOND: f64 = 100.0;
/// Where a user time lies in `/proc/PID/stat`, counted from the field after the program's name.
/// The system time follows it.
const OWN_TIME_FIELD: usize = 11;
const ENDED_CHILDREN_TIME_FIELD: usize = 13;

pub(crate) struct Usage {
    /// This includes the processes that it has started.
    pub(crate) cpu_seconds: f64,
    pub(crate) own_cpu_seconds: f64,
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

fn has_ended(process: u32) -> bool {
    let stat = std::fs::read_to_string(format!("/proc/{process}/stat")).unwrap();
    stat.rsplit(") ").next().unwrap().starts_with('Z')
}

/// The start of a command that runs in `sandbox`, and keeps to one core with all that it starts.
pub(crate) fn on_first_core(sandbox: &Sandbox) -> Command {
    let mut command = Command::new("taskset");
    command.args(["-c", "0"]).current_dir(sandbox.path(""));
    sandbox.name_the_database(&mut command);
    command
}

/// Runs a command that must succeed, without its output.
pub(crate) fn of(command: &mut Command) -> Usage {
    let cpu_before = cpu_of_ended_children();
    let began = Instant::now();
    let mut child = command.stdout(Stdio::null()).spawn().unwrap();

    // A process that has ended keeps its times until it is waited for, but not its memory.
    let mut peak = 0;
    while !has_ended(child.id()) {
        peak = peak_mib(child.id()).unwrap_or(peak);
        std::thread::sleep(Duration::from_millis(5));
    }
    let own_cpu_seconds = cpu_seconds(child.id());
    assert!(child.wait().unwrap().success());
    Usage {
        cpu_seconds: cpu_of_ended_children() - cpu_before,
        own_cpu_seconds,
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

/// The median of some rounds, with their range.
pub(crate) fn spread(rounds: Vec<f64>) -> String {
    let least = rounds.iter().copied().fold(f64::INFINITY, f64::min);
    let Quantiles {
        median, largest, ..
    } = Quantiles::of(rounds);
    format!("{median:.2} ({least:.2} to {largest:.2})")
}
