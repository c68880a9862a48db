//! Snapshots of what is being played. One task polls a tournament or a game, and all who watch
//! share what it saw, as an event stream or by asking for the latest.
//!
//! Every snapshot is whole, so a slow spectator misses some and nobody waits for it.

use std::collections::HashMap;
use std::convert::Infallible;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use axum::response::sse::{Event, KeepAlive, Sse};
use axum::response::{IntoResponse, Response};
use banqi_host::{LiveGame, Server, TournamentHandle};
use banqi_rules::GameId;
use banqi_tournament::TournamentId;
use futures_util::{StreamExt, stream};
use tokio::sync::watch;
use tokio::time::{Instant, sleep};
use tokio_util::sync::CancellationToken;

use crate::audience::Audience;
use crate::error::HttpError;
use crate::ladders::{Ladders, MOST_LADDER_BOARDS};
use crate::lock::lock;
use crate::snapshot::{Board, Progress, Snapshot};
use crate::tournament_views::TournamentViews;

const TICK: Duration = Duration::from_millis(250);
/// Asking how a tournament stands takes time from its task, so it is done less often.
const STANDING_INTERVAL: Duration = Duration::from_millis(400);
/// An event is sent at least this often, so that a stream's clocks stay about right.
const TICKS_PER_REFRESH: u32 = 8;
/// A topic is polled this long after the last request for it.
const IDLE_TIME: Duration = Duration::from_secs(3);
/// nginx holds a reply back until its buffer is full, unless it has this header.
const UNBUFFERED: (&str, &str) = ("x-accel-buffering", "no");
/// The most open games that a tournament's page and stream show.
pub(crate) const MOST_BOARDS: usize = 60;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Topic {
    Tournament(TournamentId),
    Game(GameId),
}

/// A snapshot as JSON, or why none can be taken. It is `None` until the first try.
type Latest = Option<Result<Arc<str>, HttpError>>;

/// The part of a snapshot that may have to wait for the database.
#[derive(Clone, Default)]
struct Standing {
    version: Option<String>,
    progress: Option<Progress>,
}

struct Feed {
    latest: watch::Sender<Latest>,
    asked_for_at: Instant,
}

/// The topics that are being watched. Clones share them.
#[derive(Clone)]
pub(crate) struct Feeds {
    server: Server,
    tournaments: TournamentViews,
    ladders: Ladders,
    audience: Audience,
    closing: CancellationToken,
    by_topic: Arc<Mutex<HashMap<Topic, Feed>>>,
}

impl Feeds {
    pub(crate) fn new(
        server: Server,
        tournaments: TournamentViews,
        ladders: Ladders,
        audience: Audience,
        closing: CancellationToken,
    ) -> Self {
        Self {
            server,
            tournaments,
            ladders,
            audience,
            closing,
            by_topic: Arc::default(),
        }
    }

    pub(crate) fn has(&self, topic: Topic) -> bool {
        lock(&self.by_topic).contains_key(&topic)
    }

    /// Returns the topic's latest snapshot, as JSON.
    pub(crate) async fn latest(&self, topic: Topic) -> Result<String, HttpError> {
        let mut receiver = self.subscribe(topic);
        let latest = receiver.wait_for(Option::is_some).await.ok();
        match latest.as_deref() {
            Some(Some(taken)) => taken.as_deref().map(String::from).map_err(Clone::clone),
            _ => Err(HttpError::unavailable("the server is stopping")),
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
        ([UNBUFFERED], Sse::new(events).keep_alive(KeepAlive::new())).into_response()
    }

    fn subscribe(&self, topic: Topic) -> watch::Receiver<Latest> {
        let start_polling = || {
            let latest = watch::Sender::new(None);
            tokio::spawn(self.clone().poll(topic, latest.clone()));
            Feed {
                latest,
                asked_for_at: Instant::now(),
            }
        };
        let mut feeds = lock(&self.by_topic);
        let feed = feeds.entry(topic).or_insert_with(start_polling);
        feed.asked_for_at = Instant::now();
        feed.latest.subscribe()
    }

    /// Takes the topic's snapshots until nobody watches it. The boards go on moving while a large
    /// table is being worked out.
    async fn poll(self, topic: Topic, latest: watch::Sender<Latest>) {
        let (sender, standing) = watch::channel(self.standing(topic).await);
        let follow_standing = async {
            loop {
                sleep(STANDING_INTERVAL).await;
                let _earlier = sender.send_replace(self.standing(topic).await);
            }
        };
        tokio::select! {
            () = follow_standing => {}
            () = self.follow_boards(topic, &standing, &latest) => {}
        }
    }

    async fn standing(&self, topic: Topic) -> Result<Standing, HttpError> {
        let Topic::Tournament(id) = topic else {
            return Ok(Standing::default());
        };
        if let Some(ladder) = self.ladders.current(id).await? {
            return Ok(Standing {
                progress: Progress::of_ladder(&ladder),
                version: Some(ladder.version.clone()),
            });
        }
        let current = self.tournaments.current(id).await?;
        Ok(Standing {
            progress: Progress::of(&current),
            version: Some(current.version),
        })
    }

    async fn follow_boards(
        &self,
        topic: Topic,
        standing: &watch::Receiver<Result<Standing, HttpError>>,
        latest: &watch::Sender<Latest>,
    ) {
        let mut last: Option<Snapshot> = None;
        for tick in 0_u32.. {
            let snapshot = standing
                .borrow()
                .clone()
                .map(|standing| self.snapshot(topic, standing));
            let is_unchanged = matches!((&snapshot, &last), (Ok(now), Some(last)) if now.differs_only_in_clocks(last));
            let json = |snapshot| Arc::from(serde_json::to_string(snapshot).unwrap_or_default());
            let taken = snapshot.as_ref().map(json).map_err(Clone::clone);
            last = snapshot.ok();

            // Whoever asks gets the new clocks, but a stream is not woken for those alone.
            latest.send_if_modified(|latest| {
                *latest = Some(taken);
                !is_unchanged || tick.is_multiple_of(TICKS_PER_REFRESH)
            });
            self.audience.note_spectator();

            sleep(TICK).await;
            if self.remove_if_idle(topic) {
                return;
            }
        }
    }

    fn remove_if_idle(&self, topic: Topic) -> bool {
        let mut feeds = lock(&self.by_topic);
        let is_idle =
            |feed: &Feed| feed.latest.is_closed() && feed.asked_for_at.elapsed() > IDLE_TIME;
        feeds.get(&topic).is_some_and(is_idle) && feeds.remove(&topic).is_some()
    }

    fn snapshot(&self, topic: Topic, standing: Standing) -> Snapshot {
        let (tournament, games) = self.find(topic).unzip();
        Snapshot {
            paused: tournament.as_ref().is_some_and(TournamentHandle::is_paused),
            version: standing.version,
            tournament: standing.progress,
            games: games.into_iter().flatten().map(Board::from).collect(),
        }
    }

    /// Finds the hosted tournament that the topic belongs to, and the open games to show.
    fn find(&self, topic: Topic) -> Option<(TournamentHandle, Vec<LiveGame>)> {
        self.server
            .tournaments()
            .into_iter()
            .find_map(|tournament| {
                let games = match topic {
                    Topic::Tournament(id) if tournament.id() != id => return None,
                    Topic::Tournament(_) => boards_of(&tournament),
                    Topic::Game(id) => vec![tournament.live_game(id)?],
                };
                Some((tournament, games))
            })
    }
}

/// The open games that a tournament's page and stream show.
pub(crate) fn boards_of(tournament: &TournamentHandle) -> Vec<LiveGame> {
    let is_ladder = tournament.terms().format.is_endless();
    tournament.live_games(if is_ladder {
        MOST_LADDER_BOARDS
    } else {
        MOST_BOARDS
    })
}

async fn next_snapshot(receiver: &mut watch::Receiver<Latest>) -> Option<Arc<str>> {
    loop {
        receiver.changed().await.ok()?;
        if let Some(Ok(snapshot)) = receiver.borrow_and_update().as_ref() {
            return Some(Arc::clone(snapshot));
        }
    }
}
