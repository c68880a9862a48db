mod layout;
mod sheet;

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail};
use banqi_source::{GameQuery, Tables};
use banqi_store::{Access, Fault, Location, Store, StoreError, StoredTournament};
use banqi_tournament::Results;

use self::layout::Layout;
use self::sheet::SheetFormat;
use crate::draw::printable;
use crate::input::{Games, Input};
use crate::output::{note, print_json, say};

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

impl Args {
    pub(crate) async fn run(self, db: &Location) -> Result<()> {
        let Self {
            format,
            ratings,
            all,
            json,
            input,
        } = self;
        let is_combined = all || input.query().tournaments.len() > 1;
        let (results, games) = gather(db, input, is_combined).await?;
        let Some(results) = results else {
            games.finish().await?;
            bail!("no game matches; `banqi games` lists the games with their tournaments");
        };
        if json {
            print_json(&banqi_host::TableJson::new(&results, ratings))?;
        } else {
            print(&results, format, ratings)?;
        }
        games.finish().await
    }
}

async fn gather(
    db: &Location,
    input: Input,
    is_combined: bool,
) -> Result<(Option<Results>, Games)> {
    if input.paths.is_empty() && !is_combined {
        let store = Store::open(db, Access::Read).await?;
        if let Some(tournament) = store
            .tournaments()
            .find(input.query().tournaments.first().map(String::as_str))
            .await?
        {
            if input.query().tournaments.is_empty() {
                note_others(store.tournaments().all().await?.len());
            }
            let mut results = Results::of_hosted(&tournament.definition, &tournament.course);
            let mut games = hosted_games(store, &tournament, input.query());
            while let Some(found) = games.next().await? {
                results.add(&found.record);
            }
            return Ok((Some(results), games));
        }
        store.close().await;
    }
    let counted_in = if is_combined {
        Tables::Combined
    } else {
        Tables::PerTournament
    };
    let mut games = input.open(db).await?.each_once(counted_in);
    let (mut tables, mut latest) = (BTreeMap::new(), None);
    while let Some(found) = games.next().await? {
        let name = found.record.tournament.clone().filter(|_| !is_combined);
        let new = || {
            if is_combined {
                Results::combined()
            } else {
                Results::of_records(name.clone())
            }
        };
        tables
            .entry(name.clone())
            .or_insert_with(new)
            .add(&found.record);
        if latest
            .as_ref()
            .is_none_or(|(started, _)| found.record.started >= *started)
        {
            latest = Some((found.record.started, name));
        }
    }
    note_others(tables.len());
    Ok((latest.and_then(|(_, name)| tables.remove(&name)), games))
}

fn note_others(tournaments: usize) {
    if tournaments > 1 {
        note!(
            "This is the latest of {tournaments} tournaments; choose another with --tournament, or all with --all."
        );
    }
}

fn print(results: &Results, format: SheetFormat, with_ratings: bool) -> Result<()> {
    let layout = Layout {
        results,
        rows: results.rows(),
        ratings: with_ratings.then(|| results.ratings()),
    };
    let sheet = layout.sheet(format == SheetFormat::Text);
    let text = match format {
        SheetFormat::Text => sheet.text(),
        SheetFormat::Csv => layout.flat().csv()?,
        SheetFormat::Md => sheet.markdown(),
        SheetFormat::Html => sheet.html(),
    };
    say!("{text}")
}

pub(super) fn print_text(results: &Results) -> Result<()> {
    print(results, SheetFormat::Text, false)
}

pub(super) fn heading(results: &Results) -> String {
    let (title, subtitle) = layout::heading(results);
    format!("{}: {subtitle}", console::style(printable(&title)).bold())
}

/// Only reads, so it needs neither a database nor the right to write one.
pub(super) async fn stored_tournament(
    db: &Location,
    name: &str,
) -> Result<Option<StoredTournament>> {
    let store = match Store::open(db, Access::Read).await {
        Err(StoreError {
            fault: Fault::Missing,
            ..
        }) => return Ok(None),
        opened => opened?,
    };
    let stored = store.tournaments().find(Some(name)).await;
    store.close().await;
    Ok(stored?)
}

/// Opens the database for reading a tournament that is known to be there.
pub(super) async fn open_hosted(db: &Location, name: &str) -> Result<(Store, StoredTournament)> {
    let store = Store::open(db, Access::Read).await?;
    let tournament = store.tournaments().find(Some(name)).await?;
    Ok((
        store,
        tournament.context("the tournament is no longer in the database")?,
    ))
}

/// The games played in a stored tournament, without imported ones of the same name.
pub(super) fn hosted_games(store: Store, tournament: &StoredTournament, query: GameQuery) -> Games {
    Games::hosted_in(store, tournament.id, query)
}
