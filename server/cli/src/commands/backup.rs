//! `banqi backup` and `banqi move`: copy the whole database.

use anyhow::Result;
use banqi_store::{Access, Location, Store};

use crate::draw::counted;
use crate::output::say;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A new SQLite file, or the URL of an empty PostgreSQL database
    #[arg(value_name = "TO", value_parser = crate::stored::location_parser())]
    target: Location,
}

impl Args {
    pub(crate) async fn copy(self, db: &Location) -> Result<()> {
        let store = Store::open(db, Access::Read).await?;
        let games = store.copy_to(&self.target).await;
        store.close().await;

        let games = counted(games?.try_into()?, "game");
        say!("Copied {games} to {}", self.target)
    }

    pub(crate) async fn relocate(self, db: &Location) -> Result<()> {
        // Opening to move would create a missing database, so it is first opened to read.
        Store::open(db, Access::Read).await?.close().await;

        let store = Store::open(db, Access::Move).await?;
        let games = store.move_to(&self.target).await;
        store.leases().release().await;
        store.close().await;

        let games = counted(games?.try_into()?, "game");
        say!(
            "Moved {games} to {}; give that as --db from now on. {db} stays, as a backup",
            self.target
        )
    }
}
