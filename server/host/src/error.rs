use banqi_rules::Reason;
use banqi_store::StoreError;
use banqi_tournament::Refusal;

/// Why a tournament cannot be hosted, or cannot go on.
#[derive(Debug, thiserror::Error)]
pub enum HostError {
    #[error(transparent)]
    Store(#[from] StoreError),
    /// A game has stopped, so its tournament cannot go on, whatever the fault is.
    #[error(transparent)]
    Game(StoreError),
    #[error(transparent)]
    Refused(#[from] Refusal),
    #[error("{0:?} is being hosted already; give the new tournament another name")]
    AlreadyHosted(String),
    #[error(
        "{player} has lost by {reason} before it has made any move on this machine, so this worker \
         leaves without storing that pair; try the engine with `banqi check-engine`"
    )]
    NeverMoves { player: String, reason: Reason },
    #[error("a game stopped through a fault in banqi ({0}); run the same command again to resume")]
    Panic(#[from] tokio::task::JoinError),
}

impl HostError {
    /// The database's error, if that is the cause.
    pub const fn store_error(&self) -> Option<&StoreError> {
        match self {
            Self::Store(error) | Self::Game(error) => Some(error),
            _ => None,
        }
    }
}
