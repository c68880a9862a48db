//! The table `claims`, which says which worker plays which pair of a shared match.
//!
//! Only PostgreSQL's clock is read, so the workers' clocks need not agree.

use std::collections::BTreeSet;

use banqi_tournament::TournamentId;

use crate::db::columns::{signed, unsigned};
use crate::db::{Transaction, Value, only_row, values};
use crate::error::Fault;

/// A claim that has not been renewed for this many milliseconds is void.
const CLAIM_TIME_MS: i64 = 10_000;

/// One worker's view of the claims of one match, at one moment.
#[derive(Debug)]
pub(crate) struct Claims {
    tournament: TournamentId,
    worker: i64,
    now_ms: i64,
    /// The pairs that other workers hold.
    taken: BTreeSet<usize>,
}

impl Claims {
    pub(crate) async fn read(
        transaction: &mut Transaction,
        tournament: TournamentId,
        worker: i64,
    ) -> Result<Self, Fault> {
        let sql = "SELECT CAST(1000 * extract(epoch FROM clock_timestamp()) AS BIGINT),
                          CAST(1000 * extract(epoch FROM pg_postmaster_start_time()) AS BIGINT)";
        let (now_ms, started_ms): (i64, i64) = only_row(transaction.fetch(sql, &[]).await?)?;

        // Nobody could renew a claim while the database was away, so its start renews them all.
        let sql = "SELECT pair FROM claims
                   WHERE tournament_id = $1 AND worker <> $2 AND greatest(renewed_ms, $3) > $4";
        let values = values![tournament.0, worker, started_ms, now_ms - CLAIM_TIME_MS];
        let rows: Vec<(i64,)> = transaction.fetch(sql, values).await?;
        let taken = rows.into_iter().map(|(pair,)| unsigned(pair));
        Ok(Self {
            tournament,
            worker,
            now_ms,
            taken: taken.collect::<Result<_, _>>()?,
        })
    }

    pub(crate) fn is_taken(&self, pair: usize) -> bool {
        self.taken.contains(&pair)
    }

    /// Makes these pairs all that the worker holds, and drops the claims that are void.
    pub(crate) async fn hold(
        &self,
        transaction: &mut Transaction,
        pairs: impl Iterator<Item = usize>,
    ) -> Result<(), Fault> {
        let taken: Vec<_> = self.taken.iter().map(usize::to_string).collect();
        let sql = "DELETE FROM claims WHERE tournament_id = $1
                   AND pair <> ALL (CAST(string_to_array($2, ',') AS BIGINT[]))";
        let values = values![self.tournament.0, taken.join(",")];
        transaction.execute(sql, values).await?;

        let row = |pair| [self.tournament.0, signed(pair), self.worker, self.now_ms];
        let rows: Vec<_> = pairs
            .map(|pair| row(pair).map(Value::from).into())
            .collect();
        let columns = "tournament_id, pair, worker, renewed_ms";
        transaction.insert("claims", columns, &rows).await
    }
}

pub(crate) async fn release(transaction: &mut Transaction, worker: i64) -> Result<(), Fault> {
    let sql = "DELETE FROM claims WHERE worker = $1";
    transaction.execute(sql, values![worker]).await?;
    Ok(())
}
