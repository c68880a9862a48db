//! The games that a command reads, from files or from the database.

use std::fmt::Display;
use std::path::PathBuf;

use anyhow::{Result, anyhow, bail};
use banqi_formats::Verified;
use banqi_source::{
    EachOnce, Files, FinishedOnce, Found, GameQuery, Item, ListError, MissingUids, Note, OtherFile,
    Skip, Tables,
};
use banqi_store::{RecordCursor, Store};
use banqi_tournament::TournamentId;

use super::format::FormatArgs;
use super::progress::Progress;
use crate::draw::{counted, printable};
use crate::output::note;

/// The games that match a query. Damaged ones are reported and left out.
pub(crate) struct Games {
    source: Source,
    copies: Copies,
    /// Present if the games need their uids.
    missing_uids: Option<MissingUids>,
    damaged: usize,
    progress: Progress,
}

enum Source {
    Files {
        files: Files,
        query: GameQuery,
    },
    Database {
        store: Store,
        cursor: Box<RecordCursor>,
    },
}

/// What becomes of the copies of a game.
enum Copies {
    Kept,
    FinishedOnce(FinishedOnce),
    EachOnce(EachOnce),
}

/// How many games [`Games::finished_once`] has left out.
#[derive(Clone, Copy, Default)]
pub(crate) struct LeftOut {
    /// Games without a result, and superseded ones.
    pub(crate) unfinished: usize,
    pub(crate) copies: usize,
}

impl Games {
    pub(crate) fn in_files(
        paths: &[PathBuf],
        format: FormatArgs,
        query: GameQuery,
    ) -> Result<Self> {
        let files = Files::open(paths, format.options()).map_err(explain)?;
        Ok(Self::new(Source::Files { files, query }))
    }

    pub(super) fn in_database(store: Store, query: GameQuery) -> Self {
        let cursor = Box::new(store.records().cursor(query));
        Self::new(Source::Database { store, cursor })
    }

    /// Reads the games played in a stored tournament, without imported ones of the same name.
    pub(crate) fn hosted_in(store: Store, tournament: TournamentId, query: GameQuery) -> Self {
        let cursor = Box::new(store.records().hosted_in(tournament, query));
        Self::new(Source::Database { store, cursor })
    }

    fn new(source: Source) -> Self {
        Self {
            source,
            copies: Copies::Kept,
            missing_uids: None,
            damaged: 0,
            progress: Progress::new(),
        }
    }

    /// Gives only games that have a result and are not superseded, and no game twice.
    pub(crate) fn finished_once(self) -> Self {
        self.without_copies(Copies::FinishedOnce(FinishedOnce::default()))
    }

    /// Gives each game once for each table, unfinished and superseded ones too. The exception is a
    /// game with a uid, of which it gives every record.
    pub(crate) fn each_once(self, tables: Tables) -> Self {
        self.without_copies(Copies::EachOnce(EachOnce::new(tables)))
    }

    /// Gives the games of older exports the uids that they lack.
    pub(crate) fn with_uids(mut self) -> Self {
        self.missing_uids = Some(MissingUids::default());
        self
    }

    fn without_copies(mut self, copies: Copies) -> Self {
        if let Source::Files { files, .. } = &mut self.source {
            files.prepare_fingerprints();
        }
        // A command that adds games up prints nothing until it has read them all.
        self.progress.may_show = true;
        self.copies = copies;
        self.with_uids()
    }

    /// Returns the next sound game. One from a file has been verified, and one from the database
    /// was refereed on its way in.
    pub(crate) async fn next(&mut self) -> Result<Option<Found>> {
        while let Some(item) = self.next_item().await? {
            match item {
                Item::Game(found) => return Ok(Some(*found)),
                Item::Other(other) => self.pass_over(&other),
            }
        }
        Ok(None)
    }

    fn pass_over(&mut self, other: &OtherFile) {
        let file = &other.file;
        // In a wrong encoding, Chinese piece names can make a record look like another game.
        if let Some(encoding) = other.head_encoding {
            self.note(Note::decoded(file, encoding));
        }

        if file.was_named {
            self.report(format_args!(
                "{file}: this is no dark chess record; only `banqi analyze` reads other games"
            ));
        } else {
            self.note(Note::skipped(file, Skip::OtherGame));
        }
    }

    /// Works like [`Games::next`], but verifies the games from the database too.
    pub(crate) async fn next_verified(&mut self) -> Result<Option<(Found, Verified)>> {
        while let Some(mut found) = self.next().await? {
            match found.verify() {
                Ok(verified) => return Ok(Some((found, verified))),
                Err(cause) => self.report(format_args!("{}: {cause}", found.label())),
            }
        }
        Ok(None)
    }

    /// Works like [`Games::next`], but hands over the files of other games too.
    pub(crate) async fn next_item(&mut self) -> Result<Option<Item>> {
        while let Some(mut item) = self.read().await? {
            let is_wanted = match &mut item {
                Item::Game(found) => self.admit(found),
                Item::Other(_) => true,
            };
            if is_wanted {
                return Ok(Some(item));
            }
        }
        self.progress.finish();
        self.sum_up_notes();
        Ok(None)
    }

    /// Closes the input. It fails if a game was damaged, so that a script notices.
    pub(crate) async fn finish(mut self) -> Result<()> {
        self.sum_up_notes();
        if let Source::Database { store, .. } = &self.source {
            store.close().await;
        }
        if self.damaged > 0 {
            let records = counted(self.damaged, "record");
            bail!("{records} could not be accepted, as told above");
        }
        Ok(())
    }

    pub(crate) const fn damaged(&self) -> usize {
        self.damaged
    }

    pub(crate) fn left_out(&self) -> LeftOut {
        match &self.copies {
            Copies::FinishedOnce(once) => LeftOut {
                unfinished: once.unfinished,
                copies: once.copies,
            },
            Copies::Kept | Copies::EachOnce(_) => LeftOut::default(),
        }
    }

    /// Tells the user of a damaged game, and counts it.
    pub(crate) fn report(&mut self, fault: impl Display) {
        self.damaged += 1;
        self.print(&fault.to_string());
    }

    /// Tells the user something about the files that is no error.
    pub(crate) fn note(&mut self, note: Note) {
        if let Source::Files { files, .. } = &mut self.source {
            files.notes.add(note);
        }
        self.print_notes();
    }

    fn sum_up_notes(&mut self) {
        if let Source::Files { files, .. } = &mut self.source {
            files.notes.sum_up();
        }
        self.print_notes();
    }

    fn print_notes(&mut self) {
        if let Source::Files { files, .. } = &mut self.source {
            for line in files.notes.take() {
                self.print(&line);
            }
        }
    }

    fn print(&self, line: &str) {
        self.progress.suspend(|| note!("{}", printable(line)));
    }

    /// Counts a game for the display of progress.
    pub(crate) fn count_one(&self) {
        self.progress.count_one();
    }

    async fn read(&mut self) -> Result<Option<Item>> {
        loop {
            match &mut self.source {
                Source::Database { cursor, .. } => {
                    let found = cursor.next().await?.map(Found::stored);
                    return Ok(found.map(|found| Item::Game(Box::new(found))));
                }
                Source::Files { files, .. } => {
                    let read = files.next().transpose();
                    self.print_notes();
                    match read {
                        Ok(item) => return Ok(item),
                        Err(error) => self.report(error),
                    }
                }
            }
        }
    }

    fn admit(&mut self, found: &mut Found) -> bool {
        self.count_one();
        if let Some(missing_uids) = &mut self.missing_uids {
            missing_uids.fill_in(found);
        }
        // The database has applied the query already.
        if let Source::Files { query, .. } = &self.source
            && !query.matches(found.id, &found.record)
        {
            return false;
        }
        if let Some(cause) = found.known_fault() {
            self.report(format_args!("{}: {cause}", found.label()));
            return false;
        }
        if let Copies::EachOnce(once) = &mut self.copies
            && let Err(cause) = once.check_agrees(found)
        {
            self.report(format_args!("{}: {cause}", found.label()));
            return false;
        }

        match &mut self.copies {
            Copies::Kept => true,
            Copies::FinishedOnce(once) => once.admit(found),
            Copies::EachOnce(once) => once.admit(found),
        }
    }
}

/// Adds a hint for a user who has given a game's id as a path.
fn explain(error: ListError) -> anyhow::Error {
    if let ListError::NotFound(path) = &error
        && let Ok(id) = path.to_string_lossy().parse::<u64>()
    {
        return anyhow!(
            "there is no file {id}; for the stored game of that number, write --id {id}"
        );
    }
    error.into()
}
