//! A ladder's players, best first.

use std::sync::Arc;

use super::career::{Career, Careers};
use super::field::Field;
use super::ledger::Ledger;
use crate::definition::{PlayerId, Profile};
use crate::info::TournamentInfo;
use crate::name::folded_name;
use crate::row::Row;
use crate::state::StoredTournament;

/// The ranking at one moment. It copies no name, so it is quick to make for thousands of players.
#[derive(Clone, Debug)]
pub struct Ranking {
    /// The number of games that have a result.
    pub games: usize,
    field: Arc<Field>,
    careers: Careers,
    /// Each player who has not been withdrawn, with its rank.
    order: Vec<(usize, PlayerId)>,
}

/// One player in a ranking.
#[derive(Clone, Copy, Debug)]
pub struct Placing<'a> {
    /// It is 0 for a baseline, and for a player who has been withdrawn.
    pub rank: usize,
    pub player: PlayerId,
    pub name: &'a str,
    pub profile: &'a Profile,
    pub career: &'a Career,
    pub is_baseline: bool,
    pub is_withdrawn: bool,
}

impl Ranking {
    /// The ranking of a ladder whose games are all in `ledger`.
    pub fn of(tournament: &StoredTournament, ledger: &Ledger) -> Self {
        let players = TournamentInfo::of(tournament).players;
        Self::new(Arc::new(Field::new(players)), ledger)
    }

    pub(crate) fn new(field: Arc<Field>, ledger: &Ledger) -> Self {
        let careers = ledger.careers();

        // A newcomer's rating is only a guess, so it comes last.
        let sort_key = |career: &Career| match career.strength {
            strength if career.games() > 0 || strength.is_fixed() => strength.rating(),
            _ => f64::NEG_INFINITY,
        };
        let mut by_rating: Vec<_> = (0..field.players.len())
            .filter(|&index| !field.players[index].is_withdrawn)
            .map(|index| (sort_key(&careers[PlayerId(index)]), index))
            .collect();
        by_rating.sort_by(|(one, _), (other, _)| other.total_cmp(one));

        let mut ranked = 0;
        let with_rank = |(_, index): (f64, usize)| {
            let is_baseline = field.players[index].is_baseline;
            ranked += usize::from(!is_baseline);
            (if is_baseline { 0 } else { ranked }, PlayerId(index))
        };
        Self {
            games: ledger.games(),
            order: by_rating.into_iter().map(with_rank).collect(),
            careers,
            field,
        }
    }

    /// The players who have not been withdrawn, best first.
    pub fn placings(&self) -> impl ExactSizeIterator<Item = Placing<'_>> {
        self.order.iter().map(|&entry| self.placing(entry))
    }

    /// The players whose names hold `text`, in whichever case, width or Unicode form.
    pub fn search(&self, text: &str) -> impl Iterator<Item = Placing<'_>> {
        let wanted = folded_name(text);
        self.order
            .iter()
            .filter(move |(_, player)| self.field.folded_names[player.0].contains(&wanted))
            .map(|&entry| self.placing(entry))
    }

    /// Finds a player, even one who has been withdrawn.
    pub fn find(&self, name: &str) -> Option<Placing<'_>> {
        let player = self.field.find(name)?;
        let entry = self.order.iter().find(|&&(_, other)| other == player);
        Some(self.placing(entry.copied().unwrap_or((0, player))))
    }

    fn placing(&self, (rank, player): (usize, PlayerId)) -> Placing<'_> {
        let info = &self.field.players[player.0];
        Placing {
            rank,
            player,
            name: &info.name,
            profile: &info.profile,
            career: &self.careers[player],
            is_baseline: info.is_baseline,
            is_withdrawn: info.is_withdrawn,
        }
    }
}

impl From<Placing<'_>> for Row {
    fn from(placing: Placing) -> Self {
        let career = placing.career;
        Self {
            rank: placing.rank,
            name: placing.name.into(),
            points: career.points(),
            wins: career.wins,
            draws: career.draws,
            losses: career.losses,
            strength: Some(career.strength),
            is_baseline: placing.is_baseline,
            ..Self::default()
        }
    }
}
