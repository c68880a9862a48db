//! Reads any number of games, oldest first.

use std::collections::VecDeque;

use banqi_formats::Record;
use banqi_source::GameQuery;
use banqi_tournament::TournamentId;

use super::public::{self, PublicGame};
use super::search::{Order, Page};
use super::tournament_tags::TournamentTags;
use crate::db::Database;
use crate::error::{Fault, StoreError};

const GAMES_PER_PAGE: usize = 200;

/// A cursor over games, in the order of their ids. Hosted games come with their tournament's tags.
///
/// It reads a page at a time, so that a slow reader does not make a server's write-ahead log grow.
#[derive(Debug)]
pub struct RecordCursor {
    db: Database,
    query: GameQuery,
    hosted_in: Option<TournamentId>,
    next_id: i64,
    page: VecDeque<PublicGame>,
    tags: TournamentTags,
}

impl RecordCursor {
    pub(super) fn new(db: &Database, query: GameQuery, hosted_in: Option<TournamentId>) -> Self {
        Self {
            db: db.clone(),
            tags: TournamentTags::new(!query.keeps_part_of_a_tournament()),
            query,
            hosted_in,
            next_id: 0,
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
        let mut record = game.record.map_err(|fault| self.db.error(fault))?;
        if let Some(tournament) = game.hosted_in {
            let tagged = self.tags.add(&self.db, tournament, &mut record);
            self.db.run(tagged).await?;
        }
        Ok(Some(record))
    }

    async fn fetch_page(&self) -> Result<Vec<PublicGame>, Fault> {
        let page = Page {
            query: &self.query,
            hosted_in: self.hosted_in,
            order: Order::OldestFirst {
                from_id: self.next_id,
            },
            limit: GAMES_PER_PAGE,
        };
        let clauses = page.clauses();
        public::fetch(&self.db, &clauses.sql, &clauses.values).await
    }
}
