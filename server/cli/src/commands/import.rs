use std::path::PathBuf;

use anyhow::Result;
use banqi_source::GameQuery;
use banqi_store::{Access, Imported, Location, Store};

use crate::draw::counted;
use crate::input::{FormatArgs, Games};
use crate::output::{print_json, say};

/// Small, since a server's moves wait while a batch is written.
const BATCH: usize = 100;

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

impl Args {
    pub(crate) async fn run(self, db: &Location) -> Result<()> {
        let mut games = Games::in_files(&self.paths, self.format, GameQuery::default())?;
        let store = Store::open(db, Access::Write).await?;
        let (mut batch, mut count) = (Vec::new(), Imported::default());
        while let Some(found) = games.next().await? {
            batch.push(found.record);
            if batch.len() == BATCH {
                store.import(std::mem::take(&mut batch), &mut count).await?;
            }
        }
        store.import(batch, &mut count).await?;
        store.close().await;

        let (imported, duplicates) = (count.new + count.completed, count.already_there);
        if self.json {
            print_json(
                &serde_json::json!({ "imported": imported, "duplicates": duplicates, "failed": games.damaged() }),
            )?;
        } else {
            say!(
                "Imported {}; {duplicates} already there",
                counted(imported, "game")
            )?;
        }
        games.finish().await
    }
}
