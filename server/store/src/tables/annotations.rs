//! The table `annotations`: commentary on games. It can always be made again, so it is kept apart
//! from the records.

use banqi_rules::GameId;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::db::columns::{from_json, signed, to_json};
use crate::db::{Database, values};
use crate::error::StoreError;

/// The queries of the table `annotations`.
#[derive(Clone, Copy, Debug)]
pub struct Annotations<'a> {
    db: &'a Database,
}

impl<'a> Annotations<'a> {
    pub(crate) const fn new(db: &'a Database) -> Self {
        Self { db }
    }

    /// Stores a game's annotation, in place of any earlier one.
    pub async fn put(self, game: GameId, annotation: &impl Serialize) -> Result<(), StoreError> {
        let sql = "INSERT INTO annotations (id, annotation) VALUES ($1, $2)
                   ON CONFLICT (id) DO UPDATE SET annotation = $2";
        let values = values![signed(game.0), to_json(annotation)];
        let write = async {
            let mut transaction = self.db.pool.begin_writing().await?;
            transaction.execute(sql, values).await?;
            transaction.commit().await
        };
        self.db.run(write).await
    }

    /// Returns a game's annotation, if it has one.
    pub async fn get<T: DeserializeOwned>(self, game: GameId) -> Result<Option<T>, StoreError> {
        let sql = "SELECT annotation FROM annotations WHERE id = $1";
        let read = async {
            let rows: Vec<(String,)> = self.db.pool.fetch(sql, values![signed(game.0)]).await?;
            rows.first().map(|(json,)| from_json(json)).transpose()
        };
        self.db.run(read).await
    }
}
