//! One database, one door, and any number of tournaments.

use std::sync::{Arc, Mutex};

use banqi_protocol::ErrorCode;
use banqi_store::{Journal, Store};
use tokio::task::JoinSet;
use tokio_util::sync::CancellationToken;

use crate::admin::AdminError;
use crate::door::Door;
use crate::elsewhere::Elsewhere;
use crate::error::HostError;
use crate::gate::Gate;
use crate::metrics::Metrics;
use crate::tournament::{Handle, Host, Setup};
use crate::{connection, wire};

#[derive(Clone, Debug)]
pub struct Server {
    pub(crate) store: Store,
    pub(crate) journal: Journal,
    pub(crate) door: Arc<Door>,
    /// Whether it listens beyond loopback, so that every remote player needs a token.
    pub(crate) is_public: bool,
    hosted: Arc<Mutex<Vec<Handle>>>,
}

impl Server {
    /// The most connections to the players' port that have not logged in.
    pub const MOST_STRANGERS: usize = 1024;

    pub fn new(store: Store, is_public: bool) -> Self {
        let journal = Journal::start(&store);
        let door = Door::new(Elsewhere::new(store.clone()), Arc::new(Metrics::new()));
        Self {
            store,
            journal,
            door: Arc::new(door),
            is_public,
            hosted: Arc::default(),
        }
    }

    /// Stores the tournament, or takes up the stored one of its name, and lets its players in.
    pub async fn prepare(&self, setup: Setup) -> Result<Host, HostError> {
        let name = &setup.definition.name;
        if self
            .tournaments()
            .iter()
            .any(|hosted| hosted.name() == name)
        {
            return Err(HostError::AlreadyHosted(name.clone()));
        }
        let host = Host::prepare(self, setup).await?;
        crate::lock(&self.hosted).push(host.handle());
        crate::lock(&self.door.elsewhere.standby).remove(host.handle().name());
        Ok(host)
    }

    /// Tells the tournament's players to try elsewhere, until it is prepared.
    pub fn stand_by(&self, tournament: &str) {
        crate::lock(&self.door.elsewhere.standby).insert(tournament.into());
    }

    pub fn stands_by(&self) -> bool {
        !crate::lock(&self.door.elsewhere.standby).is_empty()
    }

    pub fn tournaments(&self) -> Vec<Handle> {
        crate::lock(&self.hosted).clone()
    }

    /// The one of that name; or with no name, the only one that it hosts or stands by for.
    pub fn tournament(&self, name: Option<&str>) -> Result<Handle, AdminError> {
        let all = self.tournaments();
        let is_meant = |hosted: &&Handle| name.is_none_or(|name| hosted.name() == name);
        let names = || all.iter().map(Handle::name).collect::<Vec<_>>();
        let may_mean_another = crate::lock(&self.door.elsewhere.standby)
            .iter()
            .any(|other| name.is_none_or(|name| other == name));
        match all.iter().filter(is_meant).collect::<Vec<_>>()[..] {
            [only] if !may_mean_another => Ok(only.clone()),
            [] if may_mean_another => Err(AdminError::Refused(
                "this server stands by; ask the one that hosts the tournament".into(),
            )),
            _ if all.is_empty() => Err(AdminError::Unknown(
                "this server hosts no tournament; create one".into(),
            )),
            _ => Err(AdminError::Unknown(format!(
                "name one of the tournaments {:?} with --tournament",
                names()
            ))),
        }
    }

    pub fn is_database_failing(&self) -> bool {
        *self.journal.is_failing().borrow()
    }

    /// In the `OpenMetrics` text format.
    pub fn metrics(&self) -> String {
        let metrics = &self.door.metrics;
        let open: usize = self
            .tournaments()
            .iter()
            .map(|hosted| hosted.context.boards.len())
            .sum();
        metrics.games_open.set(open.try_into().unwrap_or(i64::MAX));
        metrics
            .database_failing
            .set(self.is_database_failing().into());
        metrics.text()
    }

    /// Serves players' connections until `closing`, then waits for their last lines to leave.
    pub async fn admit(self, mut gate: Gate, closing: CancellationToken) {
        let message = "the server has no room for another connection; try again soon";
        let refusal = wire::line(&wire::error(ErrorCode::Busy, message));
        let mut connections = JoinSet::new();
        while let Some((visitor, ticket)) = closing.run_until_cancelled(gate.accept(&refusal)).await
        {
            while connections.try_join_next().is_some() {}
            let door = Arc::clone(&self.door);
            connections.spawn(connection::serve(
                visitor,
                ticket,
                door,
                closing.child_token(),
            ));
        }
        drop(gate);
        while connections.join_next().await.is_some() {}
    }
}
