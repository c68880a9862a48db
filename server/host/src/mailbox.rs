//! What other tasks send to a tournament's task.

use std::collections::BTreeSet;
use std::sync::Arc;

use banqi_protocol::ServerMessage;
use banqi_rules::GameId;
use banqi_store::StoredAct;
use banqi_tournament::{Act, TokenHash};
use tokio::sync::{mpsc, oneshot};

use crate::admin::{AdminError, Status};
use crate::net::session::Session;

/// The number of connections bounds this queue, since each sender waits for its answer.
pub(crate) type Mailbox = mpsc::UnboundedSender<Message>;

#[derive(Debug)]
pub(crate) enum Message {
    Login(Login),
    Logout(Arc<Session>),
    Status(oneshot::Sender<Status>),
    Act {
        act: Box<Act>,
        reason: Option<String>,
        reply: oneshot::Sender<Result<StoredAct, AdminError>>,
    },
}

/// A login, with what has become of the games that the client believes unfinished.
#[derive(Debug)]
pub(crate) struct Login {
    pub(crate) session: Arc<Session>,
    /// The token that the client offered.
    pub(crate) token: Option<TokenHash>,
    /// The games that were still open a moment ago.
    pub(crate) open: BTreeSet<GameId>,
    /// The `game_end` of each of the others.
    pub(crate) endings: Vec<ServerMessage>,
    /// This is answered once the session has been seated at its games.
    pub(crate) seated: oneshot::Sender<()>,
}
