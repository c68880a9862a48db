//! `banqi import`: stores the games of files in the database.

mod names;

use std::path::PathBuf;

use anyhow::{Context, Result};
use banqi_source::{Found, GameQuery};
use banqi_store::{Access, Importer, Location, Store};

use self::names::{NameArgs, Renamer};
use crate::draw::{counted, printable};
use crate::input::{FormatArgs, Games};
use crate::output::{note, print_json, say};

/// A batch is small, since a server's plies wait while it is written. It ends at either limit.
const GAMES_PER_BATCH: usize = 128;
const PLIES_PER_BATCH: usize = 20_000;
const STOPPED: &str = "the import has stopped, and can be given again without doubling a game";

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Files or folders of records, or - for stdin
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    format: FormatArgs,
    #[command(flatten)]
    names: NameArgs,
    /// Print the counts as JSON
    #[arg(long)]
    json: bool,
}

#[derive(serde::Serialize)]
struct Json {
    duplicates: usize,
    failed: usize,
    imported: usize,
}

impl Args {
    pub(crate) async fn run(self, db: &Location) -> Result<()> {
        let games = Games::in_files(&self.paths, self.format, GameQuery::default())?;
        let mut games = games.with_uids();
        let store = Store::open(db, Access::Write).await?;

        let mut renamer = Renamer::from(self.names);
        let mut importer = Importer::new(&store);
        while let Some(batch) = next_batch(&mut games).await? {
            let labels: Vec<_> = batch.iter().map(Found::label).collect();
            let mut records: Vec<_> = batch.into_iter().map(|found| found.record).collect();
            for record in &mut records {
                renamer.rename(record);
            }
            let refused = importer.store(records).await;
            for (index, cause) in refused.context(STOPPED)? {
                games.report(format_args!("{}: {cause}", labels[index]));
            }
        }
        for old in renamer.unused() {
            note!("No game has a player {old:?}, so that --alias changed nothing.");
        }
        note_shared_names(&store, &importer).await?;
        store.close().await;

        let count = importer.count();
        let added = count.new + count.completed;
        let duplicates = count.already_there;
        if self.json {
            print_json(&Json {
                duplicates,
                failed: games.damaged(),
                imported: added,
            })?;
        } else {
            say!(
                "Imported {}; {duplicates} already there",
                counted(added, "game")
            )?;
        }
        games.finish().await
    }
}

async fn next_batch(games: &mut Games) -> Result<Option<Vec<Found>>> {
    let mut batch = Vec::new();
    let mut plies = 0;
    while batch.len() < GAMES_PER_BATCH && plies < PLIES_PER_BATCH {
        let Some(found) = games.next().await? else {
            break;
        };
        plies += found.record.plies.len();
        batch.push(found);
    }
    Ok((!batch.is_empty()).then_some(batch))
}

/// Warns of imported games that `standings` will not show, since a hosted tournament has their name.
async fn note_shared_names(store: &Store, importer: &Importer) -> Result<()> {
    for name in store.tournaments().names().await? {
        if importer.has_added_to(&name) {
            note!(
                "This database has hosted a tournament named {}, whose table leaves the imported \
                 games out. For their table, give `banqi standings` the files.",
                printable(&name)
            );
        }
    }
    Ok(())
}
