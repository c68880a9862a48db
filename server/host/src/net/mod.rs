//! Players' connections, from the listening port to a session that games can talk to.

mod arrival;
pub(crate) mod connection;
mod conversation;
pub(crate) mod features;
pub(crate) mod in_process;
pub(crate) mod limiter;
pub(crate) mod listener;
pub(crate) mod login_queue;
pub(crate) mod logins;
pub(crate) mod outbox;
pub(crate) mod postponed;
pub(crate) mod reception;
pub(crate) mod session;
pub(crate) mod tls;
pub(crate) mod unhosted;
