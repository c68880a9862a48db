//! What the standings show, whatever their format.

use banqi_ratings::Rating;
use banqi_tournament::{Entrant, Profile, Results, Row};

use super::sheet::{Grid, Sheet};
use crate::draw::counted;

/// A wider cross-table would fit no page.
const MOST_CROSSED: usize = 20;

pub(super) type Ratings = std::collections::BTreeMap<String, Rating>;

pub(super) struct Layout<'a> {
    pub(super) results: &'a Results,
    pub(super) rows: Vec<Row>,
    pub(super) ratings: Option<Ratings>,
}

pub(super) fn heading(results: &Results) -> (String, String) {
    let so_far = if results.is_finished { "" } else { " so far" };
    let conditions: String = results.conditions().flat_map(|text| ["; ", text]).collect();
    let title = results.name.clone().unwrap_or_else(|| "Standings".into());
    (
        title,
        format!("{}{so_far}{conditions}", counted(results.games, "game")),
    )
}

impl Layout<'_> {
    pub(super) fn sheet(&self, is_narrow: bool) -> Sheet {
        let (title, subtitle) = heading(self.results);
        let grids = [Some(self.cross_table(is_narrow)), self.participants()];
        Sheet {
            title,
            subtitle,
            grids: grids.into_iter().flatten().collect(),
        }
    }

    /// Everything in one grid, a player a row.
    pub(super) fn flat(&self) -> Grid {
        let fixed = "rank medal name points wins draws losses byes tiebreaks elo elo_error authors operator country withdrawn";
        let opponents = self.rows.iter().map(|row| format!("against {}", row.name));
        let cells = |row: &Row| {
            let (entrant, rating) = (self.entrant(row), self.rating(row));
            let Profile {
                authors,
                operator,
                country,
                ..
            } = entrant.profile;
            let known = [
                Some(row.rank.to_string()),
                self.results.medal(row).map(Into::into),
                Some(row.name.clone()),
                Some(row.points.to_string()),
                Some(row.wins.to_string()),
                Some(row.draws.to_string()),
                Some(row.losses.to_string()),
                Some(row.byes.len().to_string()),
                Some(row.working()),
                rating.map(|rating| format!("{:.1}", rating.elo)),
                rating
                    .and_then(|rating| rating.error)
                    .map(|error| format!("{error:.1}")),
                authors,
                operator,
                country,
                entrant.is_withdrawn.then(|| "yes".into()),
            ];
            let against = self
                .rows
                .iter()
                .map(|other| row.against.get(&other.name).map(ToString::to_string));
            known
                .into_iter()
                .chain(against)
                .map(Option::unwrap_or_default)
                .collect()
        };
        let headings = fixed
            .split(' ')
            .map(String::from)
            .chain(opponents)
            .collect();
        Grid {
            headings,
            rows: self.rows.iter().map(cells).collect(),
            ..Grid::default()
        }
    }

    fn cross_table(&self, is_narrow: bool) -> Grid {
        let mut grid = Grid {
            rows: vec![Vec::new(); self.rows.len()],
            notes: self.notes(),
            ..Grid::default()
        };
        let mut column = |heading: &str, is_text: bool, cell: &dyn Fn(&Row) -> String| {
            grid.text.extend(is_text.then_some(grid.headings.len()));
            grid.headings.push(heading.into());
            grid.rows
                .iter_mut()
                .zip(&self.rows)
                .for_each(|(cells, row)| cells.push(cell(row)));
        };
        column("Rank", false, &|row| row.rank.to_string());
        column("Player", true, &|row| row.name.clone());
        column("Points", false, &|row| row.points.to_string());
        column("W-D-L", false, &|row| {
            format!("{}-{}-{}", row.wins, row.draws, row.losses)
        });
        if self.ratings.is_some() {
            column("Elo", false, &|row| match self.rating(row) {
                Some(Rating {
                    elo,
                    error: Some(error),
                }) => format!("{elo:+.0} ± {error:.0}"),
                Some(Rating { elo, error: None }) => format!("{elo:+.0}"),
                None => "none".into(),
            });
        }
        let width = if is_narrow {
            (60 / self.rows.len().max(1)).saturating_sub(2).max(3)
        } else {
            usize::MAX
        };
        for opponent in self.rows.iter().filter(|_| self.rows.len() <= MOST_CROSSED) {
            let name = self
                .entrant(opponent)
                .profile
                .short
                .unwrap_or_else(|| opponent.name.clone());
            column(
                &console::truncate_str(&name, width, ""),
                false,
                &|row| match row.against.get(&opponent.name) {
                    _ if opponent.name == row.name => "x".into(),
                    Some(points) => points.to_string(),
                    None => "-".into(),
                },
            );
        }
        if self
            .rows
            .iter()
            .any(|row| self.results.medal(row).is_some())
        {
            column("Medal", true, &|row| {
                self.results.medal(row).unwrap_or_default().into()
            });
        }
        grid
    }

    fn notes(&self) -> Vec<String> {
        let tie = |tied: &[Row]| {
            let working: Vec<_> = tied
                .iter()
                .map(|row| format!("{} ({})", row.name, row.working()))
                .collect();
            let is_shown =
                !tied[0].tiebreaks.is_empty() && tied.iter().any(|row| !row.against.is_empty());
            is_shown.then(|| format!("Tied on {}: {}", tied[0].points, working.join(", ")))
        };
        let list = |lead: &str, items: Vec<String>| {
            (!items.is_empty()).then(|| format!("{lead}: {}", items.join(", ")))
        };
        let names = |holds: &dyn Fn(&Row) -> bool| {
            self.rows
                .iter()
                .filter(|row| holds(row))
                .map(|row| row.name.clone())
                .collect()
        };
        let byes = self.rows.iter().flat_map(|row| {
            row.byes
                .iter()
                .map(|round| format!("{} in round {round}", row.name))
        });
        let unrated = names(&|row| self.ratings.is_some() && self.rating(row).is_none());
        let others = [
            list("Byes, worth 2 points each", byes.collect()),
            list("Withdrawn", names(&|row| self.entrant(row).is_withdrawn)),
            self.ratings
                .as_ref()
                .map(|_| "Elo has a mean of 0, with 95% errors; forfeits are left out".into()),
            list(
                "No finite Elo fits one who won, lost or forfeited every game with those rated",
                unrated,
            ),
        ];
        self.rows
            .chunk_by(|a, b| a.points == b.points)
            .map(tie)
            .chain(others)
            .flatten()
            .collect()
    }

    fn participants(&self) -> Option<Grid> {
        let cells = |row: &Row| {
            let Profile {
                authors,
                operator,
                country,
                ..
            } = self.entrant(row).profile;
            [Some(row.name.clone()), authors, operator, country]
                .map(Option::unwrap_or_default)
                .to_vec()
        };
        let rows: Vec<_> = self.rows.iter().map(cells).collect();
        rows.iter()
            .any(|cells| cells[1..].iter().any(|cell| !cell.is_empty()))
            .then(|| Grid {
                caption: Some("Participants"),
                headings: ["Program", "Authors", "Operator", "Country"]
                    .map(String::from)
                    .to_vec(),
                text: vec![0, 1, 2, 3],
                notes: Vec::new(),
                rows,
            })
    }

    fn entrant(&self, row: &Row) -> Entrant {
        self.results.entrant(&row.name).cloned().unwrap_or_default()
    }

    fn rating(&self, row: &Row) -> Option<Rating> {
        self.ratings.as_ref()?.get(&row.name).copied()
    }
}
