//! A change to a tournament: stored whole, and only then put into effect.

use std::sync::atomic::Ordering;
use std::time::Duration;

use banqi_formats::Record;
use banqi_rules::GameId;
use banqi_store::{Counter, Entry, Planned, Scheduled, StoreError, StoredTournament};
use banqi_tournament::{Fixture, Pairing};

use super::Lobby;
use crate::planning::Pending;
use crate::table::Table;
use crate::tournament::Event;

const RETRY_AFTER: Duration = Duration::from_millis(250);

pub(super) struct Change {
    /// As it is to be.
    pub(super) tournament: StoredTournament,
    pub(super) entries: Vec<Entry>,
    pub(super) new_games: Vec<(GameId, Planned)>,
    /// Open games that end with it.
    pub(super) halted: Vec<Table>,
    /// Games that end with it without being played.
    pub(super) unplayed: Vec<(Fixture, Record)>,
}

impl Lobby {
    pub(super) fn draft(&self) -> Change {
        Change {
            tournament: self.tournament.clone(),
            entries: Vec::new(),
            new_games: Vec::new(),
            halted: Vec::new(),
            unplayed: Vec::new(),
        }
    }

    /// Puts `pairings` at the end of the schedule, and gives their number.
    pub(super) async fn append(
        &self,
        change: &mut Change,
        pairings: Vec<Pairing>,
        playoff: u32,
    ) -> usize {
        let plans = self
            .tally
            .plan(&change.tournament.definition, pairings, playoff);
        let count = plans.len();
        change
            .new_games
            .extend(self.new_ids(count).await.zip(plans));
        count
    }

    pub(super) async fn new_ids(&self, count: usize) -> impl Iterator<Item = GameId> + use<> {
        insist(|| self.context.store.counters().reserve(Counter::Games, count))
            .await
            .map(GameId)
    }

    pub(super) async fn stored_schedule(&self) -> Vec<Scheduled> {
        insist(|| self.context.store.games().schedule(self.context.id)).await
    }

    pub(super) async fn apply(&mut self, change: Change) -> Result<(), StoreError> {
        let Change {
            mut tournament,
            mut entries,
            new_games,
            halted,
            unplayed,
        } = change;
        if tournament.course.is_finished && !new_games.is_empty() {
            // Its players have left, so it waits for them as a new one does.
            (tournament.course.is_finished, tournament.course.is_started) = (false, false);
        }
        if tournament != self.tournament {
            entries.push(Entry::tournament(&tournament));
        }
        let planned = new_games
            .iter()
            .map(|(id, plan)| Entry::planned(tournament.id, *id, plan));
        self.context
            .journal
            .commit(planned.chain(entries).collect())
            .await?;

        let now = self.context.pace.now();
        let was_finished = std::mem::replace(&mut self.tournament, tournament)
            .course
            .is_finished;
        let is_finished = self.tournament.course.is_finished;
        self.context
            .is_finished
            .store(is_finished, Ordering::Relaxed);
        while self.players.len() < self.tournament.definition.entrants.len() {
            self.players.push(super::Player::default());
            self.scheduler.add_player(now);
        }
        for table in halted {
            let (fixture, record) = table.announce_end(None).await;
            self.count(fixture, record);
        }
        for (fixture, record) in unplayed {
            self.count(fixture, record);
        }
        let is_extended = !new_games.is_empty();
        for (id, plan) in new_games {
            self.tally.add_planned(&plan);
            if let Some(game) = Pending::new(&self.tournament.definition, id, plan) {
                self.scheduler.schedule(game.fixture);
                self.waiting.insert(id, game);
            }
        }
        // Players who had no game to wait for must not be out of time already.
        if is_extended && self.scheduler.has_begun() {
            self.scheduler.begin(now);
        }
        if was_finished && !is_finished {
            self.scheduler
                .rewind(self.tournament.hosting.starts_manually);
            self.tell(Event::Opened);
        }
        Ok(())
    }
}

/// Tries until the database answers, as the journal does, since giving up would end the tournament.
pub(super) async fn insist<T, F: Future<Output = Result<T, StoreError>>>(
    attempt: impl Fn() -> F,
) -> T {
    let mut has_failed = false;
    loop {
        match attempt().await {
            Ok(value) => return value,
            Err(error) if !std::mem::replace(&mut has_failed, true) => {
                tracing::error!("{error}; trying again");
            }
            Err(_) => {}
        }
        tokio::time::sleep(RETRY_AFTER).await;
    }
}
