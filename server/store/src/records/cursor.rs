//! Reads any number of games, oldest first.

use std::collections::VecDeque;
use std::ops::RangeInclusive;

use banqi_formats::Record;
use banqi_rules::GameId;

use super::public::{self, PublicGame};
use crate::db::columns::signed;
use crate::db::{Database, values};
use crate::error::{Fault, StoreError};
use crate::tables::counters::TournamentId;

const PAGE: &str = "
    WHERE id BETWEEN $1 AND $2 AND state <> 'scheduled'
      AND ($3 IS NULL OR event = $3) AND ($4 IS NULL OR tournament_id = $4)
    ORDER BY id LIMIT 200";

/// Which games to read. The default is all that have started.
#[derive(Clone, Debug, Default)]
pub struct Scope {
    pub ids: Option<RangeInclusive<GameId>>,
    /// Games under this tournament name, imported ones too.
    pub event: Option<String>,
    /// Games played in this tournament.
    pub hosted_in: Option<TournamentId>,
}

/// A cursor over games, in the order of their ids.
///
/// It reads a page at a time, so that a slow reader does not make a server's write-ahead log grow.
#[derive(Debug)]
pub struct RecordCursor {
    db: Database,
    scope: Scope,
    next_id: i64,
    page: VecDeque<PublicGame>,
}

impl RecordCursor {
    pub(super) fn new(db: &Database, scope: Scope) -> Self {
        Self {
            db: db.clone(),
            next_id: scope.ids.as_ref().map_or(0, |ids| signed(ids.start().0)),
            scope,
            page: VecDeque::new(),
        }
    }

    /// Returns the next game, or `None` after the last.
    pub async fn next(&mut self) -> Result<Option<Record>, StoreError> {
        if self.page.is_empty() {
            self.page = self.db.run(self.fetch_page()).await?.into();
        }
        let Some(game) = self.page.pop_front() else {
            return Ok(None);
        };

        self.next_id = game.id.saturating_add(1);
        game.record.map(Some).map_err(|fault| self.db.error(fault))
    }

    async fn fetch_page(&self) -> Result<Vec<PublicGame>, Fault> {
        let scope = &self.scope;
        let values = values![
            self.next_id,
            scope
                .ids
                .as_ref()
                .map_or(i64::MAX, |ids| signed(ids.end().0)),
            scope.event.as_deref(),
            scope.hosted_in.map(|id| id.0),
        ];
        public::fetch(&self.db, PAGE, values).await
    }
}
