//! What an organizer has done to a tournament.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::error::{Fault, StoreError};
use crate::open::Store;
use crate::sql::values;
use crate::tournaments::TournamentId;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct StoredAct {
    pub time: Timestamp,
    /// Its kind, such as `adjudicate`.
    pub act: String,
    pub summary: String,
    pub reason: Option<String>,
}

impl Store {
    /// Oldest first.
    pub async fn acts(&self, tournament: TournamentId) -> Result<Vec<StoredAct>, StoreError> {
        let act = |(time_ms, act, summary, reason)| {
            let time = Timestamp::from_millisecond(time_ms);
            Ok(StoredAct {
                time: time.map_err(|cause| Fault::Damaged(cause.to_string()))?,
                act,
                summary,
                reason,
            })
        };
        self.attempt(async {
            let sql = "SELECT time_ms, act, summary, reason FROM acts WHERE tournament_id = $1 ORDER BY id";
            self.pool.fetch(sql, values![tournament.0]).await?.into_iter().map(act).collect()
        })
        .await
    }
}
