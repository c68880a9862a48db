//! A connection to a server in the same program, which passes messages as they are.

use banqi_protocol::{ClientMessage, Hello, ServerMessage};
use tokio::sync::mpsc;

/// The client's ends of a connection. The server closes it by dropping the other ends.
pub(crate) type Channels = (
    mpsc::UnboundedSender<ClientMessage>,
    mpsc::UnboundedReceiver<ServerMessage>,
);

/// Opens a connection, and logs in on it.
pub(crate) type Connect = Box<dyn FnMut(Hello) -> Channels + Send>;
