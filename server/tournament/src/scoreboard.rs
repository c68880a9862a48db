//! Adding up results, and ranking the players by points and tie-breaks.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use banqi_rules::{BySeat, GameResult, Reason, Seat};

use crate::info::TournamentInfo;
use crate::row::{Criterion, Points, Row};
use crate::schedule::{ABORTED, ScheduledGame};
use crate::state::StoredTournament;
use crate::terms::Tiebreak;

/// What a table needs to know of a game that has ended.
#[derive(Clone, Copy, Debug)]
pub(crate) struct CountedGame<'a> {
    pub(crate) players: BySeat<&'a str>,
    pub(crate) result: GameResult,
    pub(crate) reason: Option<Reason>,
    /// The play-off that it belongs to, or 0 for a game of the tournament itself.
    pub(crate) playoff: u32,
}

impl<'a> CountedGame<'a> {
    /// Returns `None` for a game that has no result.
    pub(crate) fn of(tournament: &'a StoredTournament, game: &ScheduledGame) -> Option<Self> {
        let outcome = game.outcome().filter(|&outcome| outcome != ABORTED)?;
        let name_of = |player| tournament.definition.name_of(player);
        Some(Self {
            players: game.players.map(name_of),
            result: outcome.result,
            reason: Some(outcome.reason),
            playoff: game.playoff,
        })
    }

    fn was_played_by(&self, seat: Seat) -> bool {
        match self.reason {
            _ if self.result == GameResult::BothLose => false,
            Some(Reason::Forfeit) => false,
            // The loser of an adjudication may never have come.
            Some(Reason::Adjudication) => self.result.winner() != Some(!seat),
            Some(Reason::Crash) => self.result.winner() == Some(seat),
            _ => true,
        }
    }
}

/// A tied player's value by one criterion.
#[derive(Clone, Copy)]
struct Value {
    points: Points,
    /// What it could have been if the games that the criterion lacks had been played.
    at_best: Points,
}

impl From<Points> for Value {
    fn from(points: Points) -> Self {
        Self {
            points,
            at_best: points,
        }
    }
}

/// The results so far. A forfeit counts as any other win or loss.
#[derive(Clone, Debug, Default)]
pub(crate) struct Scoreboard {
    rows: BTreeMap<String, Row>,
    playoffs: BTreeMap<u32, Scoreboard>,
}

impl Scoreboard {
    pub(crate) fn of_schedule<'a>(
        tournament: &StoredTournament,
        games: impl Iterator<Item = &'a ScheduledGame>,
    ) -> Self {
        let mut board = Self::default();
        board.add_players(&TournamentInfo::of(tournament));
        for game in games.filter_map(|game| CountedGame::of(tournament, game)) {
            board.add(game);
        }
        board
    }

    /// Gives every player a row, with its byes, whether or not it has had a game.
    pub(crate) fn add_players(&mut self, info: &TournamentInfo) {
        for player in &info.players {
            self.row(&player.name).is_withdrawn = player.is_withdrawn;
            self.set_baseline(&player.name, player.is_baseline);
            for &round in &player.byes {
                self.add_bye(round, &player.name);
            }
        }
    }

    /// Does nothing for a player who has no row.
    pub(crate) fn set_baseline(&mut self, name: &str, is_baseline: bool) {
        if let Some(row) = self.rows.get_mut(name) {
            row.is_baseline = is_baseline;
        }
    }

    pub(crate) fn add(&mut self, game: CountedGame) {
        let board = match game.playoff {
            0 => self,
            number => self.playoffs.entry(number).or_default(),
        };
        for seat in Seat::ALL {
            let points = Points::of_result(game.result, seat);
            let opponent = game.players[!seat];
            let row = board.row(game.players[seat]);
            match points {
                Points::WIN => row.wins += 1,
                Points::DRAW => row.draws += 1,
                _ => {
                    row.losses += 1;
                    row.faults.count_loss(game.reason);
                }
            }
            row.points += points;
            row.has_played |= game.was_played_by(seat);
            *row.against.entry(opponent.into()).or_default() += points;
            *row.games_against.entry(opponent.into()).or_default() += 1;
        }
    }

    /// A bye counts for no tie-break of the player's own. Adding it again changes nothing.
    pub(crate) fn add_bye(&mut self, round: u32, name: &str) {
        let row = self.row(name);
        if row.byes.insert(round) {
            row.points += Points::BYE;
        }
    }

    /// The rows, best first. Players who stay level share a rank, and are listed by name. A
    /// baseline is listed by its points, but changes nobody's rank.
    pub(crate) fn ranked(&self, tiebreaks: &[Tiebreak]) -> Vec<Row> {
        let playoffs = self.playoffs.keys().copied().map(Criterion::Playoff);
        let tiebreaks = tiebreaks.iter().copied().map(Criterion::Tiebreak);
        let criteria: Vec<_> = playoffs.chain(tiebreaks).collect();

        let (baselines, mut rows): (Vec<_>, Vec<_>) =
            self.rows.values().cloned().partition(|row| row.is_baseline);
        rows.sort_by_key(|row| Reverse(row.points));
        let mut ranked = Vec::new();
        for tied in rows.chunk_by(|a, b| a.points == b.points) {
            self.break_ties(tied.to_vec(), &criteria, &mut ranked);
        }

        ranked.extend(baselines);
        ranked.sort_by_key(|row| Reverse(row.points));
        ranked
    }

    /// Adds a player's faults, and its points against each opponent, to its row from a ranking.
    pub(crate) fn with_details(&self, mut row: Row) -> Row {
        if let Some(own) = self.rows.get(&row.name) {
            row.faults = own.faults;
            row.against.clone_from(&own.against);
        }
        row
    }

    fn row(&mut self, name: &str) -> &mut Row {
        self.rows.entry(name.into()).or_insert_with(|| Row {
            name: name.into(),
            ..Row::default()
        })
    }

    /// Puts `tied` in order, and appends it to `ranked`.
    fn break_ties(&self, mut tied: Vec<Row>, criteria: &[Criterion], ranked: &mut Vec<Row>) {
        let Some((&criterion, later)) = criteria.split_first().filter(|_| tied.len() > 1) else {
            let rank = ranked.len() + 1;
            tied.sort_by(|a, b| a.name.cmp(&b.name));
            ranked.extend(tied.into_iter().map(|row| Row { rank, ..row }));
            return;
        };
        let Some(values) = self.values(criterion, &tied) else {
            return self.break_ties(tied, later, ranked);
        };

        let lacks_games = values.iter().any(|value| value.at_best > value.points);
        let groups = separate(tied.into_iter().zip(values).collect());
        let is_applied = groups.len() > 1 || !lacks_games;
        for group in groups {
            let with_working = |(mut row, value): (Row, Value)| {
                if is_applied {
                    row.tiebreaks.push((criterion, value.points));
                }
                row
            };
            self.break_ties(group.into_iter().map(with_working).collect(), later, ranked);
        }
    }

    /// The value of each tied player, or `None` if the criterion does not apply to them.
    fn values(&self, criterion: Criterion, tied: &[Row]) -> Option<Vec<Value>> {
        let of_each = |value: &dyn Fn(&Row) -> Points| {
            Some(tied.iter().map(|row| value(row).into()).collect())
        };
        match criterion {
            Criterion::Playoff(number) => self.playoffs[&number].playoff_points(tied),
            Criterion::Tiebreak(Tiebreak::HeadToHead) => Some(head_to_head(tied)),
            Criterion::Tiebreak(Tiebreak::SonnebornBerger) => {
                of_each(&|row| self.sonneborn_berger(row))
            }
            Criterion::Tiebreak(Tiebreak::Wins) => of_each(&|row| Points::of_wins(row.wins.into())),
        }
    }

    /// A play-off separates only players who all took part in it, or have withdrawn.
    fn playoff_points(&self, tied: &[Row]) -> Option<Vec<Value>> {
        let points = |row: &Row| match self.rows.get(&row.name) {
            Some(in_playoff) => Some(in_playoff.points.into()),
            None if row.is_withdrawn => Some(Points::default().into()),
            None => None,
        };
        tied.iter().map(points).collect()
    }

    fn sonneborn_berger(&self, row: &Row) -> Points {
        row.against
            .iter()
            .map(|(opponent, taken)| taken.times(self.rows[opponent].points))
            .sum()
    }
}

/// The points from the games between the tied players. Two of them who have met less often than
/// two others lack games, and either of them could have won those.
fn head_to_head(tied: &[Row]) -> Vec<Value> {
    let names: BTreeSet<_> = tied.iter().map(|row| &row.name).collect();
    let is_rival = |row: &Row, other: &String| *other != row.name && names.contains(other);
    let games_with_rivals = |row: &Row| -> Vec<u64> {
        let met = row.games_against.iter();
        met.filter_map(|(other, &games)| is_rival(row, other).then_some(games))
            .collect()
    };
    let most_games = tied.iter().flat_map(games_with_rivals).fold(1, u64::max);
    let all_games = most_games * (tied.len() as u64 - 1);

    let value = |row: &Row| {
        let taken = row.against.iter();
        let points: Points = taken
            .filter_map(|(other, &points)| is_rival(row, other).then_some(points))
            .sum();
        let missing = all_games - games_with_rivals(row).iter().sum::<u64>();
        Value {
            points,
            at_best: points + Points::of_wins(missing),
        }
    };
    tied.iter().map(value).collect()
}

/// Splits tied players into groups, best first. A group is placed above the rest only if none of
/// the rest could have reached it.
fn separate(mut players: Vec<(Row, Value)>) -> Vec<Vec<(Row, Value)>> {
    players.sort_by_key(|(_, value)| value.points);

    let mut groups: Vec<Vec<_>> = Vec::new();
    let mut best_from_below = Points::default();
    for (row, value) in players {
        match groups.last_mut() {
            Some(group) if value.points <= best_from_below => group.push((row, value)),
            _ => groups.push(vec![(row, value)]),
        }
        best_from_below = best_from_below.max(value.at_best);
    }
    groups.reverse();
    groups
}
