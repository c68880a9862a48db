//! What is particular to PostgreSQL: a server that may be away, and its error codes.

use std::time::Duration;

use sqlx::postgres::{PgConnectOptions, PgPoolOptions};
use sqlx::{ConnectOptions, Connection, PgConnection, PgPool};
use tokio::time::timeout;

use crate::error::Fault;
use crate::open::Access;

pub(crate) const TABLES: &str =
    "SELECT tablename::text FROM pg_tables WHERE schemaname = current_schema()";
const IDLE: Duration = Duration::from_millis(100);
const TIME_TO_CONNECT: Duration = Duration::from_secs(10);

/// By `name`, other servers tell whether this one is connected.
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
    // A pool would go on trying, and then only say that it had timed out.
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

pub(crate) fn fault(code: &str, message: &str) -> Fault {
    match code {
        "55P03" => Fault::Locked,
        "53100" => Fault::Full,
        "XX001" | "XX002" => Fault::Damaged(message.into()),
        _ => Fault::Other(message.into()),
    }
}
