//! An engine and its descendants, as `/proc` tells of them.
//!
//! The crate `sysinfo` gives neither the peak of the memory nor the time of children that have
//! ended, and it reads every process of the machine.

use std::fs;
use std::time::Duration;

use super::Usage;

const FEW_IDS: u32 = 32;

struct Stat {
    id: u32,
    parent: u32,
    /// Its own time, and that of the children that it has reaped.
    ticks: u64,
}

pub(super) fn measure(engine: u32) -> Option<Usage> {
    let mut family = vec![stat(engine)?];
    let mut others: Vec<_> = started_since(engine).into_iter().filter_map(stat).collect();
    let mut next = 0;
    while let Some(parent) = family.get(next).map(|process| process.id) {
        family.extend(others.extract_if(.., |other| other.parent == parent));
        next += 1;
    }

    let ticks: u64 = family.iter().map(|process| process.ticks).sum();
    Some(Usage {
        cpu_time: Duration::from_millis(ticks * 1000 / rustix::param::clock_ticks_per_second()),
        peak_memory: family.iter().filter_map(|own| peak_memory(own.id)).sum(),
    })
}

/// The processes whose ids were given out after `first`. Ids rise, and start again at their limit.
fn started_since(first: u32) -> Vec<u32> {
    let load = fs::read_to_string("/proc/loadavg").unwrap_or_default();
    let newest = load
        .split_whitespace()
        .nth(4)
        .and_then(|id| id.parse().ok());
    // Trying a few ids is much cheaper than listing every process.
    if let Some(newest) = newest.filter(|newest| (first..first + FEW_IDS).contains(newest)) {
        return (first + 1..=newest).collect();
    }

    let has_wrapped = newest.is_none_or(|newest| newest < first);
    let entries = fs::read_dir("/proc").into_iter().flatten().flatten();
    entries
        .filter_map(|entry| entry.file_name().to_str()?.parse().ok())
        .filter(|&id| id > first || has_wrapped && id < first)
        .collect()
}

fn stat(id: u32) -> Option<Stat> {
    let line = fs::read(format!("/proc/{id}/stat")).ok()?;
    // The program's name comes before these fields, and may hold any bytes.
    let after_name = line.rsplit(|&byte| byte == b')').next()?;
    let fields: Vec<_> = str::from_utf8(after_name)
        .ok()?
        .split_whitespace()
        .collect();

    // The id of a thread can be read too, and would count its process again.
    let is_thread = *fields.get(35)? == "-1";
    if is_thread {
        return None;
    }

    let times = fields.get(11..15)?.iter();
    Some(Stat {
        id,
        parent: fields.get(1)?.parse().ok()?,
        ticks: times.flat_map(|ticks| ticks.parse::<u64>()).sum(),
    })
}

fn peak_memory(id: u32) -> Option<u64> {
    let status = fs::read(format!("/proc/{id}/status")).ok()?;
    let status = String::from_utf8_lossy(&status);
    let figure = status
        .lines()
        .find_map(|line| line.strip_prefix("VmHWM:"))?;
    let kibibytes: u64 = figure.split_whitespace().next()?.parse().ok()?;
    Some(kibibytes << 10)
}
