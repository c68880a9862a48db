//! A tournament's beginning, the games that are scheduled as it goes, and its end.

use banqi_protocol::{ServerMessage, TournamentEnd};
use banqi_store::StoreError;
use banqi_tournament::{Format, match_pair};

use super::Lobby;
use crate::planning::{swiss_round, table_of};
use crate::wire;

impl Lobby {
    /// Stores that play has begun, so that after a restart it waits for nobody's start.
    pub(super) async fn note_start(&mut self) -> Result<(), StoreError> {
        if self.tournament.course.is_started || !self.scheduler.has_begun() {
            return Ok(());
        }
        let mut change = self.draft();
        change.tournament.course.is_started = true;
        self.apply(change).await
    }

    /// Schedules a match's next pairs or a Swiss's next round, and says whether it did.
    pub(super) async fn extend_schedule(&mut self) -> Result<bool, StoreError> {
        let terms = &self.context.terms;
        let (mut change, pairings) = match terms.format {
            Format::Match if self.waiting.is_empty() => {
                let pairs = self.tally.score.next_pairs(
                    self.tally.places / 2,
                    terms.cycles as usize,
                    terms.sprt,
                );
                (
                    self.draft(),
                    (0..pairs.len()).flat_map(match_pair).collect(),
                )
            }
            Format::Swiss { rounds } if self.scheduler.is_done() && self.tally.rounds < rounds => {
                let (mut change, schedule) = (self.draft(), self.stored_schedule().await);
                let tournament = &mut change.tournament;
                let round = self.tally.rounds + 1;
                let pairings = swiss_round(
                    &tournament.definition,
                    &mut tournament.course,
                    &schedule,
                    round,
                );
                (change, pairings)
            }
            _ => return Ok(false),
        };
        if pairings.is_empty() {
            return Ok(false);
        }
        self.append(&mut change, pairings, 0).await;
        self.apply(change).await.map(|()| true)
    }

    pub(super) async fn finish_if_done(&mut self) -> Result<(), StoreError> {
        if self.farewell.is_some() || !self.scheduler.is_done() {
            return Ok(());
        }
        if !self.tournament.course.is_finished {
            let mut change = self.draft();
            change.tournament.course.is_finished = true;
            self.apply(change).await?;
            tracing::info!("finished");
        }
        let table = table_of(&self.tournament, &self.stored_schedule().await);
        let standings = wire::standings(&table.ranked(&self.context.terms.tiebreaks));
        let farewell = self
            .farewell
            .insert(ServerMessage::TournamentEnd(TournamentEnd::new(standings)));
        let line = wire::line(farewell);
        for link in self
            .players
            .iter()
            .filter_map(|player| player.link.as_ref())
        {
            link.outbox
                .send_with(|bytes| bytes.extend_from_slice(&line));
            link.outbox.close();
        }
        // They are gone from now on, whenever their sockets close.
        for (player, id) in self
            .players
            .iter_mut()
            .zip((0..).map(banqi_tournament::PlayerId))
        {
            if player.link.take().is_some() {
                self.scheduler.leave(id, self.context.pace.now());
            }
        }
        Ok(())
    }
}
