//! One database, and any number of tournaments whose players share its ports.

use std::net::SocketAddr;
use std::sync::{Arc, Mutex};

use banqi_protocol::{ErrorCode, Hello};
use banqi_store::{Fault, Journal, Store, TournamentWriter};
use banqi_tournament::{Format, TournamentId, find_name};
use tokio::io::DuplexStream;
use tokio::sync::oneshot;
use tokio::task::JoinSet;
use tokio_util::sync::CancellationToken;

use crate::admin::{AdminError, Status};
use crate::answer::await_answer;
use crate::error::HostError;
use crate::health::{Health, SetAside};
use crate::lock::lock;
use crate::net::connection;
use crate::net::in_process::{self, Channels};
use crate::net::limiter::ConnectionLimiter;
use crate::net::listener::Listener;
use crate::net::logins::Logins;
use crate::tournament::{PreparedTournament, Setup, TournamentHandle};
use crate::wire;

#[derive(Clone, Debug)]
pub struct Server {
    pub(crate) store: Store,
    pub(crate) journal: Journal,
    pub(crate) logins: Arc<Logins>,
    /// Where remote players connect.
    pub(crate) address: SocketAddr,
    hosted: Arc<Mutex<Vec<TournamentHandle>>>,
    /// The limit on browsers that have not logged in.
    browsers: Arc<ConnectionLimiter>,
}

impl Server {
    /// The most connections to the players' port that have not logged in.
    pub const MOST_STRANGERS: usize = 1024;
    const MOST_STRANGE_BROWSERS: usize = 128;

    pub fn new(store: Store, address: SocketAddr) -> Self {
        Self {
            journal: Journal::start(&store),
            logins: Arc::new(Logins::new(store.clone())),
            hosted: Arc::default(),
            browsers: ConnectionLimiter::new(Self::MOST_STRANGE_BROWSERS),
            store,
            address,
        }
    }

    /// Stores the tournament, or takes up the stored one of its name, and lets its players in.
    pub async fn prepare(&self, setup: Setup) -> Result<PreparedTournament, HostError> {
        let name = setup.definition.name.clone();
        if self
            .tournaments()
            .iter()
            .any(|hosted| hosted.name() == name)
        {
            return Err(HostError::AlreadyHosted(name));
        }

        let prepared = PreparedTournament::new(setup, self).await?;
        lock(&self.hosted).push(prepared.handle());
        lock(&self.logins.unhosted.standing_by).remove(&name);
        Ok(prepared)
    }

    /// Tells the tournament's players to try another server, until it is prepared here.
    pub fn stand_by(&self, tournament: &str) {
        lock(&self.logins.unhosted.standing_by).insert(tournament.into());
    }

    /// Stops offering a tournament that has failed. The organizer is told `cause`, and its players
    /// are told to try again later. `fault` is that of the database, if that is the cause.
    pub fn set_aside(&self, tournament: &str, cause: String, fault: Option<Fault>) {
        tracing::error!(
            tournament,
            "set aside until the server is started again: {cause}"
        );
        lock(&self.logins.unhosted.set_aside).insert(tournament.into(), SetAside { cause, fault });
        lock(&self.logins.unhosted.standing_by).remove(tournament);
        for failed in lock(&self.hosted).extract_if(.., |hosted| hosted.name() == tournament) {
            self.logins.revoke_all(failed.id());
            failed.set_aside.cancel();
        }
    }

    /// Lets another server host a tournament that this one does not.
    pub async fn give_up_lease(&self, tournament: &str) {
        let writer = TournamentWriter::new(&self.journal, tournament);
        if let Err(error) = writer.give_up_lease().await {
            tracing::error!(tournament, "cannot give up its lease: {error}");
        }
    }

    /// Waits for the answer to an organizer's request, or says why none comes.
    pub async fn await_answer<T>(&self, answer: oneshot::Receiver<T>) -> Result<T, AdminError> {
        await_answer(&self.store, answer).await
    }

    /// The tournaments that are being hosted.
    pub fn tournaments(&self) -> Vec<TournamentHandle> {
        lock(&self.hosted).clone()
    }

    pub fn hosted(&self, id: TournamentId) -> Option<TournamentHandle> {
        lock(&self.hosted)
            .iter()
            .find(|own| own.id() == id)
            .cloned()
    }

    /// The tournament in which visitors play, if this server hosts one.
    pub fn visitors(&self) -> Option<TournamentHandle> {
        let hosted = lock(&self.hosted);
        let is_open =
            |own: &&TournamentHandle| own.context.is_for_visitors && !own.context.is_finished();
        hosted.iter().find(is_open).cloned()
    }

    /// Tells whether a tournament is the one that `wanted` names, in whichever Unicode form. Without
    /// a name, each one is.
    fn name_filter(&self, wanted: Option<&str>) -> impl Fn(&str) -> bool + use<> {
        let unhosted = &self.logins.unhosted;
        let mut known: Vec<_> = lock(&self.hosted)
            .iter()
            .map(|hosted| hosted.name().to_owned())
            .collect();
        known.extend(lock(&unhosted.set_aside).keys().cloned());
        known.extend(lock(&unhosted.standing_by).iter().cloned());

        let names = known.iter().map(|name| (name.as_str(), name.as_str()));
        let meant = wanted.map(|wanted| find_name(wanted, names).unwrap_or(wanted).to_owned());
        move |name| meant.as_ref().is_none_or(|meant| meant == name)
    }

    /// The hosted tournament of that name. Without a name, this server must know of only one,
    /// apart from people's casual games.
    pub fn tournament(&self, name: Option<&str>) -> Result<TournamentHandle, AdminError> {
        let is_meant = self.name_filter(name);
        let hosted = self.tournaments();
        let mut meant: Vec<_> = hosted
            .iter()
            .filter(|hosted| is_meant(hosted.name()))
            .collect();
        if meant.len() > 1 {
            meant.retain(|hosted| hosted.terms().format != Format::Casual);
        }
        let set_aside = lock(&self.logins.unhosted.set_aside).clone();
        let failed = set_aside.iter().find(|(other, _)| is_meant(other));
        let stands_by = lock(&self.logins.unhosted.standing_by)
            .iter()
            .any(|other| is_meant(other));

        match (&meant[..], failed) {
            (&[only], None) if !stands_by => Ok(only.clone()),
            ([], Some((name, SetAside { cause, .. }))) => Err(AdminError::Refused(format!(
                "{name} is set aside until the server is started again: {cause}"
            ))),
            ([], None) if stands_by => Err(AdminError::Refused(
                "this server stands by; ask the one that hosts the tournament".into(),
            )),
            _ if hosted.is_empty() => Err(AdminError::Unknown(
                "this server hosts no tournament; create one".into(),
            )),
            _ => {
                let names: Vec<_> = hosted.iter().map(TournamentHandle::name).collect();
                Err(AdminError::Unknown(format!(
                    "name one of the tournaments {names:?} with --tournament"
                )))
            }
        }
    }

    /// The status of the tournament of that name, or without a name of each that is hosted or has
    /// been set aside.
    pub async fn statuses(&self, name: Option<&str>) -> Result<Vec<Status>, AdminError> {
        let is_meant = self.name_filter(name);
        let mut statuses = Vec::new();
        for hosted in self
            .tournaments()
            .iter()
            .filter(|hosted| is_meant(hosted.name()))
        {
            match hosted.status().await {
                Ok(status) => statuses.push(status),
                // It is listed below, with its cause.
                Err(_) if hosted.has_failed().await => {}
                Err(error) => return Err(error),
            }
        }
        for (failed, SetAside { cause, .. }) in &*lock(&self.logins.unhosted.set_aside) {
            if is_meant(failed) {
                statuses.push(Status::of_failed(failed, cause));
            }
        }

        let stands_by = !lock(&self.logins.unhosted.standing_by).is_empty();
        if statuses.is_empty() && (name.is_some() || stands_by) {
            // This fails, and says why the server has no status to give.
            self.tournament(name)?;
        }
        Ok(statuses)
    }

    pub fn health(&self) -> Health {
        let hosted = self.tournaments();
        let failed_act = |hosted: &TournamentHandle| {
            let fault = lock(&hosted.context.fault_of_an_act).clone()?;
            Some((hosted.name().to_owned(), fault))
        };
        let set_aside = lock(&self.logins.unhosted.set_aside).clone();
        Health {
            failure: self.store.failure(),
            hosts_any: !hosted.is_empty(),
            set_aside: set_aside.into_iter().collect(),
            failed_acts: hosted.iter().filter_map(failed_act).collect(),
        }
    }

    /// The metrics, in the `OpenMetrics` text format.
    pub fn metrics(&self) -> String {
        let as_gauge = |count: usize| i64::try_from(count).unwrap_or(i64::MAX);
        let hosted = self.tournaments();
        let open = hosted
            .iter()
            .map(|hosted| hosted.context.live_games.count())
            .sum();
        let set_aside = lock(&self.logins.unhosted.set_aside).len();

        let metrics = &self.logins.metrics;
        metrics.games_open.set(as_gauge(open));
        metrics.tournaments_set_aside.set(as_gauge(set_aside));
        metrics
            .database_failing
            .set(self.store.failure().is_some().into());
        metrics.text()
    }

    /// Logs in a player that runs inside this program.
    pub fn connect_in_process(&self, hello: Hello) -> Channels {
        in_process::connect(Arc::clone(&self.logins), hello)
    }

    /// Serves a person whose browser's lines are relayed through `pipe`, as any other client.
    pub async fn serve_browser(
        &self,
        pipe: DuplexStream,
        peer: SocketAddr,
        closing: CancellationToken,
    ) {
        let ticket = self.browsers.admit(peer.ip(), CancellationToken::new());
        let logins = Arc::clone(&self.logins);
        connection::serve_browser(pipe, peer, ticket, logins, closing).await;
    }

    /// Serves players' connections until `closing`, and then waits for their last lines to leave.
    pub async fn serve_players(self, mut listener: Listener, closing: CancellationToken) {
        let message = "the server has no room for another connection; try again soon";
        let refusal = wire::line(&wire::error(ErrorCode::Busy, message));
        let mut connections = JoinSet::new();
        while let Some((incoming, ticket)) =
            closing.run_until_cancelled(listener.accept(&refusal)).await
        {
            // The tasks that have ended are collected here, or the set would grow without limit.
            while connections.try_join_next().is_some() {}
            let logins = Arc::clone(&self.logins);
            connections.spawn(connection::serve(
                incoming,
                ticket,
                logins,
                closing.child_token(),
            ));
        }

        drop(listener);
        while connections.join_next().await.is_some() {}
    }
}
