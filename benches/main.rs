//! Measurements of the real binary, which are no part of the tests: `cargo bench -p banqi`.

#![allow(clippy::unwrap_used, dead_code, unused_imports, unused_macros)]

#[path = "../tests/support/mod.rs"]
mod support;

/// The most memory that a process has had resident so far, in KiB. It needs Linux.
fn peak_memory(process: u32) -> u64 {
    let status = std::fs::read_to_string(format!("/proc/{process}/status")).unwrap();
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap();
    line.trim_end_matches("kB").trim().parse().unwrap()
}

fn main() {
    let mut peaks = Vec::new();
    let games =
        support::besieged_tournament(|server| peaks.push(peak_memory(server.process.id()))).games();
    let timeouts = games.iter().filter(|game| game["reason"] == "timeout").count();
    println!(
        "siege: {} games, {timeouts} lost on time; the server grew from {} to {} MiB",
        games.len(),
        peaks[0] >> 10,
        peaks[1] >> 10
    );
}
