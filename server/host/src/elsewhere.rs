//! The tournaments that other servers host, whose players are sent on and not turned away.

use std::collections::HashSet;
use std::sync::Mutex;
use std::time::Duration;

use banqi_protocol::Hello;
use banqi_store::{Store, StoredTournament};
use banqi_tournament::TokenHash;
use tokio::time::{Instant, sleep_until};

/// However many logins fail, the database is asked no oftener.
const READING_GAP: Duration = Duration::from_millis(250);

#[derive(Debug)]
pub(crate) struct Elsewhere {
    store: Store,
    /// Those that this server would host.
    pub(crate) standby: Mutex<HashSet<String>>,
    /// When the stored ones were last asked for, and what came unless the database failed.
    reading: tokio::sync::Mutex<Option<(Instant, Option<Vec<StoredTournament>>)>>,
}

impl Elsewhere {
    pub(crate) fn new(store: Store) -> Self {
        Self {
            store,
            standby: Mutex::default(),
            reading: tokio::sync::Mutex::default(),
        }
    }

    /// Whether another server may let in a player that this one does not.
    pub(crate) async fn may_admit(&self, hello: &Hello) -> bool {
        if self.store.location().path().is_some() {
            return false;
        }
        if hello
            .tournament
            .as_ref()
            .is_some_and(|name| crate::lock(&self.standby).contains(name))
        {
            return true;
        }
        // The reading must be newer than the login, since a tournament may be only just stored.
        let asked = Instant::now();
        let mut reading = self.reading.lock().await;
        let last = reading.as_ref().map(|(at, _)| *at);
        if last.is_none_or(|last| last < asked) {
            sleep_until(last.map_or(asked, |last| last + READING_GAP)).await;
            *reading = Some((Instant::now(), self.store.tournaments().all().await.ok()));
        }
        let Some((_, Some(tournaments))) = &*reading else {
            return true;
        };
        let offered = hello.token.as_deref().map(TokenHash::of);
        tournaments.iter().any(
            |StoredTournament {
                 definition,
                 course,
                 hosting,
                 ..
             }| {
                let key = hosting.keys.get(&hello.name);
                hello
                    .tournament
                    .as_ref()
                    .map_or(!course.is_finished, |name| *name == definition.name)
                    && key.is_some_and(|key| key.token.is_none() || key.token == offered)
            },
        )
    }
}
