use std::io;
use std::process::ExitStatus;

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
    #[error("the engine closed its {0}")]
    Closed(&'static str),
    #[error("the engine refused to move: {0}")]
    Refused(String),
    #[error("the engine answered {got:?} instead of {wanted}")]
    Unexpected { got: String, wanted: &'static str },
    #[error("the engine ended ({0}) without writing move.txt")]
    NoMoveFile(ExitStatus),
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

    pub(crate) fn io(what: &'static str) -> impl Fn(io::Error) -> Self {
        move |cause| Self::Io(what, cause)
    }
}
