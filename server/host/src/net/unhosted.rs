//! The tournaments that this server knows of but does not host. Their players are told to try
//! again, and are not turned away for good.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Mutex;
use std::time::Duration;

use banqi_formats::normal_name;
use banqi_protocol::Hello;
use banqi_store::Store;
use banqi_tournament::{Registration, StoredTournament, TokenHash};
use tokio::time::{Instant, sleep_until};

use crate::health::SetAside;
use crate::lock::lock;

/// However many logins fail, the database is read no oftener than this.
const GAP_BETWEEN_READINGS: Duration = Duration::from_millis(250);

#[derive(Debug)]
pub(crate) struct UnhostedTournaments {
    store: Store,
    /// The names of those that this server would host if their host failed.
    pub(crate) standing_by: Mutex<BTreeSet<String>>,
    /// The names of those that have failed here, each with the cause.
    pub(crate) set_aside: Mutex<BTreeMap<String, SetAside>>,
    last_reading: tokio::sync::Mutex<Option<Reading>>,
}

#[derive(Debug)]
struct Reading {
    at: Instant,
    /// This is `None` if the database failed.
    tournaments: Option<Vec<StoredTournament>>,
}

impl UnhostedTournaments {
    pub(crate) fn new(store: Store) -> Self {
        Self {
            store,
            standing_by: Mutex::default(),
            set_aside: Mutex::default(),
            last_reading: tokio::sync::Mutex::default(),
        }
    }

    /// Whether a player that this server does not let in may get in later, or elsewhere. If it
    /// `may_register`, any open ladder counts.
    pub(crate) async fn may_admit(
        &self,
        hello: &Hello,
        token: Option<&TokenHash>,
        may_register: bool,
    ) -> bool {
        let is_only_server = self.store.location().path().is_some();
        if is_only_server && lock(&self.set_aside).is_empty() {
            return false;
        }
        if let Some(name) = &hello.tournament
            && lock(&self.standing_by)
                .iter()
                .any(|other| normal_name(other) == normal_name(name))
        {
            return true;
        }

        // The reading must be newer than the login, since a tournament may be only just stored.
        let asked = Instant::now();
        let mut reading = self.last_reading.lock().await;
        let last_read = reading.as_ref().map(|reading| reading.at);
        if last_read.is_none_or(|at| at < asked) {
            sleep_until(last_read.map_or(asked, |at| at + GAP_BETWEEN_READINGS)).await;
            *reading = Some(Reading {
                at: Instant::now(),
                tournaments: self.store.tournaments().all().await.ok(),
            });
        }

        let stored = reading
            .as_ref()
            .and_then(|reading| reading.tournaments.as_ref());
        stored.is_none_or(|all| {
            all.iter()
                .any(|tournament| admits(tournament, hello, token, may_register))
        })
    }
}

fn admits(
    tournament: &StoredTournament,
    hello: &Hello,
    token: Option<&TokenHash>,
    may_register: bool,
) -> bool {
    let is_meant = match &hello.tournament {
        Some(name) => normal_name(name) == normal_name(&tournament.definition.name),
        None => !tournament.state.is_finished,
    };
    let player = tournament.definition.spelling_of(&hello.name);
    let credential = tournament.hosting.credentials.get(&player);
    let is_open = matches!(tournament.hosting.registration, Registration::Open(_));
    let takes_strangers = may_register && is_open && !tournament.state.is_finished;
    is_meant && credential.map_or(takes_strangers, |credential| credential.admits(token))
}
