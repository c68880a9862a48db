//! Where the reading commands get their games: files, or the database.

mod content;
mod files;
mod filter;

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::mpsc::Receiver;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use banqi_formats::{Encoding, Record, Verified, VerifyError};
use banqi_rules::GameId;
use banqi_store::{Access, Location, RecordCursor, Scope, Store};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use rayon::prelude::*;

use self::content::InputFormat;
use self::files::Piece;
pub(crate) use self::files::{OtherFile, name_of};
pub(crate) use self::filter::Filter;
use crate::draw::{counted, printable};
use crate::output::note;

/// Shorter work shows no progress.
const LONG_WORK: Duration = Duration::from_secs(1);

#[derive(clap::Args)]
pub(crate) struct Input {
    /// Files or folders of records, packed or not, or - for stdin [default: the database]
    #[arg(value_name = "PATH")]
    pub(crate) paths: Vec<PathBuf>,
    #[command(flatten)]
    pub(crate) reading: Reading,
    #[command(flatten)]
    pub(crate) filter: Filter,
}

#[derive(Clone, Copy, clap::Args)]
pub(crate) struct Reading {
    /// Take the files as this format, whatever they seem to hold
    #[arg(long, value_name = "FORMAT")]
    input_format: Option<InputFormat>,
    /// Take text as in this encoding, such as big5 or gbk [default: UTF-8, or else a guess]
    #[arg(long, value_name = "NAME")]
    encoding: Option<Encoding>,
}

/// A game, and where it was found.
pub(crate) struct Found {
    /// The record's own id, or else its place in the input.
    pub(crate) id: GameId,
    /// The file and line, for a game that is not from the database.
    pub(crate) origin: Option<String>,
    pub(crate) record: Record,
    verdict: Option<Result<Verified, VerifyError>>,
    /// Half of the fingerprint, which is ample to tell games apart.
    identity: Option<u128>,
}

impl Found {
    const fn new(id: GameId, origin: Option<String>, record: Record) -> Self {
        Self {
            id,
            origin,
            record,
            verdict: None,
            identity: None,
        }
    }

    pub(crate) fn label(&self) -> String {
        match &self.origin {
            Some(origin) => format!("{origin}: game {}", self.id),
            None => format!("game {}", self.id),
        }
    }

    /// The record gets the ending that its board gives.
    fn verify(&mut self) -> Result<Verified, VerifyError> {
        let verdict = self
            .verdict
            .get_or_insert_with(|| self.record.verify())
            .clone();
        if let Ok(Verified {
            board_ending: Some(ending),
            ..
        }) = verdict
        {
            self.record.set_outcome(ending);
        }
        verdict
    }

    fn identity(&mut self) -> u128 {
        let half = || {
            self.record
                .fingerprint()
                .as_bytes()
                .first_chunk()
                .copied()
                .map_or(0, u128::from_le_bytes)
        };
        *self.identity.get_or_insert_with(half)
    }
}

pub(crate) enum Item {
    Game(Box<Found>),
    Other(OtherFile),
}

enum Source {
    Files {
        batches: Receiver<Vec<Piece>>,
        batch: std::vec::IntoIter<Piece>,
    },
    Database(Store, RecordCursor),
}

/// The games that match the filters. Damaged ones are reported and passed over.
pub(crate) struct Games {
    source: Source,
    pub(crate) filter: Filter,
    damaged: usize,
    /// The games given so far, if each is to be given once.
    seen: Option<HashSet<u128>>,
    /// How many were passed over for that: without a result or superseded, and copies.
    pub(crate) passed_over: (usize, usize),
    began: Instant,
    progress: ProgressBar,
}

impl Input {
    /// Refuses to let `flag` name a file that holds the games.
    pub(crate) fn check_spared(&self, output: &Path, flag: &str, db: &Location) -> Result<()> {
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

    pub(crate) async fn open(self, db: &Location) -> Result<Games> {
        if self.paths.is_empty() {
            return Ok(Games::in_database(
                Store::open(db, Access::Read).await?,
                self.filter.scope(),
                self.filter,
            ));
        }
        let batches = files::read(&self.paths, self.reading)?;
        Ok(Games::new(
            Source::Files {
                batches,
                batch: Vec::new().into_iter(),
            },
            self.filter,
        ))
    }
}

impl Games {
    fn new(source: Source, filter: Filter) -> Self {
        let style = ProgressStyle::with_template("{human_pos} games read, {elapsed}")
            .unwrap_or_else(|_| ProgressStyle::default_spinner());
        let progress = ProgressBar::hidden()
            .with_style(style)
            .with_finish(ProgressFinish::AndClear);
        Self {
            source,
            filter,
            damaged: 0,
            seen: None,
            passed_over: (0, 0),
            began: Instant::now(),
            progress,
        }
    }

    pub(crate) fn in_database(store: Store, scope: Scope, filter: Filter) -> Self {
        let records = store.records().cursor(scope);
        Self::new(Source::Database(store, records), filter)
    }

    /// Gives only games that have a result and are not superseded, and no game twice.
    pub(crate) fn finished_once(self) -> Self {
        Self {
            seen: Some(HashSet::new()),
            ..self
        }
    }

    /// The next game that is sound. One from a file is verified; those in the database were
    /// refereed on their way in.
    pub(crate) async fn next(&mut self) -> Result<Option<Found>> {
        while let Some(item) = self.next_item().await? {
            match item {
                Item::Game(found) => return Ok(Some(*found)),
                Item::Other(OtherFile { file, .. }) if file.was_named => {
                    self.report(&format!(
                        "{}: this is no dark chess record; only `banqi analyze` reads other games",
                        name_of(&file.path)
                    ));
                }
                Item::Other(_) => {}
            }
        }
        Ok(None)
    }

    /// As [`Games::next`], but verifies every game.
    pub(crate) async fn next_verified(&mut self) -> Result<Option<(Found, Verified)>> {
        while let Some(mut found) = self.next().await? {
            match found.verify() {
                Ok(verified) => return Ok(Some((found, verified))),
                Err(cause) => self.report(&format!("{}: {cause}", found.label())),
            }
        }
        Ok(None)
    }

    /// As [`Games::next`], but hands over the files of other games too.
    pub(crate) async fn next_item(&mut self) -> Result<Option<Item>> {
        while let Some(piece) = self.read().await? {
            let mut found = match piece {
                Piece::Game(found) => found,
                Piece::Other(file) => return Ok(Some(Item::Other(file))),
                Piece::Damage(fault) => {
                    self.report(&fault);
                    continue;
                }
            };
            self.count_one();
            match (&found.verdict, &mut self.seen) {
                _ if !self.filter.matches(found.id, &found.record) => {}
                (Some(Err(cause)), _) => self.report(&format!("{}: {cause}", found.label())),
                (_, Some(_)) if !found.record.counts() => self.passed_over.0 += 1,
                (_, Some(seen)) => {
                    if seen.insert(found.identity()) {
                        return Ok(Some(Item::Game(found)));
                    }
                    self.passed_over.1 += 1;
                }
                (_, None) => return Ok(Some(Item::Game(found))),
            }
        }
        self.progress.finish_and_clear();
        Ok(None)
    }

    /// Fails if a game had to be passed over, so that a script notices.
    pub(crate) async fn finish(self) -> Result<()> {
        if let Source::Database(store, _) = &self.source {
            store.close().await;
        }
        match self.damaged {
            0 => Ok(()),
            damaged => bail!(
                "{} could not be accepted, as told above",
                counted(damaged, "record")
            ),
        }
    }

    pub(crate) const fn damaged(&self) -> usize {
        self.damaged
    }

    pub(crate) fn report(&mut self, fault: &str) {
        self.damaged += 1;
        self.progress.suspend(|| note!("{}", printable(fault)));
    }

    pub(crate) fn count_one(&self) {
        self.progress.inc(1);
        // A command that prints as it reads shows its progress by that.
        let is_silent = self.seen.is_some() || !console::user_attended();
        if is_silent
            && self.progress.position().is_multiple_of(1024)
            && self.progress.is_hidden()
            && self.began.elapsed() > LONG_WORK
        {
            self.progress
                .set_draw_target(indicatif::ProgressDrawTarget::stderr());
        }
    }

    async fn read(&mut self) -> Result<Option<Piece>> {
        let wants_identity = self.seen.is_some();
        match &mut self.source {
            Source::Database(_, records) => {
                let found = |record: Record| {
                    Piece::Game(Box::new(Found::new(
                        record.id.unwrap_or(GameId(0)),
                        None,
                        record,
                    )))
                };
                Ok(records.next().await?.map(found))
            }
            Source::Files { batches, batch } => {
                while batch.len() == 0
                    && let Ok(mut next) = batches.recv()
                {
                    next.par_iter_mut().for_each(|piece| {
                        if let Piece::Game(found) = piece
                            && found.verify().is_ok()
                            && wants_identity
                        {
                            found.identity();
                        }
                    });
                    *batch = next.into_iter();
                }
                Ok(batch.next())
            }
        }
    }
}
