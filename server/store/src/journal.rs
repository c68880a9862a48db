//! The one writer. It commits whatever all games have queued, together.

use std::time::Duration;

use banqi_formats::Record;
use banqi_rules::{GameId, GameResult, Info, Ply, Secret};
use tokio::sync::{mpsc, oneshot};

use crate::columns::{fingerprint, signed, to_json};
use crate::error::{Fault, StoreError};
use crate::open::{Store, Transaction};

const LARGEST_BATCH: usize = 4096;
const RETRY_AFTER: Duration = Duration::from_millis(500);

/// One change to a hosted game. Writing it twice does no harm.
#[derive(Debug)]
pub struct Entry {
    game: GameId,
    change: Change,
}

#[derive(Debug)]
enum Change {
    Opened { heading: String },
    Played { number: usize, ply: Ply, clock: Duration, info: Option<String> },
    Ended { record: String, result: GameResult, superseded_by: Option<GameId>, fingerprint: String },
}

impl Entry {
    /// The game has started, or has got its nonces. `heading` has no ply and no secret.
    pub fn opened(game: GameId, heading: &Record) -> Self {
        Self { game, change: Change::Opened { heading: to_json(heading) } }
    }

    pub fn played(
        game: GameId,
        number: usize,
        ply: Ply,
        clock: Duration,
        info: Option<&Info>,
    ) -> Self {
        Self { game, change: Change::Played { number, ply, clock, info: info.map(to_json) } }
    }

    /// The game is over. `record` has every ply but not the secret, which readers add once no
    /// other game needs it.
    pub fn ended(game: GameId, record: &Record, secret: &Secret) -> Self {
        let mut revealed = record.clone();
        revealed.secret = Some(secret.clone());
        let change = Change::Ended {
            record: to_json(record),
            result: record.result,
            superseded_by: record.superseded_by,
            fingerprint: fingerprint(&revealed),
        };
        Self { game, change }
    }

    pub(crate) async fn write(&self, transaction: &mut Transaction) -> Result<(), Fault> {
        let game = signed(self.game.0);
        let query = match &self.change {
            Change::Opened { heading } => {
                sqlx::query("UPDATE games SET state = 'open', record = $2 WHERE id = $1").bind(game).bind(heading)
            }
            Change::Played { number, ply, clock, info } => sqlx::query(
                "INSERT INTO plies (game_id, number, ply, clock_ms, info) VALUES ($1, $2, $3, $4, $5)
                 ON CONFLICT DO NOTHING",
            )
            .bind(game)
            .bind(signed(*number))
            .bind(ply.to_string())
            .bind(signed(clock.as_millis()))
            .bind(info),
            Change::Ended { record, result, superseded_by, fingerprint } => {
                sqlx::query("DELETE FROM plies WHERE game_id = $1").bind(game).execute(&mut **transaction).await?;
                sqlx::query(
                    "UPDATE games SET state = 'ended', record = $2, result = $3, superseded_by = $4, fingerprint = $5
                     WHERE id = $1",
                )
                .bind(game)
                .bind(record)
                .bind(result.as_str())
                .bind(superseded_by.map(|id| signed(id.0)))
                .bind(fingerprint)
            }
        };
        query.execute(&mut **transaction).await?;
        Ok(())
    }
}

type Queued = (Entry, oneshot::Sender<()>);

/// A handle to the writer, which stops when the last handle is dropped.
#[derive(Clone, Debug)]
pub struct Journal {
    store: Store,
    /// Bounded by the games, since each waits for its entry before it makes another.
    queue: mpsc::UnboundedSender<Queued>,
}

impl Journal {
    pub fn start(store: &Store) -> Self {
        let (queue, queued) = mpsc::unbounded_channel();
        tokio::spawn(write_batches(store.clone(), queued));
        Self { store: store.clone(), queue }
    }

    /// Returns once `entry` is on disk. While the database fails, it waits.
    pub async fn commit(&self, entry: Entry) -> Result<(), StoreError> {
        let (done, committed) = oneshot::channel();
        // If the writer is gone, `done` is dropped with the entry and the wait below fails.
        let _ = self.queue.send((entry, done));
        committed.await.map_err(|_| self.store.error(Fault::Stopped))
    }
}

async fn write_batches(store: Store, mut queued: mpsc::UnboundedReceiver<Queued>) {
    let mut batch = Vec::new();
    while queued.recv_many(&mut batch, LARGEST_BATCH).await > 0 {
        let mut has_failed = false;
        while let Err(error) = store.attempt(write_batch(&store, &batch)).await {
            if queued.is_closed() || store.pool.is_closed() {
                return;
            }
            if !std::mem::replace(&mut has_failed, true) {
                tracing::error!(
                    "{error}. Moves wait, at no cost to any clock, until they can be stored"
                );
            }
            tokio::time::sleep(RETRY_AFTER).await;
        }
        if has_failed {
            tracing::warn!("the database is back, and play goes on");
        }
        for (_, done) in batch.drain(..) {
            let _ = done.send(());
        }
    }
}

async fn write_batch(store: &Store, batch: &[Queued]) -> Result<(), Fault> {
    let mut transaction = store.begin_writing().await?;
    for (entry, _) in batch {
        entry.write(&mut transaction).await?;
    }
    Ok(transaction.commit().await?)
}
