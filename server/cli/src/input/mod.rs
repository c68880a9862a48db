//! Where the reading commands get their games: files, or the database.

mod files;
mod filter;

use std::path::PathBuf;

use anyhow::{Result, bail};
use banqi_formats::{Record, Verified};
use banqi_rules::GameId;
use banqi_store::{Access, Location, Records, Scope, Store};

pub(crate) use self::files::FileFormat;
use self::files::Files;
pub(crate) use self::filter::Filter;
use crate::draw::{counted, printable};
use crate::output::note;

#[derive(clap::Args)]
pub(crate) struct Input {
    /// Files or folders of records, or - for stdin [default: the database]
    #[arg(value_name = "PATH")]
    pub(crate) paths: Vec<PathBuf>,
    /// Take the files as this format, whatever they seem to hold
    #[arg(id = "input_format", long = "input-format", value_name = "FORMAT")]
    pub(crate) format: Option<FileFormat>,
    #[command(flatten)]
    pub(crate) filter: Filter,
}

/// A game, and where it was found.
pub(crate) struct Found {
    /// The record's own id, or else its place in the input.
    pub(crate) id: GameId,
    /// The file and line, for a game that is not from the database.
    pub(crate) origin: Option<String>,
    pub(crate) record: Record,
}

impl Found {
    pub(crate) fn label(&self) -> String {
        match &self.origin {
            Some(origin) => format!("{origin}: game {}", self.id),
            None => format!("game {}", self.id),
        }
    }
}

enum Source {
    Files(Box<Files>),
    Database(Store, Records),
}

/// The games that match the filters. Damaged ones are reported and passed over.
pub(crate) struct Games {
    source: Source,
    filter: Filter,
    damaged: usize,
}

impl Input {
    pub(crate) async fn open(self, db: &Location) -> Result<Games> {
        if self.paths.is_empty() {
            let scope = self.filter.scope();
            return Ok(Games::in_database(
                Store::open(db, Access::Read).await?,
                scope,
                self.filter,
            ));
        }
        let source = Source::Files(Box::new(Files::new(&self.paths, self.format)?));
        Ok(Games { source, filter: self.filter, damaged: 0 })
    }
}

impl Games {
    pub(crate) fn in_database(store: Store, scope: Scope, filter: Filter) -> Self {
        let records = store.records(scope);
        Self { source: Source::Database(store, records), filter, damaged: 0 }
    }

    /// The next game that is sound. One from a file is verified, and gets the ending that its
    /// board gives; those in the database were refereed on their way in.
    pub(crate) async fn next(&mut self) -> Result<Option<Found>> {
        if let Source::Database(..) = self.source {
            return self.next_matching().await;
        }
        Ok(self.next_verified().await?.map(|(found, _)| found))
    }

    /// As [`Games::next`], but verifies every game.
    pub(crate) async fn next_verified(&mut self) -> Result<Option<(Found, Verified)>> {
        while let Some(mut found) = self.read().await? {
            let verified = found.record.verify();
            if let Ok(Verified { board_ending: Some(ending), .. }) = verified {
                found.record.set_outcome(ending);
            }
            match verified {
                _ if !self.filter.matches(&found) => {}
                Ok(verified) => return Ok(Some((found, verified))),
                Err(cause) => self.report(&format!("{}: {cause}", found.label())),
            }
        }
        Ok(None)
    }

    /// Fails if a game had to be passed over, so that a script notices.
    pub(crate) async fn finish(self) -> Result<()> {
        if let Source::Database(store, _) = &self.source {
            store.close().await;
        }
        match self.damaged {
            0 => Ok(()),
            damaged => bail!("{} could not be accepted, as told above", counted(damaged, "record")),
        }
    }

    pub(crate) const fn damaged(&self) -> usize {
        self.damaged
    }

    async fn next_matching(&mut self) -> Result<Option<Found>> {
        while let Some(found) = self.read().await? {
            if self.filter.matches(&found) {
                return Ok(Some(found));
            }
        }
        Ok(None)
    }

    async fn read(&mut self) -> Result<Option<Found>> {
        loop {
            match &mut self.source {
                Source::Database(_, records) => {
                    let found = |record: Record| Found {
                        id: record.id.unwrap_or(GameId(0)),
                        origin: None,
                        record,
                    };
                    return Ok(records.next().await?.map(found));
                }
                Source::Files(files) => match files.next().transpose() {
                    Ok(found) => return Ok(found),
                    Err(fault) => self.report(&fault),
                },
            }
        }
    }

    fn report(&mut self, fault: &str) {
        self.damaged += 1;
        note!("{}", printable(fault));
    }
}
