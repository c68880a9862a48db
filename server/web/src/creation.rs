use banqi_store::StoreError;
use tokio::sync::oneshot;

/// A request to host a new tournament, which the website hands to whoever runs the server.
#[derive(Debug)]
pub struct Creation {
    /// The content of the tournament file.
    pub file: Vec<u8>,
    /// Takes the tournament's name, or why there is none.
    pub done: oneshot::Sender<Result<String, CreationError>>,
}

#[derive(Debug)]
pub enum CreationError {
    /// Something is wrong with the file.
    File(String),
    Database(StoreError),
}
