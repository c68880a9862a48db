//! Who may log in, and to which tournament.

use std::collections::HashMap;
use std::net::{IpAddr, SocketAddr};
use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use banqi_protocol::{ErrorCode, Hello, clean_text};
use banqi_tournament::{PlayerId, TokenHash};
use tokio::sync::mpsc;

use crate::allowance::Allowance;
use crate::context::Context;
use crate::crowd::network_of;
use crate::elsewhere::Elsewhere;
use crate::lobby::Visit;
use crate::metrics::Metrics;

/// Beyond this an address's failures are answered late and not logged. A right token always gets
/// in at once, so that a stranger behind the same address cannot lock a player out.
const FAILED_LOGINS: Allowance = Allowance::new(10, Duration::from_secs(6));
const FAILURE_DELAY: Duration = Duration::from_secs(2);
const MOST_REMEMBERED: usize = 4096;
/// Of one player, since each costs its lobby some work.
const LOGINS: Allowance = Allowance::new(1000, Duration::from_millis(10));

#[derive(Clone, Debug)]
pub(crate) struct Admission {
    pub(crate) context: Arc<Context>,
    pub(crate) lobby: mpsc::UnboundedSender<Visit>,
    pub(crate) player: PlayerId,
    /// Without one, the name alone lets the player in.
    pub(crate) token: Option<TokenHash>,
}

#[derive(Debug)]
pub(crate) struct Door {
    /// By name, oldest tournament first.
    players: Mutex<HashMap<String, Vec<(Admission, Allowance)>>>,
    pub(crate) elsewhere: Elsewhere,
    failures: Mutex<HashMap<IpAddr, Allowance>>,
    pub(crate) metrics: Arc<Metrics>,
}

impl Door {
    pub(crate) fn new(elsewhere: Elsewhere, metrics: Arc<Metrics>) -> Self {
        Self {
            players: Mutex::default(),
            elsewhere,
            failures: Mutex::default(),
            metrics,
        }
    }

    /// Lets `name` in, in place of any earlier admission to that tournament.
    pub(crate) fn enrol(&self, name: &str, admission: Admission) {
        let mut players = crate::lock(&self.players);
        let entered = players.entry(name.into()).or_default();
        entered.retain(|(other, _)| other.context.id != admission.context.id);
        entered.push((admission, LOGINS));
        entered.sort_by_key(|(admission, _)| admission.context.id);
    }

    /// On failure, what to tell the client.
    pub(crate) async fn identify(
        &self,
        hello: &Hello,
        peer: SocketAddr,
    ) -> Result<Admission, (ErrorCode, String)> {
        if let Some(found) = self.find(hello) {
            let (admission, delay) = found.map_err(|message| (ErrorCode::Unauthorized, message))?;
            if !delay.is_zero() {
                tokio::time::sleep(delay).await;
            }
            return Ok(admission);
        }
        if self.elsewhere.may_admit(hello).await {
            let message = "this server does not host your tournament now; try its other address";
            return Err((ErrorCode::Busy, message.into()));
        }
        self.metrics.failed_logins.inc();
        if self.allows_failure(peer.ip()) {
            let name = clean_text(&hello.name);
            tracing::warn!("{peer} was refused as {name:?}: unknown name or wrong token");
        } else {
            tokio::time::sleep(FAILURE_DELAY).await;
        }
        let message =
            "unknown name or wrong token; check both, and the tournament, with the organizer";
        Err((ErrorCode::Unauthorized, message.into()))
    }

    fn find(&self, hello: &Hello) -> Option<Result<(Admission, Duration), String>> {
        // Hashed first, so that an unknown name takes as long as a wrong token.
        let offered = hello.token.as_deref().map(TokenHash::of);
        let fits = |Admission { context, token, .. }: &Admission| {
            hello
                .tournament
                .as_ref()
                .is_none_or(|name| *name == context.name)
                && (token.is_none() || *token == offered)
        };
        let mut players = crate::lock(&self.players);
        let entered = players.get_mut(&hello.name)?;
        let is_finished = |entry: &Admission| entry.context.is_finished.load(Ordering::Relaxed);
        // An old token that still fits a finished tournament must not hide that it is wrong now.
        let must_be_running =
            hello.tournament.is_none() && entered.iter().any(|(entry, _)| !is_finished(entry));
        let fitting = entered
            .iter_mut()
            .filter(|(entry, _)| fits(entry) && !(must_be_running && is_finished(entry)));
        let (mut finished, mut running): (Vec<_>, Vec<_>) =
            fitting.partition(|(entry, _)| is_finished(entry));
        // A player who comes back in mid-game means the tournament that it is playing in.
        let is_playing = |entry: &Admission| entry.context.boards.has_player(&hello.name);
        if running.len() > 1 && running.iter().any(|(entry, _)| is_playing(entry)) {
            running.retain(|(entry, _)| is_playing(entry));
        }
        if running.len() > 1 {
            let names: Vec<_> = running
                .iter()
                .map(|(entry, _)| &entry.context.name)
                .collect();
            return Some(Err(format!(
                "this player is entered in {names:?}; name one as `tournament`"
            )));
        }
        let (admission, logins) = running.pop().or_else(|| finished.pop())?;
        Some(Ok((admission.clone(), logins.spend(crate::real_now()))))
    }

    fn allows_failure(&self, address: IpAddr) -> bool {
        let (mut failures, now) = (crate::lock(&self.failures), crate::real_now());
        if failures.len() >= MOST_REMEMBERED {
            failures.retain(|_, allowance| !allowance.is_restored(now));
        }
        failures.len() < MOST_REMEMBERED
            && failures
                .entry(network_of(address))
                .or_insert(FAILED_LOGINS)
                .allows(now)
    }
}
