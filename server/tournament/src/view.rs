//! What a decision may look at.

use crate::definition::PlayerId;
use crate::ladder::Ladder;
use crate::schedule::Schedule;
use crate::scheduler::Scheduler;
use crate::state::StoredTournament;

#[derive(Clone, Copy, Debug)]
pub(crate) struct View<'a> {
    pub(crate) stored: &'a StoredTournament,
    pub(crate) schedule: &'a Schedule,
    pub(crate) scheduler: &'a Scheduler,
    /// Only a format without a schedule has it.
    pub(crate) ladder: Option<&'a Ladder>,
}

impl View<'_> {
    /// The place that the next game to be scheduled will get.
    pub(crate) fn next_place(&self) -> usize {
        let after_forgotten = self.ladder.map_or(0, |ladder| ladder.ledger().next_place());
        self.schedule.next_place().max(after_forgotten)
    }

    /// Whether `player` is connected, or has come to a game before. Only such a player gets points
    /// for nothing, by a bye or by an opponent's withdrawal.
    pub(crate) fn has_shown_up(&self, player: PlayerId) -> bool {
        self.scheduler.is_connected(player) || self.schedule.has_attended(player)
    }

    /// Whether play has not begun and no game has a result, so that the field may still change
    /// without leaving a trace.
    pub(crate) fn is_before_play(&self) -> bool {
        let all_wait = self.schedule.games_ended() + self.schedule.open().len() == 0;
        !self.stored.state.is_started && all_wait
    }
}
