//! Naming a database, and reading a hosted tournament back from it.

use anyhow::{Context, Result};
use banqi_source::GameQuery;
use banqi_store::{Access, Fault, Location, Store};
use banqi_tournament::{ScheduledGame, StoredTournament};
use clap::builder::{OsStringValueParser, TypedValueParser};

use crate::input::Games;

/// This leaves room for a number after the name of a meeting.
const LONGEST_NAME_STEM: usize = 56;

/// Reads an argument that is a SQLite file or a PostgreSQL URL.
pub(crate) fn location_parser() -> impl TypedValueParser<Value = Location> {
    OsStringValueParser::new().map(Location::from)
}

/// Looks for the tournament of that name. It only reads, so it needs neither a database nor the
/// right to write one.
pub(crate) async fn find_tournament(db: &Location, name: &str) -> Result<Option<StoredTournament>> {
    let store = match Store::open(db, Access::Read).await {
        Err(error) if matches!(error.fault, Fault::Missing) => return Ok(None),
        opened => opened?,
    };
    let stored = store.tournaments().find(Some(name)).await;
    store.close().await;
    Ok(stored?)
}

/// `A vs B`, with a number if the two have met before. An earlier meeting's name is given only if that
/// one `may_go_on`.
pub(crate) async fn name_of_meeting(
    db: &Location,
    a: &str,
    b: &str,
    may_go_on: impl Fn(&StoredTournament) -> bool,
) -> Result<String> {
    let stem: String = format!("{a} vs {b}")
        .chars()
        .take(LONGEST_NAME_STEM)
        .collect();
    let stem = stem.trim_end();

    let mut name = stem.to_owned();
    let mut meeting = 1;
    while find_tournament(db, &name)
        .await?
        .is_some_and(|earlier| !may_go_on(&earlier))
    {
        meeting += 1;
        name = format!("{stem} {meeting}");
    }
    Ok(name)
}

/// A tournament that is known to be in the database, with its games.
pub(crate) struct PlayedTournament {
    pub(crate) tournament: StoredTournament,
    pub(crate) schedule: Vec<ScheduledGame>,
    pub(crate) games: Games,
}

impl PlayedTournament {
    pub(crate) async fn open(db: &Location, name: &str) -> Result<Self> {
        let store = Store::open(db, Access::Read).await?;
        let name = store.tournaments().spelling_of(name).await?;
        let found = store.tournaments().with_schedule(&name).await?;
        let (tournament, schedule) =
            found.context("the tournament is no longer in the database")?;
        Ok(Self {
            games: Games::hosted_in(store, tournament.id, GameQuery::default()),
            tournament,
            schedule,
        })
    }
}
