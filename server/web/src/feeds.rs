//! Event streams. One task polls a tournament or a game, and all who watch share what it saw.
//!
//! Every event is a whole snapshot, so a slow spectator misses some and nobody waits for it.

use std::collections::HashMap;
use std::convert::Infallible;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use axum::response::sse::{Event, KeepAlive, Sse};
use axum::response::{IntoResponse, Response};
use banqi_host::{LiveGame, Server, TournamentHandle};
use banqi_rules::GameId;
use banqi_tournament::TournamentId;
use futures_util::{StreamExt, stream};
use tokio::sync::watch;
use tokio_util::sync::CancellationToken;

use crate::snapshot::{Board, Progress, Snapshot};

const TICK: Duration = Duration::from_millis(250);
/// Asking for the progress takes time from the tournament's task, so it is done less often.
const TICKS_PER_PROGRESS: u32 = 2;
/// A snapshot is sent at least this often, so that a newcomer's clocks are about right.
const TICKS_PER_REFRESH: u32 = 8;
/// The most open games that a tournament's page and stream show.
pub(crate) const MOST_BOARDS: usize = 60;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Topic {
    Tournament(TournamentId),
    Game(GameId),
}

/// A snapshot as JSON, or `None` until the first has been taken.
type Latest = Option<Arc<str>>;

/// The topics that are being watched. Clones share them.
#[derive(Clone)]
pub(crate) struct Feeds {
    server: Server,
    closing: CancellationToken,
    by_topic: Arc<Mutex<HashMap<Topic, watch::Sender<Latest>>>>,
}

impl Feeds {
    pub(crate) fn new(server: Server, closing: CancellationToken) -> Self {
        Self {
            server,
            closing,
            by_topic: Arc::default(),
        }
    }

    /// Answers with the topic's snapshots, as server-sent events.
    pub(crate) fn stream(&self, topic: Topic) -> Response {
        let mut receiver = self.subscribe(topic);
        // A newcomer gets the latest snapshot at once.
        receiver.mark_changed();

        let events = stream::unfold(receiver, async |mut receiver| {
            let event = Event::default().data(next_snapshot(&mut receiver).await?);
            Some((Ok::<_, Infallible>(event), receiver))
        });
        let events = events.take_until(self.closing.clone().cancelled_owned());
        Sse::new(events)
            .keep_alive(KeepAlive::new())
            .into_response()
    }

    fn subscribe(&self, topic: Topic) -> watch::Receiver<Latest> {
        let start_polling = || {
            let sender = watch::Sender::new(None);
            tokio::spawn(self.clone().poll(topic, sender.clone()));
            sender
        };
        self.lock()
            .entry(topic)
            .or_insert_with(start_polling)
            .subscribe()
    }

    /// Sends the topic's snapshots until nobody watches it.
    async fn poll(self, topic: Topic, sender: watch::Sender<Latest>) {
        let mut last_sent: Option<Snapshot> = None;
        let mut progress = None;
        for tick in 0_u32.. {
            let (tournament, games) = self.find(topic).unzip();
            if matches!(topic, Topic::Tournament(_)) && tick.is_multiple_of(TICKS_PER_PROGRESS) {
                progress = progress_of(tournament.as_ref()).await;
            }
            let snapshot = Snapshot {
                paused: tournament.as_ref().is_some_and(TournamentHandle::is_paused),
                tournament: progress,
                games: games.into_iter().flatten().map(Board::from).collect(),
            };

            let is_unchanged = |last| snapshot.differs_only_in_clocks(last);
            if tick.is_multiple_of(TICKS_PER_REFRESH)
                || !last_sent.as_ref().is_some_and(is_unchanged)
            {
                sender.send_replace(serde_json::to_string(&snapshot).ok().map(Arc::from));
                last_sent = Some(snapshot);
            }

            tokio::time::sleep(TICK).await;
            if sender.is_closed() {
                break;
            }
        }
        self.lock().remove(&topic);
    }

    /// Finds the hosted tournament that the topic belongs to, and the open games to show.
    fn find(&self, topic: Topic) -> Option<(TournamentHandle, Vec<LiveGame>)> {
        self.server
            .tournaments()
            .into_iter()
            .find_map(|tournament| {
                let games = match topic {
                    Topic::Tournament(id) if tournament.id() != id => return None,
                    Topic::Tournament(_) => tournament.live_games(MOST_BOARDS),
                    Topic::Game(id) => vec![tournament.live_game(id)?],
                };
                Some((tournament, games))
            })
    }

    fn lock(&self) -> MutexGuard<'_, HashMap<Topic, watch::Sender<Latest>>> {
        self.by_topic.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

async fn next_snapshot(receiver: &mut watch::Receiver<Latest>) -> Option<Arc<str>> {
    loop {
        receiver.changed().await.ok()?;
        if let Some(snapshot) = receiver.borrow_and_update().as_ref() {
            return Some(Arc::clone(snapshot));
        }
    }
}

async fn progress_of(tournament: Option<&TournamentHandle>) -> Option<Progress> {
    tournament?.status().await.ok().map(Progress::from)
}
