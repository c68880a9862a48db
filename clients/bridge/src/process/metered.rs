//! An engine's processes, which are measured for as long as they are waited for.

use std::io;
use std::process::ExitStatus;
use std::time::Duration;

use tokio::time::{Instant, timeout_at};

use super::tree::ProcessTree;
use crate::usage::Meter;

/// The first measurements come soon, since a process may live for only one quick move.
const FIRST_INTERVAL: Duration = Duration::from_millis(10);
const LONGEST_INTERVAL: Duration = Duration::from_secs(1);

#[derive(Debug)]
pub(super) struct MeteredTree {
    tree: ProcessTree,
    meter: Option<Meter>,
    interval: Duration,
    next_measurement: Instant,
}

impl MeteredTree {
    pub(super) fn new(tree: ProcessTree, meter: Option<Meter>) -> Self {
        if let Some(meter) = &meter {
            meter.start(tree.id());
        }
        Self {
            tree,
            meter,
            interval: FIRST_INTERVAL,
            next_measurement: Instant::now() + FIRST_INTERVAL,
        }
    }

    /// Waits for the engine alone. It is safe to cancel.
    pub(super) async fn wait(&mut self) -> io::Result<ExitStatus> {
        while let Some(meter) = &self.meter {
            let ended = timeout_at(self.next_measurement, self.tree.ended()).await;
            meter.read();
            if ended.is_ok() {
                self.stop_measuring();
            }
            self.interval = LONGEST_INTERVAL.min(2 * self.interval);
            self.next_measurement = Instant::now() + self.interval;
        }
        self.tree.wait().await
    }

    pub(super) fn kill(&mut self) {
        self.stop_measuring();
        self.tree.kill();
    }

    fn stop_measuring(&mut self) {
        if let Some(meter) = self.meter.take() {
            meter.stop();
        }
    }
}

impl Drop for MeteredTree {
    fn drop(&mut self) {
        self.stop_measuring();
    }
}
