//! A game that has been read.

use std::fmt;
use std::sync::Arc;

use banqi_formats::{Fingerprint, Record, Verified, VerifyError};
use banqi_rules::GameId;

use crate::history::Identity;

/// Where in the files a game was read. It displays as `name:line`.
#[derive(Clone, Debug)]
pub struct Origin {
    pub(crate) file_name: Arc<str>,
    /// The file's place among those read, which tells two readings of one file apart.
    pub(crate) file_number: usize,
    pub(crate) line: usize,
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file_name, self.line)
    }
}

/// A game, and where it was found.
#[derive(Debug)]
pub struct Found {
    /// The record's own id, or else its place in the input.
    pub id: GameId,
    /// `None` for a game from the database.
    pub origin: Option<Origin>,
    pub record: Record,
    verdict: Option<Result<Verified, VerifyError>>,
    fingerprint: Option<Fingerprint>,
}

impl Found {
    pub(crate) const fn new(id: GameId, origin: Option<Origin>, record: Record) -> Self {
        Self {
            id,
            origin,
            record,
            verdict: None,
            fingerprint: None,
        }
    }

    /// Wraps a game from the database.
    pub fn stored(record: Record) -> Self {
        Self::new(record.id.unwrap_or(GameId(0)), None, record)
    }

    /// Names the game for a message, as in `games.cdc:12: game 3`.
    pub fn label(&self) -> String {
        match &self.origin {
            Some(origin) => format!("{origin}: game {}", self.id),
            None => format!("game {}", self.id),
        }
    }

    /// About how many bytes the record takes, by which a batch of games can be kept small.
    pub fn size(&self) -> usize {
        let record = &self.record;
        let infos = record.plies.iter().filter_map(|ply| ply.info.as_deref());
        let texts = infos
            .filter_map(|info| info.comment.as_ref())
            .chain(record.tags.iter().flat_map(<[_; 2]>::from))
            .chain(&record.note)
            .chain(&record.source);
        size_of_val(&record.plies[..]) + texts.map(String::len).sum::<usize>()
    }

    /// Checks the game against the rules, and gives the record the ending that its board shows.
    /// Only the first call does the work.
    ///
    /// # Errors
    /// Fails if the game breaks the rules or contradicts its own record.
    pub fn verify(&mut self) -> Result<Verified, VerifyError> {
        if let Some(verdict) = &self.verdict {
            return verdict.clone();
        }

        let verdict = self.record.verify();
        if let Ok(verified) = &verdict
            && let Some(ending) = verified.board_ending
        {
            self.record.set_outcome(ending);
        }
        self.verdict.insert(verdict).clone()
    }

    /// Returns what is wrong with the game, if it has been verified and has failed.
    pub fn known_fault(&self) -> Option<&VerifyError> {
        self.verdict.as_ref()?.as_ref().err()
    }

    /// Returns what tells this record from others.
    pub fn identity(&mut self) -> Identity {
        let fingerprint = self.fingerprint();
        Identity::with_fingerprint(&self.record, fingerprint)
    }

    /// Returns the record's fingerprint. Only the first call does the work.
    pub(crate) fn fingerprint(&mut self) -> Fingerprint {
        *self
            .fingerprint
            .get_or_insert_with(|| self.record.fingerprint())
    }
}
