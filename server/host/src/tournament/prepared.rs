//! A tournament between being stored and being played.

use std::collections::HashMap;
use std::fmt::Debug;
use std::sync::{Arc, Mutex};
use std::time::Instant;

use banqi_formats::Record;
use banqi_tournament::{
    Credential, Definition, Hosting, PauseCause, Registration, StoredTournament, TokenHash,
    Tournament, UpdateStep,
};
use tokio::sync::mpsc;
use tokio_util::sync::CancellationToken;
use tracing::Instrument;

use super::event::Event;
use super::handle::TournamentHandle;
use super::load::load;
use super::task::{AtTheEnd, TournamentTask};
use crate::clock::{TournamentClock, real_now};
use crate::context::Context;
use crate::error::HostError;
use crate::game::live::LiveGames;
use crate::mailbox::Message;
use crate::net::features::Features;
use crate::net::logins::Logins;
use crate::net::postponed::Postponed;
use crate::net::reception::Reception;
use crate::server::Server;

/// What a server is given to host.
#[derive(Debug)]
pub struct Setup {
    pub definition: Definition,
    pub hosting: Hosting,
    pub local: LocalPlayers,
    /// The changes to take into the stored tournament before it is continued.
    pub updates: Vec<UpdateStep>,
}

/// What the host must know of the players that the server starts.
#[derive(Debug)]
pub struct LocalPlayers {
    /// Their tokens, by name. They are made for this run.
    pub tokens: HashMap<String, TokenHash>,
    pub usage: Arc<dyn EngineUsage>,
}

/// Knows what the engines that the server starts have used.
pub trait EngineUsage: Debug + Send + Sync {
    /// Adds what is known of its engines to the record of a game that has just ended.
    fn add_to(&self, record: &mut Record);
}

/// A tournament that is stored, and whose players may log in. Their logins wait until it runs.
#[derive(Debug)]
pub struct PreparedTournament {
    tournament: Tournament,
    handle: TournamentHandle,
    logins: Arc<Logins>,
    messages: mpsc::UnboundedReceiver<Message>,
}

impl PreparedTournament {
    pub(crate) async fn new(setup: Setup, server: &Server) -> Result<Self, HostError> {
        let now = real_now();
        let tournament = load(
            &server.store,
            &server.journal,
            setup.definition,
            setup.hosting,
            setup.updates,
            server.address,
            now,
        )
        .await?;
        let (handle, messages) = admit_players(tournament.stored(), &setup.local, server, now);
        Ok(Self {
            tournament,
            handle,
            logins: Arc::clone(&server.logins),
            messages,
        })
    }

    /// The tournament as it is stored, with any players that the organizer has added.
    pub const fn tournament(&self) -> &Tournament {
        &self.tournament
    }

    pub(crate) fn handle(&self) -> TournamentHandle {
        self.handle.clone()
    }

    /// Plays the tournament.
    ///
    /// Dropping the future stops it safely at any point, since nothing is announced before it is
    /// stored.
    pub async fn run(
        self,
        at_the_end: AtTheEnd,
        events: mpsc::UnboundedSender<Event>,
    ) -> Result<(), HostError> {
        let context = Arc::clone(&self.handle.context);
        let span = tracing::error_span!("tournament", tournament = context.name);
        let task = TournamentTask::new(self.tournament, self.handle, self.logins, events);
        let play = async {
            tokio::select! {
                played = task.run(self.messages, at_the_end) => played,
                never = context.clock.run(context.journal.is_failing()) => match never {},
            }
        };
        play.instrument(span).await
    }
}

/// Lets a tournament's players log in. Returns its handle, and the mailbox that the logins come to.
pub(super) fn admit_players(
    stored: &StoredTournament,
    local: &LocalPlayers,
    server: &Server,
    now: Instant,
) -> (TournamentHandle, mpsc::UnboundedReceiver<Message>) {
    let logins = &server.logins;
    let context = Context {
        id: stored.id,
        name: stored.definition.name.clone(),
        terms: stored.definition.terms.clone(),
        is_for_visitors: stored.hosting.registration == Registration::Visitors,
        is_shared: stored.hosting.is_shared,
        needed_features: Features::needed_for(&stored.definition.terms),
        engine_usage: Arc::clone(&local.usage),
        is_finished: stored.state.is_finished.into(),
        changes: 0.into(),
        clock: TournamentClock::starting_at(now),
        live_games: LiveGames::default(),
        postponed: Postponed::default(),
        fault_of_an_act: Mutex::default(),
        store: server.store.clone(),
        journal: server.journal.clone(),
        metrics: Arc::clone(&logins.metrics),
    };
    context
        .clock
        .set_paused(PauseCause::Organizer, stored.state.is_paused);
    let (mailbox, messages) = mpsc::unbounded_channel();
    let handle = TournamentHandle {
        context: Arc::new(context),
        mailbox,
        set_aside: CancellationToken::new(),
    };

    let local_tokens: HashMap<_, _> = local
        .tokens
        .iter()
        .map(|(name, token)| (stored.definition.spelling_of(name), token))
        .collect();
    for player in stored.definition.players() {
        let name = stored.definition.name_of(player);
        let credential = match local_tokens.get(name) {
            Some(&token) => Some(Credential::new(Some(token.clone()))),
            None => stored.hosting.credentials.get(name).cloned(),
        };
        if let Some(credential) = credential {
            logins.admit(handle.admission(player, &stored.definition[player], credential));
        }
    }
    if stored.hosting.registration != Registration::Closed {
        let context = Arc::clone(&handle.context);
        logins.open_reception(Reception::new(context, handle.mailbox.clone()));
    }
    (handle, messages)
}
