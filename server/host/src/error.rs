use banqi_store::StoreError;
use banqi_tournament::Refusal;

/// Why a tournament cannot be hosted, or cannot go on.
#[derive(Debug, thiserror::Error)]
pub enum HostError {
    #[error(transparent)]
    Store(#[from] StoreError),
    #[error(transparent)]
    Refused(#[from] Refusal),
    #[error("{0:?} is being hosted already; give the new tournament another name")]
    AlreadyHosted(String),
    #[error("a game stopped through a fault in banqi ({0}); run the same command again to resume")]
    Panic(#[from] tokio::task::JoinError),
}
