//! Keeping this process to one thread and one core.

use std::process::{Command, Stdio};

use crate::support::raise_file_limit;

/// Runs `work`, and the local tasks that it spawns, on this thread.
pub(super) fn block_on<T>(work: impl Future<Output = T>) -> T {
    raise_file_limit();
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()
        .unwrap();
    tokio::task::LocalSet::new().block_on(&runtime, work)
}

/// Leaves the first core to the server while `work` runs.
pub(super) fn on_second_core(work: impl FnOnce()) {
    pin_this_process("1");
    work();
    pin_this_process("0-1");
}

fn pin_this_process(cores: &str) {
    let status = Command::new("taskset")
        .args(["-pc", cores, &std::process::id().to_string()])
        .stdout(Stdio::null())
        .status();
    let is_pinned = status.is_ok_and(|status| status.success());
    assert!(is_pinned, "this needs taskset and two cores");
}
