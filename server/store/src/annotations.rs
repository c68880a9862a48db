//! Commentary on games. It can always be made again, so it is kept apart from the records.

use banqi_rules::GameId;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::columns::{from_json, signed, to_json};
use crate::error::StoreError;
use crate::open::Store;
use crate::sql::values;

impl Store {
    /// Replaces any earlier one.
    pub async fn put_annotation(
        &self,
        game: GameId,
        annotation: &impl Serialize,
    ) -> Result<(), StoreError> {
        let sql = "INSERT INTO annotations (id, annotation) VALUES ($1, $2) ON CONFLICT (id) DO UPDATE SET annotation = $2";
        self.attempt(async {
            let mut transaction = self.pool.begin_writing().await?;
            transaction
                .execute(sql, values![signed(game.0), to_json(annotation)])
                .await?;
            transaction.commit().await
        })
        .await
    }

    pub async fn annotation<T: DeserializeOwned>(
        &self,
        game: GameId,
    ) -> Result<Option<T>, StoreError> {
        self.attempt(async {
            let found = self
                .pool
                .fetch(
                    "SELECT annotation FROM annotations WHERE id = $1",
                    values![signed(game.0)],
                )
                .await?
                .pop();
            found.map(|(text,): (String,)| from_json(&text)).transpose()
        })
        .await
    }
}
