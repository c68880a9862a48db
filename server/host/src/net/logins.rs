//! Who may log in, and to which tournament.

use std::collections::HashMap;
use std::net::{IpAddr, SocketAddr};
use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use banqi_formats::normal_name;
use banqi_protocol::{ErrorCode, ErrorReply, Hello, clean_text};
use banqi_store::Store;
use banqi_tournament::{Credential, PlayerId, TokenHash, TournamentId};
use governor::{DefaultKeyedRateLimiter, Quota, RateLimiter};
use nonzero_ext::nonzero;

use super::limiter::network_of;
use super::login_queue::LoginQueue;
use super::unhosted::UnhostedTournaments;
use crate::context::Context;
use crate::lock::lock;
use crate::mailbox::Mailbox;
use crate::metrics::Metrics;

/// Beyond this, an address's failures are answered late and are not logged. A right token always
/// gets in at once, so that a stranger behind the same address cannot lock a player out.
const FAILED_LOGINS: Quota = Quota::per_minute(nonzero!(10_u32));
const FAILURE_DELAY: Duration = Duration::from_secs(2);
const MOST_ADDRESSES_REMEMBERED: usize = 4096;
/// One player's logins are slowed beyond this, since each costs its tournament some work.
const LOGINS: Quota = Quota::per_second(nonzero!(100_u32)).allow_burst(nonzero!(1000_u32));

/// One player's right to log in to one tournament.
#[derive(Debug)]
pub(crate) struct Admission {
    pub(crate) context: Arc<Context>,
    pub(crate) mailbox: Mailbox,
    pub(crate) player: PlayerId,
    /// The player's name, in the Unicode form that its tournament has stored.
    pub(crate) name: String,
    credential: Credential,
    pub(crate) logins: LoginQueue,
}

impl Admission {
    pub(crate) fn new(
        context: Arc<Context>,
        mailbox: Mailbox,
        player: PlayerId,
        name: String,
        credential: Credential,
    ) -> Self {
        Self {
            context,
            mailbox,
            player,
            name,
            credential,
            logins: LoginQueue::new(LOGINS),
        }
    }

    fn is_finished(&self) -> bool {
        self.context.is_finished.load(Ordering::Relaxed)
    }
}

#[derive(Debug)]
pub(crate) struct Logins {
    /// The admissions of each name in its normal form, with the oldest tournament first.
    admissions: Mutex<HashMap<String, Vec<Arc<Admission>>>>,
    failures: DefaultKeyedRateLimiter<IpAddr>,
    pub(crate) unhosted: UnhostedTournaments,
    pub(crate) metrics: Arc<Metrics>,
}

impl Logins {
    pub(crate) fn new(store: Store) -> Self {
        Self {
            admissions: Mutex::default(),
            failures: RateLimiter::keyed(FAILED_LOGINS),
            unhosted: UnhostedTournaments::new(store),
            metrics: Arc::new(Metrics::new()),
        }
    }

    /// Lets a player in, in place of any earlier admission to that tournament.
    pub(crate) fn admit(&self, admission: Admission) {
        let mut admissions = lock(&self.admissions);
        let own = admissions
            .entry(normal_name(&admission.name).into())
            .or_default();
        own.retain(|other| {
            other.context.id != admission.context.id || other.player != admission.player
        });
        own.push(Arc::new(admission));
        own.sort_by_key(|admission| admission.context.id);
    }

    /// Lets nobody into that tournament any more.
    pub(crate) fn revoke_all(&self, tournament: TournamentId) {
        for own in lock(&self.admissions).values_mut() {
            own.retain(|admission| admission.context.id != tournament);
        }
    }

    /// Finds the admission that `hello` claims, or what to tell the client.
    pub(crate) async fn identify(
        &self,
        hello: &Hello,
        token: Option<&TokenHash>,
        peer: SocketAddr,
    ) -> Result<Arc<Admission>, ErrorReply> {
        if let Some(admission) = self.find(hello, token)? {
            return Ok(admission);
        }
        if self.unhosted.may_admit(hello, token).await {
            let message = "this server does not host your tournament now; try its other address, \
                           or ask the organizer";
            return Err(ErrorReply::new(ErrorCode::Busy, message));
        }

        self.metrics.failed_logins.inc();
        if self.is_failure_within_quota(peer.ip()) {
            let name = clean_text(&hello.name);
            tracing::warn!("{peer} was refused as {name:?}: unknown name or wrong token");
        } else {
            tokio::time::sleep(FAILURE_DELAY).await;
        }
        let message =
            "unknown name or wrong token; check both, and the tournament, with the organizer";
        Err(ErrorReply::new(ErrorCode::Unauthorized, message))
    }

    /// Fails if the name and the token fit several tournaments equally well.
    fn find(
        &self,
        hello: &Hello,
        token: Option<&TokenHash>,
    ) -> Result<Option<Arc<Admission>>, ErrorReply> {
        let mut candidates = lock(&self.admissions)
            .get(&*normal_name(&hello.name))
            .cloned()
            .unwrap_or_default();
        if let Some(name) = &hello.tournament {
            let normal = normal_name(name);
            candidates.retain(|admission| normal_name(&admission.context.name) == normal);
            prefer(&mut candidates, |admission| admission.context.name == *name);
        }
        // An old token that still fits a finished tournament must not hide that it is wrong now.
        let has_unfinished = prefer(&mut candidates, |admission| !admission.is_finished());
        candidates.retain(|admission| admission.credential.admits(token));
        // Version 0.1 could enter two players under two forms of one name.
        prefer(&mut candidates, |admission| admission.name == hello.name);
        if has_unfinished && candidates.len() > 1 {
            // A player who comes back in mid-game means the tournament that it is playing in.
            prefer(&mut candidates, |admission| {
                admission.context.live_games.has_player(&admission.name)
            });
        }

        if has_unfinished && candidates.len() > 1 {
            let names: Vec<_> = candidates
                .iter()
                .map(|admission| &admission.context.name)
                .collect();
            let message = format!("this player is entered in {names:?}; name one as `tournament`");
            return Err(ErrorReply::new(ErrorCode::Unauthorized, message));
        }
        Ok(candidates.pop())
    }

    fn is_failure_within_quota(&self, address: IpAddr) -> bool {
        if self.failures.len() >= MOST_ADDRESSES_REMEMBERED {
            self.failures.retain_recent();
        }
        self.failures.len() < MOST_ADDRESSES_REMEMBERED
            && self.failures.check_key(&network_of(address)).is_ok()
    }
}

/// Keeps only the preferred candidates, if there are any. Returns whether there are.
fn prefer(candidates: &mut Vec<Arc<Admission>>, is_preferred: impl Fn(&Admission) -> bool) -> bool {
    let has_preferred = candidates.iter().any(|admission| is_preferred(admission));
    if has_preferred {
        candidates.retain(|admission| is_preferred(admission));
    }
    has_preferred
}
