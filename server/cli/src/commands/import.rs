//! `banqi import`: stores the games of files in the database.

use std::path::PathBuf;

use anyhow::Result;
use banqi_source::GameQuery;
use banqi_store::{Access, Imported, Location, Store};

use crate::draw::counted;
use crate::input::{FormatArgs, Games};
use crate::output::{print_json, say};

/// It is small, since a server's plies wait while a batch is written.
const GAMES_PER_BATCH: usize = 100;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Files or folders of records, or - for stdin
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    format: FormatArgs,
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
        let mut games = Games::in_files(&self.paths, self.format, GameQuery::default())?;
        let store = Store::open(db, Access::Write).await?;

        let mut batch = Vec::new();
        let mut count = Imported::default();
        while let Some(found) = games.next().await? {
            batch.push(found.record);
            if batch.len() == GAMES_PER_BATCH {
                store.import(std::mem::take(&mut batch), &mut count).await?;
            }
        }
        store.import(batch, &mut count).await?;
        store.close().await;

        let imported = count.new + count.completed;
        let duplicates = count.already_there;
        if self.json {
            print_json(&Json {
                duplicates,
                failed: games.damaged(),
                imported,
            })?;
        } else {
            say!(
                "Imported {}; {duplicates} already there",
                counted(imported, "game")
            )?;
        }
        games.finish().await
    }
}
