use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::{Context, Result, bail};
use banqi_formats::Record;
use banqi_rules::{BySeat, GameResult};
use banqi_store::{Access, Fault, Scope, Store, StoreError, StoredTournament};
use banqi_tournament::{Scoreboard, Tiebreak, format_clock};

use crate::draw::{counted, cross_table, printable};
use crate::input::{Filter, Games, Input};
use crate::output::{note, print_json, say};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    input: Input,
}

/// One tournament's results, as they are gathered.
pub(super) struct Table {
    name: Option<String>,
    scoreboard: Scoreboard,
    tiebreaks: Vec<Tiebreak>,
    /// Each different setting that the games were played under.
    conditions: BTreeSet<String>,
    games: usize,
    is_finished: bool,
}

impl Table {
    fn of_records(name: Option<String>) -> Self {
        let (scoreboard, tiebreaks) = (Scoreboard::default(), Tiebreak::ALL.to_vec());
        Self {
            name,
            scoreboard,
            tiebreaks,
            conditions: BTreeSet::new(),
            games: 0,
            is_finished: true,
        }
    }

    pub(super) fn of_hosted(
        StoredTournament { definition, is_finished, .. }: &StoredTournament,
    ) -> Self {
        Self {
            scoreboard: Scoreboard::new(
                definition.entrants.iter().map(|entrant| entrant.name.as_str()),
            ),
            tiebreaks: definition.terms.tiebreaks.clone(),
            is_finished: *is_finished,
            ..Self::of_records(Some(definition.name.clone()))
        }
    }

    pub(super) fn add(&mut self, record: &Record) {
        self.is_finished &= record.result != GameResult::Unfinished || record.reason.is_some();
        if !record.counts() {
            return;
        }
        let players = BySeat::from_fn(|seat| record.players[seat].as_deref().unwrap_or("?"));
        self.scoreboard.add(players, record.result);
        self.games += 1;
        let conditions = [
            record.time_control.map(|clock| format!("clock {}", format_clock(clock))),
            record.no_progress.map(|limit| format!("no_progress {limit}")),
            record.repetition.map(|rule| format!("repetition by {rule}")),
        ];
        self.conditions.insert(conditions.into_iter().flatten().collect::<Vec<_>>().join(", "));
    }

    pub(super) fn print(&self, json: bool) -> Result<()> {
        if json {
            return print_json(&self.json());
        }
        say!("{}", self.heading())?;
        say!("{}", cross_table::draw(&self.scoreboard.ranked(&self.tiebreaks)))
    }

    pub(super) fn json(&self) -> Json<'_> {
        Json {
            tournament: self.name.as_deref(),
            finished: self.is_finished,
            standings: banqi_host::standings(&self.scoreboard.ranked(&self.tiebreaks)),
        }
    }

    pub(super) fn heading(&self) -> String {
        let name = printable(self.name.as_deref().unwrap_or("Standings"));
        let so_far = if self.is_finished { "" } else { " so far" };
        let conditions: String = self
            .conditions
            .iter()
            .filter(|text| !text.is_empty())
            .flat_map(|text| ["; ", text])
            .collect();
        let (name, games) = (console::style(name).bold(), counted(self.games, "game"));
        format!("{name}: {games}{so_far}{conditions}")
    }
}

#[derive(serde::Serialize)]
pub(super) struct Json<'a> {
    tournament: Option<&'a str>,
    finished: bool,
    standings: Vec<banqi_protocol::Standing>,
}

/// Only reads, so it needs neither a database nor the right to write one.
pub(super) async fn stored_tournament(db: &Path, name: &str) -> Result<Option<StoredTournament>> {
    let store = match Store::open(db, Access::Read).await {
        Err(StoreError { fault: Fault::Missing, .. }) => return Ok(None),
        opened => opened?,
    };
    let stored = store.tournament(Some(name)).await;
    store.close().await;
    Ok(stored?)
}

/// Opens the database for reading a tournament that is known to be there.
pub(super) async fn open_hosted(db: &Path, name: &str) -> Result<(Store, StoredTournament)> {
    let store = Store::open(db, Access::Read).await?;
    let tournament = store.tournament(Some(name)).await?;
    Ok((store, tournament.context("the tournament is no longer in the database")?))
}

/// The games played in a stored tournament, without imported ones of the same name.
pub(super) fn hosted_games(store: Store, tournament: &StoredTournament, filter: Filter) -> Games {
    Games::in_database(store, Scope { hosted_in: Some(tournament.id), ..filter.scope() }, filter)
}

impl Args {
    pub(crate) async fn run(self, db: &Path) -> Result<()> {
        if self.input.paths.is_empty() {
            let store = Store::open(db, Access::Read).await?;
            if let Some(tournament) =
                store.tournament(self.input.filter.tournament.as_deref()).await?
            {
                let mut table = Table::of_hosted(&tournament);
                let mut games = hosted_games(store, &tournament, self.input.filter);
                while let Some(found) = games.next().await? {
                    table.add(&found.record);
                }
                table.print(self.json)?;
                return games.finish().await;
            }
            store.close().await;
        }
        let mut games = self.input.open(db).await?;
        let (mut tables, mut latest) = (BTreeMap::new(), None);
        while let Some(found) = games.next().await? {
            let name = &found.record.tournament;
            tables
                .entry(name.clone())
                .or_insert_with(|| Table::of_records(name.clone()))
                .add(&found.record);
            if latest.as_ref().is_none_or(|(started, _)| found.record.started >= *started) {
                latest = Some((found.record.started, name.clone()));
            }
        }
        let Some((_, name)) = latest else {
            games.finish().await?;
            bail!("no game matches; `banqi games` lists the games with their tournaments");
        };
        if tables.len() > 1 {
            note!(
                "This is the latest of {} tournaments; choose another with --tournament.",
                tables.len()
            );
        }
        tables[&name].print(self.json)?;
        games.finish().await
    }
}
