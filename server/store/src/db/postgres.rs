//! What is particular to PostgreSQL: a server that may be away, or be set up in many ways.

use std::time::Duration;

use sqlx::postgres::{PgConnectOptions, PgPoolOptions};
use sqlx::{ConnectOptions, Connection, PgConnection};
use tokio::time::timeout;

use super::access::Access;
use super::postgres_url::{self, Settings};
use super::watchdog::RenewablePool;
use crate::error::Fault;

/// Lists the names of the tables.
pub(crate) const LIST_TABLES: &str =
    "SELECT tablename::text FROM pg_tables WHERE schemaname = current_schema()";
/// A connection that has been idle for this long is tested before it is used.
const IDLE: Duration = Duration::from_millis(100);
const LONGEST_PING: Duration = Duration::from_secs(1);
const TIME_TO_CONNECT: Duration = Duration::from_secs(10);
/// No request of a server is large, so one that takes this long has been lost.
const LONGEST_SILENCE_FOR_A_SERVER: Duration = Duration::from_secs(10);
/// Other commands may search all the games.
const LONGEST_SILENCE: Duration = Duration::from_mins(5);

/// Changes no row, but fails wherever a server's real statements would: for a table that is
/// missing, a right that it lacks, or a publication that forbids deleting.
const REHEARSAL: &str = "
    BEGIN;
    UPDATE counters SET next_id = next_id WHERE false;
    INSERT INTO tournaments SELECT * FROM tournaments WHERE false;
    UPDATE tournaments SET course = course WHERE false;
    INSERT INTO acts SELECT * FROM acts WHERE false;
    INSERT INTO games SELECT * FROM games WHERE false;
    UPDATE games SET state = state WHERE false;
    DELETE FROM games WHERE false;
    INSERT INTO journal SELECT * FROM journal WHERE false;
    DELETE FROM journal WHERE false;
    INSERT INTO plies SELECT * FROM plies WHERE false;
    DELETE FROM plies WHERE false;
    INSERT INTO staged_parts SELECT * FROM staged_parts WHERE false;
    DELETE FROM staged_parts WHERE false;
    INSERT INTO servers SELECT * FROM servers WHERE false;
    UPDATE servers SET beats = beats WHERE false;
    DELETE FROM servers WHERE false;
    INSERT INTO leases SELECT * FROM leases WHERE false;
    DELETE FROM leases WHERE false;
    ROLLBACK";

/// Ends the transactions that this program has left open on connections that went silent.
/// PostgreSQL cannot know that they were given up, and they hold the rows that are written next.
const END_ABANDONED_WRITES: &str = "
    SELECT pg_terminate_backend(pid) FROM pg_stat_activity
    WHERE application_name = current_setting('application_name') AND usename = current_user
      AND state = 'idle in transaction' AND backend_xid IS NOT NULL";

/// Connects to the database. Other servers look for `name` to tell whether this one is connected.
pub(crate) async fn pool(url: &str, name: &str, access: Access) -> Result<RenewablePool, Fault> {
    let Settings {
        options,
        connect_timeout,
    } = postgres_url::parse(url, &postgres_url::Environment::of_this_process())?;
    let options = with_session_settings(options.application_name(name), access);
    let connect_timeout = connect_timeout.unwrap_or(TIME_TO_CONNECT);

    // One connection is made first, because a pool would retry and then report only a timeout.
    let first_contact = async {
        let mut connection = connect(&options).await?;
        if matches!(access, Access::Write | Access::Share | Access::Serve) {
            check_encoding(&mut connection).await?;
        }
        Ok(connection.close().await?)
    };
    timeout(connect_timeout, first_contact)
        .await
        .unwrap_or_else(|_| Err(unreachable("no answer")))?;

    // An idle connection may have been cut. A busy one is spared the round trip.
    let pool = PgPoolOptions::new()
        .max_connections(4)
        .acquire_timeout(connect_timeout)
        .test_before_acquire(false)
        .before_acquire(|connection, state| {
            Box::pin(async move { Ok(state.idle_for < IDLE || answers_a_ping(connection).await) })
        })
        .connect_lazy_with(options);
    let longest_silence = if matches!(access, Access::Serve | Access::Share) {
        LONGEST_SILENCE_FOR_A_SERVER
    } else {
        LONGEST_SILENCE
    };
    Ok(RenewablePool::new(pool, longest_silence))
}

/// Makes another pool like `pool`, with one connection.
pub(super) fn writer_pool(pool: &RenewablePool) -> RenewablePool {
    let model = pool.current();
    let options = model.options().clone().max_connections(1);
    let options = options.after_connect(|connection, _| {
        Box::pin(async move {
            // If this is not allowed, those transactions end by their timeout.
            let _ = sqlx::raw_sql(END_ABANDONED_WRITES)
                .execute(connection)
                .await;
            Ok(())
        })
    });
    let writer = options.connect_lazy_with((*model.connect_options()).clone());
    RenewablePool::new(writer, pool.longest_silence)
}

/// Fails if a server could not log in anew and write all that it must.
pub(crate) async fn rehearse(pool: &RenewablePool) -> Result<(), Fault> {
    let options = pool.current().connect_options();
    let rehearsal = async {
        let mut connection = connect(&options).await?;
        let rehearsed = sqlx::raw_sql(REHEARSAL).execute(&mut connection).await;
        let _ = connection.close().await;
        rehearsed?;
        Ok(())
    };
    timeout(pool.longest_silence, rehearsal)
        .await
        .unwrap_or(Err(Fault::Silent))
}

fn with_session_settings(options: PgConnectOptions, access: Access) -> PgConnectOptions {
    // A ply must be on disk before it is announced, whatever the server's default.
    let mut settings = vec![
        ("synchronous_commit", "on"),
        ("client_min_messages", "error"),
    ];
    if matches!(access, Access::Write | Access::Share | Access::Serve) {
        // A program that freezes with a lock must not keep a server waiting for ever.
        settings.push(("idle_in_transaction_session_timeout", "30s"));
        // This is less than the longest silence, so that a lock is reported as one.
        settings.push(("lock_timeout", "5s"));
    }
    options.options(settings)
}

async fn connect(options: &PgConnectOptions) -> Result<PgConnection, Fault> {
    options.connect().await.map_err(|error| match error.into() {
        Fault::Disconnected(cause) => unreachable(&cause),
        Fault::Rejected(cause) => Fault::Unusable {
            cause,
            mend: "check the URL",
        },
        other => other,
    })
}

fn unreachable(cause: &str) -> Fault {
    Fault::Unreachable(format!(
        "{cause}; check the URL's host and port, and that PostgreSQL is running"
    ))
}

async fn answers_a_ping(connection: &mut PgConnection) -> bool {
    matches!(timeout(LONGEST_PING, connection.ping()).await, Ok(Ok(())))
}

/// Any name or comment may hold any character, and the database must not refuse it in mid-game.
async fn check_encoding(connection: &mut PgConnection) -> Result<(), Fault> {
    let encoding: String = sqlx::query_scalar("SHOW server_encoding")
        .fetch_one(connection)
        .await?;

    // `SQL_ASCII` stores whatever bytes it is given.
    if matches!(encoding.as_str(), "UTF8" | "SQL_ASCII") {
        return Ok(());
    }
    Err(Fault::Unusable {
        cause: format!("the database's encoding is {encoding}, which cannot hold every character"),
        mend: "create another with `createdb --encoding UTF8 --locale C --template template0`, \
               and bring any games there with `banqi move`",
    })
}
