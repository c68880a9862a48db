//! `banqi publish`: writes a finished tournament as static pages.

use std::path::PathBuf;

use anyhow::{Result, bail};
use banqi_source::GameQuery;
use banqi_store::{Access, Location, Store};
use banqi_web::Publication;

use crate::draw::{counted, printable};
use crate::output::say;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A new or empty folder, or one to which this tournament was published before
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Which tournament, played here or imported [default: the latest]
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
        let publication = self.find(store).await?;
        let games = banqi_web::publish(store, &publication, &self.folder).await?;
        let name = publication
            .name()
            .unwrap_or("the games that name no tournament");
        say!(
            "Published {} with {}; open {}",
            printable(name),
            counted(games, "game"),
            self.folder.join("index.html").display()
        )
    }

    /// A tournament that was played here comes before imported games, as in `standings`.
    async fn find(&self, store: &Store) -> Result<Publication> {
        if let Some(hosted) = store.tournaments().find(self.tournament.as_deref()).await? {
            return Ok(Publication::Hosted(Box::new(hosted)));
        }

        let query = GameQuery {
            tournaments: self.tournament.iter().cloned().collect(),
            ..GameQuery::default()
        };
        let Some(newest) = store.records().search(&query, 1).await?.pop() else {
            bail!(
                "no such tournament is in this database; `banqi games` lists the games with their tournaments"
            );
        };
        Ok(Publication::Imported(newest.tournament))
    }
}
