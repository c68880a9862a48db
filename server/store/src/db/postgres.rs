//! What is particular to PostgreSQL: a server that may be away, and its error codes.

use std::time::Duration;

use sqlx::postgres::{PgConnectOptions, PgPoolOptions};
use sqlx::{ConnectOptions, Connection, PgConnection, PgPool};
use tokio::time::timeout;

use super::access::Access;
use crate::error::Fault;

/// Lists the names of the tables.
pub(crate) const LIST_TABLES: &str =
    "SELECT tablename::text FROM pg_tables WHERE schemaname = current_schema()";
/// A connection that has been idle for this long is tested before it is used.
const IDLE: Duration = Duration::from_millis(100);
const TIME_TO_CONNECT: Duration = Duration::from_secs(10);

/// Connects to the database. Other servers look for `name` to tell whether this one is connected.
pub(crate) async fn pool(url: &str, name: &str, access: Access) -> Result<PgPool, Fault> {
    if !url.starts_with("postgres://") && !url.starts_with("postgresql://") {
        return Err(Fault::Url);
    }
    let options: PgConnectOptions = url.parse().map_err(|_| Fault::Url)?;

    // A ply must be on disk before it is announced, whatever the server's default.
    let options = options.application_name(name).options([
        ("synchronous_commit", "on"),
        ("client_min_messages", "error"),
    ]);
    // A server that freezes with a lock must not keep the others waiting for ever.
    let options = options.options(
        (access == Access::Serve).then_some(("idle_in_transaction_session_timeout", "30s")),
    );

    // One connection is made first, because a pool would retry and then report only a timeout.
    connect(&options).await?.close().await?;

    let pool = PgPoolOptions::new()
        .max_connections(4)
        .test_before_acquire(false);
    // An idle connection may have been cut. A busy one is spared the round trip.
    let pool = pool.before_acquire(|connection, state| {
        Box::pin(async move { Ok(state.idle_for < IDLE || connection.ping().await.is_ok()) })
    });
    Ok(pool
        .acquire_timeout(TIME_TO_CONNECT)
        .connect_lazy_with(options))
}

async fn connect(options: &PgConnectOptions) -> Result<PgConnection, Fault> {
    let cause = match timeout(TIME_TO_CONNECT, options.connect()).await {
        Ok(Ok(connection)) => return Ok(connection),
        Ok(Err(sqlx::Error::Database(cause))) => cause.message().to_owned(),
        Ok(Err(sqlx::Error::Io(cause))) => cause.to_string(),
        Ok(Err(cause)) => cause.to_string(),
        Err(_) => "no answer".into(),
    };
    let mend = "check the URL, that PostgreSQL is running, and that the database has been created";
    Err(Fault::Unreachable(format!("{cause}; {mend}")))
}

/// Explains one of PostgreSQL's error codes.
pub(crate) fn fault(code: &str, message: &str) -> Fault {
    const LOCK_NOT_AVAILABLE: &str = "55P03";
    const DISK_FULL: &str = "53100";
    const DATA_CORRUPTED: &str = "XX001";
    const INDEX_CORRUPTED: &str = "XX002";

    match code {
        LOCK_NOT_AVAILABLE => Fault::Locked,
        DISK_FULL => Fault::Full,
        DATA_CORRUPTED | INDEX_CORRUPTED => Fault::Damaged(message.into()),
        _ => Fault::Other(message.into()),
    }
}
