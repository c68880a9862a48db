//! Telling an engine's crash from a stop of all processes.
//!
//! A service manager, or a machine that shuts down, signals the engines together with the bridge,
//! and in any order. Nothing tells the bridge that its own signal is still to come, so it waits a
//! moment before it gives a game up. A bridge that is stopped meanwhile gives up nothing.

use std::time::Duration;

use crate::fault::Fault;

const AFTER_STOP_SIGNAL: Duration = Duration::from_secs(2);
/// An engine may catch the signal, and then end in any way.
const AFTER_OTHER_FAULT: Duration = Duration::from_millis(500);

/// How long to keep `fault` from the server. This leaves half of the engine's `time_left`, so that
/// a real crash is not recorded as a loss on time.
pub(crate) fn before_reporting(fault: &Fault, time_left: Duration) -> Duration {
    let grace = if fault.is_stop_signal() {
        AFTER_STOP_SIGNAL
    } else {
        AFTER_OTHER_FAULT
    };
    grace.min(time_left / 2)
}
