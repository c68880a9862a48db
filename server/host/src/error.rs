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
    Changed {
        name: String,
        differences: Vec<String>,
    },
    #[error("{0:?} is being hosted already; give the new tournament another name")]
    AlreadyHosted(String),
    #[error(
        "{0} has no token, so anyone who can reach the server could play under that name; add the \
         line that `banqi token` prints"
    )]
    NoToken(String),
    #[error("a game stopped through a fault in banqi ({0}); run the same command again to resume")]
    Fault(#[from] tokio::task::JoinError),
}
