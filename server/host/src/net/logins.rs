//! Who may log in, and to which tournament.

use std::collections::HashMap;
use std::net::{IpAddr, SocketAddr};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use banqi_formats::normal_name;
use banqi_protocol::{ErrorCode, ErrorReply, Hello, clean_text};
use banqi_store::Store;
use banqi_tournament::{Credential, Entrant, PlayerId, PlayerKind, TokenHash, TournamentId};
use governor::{DefaultKeyedRateLimiter, Quota, RateLimiter};
use nonzero_ext::nonzero;

use super::connection::Door;
use super::limiter::network_of;
use super::login_queue::LoginQueue;
use super::reception::Reception;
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
    /// Only a person may come by the browser, whose port may be open to more than the players' is.
    is_person: bool,
    credential: Credential,
    pub(crate) logins: LoginQueue,
}

impl Admission {
    pub(crate) fn new(
        context: Arc<Context>,
        mailbox: Mailbox,
        player: PlayerId,
        entrant: &Entrant,
        credential: Credential,
    ) -> Self {
        Self {
            context,
            mailbox,
            player,
            name: entrant.name.clone(),
            is_person: entrant.kind == PlayerKind::Human,
            credential,
            logins: LoginQueue::new(LOGINS),
        }
    }
}

#[derive(Debug)]
pub(crate) struct Logins {
    /// The admissions of each name in its normal form, with the oldest tournament first.
    admissions: Mutex<HashMap<String, Vec<Arc<Admission>>>>,
    receptions: Mutex<Vec<Arc<Reception>>>,
    failures: DefaultKeyedRateLimiter<IpAddr>,
    pub(crate) unhosted: UnhostedTournaments,
    pub(crate) metrics: Arc<Metrics>,
}

impl Logins {
    pub(crate) fn new(store: Store) -> Self {
        Self {
            admissions: Mutex::default(),
            receptions: Mutex::default(),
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

    /// Lets strangers register.
    pub(crate) fn open_reception(&self, reception: Reception) {
        lock(&self.receptions).push(Arc::new(reception));
    }

    /// Lets nobody into that tournament any more.
    pub(crate) fn revoke_all(&self, tournament: TournamentId) {
        lock(&self.receptions).retain(|reception| reception.context.id != tournament);
        for own in lock(&self.admissions).values_mut() {
            own.retain(|admission| admission.context.id != tournament);
        }
    }

    /// Finds the admission that `hello` claims or registers for, or what to tell the client.
    pub(crate) async fn identify(
        &self,
        hello: &Hello,
        token: Option<&TokenHash>,
        peer: SocketAddr,
        door: Door,
    ) -> Result<Arc<Admission>, ErrorReply> {
        if let Some(admission) = self.find(hello, token, door)? {
            return Ok(admission);
        }

        let reception = self.reception_for(hello, door)?;
        let is_meant_for_here = reception.is_some() && hello.tournament.is_some();
        let may_register_elsewhere = reception.is_none() && !self.is_entered(hello);
        let unhosted = &self.unhosted;
        if !is_meant_for_here
            && unhosted
                .may_admit(hello, token, may_register_elsewhere)
                .await
        {
            let message = "this server does not host your tournament now; try its other address, \
                           or ask the organizer";
            return Err(ErrorReply::new(ErrorCode::Busy, message));
        }

        let registered = match reception {
            Some(reception) => self.register(&reception, hello, peer, door).await,
            None => Err(unknown_or_wrong()),
        };
        if let Err(refusal) = &registered
            && refusal.code == ErrorCode::Unauthorized
        {
            self.metrics.failed_logins.inc();
            if self.is_failure_within_quota(peer.ip()) {
                let name = clean_text(&hello.name);
                let cause = refusal.message.split(';').next().unwrap_or_default();
                tracing::warn!("{peer} was refused as {name:?}: {cause}");
            } else {
                tokio::time::sleep(FAILURE_DELAY).await;
            }
        }
        registered
    }

    async fn register(
        &self,
        reception: &Reception,
        hello: &Hello,
        peer: SocketAddr,
        door: Door,
    ) -> Result<Arc<Admission>, ErrorReply> {
        let mut as_registered = Hello::new(reception.register(hello, peer).await?);
        as_registered.tournament = Some(reception.context.name.clone());
        let token = hello.token.as_deref().map(TokenHash::of);
        self.find(&as_registered, token.as_ref(), door)?
            .ok_or_else(unknown_or_wrong)
    }

    /// Finds the ladder that a stranger means. A player of another tournament who has mistyped its
    /// token must be told so, and not find itself on a ladder.
    fn reception_for(
        &self,
        hello: &Hello,
        door: Door,
    ) -> Result<Option<Arc<Reception>>, ErrorReply> {
        let mut meant = lock(&self.receptions).clone();
        meant.retain(|reception| reception.takes(hello, door));
        if hello.tournament.is_none() {
            let entered = self.admissions_of(hello);
            let is_entered_elsewhere = |reception: &Reception| {
                let is_other = |own: &Arc<Admission>| own.context.id != reception.context.id;
                entered
                    .iter()
                    .any(|own| is_other(own) && !own.context.is_finished())
            };
            meant.retain(|reception| !is_entered_elsewhere(reception));
        }

        if meant.len() > 1 {
            let names: Vec<_> = meant.iter().map(|own| &own.context.name).collect();
            let message =
                format!("this server has the ladders {names:?}; name one as `tournament`");
            return Err(ErrorReply::new(ErrorCode::Unauthorized, message));
        }
        Ok(meant.pop())
    }

    fn is_entered(&self, hello: &Hello) -> bool {
        let admissions = self.admissions_of(hello);
        admissions.iter().any(|own| !own.context.is_finished())
    }

    fn admissions_of(&self, hello: &Hello) -> Vec<Arc<Admission>> {
        let admissions = lock(&self.admissions);
        let own = admissions.get(&*normal_name(&hello.name));
        own.cloned().unwrap_or_default()
    }

    /// Fails if the name and the token fit several tournaments equally well.
    fn find(
        &self,
        hello: &Hello,
        token: Option<&TokenHash>,
        door: Door,
    ) -> Result<Option<Arc<Admission>>, ErrorReply> {
        let mut candidates = self.admissions_of(hello);
        candidates.retain(|admission| admission.is_person || door == Door::Players);
        if let Some(name) = &hello.tournament {
            let normal = normal_name(name);
            candidates.retain(|admission| normal_name(&admission.context.name) == normal);
            prefer(&mut candidates, |admission| admission.context.name == *name);
        }
        // An old token that still fits a finished tournament must not hide that it is wrong now.
        let has_unfinished = prefer(&mut candidates, |admission| {
            !admission.context.is_finished()
        });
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

fn unknown_or_wrong() -> ErrorReply {
    let message = "unknown name or wrong token; check both, and the tournament, with the organizer";
    ErrorReply::new(ErrorCode::Unauthorized, message)
}

/// Keeps only the preferred candidates, if there are any. Returns whether there are.
fn prefer(candidates: &mut Vec<Arc<Admission>>, is_preferred: impl Fn(&Admission) -> bool) -> bool {
    let has_preferred = candidates.iter().any(|admission| is_preferred(admission));
    if has_preferred {
        candidates.retain(|admission| is_preferred(admission));
    }
    has_preferred
}
