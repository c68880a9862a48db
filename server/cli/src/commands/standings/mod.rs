//! `banqi standings`.

mod grades;
mod recount;

use std::collections::BTreeMap;

use anyhow::{Result, bail};
use banqi_host::StandingsReply;
use banqi_source::Tables;
use banqi_store::{Access, Location, Store};
use banqi_tournament::Standings;

use self::grades::Grades;
use self::recount::Recount;
use crate::draw::counted;
use crate::draw::standings::{ExtraColumn, SheetFormat, draw};
use crate::input::{Games, Input};
use crate::output::{csv_mark, note, print_json, say};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// How to write the table
    #[arg(long, default_value = "text")]
    format: SheetFormat,
    /// Add maximum-likelihood Elo, with errors
    #[arg(long)]
    ratings: bool,
    /// Count the games of all tournaments in one table, as repeating --tournament does for some
    #[arg(long)]
    all: bool,
    /// Print JSON
    #[arg(long, conflicts_with = "format")]
    json: bool,
    #[command(flatten)]
    input: Input,
}

/// A table, and the input that it was counted from, which is still to be closed.
struct Count {
    table: Option<Standings>,
    grades: Vec<ExtraColumn>,
    games: Games,
}

impl Args {
    pub(crate) async fn run(self, db: &Location) -> Result<()> {
        let Count {
            table,
            grades,
            games,
        } = match self.count_hosted(db).await? {
            Some(count) => count,
            None => self.count_records(db).await?,
        };
        let Some(table) = table else {
            games.finish().await?;
            bail!("no game matches; `banqi games` lists the games with their tournaments");
        };
        if let Some(expected) = table.games_expected() {
            note!(
                "This is not the final table: the tournament ended with {}, and these records have \
                 {}. Some are missing, or are of another tournament with the same name.",
                counted(expected, "game"),
                table.games
            );
        }

        if self.json {
            print_json(&StandingsReply::new(&table, self.ratings))?;
        } else {
            let mark = if self.format == SheetFormat::Csv {
                csv_mark(None)
            } else {
                ""
            };
            say!(
                "{mark}{}",
                draw(&table, self.format, self.ratings, &grades)?
            )?;
        }
        games.finish().await
    }

    fn is_combined(&self) -> bool {
        self.all || self.input.query().tournaments.len() > 1
    }

    /// Makes an empty table of one tournament fit the filters.
    fn fitted(&self, table: Standings) -> Standings {
        if self.input.query().keeps_part_of_a_tournament() {
            table.for_part()
        } else {
            table
        }
    }

    /// Counts the tournament that is meant, if it is one that was played in this database.
    async fn count_hosted(&self, db: &Location) -> Result<Option<Count>> {
        if !self.input.paths.is_empty() || self.is_combined() {
            return Ok(None);
        }
        let query = self.input.query();
        let name = query.tournaments.first().map(String::as_str);
        let store = Store::open(db, Access::Read).await?;
        let Some(tournament) = store.tournaments().find(name).await? else {
            store.close().await;
            return Ok(None);
        };
        if name.is_none() {
            note_others(store.tournaments().names().await?.len());
        }

        let mut table = self.fitted(Standings::for_tournament(&tournament));
        let mut grades = Grades::new(&tournament);
        let mut games = Games::hosted_in(store, tournament.id, query);
        while let Some(found) = games.next().await? {
            table.add_record(&found.record);
            grades.add(&found.record);
        }
        Ok(Some(Count {
            table: Some(table),
            grades: grades.columns(),
            games,
        }))
    }

    /// Counts records of which only they themselves tell. Unless they are combined, the table is that of
    /// the tournament with the latest game.
    async fn count_records(&self, db: &Location) -> Result<Count> {
        let is_combined = self.is_combined();
        let counted_in = if is_combined {
            Tables::Combined
        } else {
            Tables::PerTournament
        };
        let new_table = |name: &Option<String>| {
            Recount::new(if is_combined {
                Standings::combined()
            } else {
                self.fitted(Standings::for_records(name.clone()))
            })
        };

        let mut games = self.input.open(db).await?.each_once(counted_in);
        let mut tables = BTreeMap::new();
        let mut latest_start = None;
        let mut latest_name = None;
        while let Some(mut found) = games.next().await? {
            let name = found.record.tournament.clone().filter(|_| !is_combined);
            let table = tables.entry(name.clone()).or_insert_with_key(new_table);
            if let Err(cause) = table.add(&mut found) {
                games.report(format_args!("{}: {cause}", found.label()));
            }
            if found.record.started >= latest_start {
                latest_start = found.record.started;
                latest_name = name;
            }
        }

        note_others(tables.len());
        Ok(Count {
            table: tables.remove(&latest_name).map(Recount::finish),
            grades: Vec::new(),
            games,
        })
    }
}

fn note_others(tournaments: usize) {
    if tournaments > 1 {
        note!(
            "This is the latest of {tournaments} tournaments; choose another with --tournament, or \
             all with --all."
        );
    }
}
