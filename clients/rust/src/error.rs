use banqi_protocol::{ErrorReply, clean_text};

/// Why a client gave up before its tournament ended.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// No connection could be made within the client's patience.
    #[error("cannot reach {address}: {cause}; check the address, and that the server is running")]
    #[non_exhaustive]
    Unreachable {
        /// The server's address.
        address: String,
        /// What went wrong on the last try.
        cause: String,
    },
    /// The server closed the connection, and logging in again would not help.
    #[error("the server closed the connection: {}", clean_text(&.0.message))]
    Refused(ErrorReply),
    /// The server could not be told from an impostor, or does not use TLS.
    #[error("TLS failed: {0}")]
    Tls(String),
    /// The server sent something that the protocol or the rules do not allow.
    #[error("the server does not follow the banqi protocol: {}", clean_text(.0))]
    Protocol(String),
}
