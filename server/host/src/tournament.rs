//! One tournament, as the rest of the program holds it.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use banqi_formats::Record;
use banqi_rules::GameId;
use banqi_store::{StoredAct, StoredTournament, TournamentId};
use banqi_tournament::{Concurrency, Definition, Hosting, MatchScore, PauseCause, TokenHash};
use tokio::sync::{mpsc, oneshot};
use tracing::Instrument;

use crate::admin::{Act, AdminError, Status};
use crate::context::Context;
use crate::door::{Admission, Door};
use crate::error::HostError;
use crate::live::{Boards, LiveGame};
use crate::load::{self, Loaded};
use crate::lobby::{Lobby, Visit};
use crate::pace::Pace;
use crate::server::Server;

/// A lobby answers at once, unless it waits for the database.
const LOBBY_PATIENCE: Duration = Duration::from_secs(20);

#[derive(Debug)]
pub struct Setup {
    pub definition: Definition,
    pub hosting: Hosting,
    pub concurrency: Concurrency,
    /// The tokens of the players that the server starts, which are made for this run.
    pub local_tokens: HashMap<String, TokenHash>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AtTheEnd {
    Stop,
    /// Go on telling latecomers the table, and taking the organizer's acts.
    Stay,
}

/// What the organizer is told. Players that the server starts come and go unreported.
#[derive(Debug)]
pub enum Event {
    Connected(String),
    Disconnected(String),
    /// Nothing is being played, for want of these players.
    Waiting {
        players: Vec<String>,
        has_begun: bool,
        patience: Option<Duration>,
    },
    /// Nothing is being played until the organizer starts or resumes it.
    Held {
        is_paused: bool,
    },
    GameEnded {
        /// Its place in the schedule.
        place: usize,
        record: Box<Record>,
    },
    Acted {
        summary: String,
        games_left: usize,
    },
    /// There are games to play: at the start, and again if an act adds some after the end.
    Opened,
}

/// A tournament that is stored and ready to be played.
#[derive(Debug)]
pub struct Host {
    handle: Handle,
    server: Server,
    visits: mpsc::UnboundedReceiver<Visit>,
    loaded: Loaded,
    setup: Setup,
}

impl Host {
    pub(crate) async fn prepare(server: &Server, setup: Setup) -> Result<Self, HostError> {
        let loaded = load::load(server, &setup).await?;
        let stored = &loaded.tournament;
        let context = Context {
            id: stored.id,
            name: stored.definition.name.clone(),
            terms: stored.definition.terms.clone(),
            no_show: stored.hosting.no_show,
            is_finished: stored.course.is_finished.into(),
            pace: Pace::new(),
            boards: Boards::default(),
            store: server.store.clone(),
            journal: server.journal.clone(),
            metrics: Arc::clone(&server.door.metrics),
        };
        context
            .pace
            .set(PauseCause::Organizer, stored.course.is_paused);
        let (lobby, visits) = mpsc::unbounded_channel();
        let handle = Handle {
            context: Arc::new(context),
            lobby,
        };
        for entrant in &stored.definition.entrants {
            handle.enrol(
                &server.door,
                stored,
                &entrant.name,
                setup.local_tokens.get(&entrant.name),
            );
        }
        Ok(Self {
            handle,
            server: server.clone(),
            visits,
            loaded,
            setup,
        })
    }

    pub(crate) fn handle(&self) -> Handle {
        self.handle.clone()
    }

    /// As it is stored, with any players that the organizer has added.
    pub const fn definition(&self) -> &Definition {
        &self.loaded.tournament.definition
    }

    pub const fn games_ended(&self) -> usize {
        self.loaded.tally.ended
    }

    pub const fn games_open(&self) -> usize {
        self.loaded.open.len()
    }

    /// With the rounds of a Swiss that are still to be paired.
    pub fn games(&self) -> usize {
        let unpaired = self.loaded.tally.unpaired_games(self.definition());
        self.games_ended() + self.games_open() + self.loaded.waiting.len() + unpaired
    }

    pub const fn match_score(&self) -> &MatchScore {
        &self.loaded.tally.score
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
        let Self {
            handle,
            server,
            visits,
            loaded,
            setup,
        } = self;
        let context = Arc::clone(&handle.context);
        let span = tracing::error_span!("tournament", tournament = context.name);
        let play = async {
            let lobby = Lobby::new(handle, server, loaded, setup.concurrency, events)?;
            tokio::select! {
                played = lobby.run(visits, at_the_end) => played,
                never = context.pace.keep(context.journal.is_failing()) => match never {},
            }
        };
        play.instrument(span).await
    }
}

/// For steering and watching a hosted tournament.
#[derive(Clone, Debug)]
pub struct Handle {
    pub(crate) context: Arc<Context>,
    lobby: mpsc::UnboundedSender<Visit>,
}

impl Handle {
    pub fn id(&self) -> TournamentId {
        self.context.id
    }

    pub fn name(&self) -> &str {
        &self.context.name
    }

    pub fn is_paused(&self) -> bool {
        self.context.pace.is_paused()
    }

    /// The first `most` open games.
    pub fn live_games(&self, most: usize) -> Vec<LiveGame> {
        self.context.boards.at(self.context.pace.now(), most)
    }

    pub fn live_game(&self, game: GameId) -> Option<LiveGame> {
        self.context.boards.one_at(game, self.context.pace.now())
    }

    pub async fn status(&self) -> Result<Status, AdminError> {
        self.ask(Visit::Status).await
    }

    /// Returns once the act is stored.
    pub async fn act(&self, act: Act, reason: Option<String>) -> Result<StoredAct, AdminError> {
        self.ask(|done| Visit::Act {
            act: Box::new(act),
            reason,
            done,
        })
        .await?
    }

    pub async fn acts(&self) -> Result<Vec<StoredAct>, AdminError> {
        Ok(self.context.store.acts().of(self.context.id).await?)
    }

    /// Lets the entrant `name` log in: with `local_token`, or else with its stored one.
    pub(crate) fn enrol(
        &self,
        door: &Door,
        tournament: &StoredTournament,
        name: &str,
        local_token: Option<&TokenHash>,
    ) {
        let stored = tournament
            .hosting
            .keys
            .get(name)
            .map(|key| key.token.clone());
        let token = local_token.cloned().map(Some).or(stored);
        if let Some((player, token)) = tournament.definition.id_of(name).zip(token) {
            let (context, lobby) = (Arc::clone(&self.context), self.lobby.clone());
            door.enrol(
                name,
                Admission {
                    context,
                    lobby,
                    player,
                    token,
                },
            );
        }
    }

    async fn ask<T>(
        &self,
        visit: impl FnOnce(oneshot::Sender<T>) -> Visit,
    ) -> Result<T, AdminError> {
        let (done, answer) = oneshot::channel();
        let _ = self.lobby.send(visit(done));
        match tokio::time::timeout(LOBBY_PATIENCE, answer).await {
            Ok(Ok(answer)) => Ok(answer),
            Ok(Err(_)) => Err(AdminError::Unavailable("the tournament has stopped".into())),
            Err(_) => Err(AdminError::Unavailable(
                "the tournament is waiting for its database; once that is back, see in \
                 `banqi admin log` whether an act was stored"
                    .into(),
            )),
        }
    }
}
