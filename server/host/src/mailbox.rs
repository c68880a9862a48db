//! What other tasks send to a tournament's task.

use std::sync::Arc;

use banqi_store::StoredAct;
use banqi_tournament::{Act, Applicant, Refusal, TokenHash, Wishes};
use tokio::sync::{mpsc, oneshot};
use tokio_util::sync::CancellationToken;

use crate::admin::{AdminError, Status};
use crate::listed_games::ListedGames;
use crate::net::session::Session;
use crate::tournament::LadderStatus;

/// This queue stays short, since each sender waits for its answer and logins are paced.
pub(crate) type Mailbox = mpsc::UnboundedSender<Message>;

#[derive(Debug)]
pub(crate) enum Message {
    Login(Login),
    Logout(Arc<Session>),
    /// This is answered with the name under which the applicant may log in.
    Register(Box<Applicant>, oneshot::Sender<Result<String, Refusal>>),
    Status(oneshot::Sender<Status>),
    LadderStatus(oneshot::Sender<Option<LadderStatus>>),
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
    pub(crate) listed: ListedGames,
    /// The games that it wants include all that it has listed.
    pub(crate) wishes: Wishes,
    /// This is cancelled when a newer login of that player comes.
    pub(crate) replaced: CancellationToken,
    /// This is answered once the session has been seated at its games.
    pub(crate) seated: oneshot::Sender<()>,
}
