//! The table `servers`, which has a row for each server that may write.

use super::counters::{self, Counter};
use crate::db::{Pool, ServerEpoch, Transaction, only_row, values};
use crate::error::Fault;

/// Gives a starting server its epoch. `name` is that of its connections to PostgreSQL.
pub(crate) async fn register(
    transaction: &mut Transaction,
    name: &str,
) -> Result<ServerEpoch, Fault> {
    if !transaction.is_postgres() {
        // This server holds the lock on the SQLite file, so all earlier ones are gone.
        transaction.execute("DELETE FROM servers", &[]).await?;
    }

    let epoch = counters::take_id(transaction, Counter::Servers).await?;
    let sql = "INSERT INTO servers (epoch, name, beats) VALUES ($1, $2, 0)";
    transaction.execute(sql, values![epoch, name]).await?;
    Ok(ServerEpoch::new(epoch))
}

/// Counts one heartbeat. It fails if the server has lost its row.
pub(crate) async fn beat(pool: &Pool, epoch: i64) -> Result<(), Fault> {
    let sql = "UPDATE servers SET beats = beats + 1 WHERE epoch = $1";
    match pool.execute(sql, values![epoch]).await? {
        0 => Err(Fault::Replaced),
        _ => Ok(()),
    }
}

/// Ends an epoch, and with it its leases.
pub(crate) async fn remove(pool: &Pool, epoch: i64) -> Result<(), Fault> {
    let sql = "DELETE FROM servers WHERE epoch = $1";
    pool.execute(sql, values![epoch]).await?;
    Ok(())
}

/// Ends another server's epoch, unless its count of heartbeats has moved on from `beats`.
pub(crate) async fn remove_if_silent(
    transaction: &mut Transaction,
    epoch: i64,
    beats: i64,
) -> Result<(), Fault> {
    let sql = "DELETE FROM servers WHERE epoch = $1 AND beats = $2";
    transaction.execute(sql, values![epoch, beats]).await?;
    Ok(())
}

/// Returns whether the server of that name has a connection to PostgreSQL.
pub(crate) async fn is_connected(pool: &Pool, name: &str) -> Result<bool, Fault> {
    let sql = "SELECT EXISTS (SELECT 1 FROM pg_stat_activity WHERE application_name = $1)";
    let (is_connected,) = only_row(pool.fetch(sql, values![name]).await?)?;
    Ok(is_connected)
}

/// Closes the connections that the server of that name has to PostgreSQL, which frees its locks.
pub(crate) async fn disconnect(pool: &Pool, name: &str) -> Result<(), Fault> {
    let sql = "SELECT pg_terminate_backend(pid) FROM pg_stat_activity
               WHERE application_name = $1 AND usename = current_user";
    pool.fetch::<(bool,)>(sql, values![name]).await?;
    Ok(())
}
