//! The acts that end or replace games. No record is ever overwritten: it is marked as superseded.

use banqi_formats::Record;
use banqi_rules::{GameId, GameResult, Outcome, Reason, Seat};
use banqi_store::{Entry, GameState, Planned, Scheduled};
use banqi_tournament::Secrets;

use super::Lobby;
use super::acts::{Failure, Summary, refused};
use super::change::{Change, insist};
use crate::admin::AdminError;
use crate::error::HostError;
use crate::link::Mail;
use crate::table::{ABORTED, Table};

impl Lobby {
    pub(super) async fn withdraw(&mut self, change: &mut Change, name: &str) -> Summary {
        let player = self.find_active(name)?;
        change.tournament.definition.entrants[player.0].is_withdrawn = true;
        let mut forfeits = 0;
        for game in self.stored_schedule().await {
            let Some(seat) = seat_of(&game.plan, name) else {
                continue;
            };
            let (outcome, note) = (
                Outcome::loss(seat, Reason::Forfeit),
                format!("{name} was withdrawn"),
            );
            forfeits += usize::from(self.end_early(change, game.id, outcome, Some(note)).await?);
        }
        Ok(format!("Withdrew {name}; games forfeited: {forfeits}"))
    }

    pub(super) async fn adjudicate(
        &mut self,
        change: &mut Change,
        id: GameId,
        result: GameResult,
        reason: Option<&str>,
    ) -> Summary {
        if result == GameResult::Unfinished {
            return refused("give 1-0, 0-1, 1/2-1/2 or 0-0");
        }
        let Scheduled { plan, .. } = self.find_game(id).await?;
        let (outcome, note) = (
            Outcome {
                result,
                reason: Reason::Adjudication,
            },
            reason.map(String::from),
        );
        let summary = format!(
            "Adjudicated game {id}, {} against {}, as {result}",
            plan.players.first, plan.players.second
        );
        if self.end_early(change, id, outcome, note.clone()).await? {
            return Ok(summary);
        }
        let successor = self.new_id().await;
        let mut record = self.supersede(change, id, &plan, successor).await;
        record.set_outcome(outcome);
        (record.id, record.superseded_by, record.note) = (Some(successor), None, note);
        change
            .entries
            .push(Entry::planned(self.context.id, successor, &plan));
        change
            .entries
            .push(Entry::ended(successor, &record, &plan.secret));
        Ok(format!("{summary}; it is now game {successor}"))
    }

    pub(super) async fn replay(&mut self, change: &mut Change, id: GameId) -> Summary {
        let game = self.find_game(id).await?;
        if game.state == GameState::Scheduled && self.waiting.contains_key(&id) {
            return refused(format!("game {id} has not been played yet"));
        }
        Seat::ALL
            .iter()
            .try_for_each(|&seat| self.find_active(&game.plan.players[seat]).map(drop))?;
        let successor = self.play_again(change, game).await?;
        Ok(format!("Game {id} is to be replayed as game {successor}"))
    }

    pub(super) async fn replay_forfeits(&mut self, change: &mut Change, name: &str) -> Summary {
        self.find_active(name)?;
        let mut games = self.stored_schedule().await;
        games.retain(|Scheduled { plan, state, .. }| {
            let (&GameState::Ended(Outcome { result, reason }), Some(seat)) =
                (state, seat_of(plan, name))
            else {
                return false;
            };
            reason == Reason::Forfeit
                && result.winner() != Some(seat)
                && self.find_active(&plan.players[!seat]).is_ok()
        });
        let count = games.len();
        if count == 0 {
            return refused(format!(
                "{name} has forfeited no game against a player who is still entered"
            ));
        }
        for game in games {
            self.play_again(change, game).await?;
        }
        Ok(format!(
            "The forfeits of {name} are to be replayed; games: {count}"
        ))
    }

    async fn play_again(
        &mut self,
        change: &mut Change,
        Scheduled { id, plan, .. }: Scheduled,
    ) -> Result<GameId, Failure> {
        let successor = self.new_id().await;
        if let Some(mut table) = self
            .halt(id)
            .await
            .map_err(|error| Failure::Fatal(error.into()))?
        {
            change
                .entries
                .push(table.conclude(ABORTED, None, Some(successor)));
            change.halted.push(*table);
        } else {
            self.supersede(change, id, &plan, successor).await;
            self.tally.ended -= 1;
        }
        let secret = Secrets::new(&self.context.terms, rand::random).after(&plan.secret);
        change
            .new_games
            .push((successor, Planned { secret, ..plan }));
        Ok(successor)
    }

    /// Marks a game that has ended, and gives its record.
    async fn supersede(
        &self,
        change: &mut Change,
        id: GameId,
        plan: &Planned,
        successor: GameId,
    ) -> Record {
        let mut record = insist(|| self.context.store.games().private_record(id)).await;
        record.superseded_by = Some(successor);
        change.entries.push(Entry::ended(id, &record, &plan.secret));
        record
    }

    /// Ends a game that is open or still to start. False if it has ended already.
    async fn end_early(
        &mut self,
        change: &mut Change,
        id: GameId,
        outcome: Outcome,
        note: Option<String>,
    ) -> Result<bool, Failure> {
        if let Some(game) = self.waiting.remove(&id) {
            self.scheduler.cancel(game.fixture);
            let mut record = self.heading(&game);
            record.set_outcome(outcome);
            record.note = note;
            change
                .entries
                .push(Entry::ended(id, &record, &game.plan.secret));
            change.unplayed.push((game.fixture, record));
        } else if let Some(mut table) = self
            .halt(id)
            .await
            .map_err(|error| Failure::Fatal(error.into()))?
        {
            change.entries.push(table.conclude(outcome, note, None));
            change.halted.push(*table);
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    /// Takes a game out of its task's hands. `None` if it is not open, or ends by itself first.
    async fn halt(&mut self, id: GameId) -> Result<Option<Box<Table>>, HostError> {
        if let Some(inbox) = self.open.get(&id) {
            let _ = inbox.send(Mail::Halt);
        }
        while self.open.contains_key(&id)
            && let Some(joined) = self.tables.join_next().await
        {
            if let Some(table) = self.take_back(joined??) {
                return Ok(Some(table));
            }
        }
        Ok(None)
    }

    async fn new_id(&self) -> GameId {
        self.new_ids(1).await.next().expect("one id was reserved")
    }

    async fn find_game(&self, id: GameId) -> Result<Scheduled, Failure> {
        self.stored_schedule().await.into_iter().find(|game| game.id == id).ok_or_else(|| {
            let name = &self.context.name;
            Failure::Admin(AdminError::Unknown(format!(
                "game {id} is not one of {name}, or has been superseded; `banqi games` lists them"
            )))
        })
    }
}

fn seat_of(plan: &Planned, name: &str) -> Option<Seat> {
    Seat::ALL
        .into_iter()
        .find(|&seat| plan.players[seat] == name)
}
