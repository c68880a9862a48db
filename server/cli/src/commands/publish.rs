//! `banqi publish`: writes a finished tournament as static pages.

use std::path::PathBuf;

use anyhow::{Result, bail};
use banqi_store::{Access, Location, Store};

use crate::draw::counted;
use crate::output::say;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A new or empty folder, or one to which this tournament was published before
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Which tournament [default: the latest]
    #[arg(long, value_name = "NAME")]
    tournament: Option<String>,
}

impl Args {
    pub(crate) async fn run(self, db: &Location) -> Result<()> {
        let store = Store::open(db, Access::Read).await?;
        let published = self.publish(&store).await;
        store.close().await;
        published
    }

    async fn publish(self, store: &Store) -> Result<()> {
        let tournament = store.tournaments().find(self.tournament.as_deref()).await?;
        let Some(tournament) = tournament else {
            bail!(
                "no such tournament was played in this database, and imported games cannot be \
                 published; `banqi serve` shows those"
            );
        };

        let name = tournament.definition.name.clone();
        let games = banqi_web::publish(store, tournament, &self.folder).await?;
        let index = self.folder.join("index.html");
        say!(
            "Published {name} with {}; open {}",
            counted(games, "game"),
            index.display()
        )
    }
}
