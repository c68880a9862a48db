//! The arguments that all reading commands share.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use banqi_source::GameQuery;
use banqi_store::{Access, Location, Store};

use super::filter::FilterArgs;
use super::format::FormatArgs;
use super::games::Games;

#[derive(clap::Args)]
pub(crate) struct Input {
    /// Files, folders or archives of records, or - for stdin [default: the database]
    #[arg(value_name = "PATH")]
    pub(crate) paths: Vec<PathBuf>,
    #[command(flatten)]
    pub(crate) format: FormatArgs,
    #[command(flatten)]
    filter: FilterArgs,
}

impl Input {
    pub(crate) fn query(&self) -> GameQuery {
        self.filter.query()
    }

    /// Starts to read the files or, if none is named, the database.
    pub(crate) async fn open(&self, db: &Location) -> Result<Games> {
        if self.paths.is_empty() {
            let store = Store::open(db, Access::Read).await?;
            Ok(Games::in_database(store, self.query()))
        } else {
            Games::in_files(&self.paths, self.format, self.query())
        }
    }

    /// Fails if `output`, which the user gave as `flag`, is a file that holds the games.
    pub(crate) fn refuse_to_overwrite(
        &self,
        output: &Path,
        flag: &str,
        db: &Location,
    ) -> Result<()> {
        let Ok(output) = output.canonicalize() else {
            return Ok(());
        };

        let mut sources = self.paths.iter().map(PathBuf::as_path).chain(db.path());
        if sources.any(|source| source.canonicalize().is_ok_and(|source| source == output)) {
            bail!(
                "{flag} would overwrite {}, which holds the games; name another file",
                output.display()
            );
        }
        Ok(())
    }
}
