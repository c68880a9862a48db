use std::io;
use std::process::ExitStatus;

use banqi_protocol::DecodeError;
use bytesize::ByteSize;

// Unix's two errors for "too many open files" have no `ErrorKind` of their own.
const ENFILE: i32 = 23;
const EMFILE: i32 = 24;

/// How an engine has failed. The text goes into the game's record, so it names no path.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Fault {
    #[error("the engine could not be started: {0}")]
    Start(io::Error),
    #[error("the engine ended ({0})")]
    Ended(ExitStatus),
    #[error("the engine was killed for using more than its {0} of memory")]
    Memory(ByteSize),
    #[error("the engine closed its {0}")]
    Closed(&'static str),
    #[error("the engine refused to move: {0}")]
    Refused(String),
    #[error("the engine answered {got:?} instead of {wanted}")]
    Unexpected { got: String, wanted: &'static str },
    #[error("the engine ended ({0}) without writing move.txt")]
    NoMoveFile(ExitStatus),
    #[error("the bot sent a line that is no message: {0}")]
    BadMessage(DecodeError),
    #[error("{0}")]
    Reported(String),
    #[error("cannot {0}: {1}")]
    Io(&'static str, io::Error),
}

impl Fault {
    /// Whether this machine has run out of something, which is not the engine's doing.
    pub(crate) fn is_exhaustion(&self) -> bool {
        use io::ErrorKind::{OutOfMemory, QuotaExceeded, StorageFull, WouldBlock};
        let (Self::Start(cause) | Self::Io(_, cause)) = self else {
            return false;
        };
        let has_no_files = cfg!(unix) && matches!(cause.raw_os_error(), Some(ENFILE | EMFILE));
        has_no_files
            || matches!(
                cause.kind(),
                OutOfMemory | QuotaExceeded | StorageFull | WouldBlock
            )
    }

    pub(crate) fn is_stop_signal(&self) -> bool {
        matches!(self, &(Self::Ended(status) | Self::NoMoveFile(status)) if is_stop_signal(status))
    }

    pub(crate) fn io(what: &'static str) -> impl Fn(io::Error) -> Self {
        move |cause| Self::Io(what, cause)
    }
}

/// Whether a process has ended by one of the signals that ask it to stop.
#[cfg(unix)]
pub(crate) fn is_stop_signal(status: ExitStatus) -> bool {
    use std::os::unix::process::ExitStatusExt;

    use rustix::process::Signal;

    // A shell or a Java program that a signal ends exits with 128 plus its number.
    let signal = status.signal().or(status.code().map(|code| code - 128));
    [Signal::HUP, Signal::INT, Signal::TERM]
        .into_iter()
        .any(|stop| signal == Some(stop.as_raw()))
}

/// Whether a process has ended by Ctrl-Break, or with its console.
#[cfg(windows)]
pub(crate) fn is_stop_signal(status: ExitStatus) -> bool {
    status.code() == Some(windows::Win32::Foundation::STATUS_CONTROL_C_EXIT.0)
}
