use tokio::sync::oneshot;

/// A request to host a new tournament, which the website hands to whoever runs the server.
#[derive(Debug)]
pub struct Creation {
    /// The content of the tournament file.
    pub file: Vec<u8>,
    /// Takes the tournament's name, or what is wrong with the file.
    pub done: oneshot::Sender<Result<String, String>>,
}
