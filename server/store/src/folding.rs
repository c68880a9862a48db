//! Folds the journal: it moves the lines of open games to the table `plies`, and drops the others.
//! So reading one game never scans a long journal.
//!
//! No game waits for a fold. The journal is read beside the writer, and what is to change is handed
//! to the writer in small steps, which share their commits with the games' plies. A row leaves the
//! journal only when its lines are in `plies`, so a fold may stop after any step.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use tokio::sync::{mpsc, oneshot};
use tokio::task::yield_now;

use crate::db::{Database, Statement};
use crate::entry::Entry;
use crate::error::StoreError;
use crate::journal::WeakQueue;
use crate::tables::plies::{self, JournalRow, Unfolded};

/// The journal is folded once it has this many bytes, plus the next constant for each open game.
const FOLD_AT_BYTES: usize = 1 << 20;
const FOLD_AT_BYTES_PER_GAME: usize = 256;
/// A step writes or deletes the rows of this many games.
pub(crate) const GAMES_PER_STEP: usize = 32;
/// A step deletes about this much of the journal.
const BYTES_PER_STEP: usize = 128 << 10;

#[derive(Debug)]
pub(crate) enum Request {
    /// The journal has grown by this many bytes.
    Grown(usize),
    /// Fold now, and then answer.
    Fold(oneshot::Sender<()>),
}

/// Folds whenever that is due or asked for, until the writer has stopped.
pub(crate) async fn run(
    db: Database,
    queue: WeakQueue,
    mut requests: mpsc::UnboundedReceiver<Request>,
) {
    let mut bytes_until_fold = 0_usize;
    while let Some(request) = requests.recv().await {
        if let Request::Grown(bytes) = request {
            bytes_until_fold = bytes_until_fold.saturating_sub(bytes);
            if bytes_until_fold > 0 {
                continue;
            }
        }

        let open_games = fold(&db, &queue).await.unwrap_or_else(|error| {
            tracing::warn!("the journal will be folded later: {error}");
            0
        });
        bytes_until_fold = FOLD_AT_BYTES + FOLD_AT_BYTES_PER_GAME * open_games;
        if let Request::Fold(answer) = request {
            let _ = answer.send(());
        }
    }
}

/// Returns the number of open games.
async fn fold(db: &Database, queue: &WeakQueue) -> Result<usize, StoreError> {
    let unfolded = db.run(plies::read_unfolded(db)).await?;
    let open_games = unfolded.open_games.len();
    for step in steps(unfolded).await {
        queue
            .commit(step)
            .await
            .map_err(|fault| db.name_in(fault))?;
    }
    Ok(open_games)
}

pub(crate) async fn steps(mut unfolded: Unfolded) -> Vec<Entry> {
    let lines = lines_by_game(&unfolded).await.into_iter();
    let inserts = lines.map(|(game, lines)| plies::insert(game, lines));
    let deletes = unfolded.ended_games.into_iter().map(plies::delete);
    let rows: Entry = inserts.chain(deletes).map(Entry::new).collect();

    let mut steps = rows.into_parts(GAMES_PER_STEP);
    steps.retain(|step| step.rows() > 0);
    steps.extend(trims(&mut unfolded.journal).into_iter().map(Entry::new));
    steps
}

async fn lines_by_game(unfolded: &Unfolded) -> BTreeMap<i64, String> {
    let open_games = unfolded.open_games.iter();
    let mut by_game: FxHashMap<_, _> = open_games.map(|&game| (game, String::new())).collect();
    let mut bytes_in_a_row = 0;
    for row in &unfolded.journal {
        for line in row.lines.split_inclusive('\n') {
            if let Some(lines) = plies::game_of(line).and_then(|game| by_game.get_mut(&game)) {
                lines.push_str(line);
            }
        }

        // Games may be waiting for this thread.
        bytes_in_a_row += row.lines.len();
        if bytes_in_a_row >= BYTES_PER_STEP {
            bytes_in_a_row = 0;
            yield_now().await;
        }
    }
    by_game.retain(|_, lines| !lines.is_empty());
    by_game.into_iter().collect()
}

/// The statements that delete these rows, a few at a time.
fn trims(journal: &mut [JournalRow]) -> Vec<Statement> {
    journal.sort_by_key(|row| (row.epoch, row.batch));
    let mut trims = Vec::new();
    for of_epoch in journal.chunk_by(|a, b| a.epoch == b.epoch) {
        let mut bytes = 0;
        for (number, row) in (1..).zip(of_epoch) {
            bytes += row.lines.len();
            if bytes >= BYTES_PER_STEP || number == of_epoch.len() {
                trims.push(plies::trim_journal(row));
                bytes = 0;
            }
        }
    }
    trims
}
