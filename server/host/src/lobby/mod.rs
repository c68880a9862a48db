//! The task that knows who is connected, starts games and counts their results.

mod acts;
mod change;
mod corrections;
mod rounds;
mod status;
mod visits;

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;
use std::time::Instant;

use banqi_formats::Record;
use banqi_protocol::ServerMessage;
use banqi_rules::{GameId, Outcome, Reason, Seat};
use banqi_store::{Entry, StoreError, StoredTournament};
use banqi_tournament::{BYE_TAG, Concurrency, Fixture, Format, PLAYOFF_TAG, Scheduler};
use jiff::Timestamp;
use tokio::sync::mpsc;
use tokio::task::JoinSet;
use tracing::Instrument;

use self::status::Wait;
pub(crate) use self::visits::{Arrival, Visit};
use crate::context::Context;
use crate::error::HostError;
use crate::link::{Inbox, Link};
use crate::load::Loaded;
use crate::planning::{Pending, Tally};
use crate::server::Server;
use crate::table::{Parting, Table};
use crate::tournament::{AtTheEnd, Event, Handle};

#[derive(Debug, Default)]
struct Player {
    link: Option<Arc<Link>>,
    games: BTreeMap<GameId, (Seat, Inbox)>,
}

pub(crate) struct Lobby {
    context: Arc<Context>,
    handle: Handle,
    server: Server,
    tournament: StoredTournament,
    tally: Tally,
    scheduler: Scheduler,
    players: Vec<Player>,
    waiting: BTreeMap<GameId, Pending>,
    open: HashMap<GameId, Inbox>,
    tables: JoinSet<Result<Parting, StoreError>>,
    /// The `tournament_end`, while there is nothing left to play.
    farewell: Option<ServerMessage>,
    events: mpsc::UnboundedSender<Event>,
    /// What the organizer was last told that play waits for.
    reported_wait: Option<Wait>,
}

impl Lobby {
    pub(crate) fn new(
        handle: Handle,
        server: Server,
        loaded: Loaded,
        concurrency: Concurrency,
        events: mpsc::UnboundedSender<Event>,
    ) -> Result<Self, HostError> {
        let Loaded {
            tournament,
            waiting,
            open,
            tally,
        } = loaded;
        let (context, entrants) = (Arc::clone(&handle.context), &tournament.definition.entrants);
        let is_local = entrants.iter().map(|entrant| entrant.local.is_some());
        let now = context.pace.now();
        let mut scheduler = Scheduler::new(is_local, concurrency, context.no_show, now);
        for game in &waiting {
            scheduler.schedule(game.fixture);
        }
        if tournament.course.is_started || !open.is_empty() {
            scheduler.resume(open.iter().map(|(game, _)| game.fixture.players), now);
        } else if tournament.hosting.starts_manually {
            scheduler.rewind(true);
        }
        let mut lobby = Self {
            players: entrants.iter().map(|_| Player::default()).collect(),
            waiting: waiting
                .into_iter()
                .map(|game| (game.fixture.id, game))
                .collect(),
            open: HashMap::new(),
            tables: JoinSet::new(),
            farewell: None,
            reported_wait: None,
            context,
            handle,
            server,
            tournament,
            tally,
            scheduler,
            events,
        };
        for (game, record) in open {
            lobby.start(game, record, false)?;
        }
        Ok(lobby)
    }

    pub(crate) async fn run(
        mut self,
        mut visits: mpsc::UnboundedReceiver<Visit>,
        at_the_end: AtTheEnd,
    ) -> Result<(), HostError> {
        let mut pulse = self.context.pace.subscribe();
        if !self.tournament.course.is_finished {
            self.tell(Event::Opened);
        }
        loop {
            // Nor does a paused tournament end, so that its organizer can still correct it.
            if !self.context.pace.is_paused() {
                self.advance().await?;
            }
            if self.farewell.is_some() && at_the_end == AtTheEnd::Stop {
                break;
            }
            let now = self.context.pace.now();
            self.report_wait(now);
            let deadline = self
                .deadline(now)
                .filter(|_| !self.context.pace.is_paused());
            tokio::select! {
                Some(visit) = visits.recv() => self.receive(visit).await?,
                Some(joined) = self.tables.join_next() => drop(self.take_back(joined??)),
                Ok(()) = pulse.changed() => {}
                () = self.context.pace.reach(deadline) => {}
            }
        }
        visits.close();
        while let Some(visit) = visits.recv().await {
            if !matches!(visit, Visit::Act { .. }) {
                self.receive(visit).await?;
            }
        }
        Ok(())
    }

    /// Does all that can be done without waiting for a player.
    async fn advance(&mut self) -> Result<(), StoreError> {
        loop {
            let now = self.context.pace.now();
            while let Some(fixture) = self.scheduler.start_next(now) {
                let game = self.take_waiting(fixture);
                let heading = self.heading(&game);
                self.start(game, heading, true)?;
            }
            self.note_start().await?;
            if !self.forfeit_absentees(now).await? && !self.extend_schedule().await? {
                return self.finish_if_done().await;
            }
        }
    }

    /// A match has none: forfeits for absence would pass for a measurement.
    fn deadline(&self, now: Instant) -> Option<Instant> {
        self.scheduler
            .deadline(now)
            .filter(|_| self.context.terms.format != Format::Match)
    }

    /// Whether there were any.
    async fn forfeit_absentees(&mut self, now: Instant) -> Result<bool, StoreError> {
        if self.context.terms.format == Format::Match {
            return Ok(false);
        }
        let (mut entries, mut records) = (Vec::new(), Vec::new());
        for (fixture, result) in self.scheduler.take_forfeits(now) {
            let game = self.take_waiting(fixture);
            let mut record = self.heading(&game);
            record.set_outcome(Outcome {
                result,
                reason: Reason::Forfeit,
            });
            entries.push(Entry::ended(fixture.id, &record, &game.plan.secret));
            records.push((fixture, record));
        }
        if records.is_empty() {
            return Ok(false);
        }
        self.context
            .journal
            .commit(Entry::from_iter(entries))
            .await?;
        for (fixture, record) in records {
            self.count(fixture, record);
        }
        Ok(true)
    }

    fn take_waiting(&mut self, fixture: Fixture) -> Pending {
        self.waiting
            .remove(&fixture.id)
            .expect("the scheduler gives each fixture once")
    }

    /// The record of a game that starts now.
    fn heading(&self, Pending { fixture, plan }: &Pending) -> Record {
        let (terms, course) = (&self.context.terms, &self.tournament.course);
        let playoff = plan
            .playoff
            .checked_sub(1)
            .and_then(|before| course.playoffs.get(before as usize));
        let mut record = Record::default();
        record.id = Some(fixture.id);
        record.tournament = Some(self.context.name.clone());
        record.round = Some(plan.round);
        record.players = plan.players.clone().map(Some);
        record.no_progress = Some(terms.rules.no_progress);
        record.repetition = Some(terms.rules.repetition);
        record.time_control = Some(playoff.map_or(terms.clock, |playoff| playoff.clock));
        record.started = Some(now_in_milliseconds());
        record.commitment = Some(plan.secret.commitment());
        record
            .tags
            .extend(playoff.map(|_| (PLAYOFF_TAG.into(), plan.playoff.to_string())));
        let bye = course.byes.iter().find(|(round, _)| *round == plan.round);
        record
            .tags
            .extend(bye.map(|(_, name)| (BYE_TAG.into(), name.clone())));
        record
    }

    fn start(&mut self, game: Pending, record: Record, is_new: bool) -> Result<(), StoreError> {
        let (fixture, players) = (game.fixture, &game.plan.players);
        let span = tracing::error_span!(
            "game",
            id = fixture.id.0,
            first = players.first,
            second = players.second
        );
        let (inbox, mail) = mpsc::unbounded_channel();
        let table = Table::new(Arc::clone(&self.context), game, record, mail)?;
        for seat in Seat::ALL {
            let player = &mut self.players[fixture.players[seat].0];
            player.games.insert(fixture.id, (seat, inbox.clone()));
            if let Some(link) = &player.link {
                link.sit(fixture.id, seat, &inbox);
            }
        }
        self.open.insert(fixture.id, inbox);
        self.tables.spawn(table.play(is_new).instrument(span));
        Ok(())
    }

    /// Frees a table's players. One that was halted is handed on.
    fn take_back(&mut self, parting: Parting) -> Option<Box<Table>> {
        let fixture = match &parting {
            Parting::Ended(fixture, _) => *fixture,
            Parting::Halted(table) => table.game().fixture,
        };
        self.open.remove(&fixture.id);
        for seat in Seat::ALL {
            self.players[fixture.players[seat].0]
                .games
                .remove(&fixture.id);
        }
        self.scheduler
            .game_ended(fixture.players, self.context.pace.now());
        match parting {
            Parting::Ended(_, record) => self.count(fixture, *record),
            Parting::Halted(table) => return Some(table),
        }
        None
    }

    fn count(&mut self, fixture: Fixture, record: Record) {
        let (place, reason) = (fixture.number, record.reason.map_or("", Reason::as_str));
        self.context
            .metrics
            .games_ended
            .get_or_create(&[("reason", reason)])
            .inc();
        self.tally.ended += usize::from(record.counts());
        if self.context.terms.format == Format::Match {
            self.tally.score.add(place, record.result);
        }
        self.tell(Event::GameEnded {
            place,
            record: Box::new(record),
        });
    }

    fn games_left(&self) -> usize {
        self.waiting.len()
            + self.open.len()
            + self.tally.unpaired_games(&self.tournament.definition)
    }

    fn tell(&self, event: Event) {
        let _ = self.events.send(event);
    }
}

/// As finely as it is stored.
fn now_in_milliseconds() -> Timestamp {
    Timestamp::from_millisecond(Timestamp::now().as_millisecond()).unwrap_or_default()
}
