//! Hosts a tournament: a task for each connection, one for each game, and a lobby between them.
//!
//! This crate is internal to banqi and may change in any release.

mod connection;
mod door;
mod error;
mod link;
mod load;
mod lobby;
mod outbox;
mod table;
mod wire;

use std::sync::Arc;
use std::time::{Duration, Instant};

use banqi_formats::Record;
use banqi_store::{Journal, Store};
use banqi_tournament::{Concurrency, Definition, MatchScore, TokenHash};
use tokio::net::TcpListener;
use tokio::sync::mpsc;
use tokio_util::sync::CancellationToken;

pub use error::HostError;
pub use load::check_unchanged;
pub use wire::standings;

use crate::door::Door;
use crate::load::Loaded;
use crate::lobby::Lobby;

/// A tournament, and the settings that may change from one start of the server to the next.
#[derive(Debug)]
pub struct Setup {
    pub definition: Definition,
    /// One for each entrant. A player without a token is let in by its name alone.
    pub tokens: Vec<Option<TokenHash>>,
    pub concurrency: Concurrency,
    pub no_show: Duration,
}

/// What the organizer is told. Players that run on the server's machine come and go unreported.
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
    GameEnded {
        /// Its place in the schedule.
        place: usize,
        record: Box<Record>,
    },
}

/// What every task of a tournament needs.
#[derive(Debug)]
struct Context {
    setup: Setup,
    store: Store,
    journal: Journal,
}

/// A tournament that is stored and ready to be played.
#[derive(Debug)]
pub struct Host {
    context: Arc<Context>,
    loaded: Loaded,
}

impl Host {
    /// Stores the tournament, or takes up the stored one of its name.
    pub async fn prepare(store: Store, setup: Setup) -> Result<Self, HostError> {
        let loaded = load::load(&store, &setup.definition).await?;
        let journal = Journal::start(&store);
        Ok(Self { context: Arc::new(Context { setup, store, journal }), loaded })
    }

    pub const fn games_ended(&self) -> usize {
        self.loaded.ended
    }

    pub const fn games_open(&self) -> usize {
        self.loaded.open.len()
    }

    pub const fn games(&self) -> usize {
        self.games_ended() + self.games_open() + self.loaded.waiting.len()
    }

    /// The score so far, if this is a match.
    pub fn match_score(&self) -> Option<&MatchScore> {
        self.loaded.course.as_ref().map(|course| &course.score)
    }

    /// Plays the tournament to its end.
    ///
    /// Dropping the future stops it safely at any point, since nothing is announced before it is
    /// stored.
    pub async fn run(
        self,
        listener: TcpListener,
        events: mpsc::UnboundedSender<Event>,
    ) -> Result<(), HostError> {
        let (to_lobby, visits) = mpsc::unbounded_channel();
        let closing = CancellationToken::new();
        let door = Door::new(&self.context.setup, to_lobby);
        let lobby = Lobby::new(self.context, self.loaded, events)?;
        let play = async {
            let _close_at_the_end = closing.drop_guard_ref();
            lobby.run(visits).await
        };
        tokio::join!(play, door.admit(listener, &closing)).0
    }
}

fn now() -> Instant {
    tokio::time::Instant::now().into_std()
}

async fn sleep_until(deadline: Option<Instant>) {
    match deadline {
        Some(deadline) => tokio::time::sleep_until(deadline.into()).await,
        None => std::future::pending().await,
    }
}
