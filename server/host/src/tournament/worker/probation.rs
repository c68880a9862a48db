//! Keeps a machine on which an engine does not run at all from spoiling the match of all.

use std::collections::HashSet;

use banqi_formats::Record;
use banqi_rules::Seat;
use banqi_tournament::Faults;

use crate::error::HostError;

/// The players who have made a move on this worker.
#[derive(Debug, Default)]
pub(super) struct Probation(HashSet<String>);

impl Probation {
    /// Fails if a player that has never moved here has lost a game of this pair by a fault.
    pub(super) fn check(&mut self, pair: &[Record; 2]) -> Result<(), HostError> {
        for record in pair {
            let first_choices = (record.opening_plies..record.plies.len()).take(2);
            let seats = first_choices.map(Seat::after);
            self.0
                .extend(seats.filter_map(|seat| record.players[seat].clone()));
        }

        for (record, seat) in pair
            .iter()
            .flat_map(|record| Seat::ALL.map(|seat| (record, seat)))
        {
            if let Some(player) = &record.players[seat]
                && let Some(reason) = record.reason
                && !self.0.contains(player)
                && Faults::REASONS.contains(&reason)
                && record.result.winner() != Some(seat)
            {
                let player = player.clone();
                return Err(HostError::NeverMoves { player, reason });
            }
        }
        Ok(())
    }
}
