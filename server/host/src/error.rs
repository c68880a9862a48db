use banqi_store::StoreError;

#[derive(Debug, thiserror::Error)]
pub enum HostError {
    #[error(transparent)]
    Store(#[from] StoreError),
    #[error(
        "the stored tournament {name:?} has other settings:\n  {}\n\
         Nothing was changed. Go back to those to continue it, or choose a new name to start anew",
        differences.join("\n  ")
    )]
    Changed { name: String, differences: Vec<String> },
    #[error("a game stopped through a fault in banqi ({0}); run the same command again to resume")]
    Fault(#[from] tokio::task::JoinError),
}
