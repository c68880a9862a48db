//! The columns of the grade sheet that only the database which hosted a tournament can fill.

use std::collections::HashMap;
use std::path::Path;

use banqi_bridge::Logs;
use banqi_formats::Record;
use banqi_rules::{GameId, Seat};
use banqi_tournament::{Faults, PlayerKind, StoredTournament};

use crate::draw::standings::ExtraColumn;

pub(super) struct Grades<'a> {
    tournament: &'a StoredTournament,
    /// Each player's first loss by a fault, with its cause.
    first_faults: HashMap<String, (GameId, String)>,
}

impl<'a> Grades<'a> {
    pub(super) fn new(tournament: &'a StoredTournament) -> Self {
        Self {
            tournament,
            first_faults: HashMap::new(),
        }
    }

    /// The games must come in the order of their ids.
    pub(super) fn add(&mut self, record: &Record) {
        let fault = record
            .reason
            .filter(|reason| Faults::REASONS.contains(reason));
        let Some((game, reason)) = record.id.zip(fault).filter(|_| record.counts()) else {
            return;
        };
        let note = record.note.as_ref().map(|note| format!(": {note}"));
        let cause = format!("{reason} in game {game}{}", note.unwrap_or_default());

        for seat in Seat::ALL {
            if let Some(loser) = &record.players[seat]
                && record.result.winner() != Some(seat)
            {
                self.first_faults
                    .entry(loser.clone())
                    .or_insert((game, cause.clone()));
            }
        }
    }

    pub(super) fn columns(&self) -> Vec<ExtraColumn> {
        let entrants = &self.tournament.definition.entrants;
        let is_graded = |entrant: &banqi_tournament::Entrant| {
            entrant.is_baseline
                || !entrant.roster_cells.is_empty()
                || matches!(entrant.kind, PlayerKind::Engine(_))
        };
        if !entrants.iter().any(is_graded) {
            return Vec::new();
        }

        let mut causes = ExtraColumn::new("first_cause");
        let mut logs = ExtraColumn::new("log");
        for (player, (game, cause)) in &self.first_faults {
            causes.cells.insert(player.clone(), cause.clone());
            logs.cells
                .extend(self.log_of(player, *game).map(|log| (player.clone(), log)));
        }
        [causes, logs]
            .into_iter()
            .chain(self.roster_columns())
            .collect()
    }

    fn log_of(&self, player: &str, game: GameId) -> Option<String> {
        let root = Path::new(self.tournament.hosting.logs.as_ref()?);
        let log = Logs::find(root, &self.tournament.definition.name, player, game)?;
        Some(log.display().to_string())
    }

    fn roster_columns(&self) -> Vec<ExtraColumn> {
        let mut columns: Vec<ExtraColumn> = Vec::new();
        for entrant in &self.tournament.definition.entrants {
            for (heading, cell) in &entrant.roster_cells {
                // A roster may have two columns with one heading.
                let is_free = |column: &ExtraColumn| {
                    column.heading == *heading && !column.cells.contains_key(&entrant.name)
                };
                let place = columns.iter().position(is_free).unwrap_or_else(|| {
                    columns.push(ExtraColumn::new(heading));
                    columns.len() - 1
                });
                columns[place]
                    .cells
                    .insert(entrant.name.clone(), cell.clone());
            }
        }
        columns
    }
}
