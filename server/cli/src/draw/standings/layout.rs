//! What the standings show, whatever their format.

use std::collections::BTreeMap;

use banqi_ratings::{Rating, Strength, Sweep};
use banqi_tournament::{Medal, Points, Profile, Row, Standings};

use super::ExtraColumn;
use super::sheet::{Column, Grid, Heading, Sheet};
use crate::draw::counted;

/// A wider cross-table would fit no page.
const MOST_CROSSED: usize = 20;
/// The characters that the opponents' columns may take up together on a terminal.
const NARROW_WIDTH: usize = 60;
const COLUMN_GAP: usize = 2;
const SHORTEST_NAME: usize = 3;

pub(super) struct Layout<'a> {
    standings: &'a Standings,
    rows: Vec<Row>,
    ratings: Option<&'a BTreeMap<String, Rating>>,
}

pub(super) fn heading(standings: &Standings) -> Heading {
    let games = counted(standings.games, "game");
    let games = if standings.is_part() {
        format!("only the {games} chosen")
    } else if standings.is_finished() {
        games
    } else {
        format!("{games} so far")
    };

    let parts: Vec<_> = [games.as_str()]
        .into_iter()
        .chain(standings.conditions())
        .collect();
    Heading {
        title: standings.name.clone().unwrap_or_else(|| "Standings".into()),
        subtitle: parts.join("; "),
    }
}

impl<'a> Layout<'a> {
    pub(super) fn new(standings: &'a Standings, with_ratings: bool) -> Self {
        Self {
            standings,
            rows: standings.rows(),
            ratings: with_ratings.then(|| standings.ratings()),
        }
    }

    pub(super) fn sheet(&self) -> Sheet {
        self.sheet_with_names_of(usize::MAX)
    }

    /// The sheet with the opponents' names cut short, so that it fits a terminal.
    pub(super) fn narrow_sheet(&self) -> Sheet {
        let per_opponent = NARROW_WIDTH / self.opponents().len().max(1);
        self.sheet_with_names_of(per_opponent.saturating_sub(COLUMN_GAP).max(SHORTEST_NAME))
    }

    fn sheet_with_names_of(&self, width: usize) -> Sheet {
        let mut grids = vec![self.cross_table(width)];
        grids.extend(self.participants());
        Sheet {
            heading: heading(self.standings),
            grids,
        }
    }

    /// Everything in one grid, with a row for each player.
    pub(super) fn flat_grid(&self, extra: &[ExtraColumn]) -> Grid {
        let one_decimal = |value: f64| format!("{value:.1}");
        let mut columns = vec![
            self.numbers("rank", Row::rank_text),
            self.words("medal", |row| row.medal.map(Medal::as_str)),
            self.words("name", |row| Some(row.name.clone())),
            self.numbers("points", |row| row.points),
            self.numbers("wins", |row| row.wins),
            self.numbers("draws", |row| row.draws),
            self.numbers("losses", |row| row.losses),
            self.numbers("byes", |row| row.byes.len()),
            self.words("tiebreaks", |row| Some(row.tiebreaks_text())),
            self.words("elo", |row| Some(one_decimal(self.rating(row)?.elo))),
            self.words("elo_error", |row| self.rating(row)?.error.map(one_decimal)),
            self.words("authors", |row| self.profile(row).authors),
            self.words("operator", |row| self.profile(row).operator),
            self.words("country", |row| self.profile(row).country),
            self.words("withdrawn", |row| row.is_withdrawn.then_some("yes")),
        ];
        if self.standings.is_ladder() {
            let of_strength = |figure: fn(Strength) -> f64| {
                move |row: &Row| row.strength.map(figure).map(one_decimal)
            };
            let is_provisional = |row: &Row| row.strength.is_some_and(Strength::is_provisional);
            columns.extend([
                self.words("rating", of_strength(Strength::rating)),
                self.words("rating_error", of_strength(Strength::error)),
                self.words("provisional", |row| is_provisional(row).then_some("yes")),
            ]);
        }
        for opponent in self.opponents() {
            let points = |row: &Row| row.against.get(&opponent.name).copied();
            columns.push(self.words(&format!("against {}", opponent.name), points));
        }
        columns.extend([
            self.words("baseline", |row| row.is_baseline.then_some("yes")),
            self.numbers("lost_by_crash", |row| row.faults.crashes),
            self.numbers("lost_on_time", |row| row.faults.timeouts),
            self.numbers("lost_by_illegal_move", |row| row.faults.illegal_moves),
            self.numbers("never_started", |row| row.faults.forfeits),
        ]);

        let own_headings: Vec<_> = columns.iter().map(|own| own.heading.clone()).collect();
        for ExtraColumn { heading, cells } in extra {
            let prefix = if own_headings.contains(heading) {
                "roster "
            } else {
                ""
            };
            let cell = |row: &Row| cells.get(&row.name).cloned();
            columns.push(self.words(&format!("{prefix}{heading}"), cell));
        }
        Grid {
            columns,
            ..Grid::default()
        }
    }

    /// The players who get a column. If the others have met only baselines, only those get one.
    /// A ladder has none, since its players meet unevenly and may be thousands.
    fn opponents(&self) -> Vec<&Row> {
        if self.standings.is_ladder() {
            return Vec::new();
        }
        let (baselines, others): (Vec<_>, Vec<_>) =
            self.rows.iter().partition(|row| row.is_baseline);
        let is_baseline = |name: &String| baselines.iter().any(|row| row.name == *name);
        let met_only_baselines = others.iter().all(|row| row.against.keys().all(is_baseline));
        if met_only_baselines && !baselines.is_empty() {
            return baselines;
        }
        self.rows.iter().collect()
    }

    fn cross_table(&self, name_width: usize) -> Grid {
        let mut columns = vec![
            self.numbers("Rank", Row::rank_text),
            self.words("Player", |row| Some(row.name.clone())),
            if self.standings.is_ladder() {
                self.numbers("Rating", |row| {
                    row.strength.map(strength_text).unwrap_or_default()
                })
            } else {
                self.numbers("Points", |row| row.points)
            },
            self.numbers("W-D-L", |row| {
                format!("{}-{}-{}", row.wins, row.draws, row.losses)
            }),
        ];
        if self.ratings.is_some() {
            columns.push(self.numbers("Elo", |row| elo_text(self.rating(row))));
        }
        let opponents = self.opponents();
        if opponents.len() <= MOST_CROSSED {
            let against = |opponent| self.points_against(opponent, name_width);
            columns.extend(opponents.into_iter().map(against));
        }
        if self.rows.iter().any(|row| row.medal.is_some()) {
            columns.push(self.words("Medal", |row| row.medal.map(Medal::as_str)));
        }
        Grid {
            caption: None,
            columns,
            notes: self.notes(),
        }
    }

    fn points_against(&self, opponent: &Row, name_width: usize) -> Column {
        let name = self
            .profile(opponent)
            .short
            .unwrap_or_else(|| opponent.name.clone());
        let cell = |row: &Row| match row.against.get(&opponent.name) {
            _ if opponent.name == row.name => "x".into(),
            Some(points) => points.to_string(),
            None => "-".into(),
        };
        self.numbers(&console::truncate_str(&name, name_width, ""), cell)
    }

    fn participants(&self) -> Option<Grid> {
        let details = [
            self.words("Authors", |row| self.profile(row).authors),
            self.words("Operator", |row| self.profile(row).operator),
            self.words("Country", |row| self.profile(row).country),
        ];
        if details
            .iter()
            .flat_map(|column| &column.cells)
            .all(String::is_empty)
        {
            return None;
        }

        let mut columns = vec![self.words("Program", |row| Some(row.name.clone()))];
        columns.extend(details);
        Some(Grid {
            caption: Some("Participants"),
            columns,
            notes: Vec::new(),
        })
    }

    fn notes(&self) -> Vec<String> {
        let ties = self
            .rows
            .chunk_by(|a, b| a.points == b.points && a.is_baseline == b.is_baseline);
        let mut notes: Vec<_> = ties.filter_map(tie_note).collect();
        if self.standings.is_ladder() {
            notes.push(
                "Ratings have 95% errors, and ? marks a provisional one; forfeits are left out"
                    .into(),
            );
        }

        let byes = self.rows.iter().flat_map(|row| {
            row.byes
                .iter()
                .map(|round| format!("{} in round {round}", row.name))
        });
        notes.extend(list(
            &format!("Byes, worth {} points each", Points::BYE),
            byes,
        ));

        let baselines = self.rows.iter().filter(|row| row.is_baseline);
        notes.extend(list(
            "Baselines, which take no rank",
            baselines.map(|row| row.name.clone()),
        ));

        let withdrawn = self.rows.iter().filter(|row| row.is_withdrawn);
        notes.extend(list("Withdrawn", withdrawn.map(|row| row.name.clone())));

        if let Some(ratings) = &self.ratings {
            notes.extend(self.rating_notes(ratings));
        }
        notes
    }

    /// Says how to read the ratings, and why a player has none.
    fn rating_notes(&self, ratings: &BTreeMap<String, Rating>) -> Vec<String> {
        if ratings.is_empty() {
            let note = "No finite Elo fits, since no players have taken points from each other; \
                        forfeits are left out";
            return vec![note.into()];
        }

        let causes = [
            (
                Some(Sweep::WonAll),
                "No finite Elo fits one who won every game with those rated",
            ),
            (
                Some(Sweep::LostAll),
                "No finite Elo fits one who lost every game with those rated",
            ),
            (None, "No Elo, since no game links them to those rated"),
        ];
        let sweeps = self.standings.sweeps();
        let mut notes = vec!["Elo has a mean of 0, with 95% errors; forfeits are left out".into()];
        for (cause, lead) in causes {
            let names = self.rows.iter().map(|row| &row.name);
            let unrated = names.filter(|&name| !ratings.contains_key(name));
            let with_cause = unrated.filter(|&name| sweeps.get(name).copied() == cause);
            notes.extend(list(lead, with_cause.cloned()));
        }
        notes
    }

    fn numbers<T: ToString>(&self, heading: &str, cell: impl Fn(&Row) -> T) -> Column {
        Column {
            heading: heading.into(),
            cells: self.rows.iter().map(|row| cell(row).to_string()).collect(),
            is_text: false,
        }
    }

    /// A column of text, whose cell is empty where there is nothing to say.
    fn words<T: ToString>(&self, heading: &str, cell: impl Fn(&Row) -> Option<T>) -> Column {
        let text = |row: &Row| cell(row).map(|value| value.to_string()).unwrap_or_default();
        Column {
            is_text: true,
            ..self.numbers(heading, text)
        }
    }

    fn profile(&self, row: &Row) -> Profile {
        self.standings.profile(&row.name)
    }

    fn rating(&self, row: &Row) -> Option<Rating> {
        self.ratings.as_ref()?.get(&row.name).copied()
    }
}

fn strength_text(strength: Strength) -> String {
    let rating = strength.rating();
    if strength.is_fixed() {
        return format!("{rating:.0} fixed");
    }
    let mark = if strength.is_provisional() { "?" } else { "" };
    format!("{rating:.0}{mark} ± {:.0}", strength.error())
}

fn elo_text(rating: Option<Rating>) -> String {
    match rating {
        Some(Rating {
            elo,
            error: Some(error),
        }) => format!("{elo:+.0} ± {error:.0}"),
        Some(Rating { elo, error: None }) => format!("{elo:+.0}"),
        None => "none".into(),
    }
}

/// Shows how the tie-breaks went among players who are level, once one of them has had a game.
fn tie_note(tied: &[Row]) -> Option<String> {
    let first = tied.first()?;
    if first.tiebreaks.is_empty() || tied.iter().all(|row| row.against.is_empty()) {
        return None;
    }
    let players = tied
        .iter()
        .map(|row| format!("{} ({})", row.name, row.tiebreaks_text()));
    list(&format!("Tied on {}", first.points), players)
}

fn list(lead: &str, items: impl Iterator<Item = String>) -> Option<String> {
    let items: Vec<_> = items.collect();
    (!items.is_empty()).then(|| format!("{lead}: {}", items.join(", ")))
}
