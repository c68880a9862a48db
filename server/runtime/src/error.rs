use banqi_bridge::BridgeError;
use banqi_config::FileError;
use banqi_host::HostError;
use banqi_store::{FaultKind, StoreError};
use banqi_tournament::Refusal;

use crate::address::ListenError;
use crate::admin_token::TokenFileError;
use crate::plan::PlanError;

/// Why a server cannot start, or one of its tournaments cannot go on.
#[derive(Debug, thiserror::Error)]
pub enum RuntimeError {
    #[error(transparent)]
    Listen(#[from] ListenError),
    #[error(transparent)]
    TokenFile(#[from] TokenFileError),
    #[error(transparent)]
    Host(#[from] HostError),
    #[error(transparent)]
    Plan(#[from] PlanError),
    #[error("a built-in bot stopped: {0}")]
    Bot(banqi_client::Error),
    #[error(transparent)]
    Engine(#[from] BridgeError),
    #[error(transparent)]
    File(#[from] FileError),
    #[error(
        "line {line}: a server starts no program that is named over HTTP; give this file to \
         `banqi serve`, or enter the engine as a remote player and run `banqi connect`"
    )]
    EngineOverHttp { line: usize },
    #[error(
        "line {line}: a server reads no network that is named over HTTP; give this file to \
         `banqi serve`, or enter the bot as a remote player and run `banqi bot`"
    )]
    NetworkOverHttp { line: usize },
    #[error("there is a tournament named {0:?} already; choose another name")]
    NameTaken(String),
}

impl RuntimeError {
    /// The database's error, if that is the cause.
    pub(crate) const fn store_error(&self) -> Option<&StoreError> {
        match self {
            Self::Host(error) => error.store_error(),
            _ => None,
        }
    }

    /// The database's error, if waiting may mend it.
    pub(crate) fn transient(&self) -> Option<&StoreError> {
        self.store_error()
            .filter(|error| error.kind() == FaultKind::Transient)
    }

    /// Whether the database as a whole has failed, and not just one tournament.
    pub(crate) fn is_of_the_database(&self) -> bool {
        self.store_error()
            .is_some_and(|error| error.kind() != FaultKind::Permanent)
    }

    /// Whether the tournament's own rules refused what they were given.
    pub(crate) const fn is_refusal(&self) -> bool {
        matches!(
            self,
            Self::Host(HostError::Refused(_) | HostError::AlreadyHosted(_))
        )
    }
}

impl From<StoreError> for RuntimeError {
    fn from(error: StoreError) -> Self {
        Self::Host(error.into())
    }
}

impl From<Refusal> for RuntimeError {
    fn from(refusal: Refusal) -> Self {
        Self::Host(refusal.into())
    }
}

impl From<tokio::task::JoinError> for RuntimeError {
    fn from(panic: tokio::task::JoinError) -> Self {
        Self::Host(panic.into())
    }
}
