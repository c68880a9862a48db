//! The task that knows who is connected, starts games and counts their results.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;
use std::time::Instant;

use banqi_formats::Record;
use banqi_protocol::{ErrorCode, ServerMessage, TournamentEnd, Welcome};
use banqi_rules::{GameId, Outcome, Reason, Seat};
use banqi_store::{Entry, StoreError};
use banqi_tournament::{Fixture, PlayerId, Scheduler, Scoreboard};
use futures_util::future::try_join_all;
use tokio::sync::{mpsc, oneshot};
use tokio::task::JoinSet;

use crate::link::{Inbox, Link};
use crate::load::{Loaded, MatchCourse, Pending};
use crate::outbox::HEARTBEAT;
use crate::table::{self, Table};
use crate::{Context, Event, HostError, wire};

#[derive(Debug)]
pub(crate) enum Visit {
    /// A login. `open` are the games that the client believes unfinished.
    Arrive {
        link: Arc<Link>,
        open: Vec<GameId>,
        done: oneshot::Sender<()>,
    },
    Leave(Arc<Link>),
}

#[derive(Debug, Default)]
struct Player {
    link: Option<Arc<Link>>,
    games: BTreeMap<GameId, (Seat, Inbox)>,
}

pub(crate) struct Lobby {
    context: Arc<Context>,
    scheduler: Scheduler,
    scoreboard: Scoreboard,
    players: Vec<Player>,
    waiting: HashMap<GameId, Pending>,
    course: Option<MatchCourse>,
    tables: JoinSet<Result<(Fixture, Record), StoreError>>,
    events: mpsc::UnboundedSender<Event>,
    /// Whom the organizer was last told that play waits for, and whether `no_show` was running.
    reported_wait: (Vec<PlayerId>, bool),
}

impl Lobby {
    pub(crate) fn new(
        context: Arc<Context>,
        loaded: Loaded,
        events: mpsc::UnboundedSender<Event>,
    ) -> Result<Self, HostError> {
        let setup = &context.setup;
        let entrants = &setup.definition.entrants;
        let is_local = entrants.iter().map(|entrant| entrant.local.is_some());
        let mut scheduler =
            Scheduler::new(is_local, setup.concurrency, setup.no_show, crate::now());
        for game in &loaded.waiting {
            scheduler.schedule(game.fixture);
        }
        if loaded.has_begun {
            scheduler
                .resume(loaded.open.iter().map(|(game, _)| game.fixture.players), crate::now());
        }
        let mut lobby = Self {
            scheduler,
            scoreboard: loaded.scoreboard,
            players: entrants.iter().map(|_| Player::default()).collect(),
            waiting: loaded.waiting.into_iter().map(|game| (game.fixture.id, game)).collect(),
            course: loaded.course,
            tables: JoinSet::new(),
            events,
            reported_wait: (Vec::new(), false),
            context,
        };
        for (game, record) in loaded.open {
            let fixture = game.fixture;
            let table = Table::resume(Arc::clone(&lobby.context), game, record)?;
            lobby.start(fixture, async { Ok(table) });
        }
        Ok(lobby)
    }

    pub(crate) async fn run(
        mut self,
        mut visits: mpsc::UnboundedReceiver<Visit>,
    ) -> Result<(), HostError> {
        loop {
            let now = crate::now();
            self.advance(now).await?;
            if self.scheduler.is_done() {
                break;
            }
            self.report_wait(now);
            let deadline = self.deadline(now);
            tokio::select! {
                Some(visit) = visits.recv() => self.receive(visit).await,
                Some(joined) = self.tables.join_next() => {
                    let (fixture, record) = joined??;
                    self.scheduler.game_ended(fixture.players, crate::now());
                    self.count(fixture, record);
                }
                () = crate::sleep_until(deadline) => {}
            }
        }
        visits.close();
        while let Some(visit) = visits.recv().await {
            self.receive(visit).await;
        }
        let rows = self.scoreboard.ranked(&self.context.setup.definition.terms.tiebreaks);
        let end = ServerMessage::TournamentEnd(TournamentEnd::new(wire::standings(&rows)));
        for link in self.players.iter().filter_map(|player| player.link.as_ref()) {
            link.outbox.close_with(&end);
        }
        Ok(())
    }

    /// Starts every game that can start, and scores those that are forfeited.
    async fn advance(&mut self, now: Instant) -> Result<(), StoreError> {
        loop {
            while let Some(fixture) = self.scheduler.start_next(now) {
                let game = self.take_waiting(fixture);
                self.start(fixture, Table::open(Arc::clone(&self.context), game));
            }
            if !self.extend_match().await? {
                break;
            }
        }
        if self.course.is_some() {
            return Ok(());
        }
        let (mut entries, mut records) = (Vec::new(), Vec::new());
        for (fixture, result) in self.scheduler.take_forfeits(now) {
            let game = self.take_waiting(fixture);
            let mut record = table::heading(&self.context, &game);
            record.set_outcome(Outcome { result, reason: Reason::Forfeit });
            entries.push(Entry::ended(fixture.id, &record, &game.plan.secret));
            records.push((fixture, record));
        }
        try_join_all(entries.into_iter().map(|entry| self.context.journal.commit(entry))).await?;
        for (fixture, record) in records {
            self.count(fixture, record);
        }
        Ok(())
    }

    /// Whether a match had run out of waiting games, and has more now.
    async fn extend_match(&mut self) -> Result<bool, StoreError> {
        let Some(course) = self.course.as_mut().filter(|_| self.waiting.is_empty()) else {
            return Ok(false);
        };
        for game in course.extend(&self.context.store, &self.context.setup.definition).await? {
            self.scheduler.schedule(game.fixture);
            self.waiting.insert(game.fixture.id, game);
        }
        Ok(!self.waiting.is_empty())
    }

    /// A match has none: forfeits for absence would pass for a measurement.
    fn deadline(&self, now: Instant) -> Option<Instant> {
        self.scheduler.deadline(now).filter(|_| self.course.is_none())
    }

    fn take_waiting(&mut self, fixture: Fixture) -> Pending {
        self.waiting.remove(&fixture.id).expect("the scheduler gives each fixture once")
    }

    fn start(
        &mut self,
        fixture: Fixture,
        table: impl Future<Output = Result<Table, StoreError>> + Send + 'static,
    ) {
        let (inbox, deliveries) = mpsc::unbounded_channel();
        for seat in Seat::ALL {
            let player = &mut self.players[fixture.players[seat].0];
            player.games.insert(fixture.id, (seat, inbox.clone()));
            if let Some(link) = &player.link {
                link.sit(fixture.id, seat, &inbox);
            }
        }
        self.tables.spawn(async move { Ok((fixture, table.await?.play(deliveries).await?)) });
    }

    fn count(&mut self, fixture: Fixture, record: Record) {
        for seat in Seat::ALL {
            self.players[fixture.players[seat].0].games.remove(&fixture.id);
        }
        let names = fixture.players.map(|player| self.context.setup.definition.name_of(player));
        self.scoreboard.add(names, record.result);
        let place = fixture.number;
        if let Some(course) = &mut self.course {
            course.score.add(place, record.result);
        }
        let _ = self.events.send(Event::GameEnded { place, record: Box::new(record) });
    }

    async fn receive(&mut self, visit: Visit) {
        match visit {
            Visit::Arrive { link, open, done } => {
                self.arrive(&link, open.into_iter().collect()).await;
                let _ = done.send(());
            }
            Visit::Leave(link) => {
                if self.players[link.player.0]
                    .link
                    .take_if(|current| Arc::ptr_eq(current, &link))
                    .is_some()
                {
                    self.scheduler.leave(link.player, crate::now());
                    self.report(link.player, Event::Disconnected);
                }
            }
        }
    }

    async fn arrive(&mut self, link: &Arc<Link>, mut believed_open: BTreeSet<GameId>) {
        let player = &mut self.players[link.player.0];
        if let Some(old) = player.link.replace(Arc::clone(link)) {
            let message = "this player has logged in again, and the new connection takes over";
            old.outbox.close_with(&wire::error(ErrorCode::Replaced, message));
        }
        let server = concat!("banqi ", env!("CARGO_PKG_VERSION")).to_owned();
        let tournament = self.context.setup.definition.name.clone();
        let welcome = Welcome::new(server, tournament, wire::milliseconds(HEARTBEAT));
        link.outbox.send(&ServerMessage::Welcome(welcome));
        for (&game, (seat, inbox)) in &player.games {
            if link.sit(game, *seat, inbox) {
                believed_open.remove(&game);
            }
        }
        for game in believed_open {
            match self.ended_game(game, link.player).await {
                Ok(record) => link.outbox.send(&wire::game_end(game, &record)),
                Err(cause) => {
                    tracing::error!("{cause}");
                    link.outbox.close_with(&wire::error(
                        ErrorCode::Busy,
                        "the database failed; log in again",
                    ));
                    break;
                }
            }
        }
        self.scheduler.arrive(link.player, link.max_games, crate::now());
        self.report(link.player, Event::Connected);
    }

    /// The record of a game that `player` has played. For any other id, an empty record, which
    /// tells the client to let go of that game.
    async fn ended_game(&self, game: GameId, player: PlayerId) -> Result<Record, StoreError> {
        let definition = &self.context.setup.definition;
        let name = definition.name_of(player);
        let is_own = |record: &Record| {
            record.tournament.as_ref() == Some(&definition.name)
                && Seat::ALL.iter().any(|&seat| record.players[seat].as_deref() == Some(name))
        };
        Ok(self.context.store.record(game).await?.filter(is_own).unwrap_or_default())
    }

    fn is_remote(&self, player: PlayerId) -> bool {
        self.context.setup.definition.entrants[player.0].local.is_none()
    }

    fn report(&self, player: PlayerId, event: fn(String) -> Event) {
        if self.is_remote(player) {
            let _ =
                self.events.send(event(self.context.setup.definition.name_of(player).to_owned()));
        }
    }

    fn report_wait(&mut self, now: Instant) {
        let mut awaited =
            if self.scheduler.is_idle() { self.scheduler.awaited() } else { Vec::new() };
        awaited.retain(|&player| self.is_remote(player));
        let deadline = self.deadline(now);
        let wait = (awaited, deadline.is_some());
        if wait != self.reported_wait && !wait.0.is_empty() {
            let name = |&player| self.context.setup.definition.name_of(player).to_owned();
            let _ = self.events.send(Event::Waiting {
                players: wait.0.iter().map(name).collect(),
                has_begun: self.scheduler.has_begun(),
                patience: deadline.map(|deadline| deadline - now),
            });
        }
        self.reported_wait = wait;
    }
}
