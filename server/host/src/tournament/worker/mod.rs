//! One worker of a shared match. It referees its games as any host does, but keeps them in memory
//! until their pair is whole. So no game of its own waits for the database.

mod courier;
mod probation;
mod workload;

use std::sync::Arc;

use banqi_formats::Record;
use banqi_store::Worker;
use banqi_tournament::{
    ScheduledGame, StoredTournament, WORKER_TAG, game_terms, heading_with_opening,
};
use tokio::sync::mpsc::{self, UnboundedReceiver, UnboundedSender};

use self::courier::Courier;
use super::event::Event;
use super::games::{EndedGame, GameTasks};
use super::prepared::{Setup, admit_players};
use super::sessions::Sessions;
use crate::clock::{real_now, time_of_day};
use crate::context::Context;
use crate::error::HostError;
use crate::mailbox::Message;
use crate::server::Server;
use crate::wire;

/// A worker that has joined its match, and whose players may log in.
#[derive(Debug)]
pub struct PreparedWorker {
    name: String,
    worker: Worker,
    games_at_once: usize,
    /// The match as it is stored, but with this worker's own hosting.
    stored: StoredTournament,
    context: Arc<Context>,
    messages: UnboundedReceiver<Message>,
}

impl PreparedWorker {
    /// Stores the match, or checks that the stored one of its name is the same. The games that this
    /// worker plays will be tagged with its `name`.
    pub async fn join(server: &Server, setup: Setup, name: String) -> Result<Self, HostError> {
        let store = &server.store;
        let join = || Worker::join(store, &setup.definition, &setup.hosting);
        let worker = store.retry(join).await??;

        let mut stored = worker.state().stored.clone();
        stored.hosting.no_show = setup.hosting.no_show;
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let (handle, messages) = admit_players(&stored, &setup.local, server, real_now());
        Ok(Self {
            name,
            worker,
            games_at_once: setup.hosting.concurrency_on(cores).local,
            stored,
            context: handle.context,
            messages,
        })
    }

    pub const fn worker(&self) -> &Worker {
        &self.worker
    }

    pub const fn games_at_once(&self) -> usize {
        self.games_at_once
    }

    /// Plays until the match is over. Dropping the future stops it safely at any point.
    pub async fn run(self, events: UnboundedSender<Event>) -> Result<(), HostError> {
        let context = self.context;
        let (to_table, waiting) = mpsc::unbounded_channel();
        let (to_courier, records) = mpsc::unbounded_channel();
        let mut table = Table {
            games: GameTasks::new(Arc::clone(&context)),
            sessions: Sessions::default(),
            messages: self.messages,
            stored: self.stored,
            name: self.name,
        };
        let courier = Courier {
            store: context.store.clone(),
            worker: self.worker,
            games_at_once: self.games_at_once,
            games: to_table,
            records,
            events: events.clone(),
        };

        let _ = events.send(Event::Opened);
        table.seat_players().await;
        tokio::select! {
            finished = courier.run() => finished?,
            fault = table.play(self.games_at_once, waiting, to_courier) => return Err(fault),
            never = context.clock.run(context.journal.is_failing()) => match never {},
        }
        table.dismiss_players();
        Ok(())
    }
}

/// The two players, and their open games.
struct Table {
    name: String,
    stored: StoredTournament,
    games: GameTasks,
    sessions: Sessions,
    messages: UnboundedReceiver<Message>,
}

impl Table {
    /// They run inside this program, so each logs in once, and stays.
    async fn seat_players(&mut self) {
        let definition = &self.stored.definition;
        while definition
            .players()
            .any(|own| self.sessions.get(own).is_none())
            && let Some(message) = self.messages.recv().await
        {
            if let Message::Login(login) = message {
                let name = definition.name_of(login.session.player);
                self.sessions.welcome(login, name, &self.games).await;
            }
        }
    }

    /// Plays the games that come, and hands their records on. It returns only if a game fails.
    async fn play(
        &mut self,
        games_at_once: usize,
        mut waiting: UnboundedReceiver<ScheduledGame>,
        records: UnboundedSender<Record>,
    ) -> HostError {
        loop {
            let has_room = self.games.count() < games_at_once;
            let stepped = tokio::select! {
                Some(game) = waiting.recv(), if has_room => self.start(&game),
                ended = self.games.next_ended() => ended.map(|EndedGame { record, .. }| {
                    let _ = records.send(*record);
                }),
            };
            if let Err(fault) = stepped {
                return fault;
            }
        }
    }

    fn start(&mut self, game: &ScheduledGame) -> Result<(), HostError> {
        let mut record = heading_with_opening(&self.stored, game, time_of_day());
        record.tags.insert(WORKER_TAG.into(), self.name.clone());
        let terms = game_terms(&self.stored, game);
        self.games.start(game, terms, record, true, &self.sessions)
    }

    fn dismiss_players(&mut self) {
        let line = wire::line(&wire::tournament_end(&[]));
        for player in self.stored.definition.players() {
            self.sessions.close(player, &line);
        }
    }
}
