//! Event streams. One task looks at a tournament or a game, and all who watch share what it saw.
//! Every event is a whole snapshot, so a slow spectator misses some and nobody waits for it.

use std::collections::HashMap;
use std::convert::Infallible;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use axum::response::sse::{Event, KeepAlive, Sse};
use axum::response::{IntoResponse, Response};
use banqi_host::admin::State;
use banqi_host::{Handle, LiveGame};
use banqi_rules::GameId;
use banqi_store::TournamentId;
use futures_util::StreamExt;
use serde_json::{Value, json};
use tokio::sync::watch;

use crate::App;

const TICK: Duration = Duration::from_millis(250);
/// A snapshot is sent at least every this many ticks, so that a newcomer's clocks are about right.
const REFRESH: u32 = 8;
pub(crate) const MOST_BOARDS: usize = 60;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Topic {
    Tournament(TournamentId),
    Game(GameId),
}

#[derive(Debug, Default)]
pub(crate) struct Feeds(Mutex<HashMap<Topic, watch::Sender<Arc<str>>>>);

impl Feeds {
    fn lock(&self) -> MutexGuard<'_, HashMap<Topic, watch::Sender<Arc<str>>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub(crate) fn stream(app: &App, topic: Topic) -> Response {
    let start = || {
        let feed = watch::Sender::new(Arc::from(""));
        tokio::spawn(keep(Arc::clone(app), topic, feed.clone()));
        feed
    };
    let mut snapshots = app
        .feeds
        .lock()
        .entry(topic)
        .or_insert_with(start)
        .subscribe();
    snapshots.mark_changed();
    let events = futures_util::stream::unfold(snapshots, async |mut snapshots| {
        loop {
            snapshots.changed().await.ok()?;
            let snapshot = Arc::clone(&snapshots.borrow_and_update());
            if !snapshot.is_empty() {
                return Some((
                    Ok::<_, Infallible>(Event::default().data(snapshot)),
                    snapshots,
                ));
            }
        }
    });
    Sse::new(events.take_until(app.closing.clone().cancelled_owned()))
        .keep_alive(KeepAlive::new())
        .into_response()
}

async fn keep(app: App, topic: Topic, feed: watch::Sender<Arc<str>>) {
    let (mut last, mut standing) = (None, Value::Null);
    for tick in 0_u32.. {
        let (handle, games) = look(&app, topic);
        if let (Topic::Tournament(_), 0) = (topic, tick % 2) {
            standing = stand(handle.as_ref()).await;
        }
        let is_paused = handle.as_ref().is_some_and(Handle::is_paused);
        let plies: Vec<_> = games
            .iter()
            .map(|game| (game.id, game.plies, game.on_turn()))
            .collect();
        let seen = Some((plies, is_paused, standing.clone()));
        if seen != last || tick.is_multiple_of(REFRESH) {
            let games: Vec<_> = games.iter().map(board).collect();
            feed.send_replace(
                json!({ "paused": is_paused, "tournament": standing, "games": games })
                    .to_string()
                    .into(),
            );
            last = seen;
        }
        tokio::time::sleep(TICK).await;
        if feed.is_closed() {
            break;
        }
    }
    app.feeds.lock().remove(&topic);
}

fn look(app: &App, topic: Topic) -> (Option<Handle>, Vec<LiveGame>) {
    let games = |handle: Handle| {
        match topic {
            Topic::Tournament(id) => (handle.id() == id).then(|| handle.live_games(MOST_BOARDS)),
            Topic::Game(id) => handle.live_game(id).map(|game| vec![game]),
        }
        .map(|games| (Some(handle), games))
    };
    app.site
        .server
        .tournaments()
        .into_iter()
        .find_map(games)
        .unwrap_or_default()
}

async fn stand(handle: Option<&Handle>) -> Value {
    let Some(handle) = handle else {
        return Value::Null;
    };
    let Ok(status) = handle.status().await else {
        return Value::Null;
    };
    let connected = status
        .players
        .iter()
        .filter(|player| player.address.is_some())
        .count();
    json!({ "finished": status.state == State::Finished, "games_ended": status.games_ended, "games_left": status.games_left, "connected": connected })
}

pub(crate) fn board(game: &LiveGame) -> Value {
    json!({
        "id": game.id,
        "round": game.round,
        "first": game.players.first,
        "second": game.players.second,
        "plies": game.plies,
        "move": game.last_ply,
        "position": game.position,
        "quiet_plies": game.quiet_plies,
        "clock": banqi_protocol::Clock::from(game.clocks),
        "on_turn": game.on_turn(),
    })
}
