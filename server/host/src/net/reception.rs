//! Where a login goes that fits no player: to a ladder that takes strangers.

use std::net::SocketAddr;
use std::sync::Arc;

use banqi_formats::normal_name;
use banqi_protocol::{ErrorCode, ErrorReply, Hello};
use banqi_tournament::{Applicant, Refusal};
use governor::{DefaultDirectRateLimiter, Quota, RateLimiter};
use nonzero_ext::nonzero;
use tokio::sync::oneshot;

use super::connection::Door;
use super::limiter::network_of;
use crate::context::Context;
use crate::mailbox::{Mailbox, Message};

/// Each seat that is taken is a commit, and visitors must not keep the database busy.
const VISITORS: Quota = Quota::per_second(nonzero!(4_u32)).allow_burst(nonzero!(32_u32));

#[derive(Debug)]
pub(crate) struct Reception {
    pub(crate) context: Arc<Context>,
    mailbox: Mailbox,
    visitors: DefaultDirectRateLimiter,
}

impl Reception {
    pub(crate) fn new(context: Arc<Context>, mailbox: Mailbox) -> Self {
        Self {
            context,
            mailbox,
            visitors: RateLimiter::direct(VISITORS),
        }
    }

    /// Whether this login may be meant for it. Visitors come by the browser, and bots do not.
    pub(super) fn takes(&self, hello: &Hello, door: Door) -> bool {
        let is_named = |name: &String| normal_name(name) == normal_name(&self.context.name);
        self.context.is_for_visitors == (door == Door::Browser)
            && !self.context.is_finished()
            && hello.tournament.as_ref().is_none_or(is_named)
    }

    /// Returns the name under which the client may log in.
    pub(super) async fn register(
        &self,
        hello: &Hello,
        peer: SocketAddr,
    ) -> Result<String, ErrorReply> {
        if self.context.is_for_visitors {
            self.visitors.until_ready().await;
        }
        let applicant = Applicant::new(
            &hello.name,
            hello.token.as_deref(),
            hello.join_code.as_deref(),
            network_of(peer.ip()),
        );
        let (reply, answer) = oneshot::channel();
        let _ = self
            .mailbox
            .send(Message::Register(Box::new(applicant), reply));

        let stopped =
            |_| ErrorReply::new(ErrorCode::Busy, "the ladder has stopped; try again soon");
        answer.await.map_err(stopped)?.map_err(|refusal| {
            let code = match refusal {
                Refusal::NoFreeSeat => ErrorCode::Busy,
                _ => ErrorCode::Unauthorized,
            };
            ErrorReply::new(code, refusal.to_string())
        })
    }
}
