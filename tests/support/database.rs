//! Running a test against PostgreSQL, and reaching into either database.

use sqlx::{AssertSqlSafe, Connection, PgConnection, SqliteConnection, query_scalar};
use tokio::runtime::{Builder, Runtime};

use super::Sandbox;

/// Makes a test of `$test(Sandbox)` for each database.
macro_rules! on_both_databases {
    ($($test:ident),* $(,)?) => {$(
        mod $test {
            use crate::support::Sandbox;

            #[test]
            fn sqlite() {
                super::$test(Sandbox::new());
            }

            #[test]
            #[ignore = "needs PostgreSQL"]
            fn postgres() {
                super::$test(Sandbox::with_postgres());
            }
        }
    )*};
}

pub(crate) use on_both_databases;

/// A connection of the test's own. Dropping it ends any transaction that it has begun.
pub(crate) struct Session {
    connection: Option<Either>,
    runtime: Runtime,
}

enum Either {
    Postgres(PgConnection),
    Sqlite(SqliteConnection),
}

impl Session {
    fn open(url: &str) -> Self {
        let runtime = Builder::new_current_thread().enable_all().build().unwrap();
        let connection = runtime.block_on(async {
            if url.starts_with("postgres") {
                Either::Postgres(PgConnection::connect(url).await.unwrap())
            } else {
                Either::Sqlite(SqliteConnection::connect(url).await.unwrap())
            }
        });
        Self {
            connection: Some(connection),
            runtime,
        }
    }

    fn run(&mut self, sql: &str) {
        let sql = sqlx::raw_sql(AssertSqlSafe(sql));
        self.runtime.block_on(async {
            match self.connection.as_mut().unwrap() {
                Either::Postgres(connection) => drop(sql.execute(connection).await.unwrap()),
                Either::Sqlite(connection) => drop(sql.execute(connection).await.unwrap()),
            }
        });
    }

    fn number(&mut self, sql: &str) -> i64 {
        let sql = AssertSqlSafe(sql);
        let number = self.runtime.block_on(async {
            match self.connection.as_mut().unwrap() {
                Either::Postgres(connection) => query_scalar(sql).fetch_one(connection).await,
                Either::Sqlite(connection) => query_scalar(sql).fetch_one(connection).await,
            }
        });
        number.unwrap()
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        // The server may have ended the connection already.
        let _ = self.runtime.block_on(async {
            match self.connection.take().unwrap() {
                Either::Postgres(connection) => connection.close().await,
                Either::Sqlite(connection) => connection.close().await,
            }
        });
    }
}

impl Sandbox {
    /// Its commands use a new, empty PostgreSQL database.
    pub(crate) fn with_postgres() -> Self {
        Self::with_postgres_made_with("")
    }

    /// The same, with these options of `CREATE DATABASE`.
    pub(crate) fn with_postgres_made_with(options: &str) -> Self {
        let server = std::env::var("BANQI_TEST_POSTGRES").expect("see .ci/postgres.sh");
        let name = format!("test_{:x}", rand::random::<u64>());
        Session::open(&format!("{server}/postgres"))
            .run(&format!("CREATE DATABASE {name} {options}"));
        let mut sandbox = Self::new();
        sandbox.database = Some(format!("{server}/{name}"));
        sandbox
    }

    pub(crate) fn use_database(&mut self, url: String) {
        self.database = Some(url);
    }

    pub(crate) fn database_url(&self) -> &str {
        self.database.as_ref().unwrap()
    }

    pub(crate) fn run_sql(&self, sql: &str) {
        self.session().run(sql);
    }

    /// The one number that a query gives.
    pub(crate) fn count(&self, sql: &str) -> i64 {
        self.session().number(sql)
    }

    /// Keeps a server from writing to `table`, until the session is dropped.
    pub(crate) fn lock_table(&self, table: &str) -> Session {
        let mut session = self.session();
        match self.database {
            Some(_) => session.run(&format!("BEGIN; LOCK TABLE {table} IN SHARE MODE")),
            None => session.run("PRAGMA busy_timeout = 100000; BEGIN IMMEDIATE"),
        }
        session
    }

    /// Makes the database refuse each `event`, such as `INSERT ON acts`, for which `condition` holds.
    pub(crate) fn refuse(&self, event: &str, condition: &str) {
        let trigger =
            format!("CREATE TRIGGER refuse BEFORE {event} FOR EACH ROW WHEN ({condition})");
        self.run_sql(&match self.database {
            Some(_) => format!(
                "CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql
                 AS 'BEGIN RAISE EXCEPTION ''not this one''; END';
                 {trigger} EXECUTE FUNCTION refuse()"
            ),
            None => format!("{trigger} BEGIN SELECT RAISE(ABORT, 'not this one'); END"),
        });
    }

    pub(crate) fn stop_refusing(&self) {
        self.run_sql(match self.database {
            Some(_) => "DROP FUNCTION refuse CASCADE",
            None => "DROP TRIGGER refuse",
        });
    }

    fn session(&self) -> Session {
        let file = || format!("sqlite:{}", self.path("banqi.db").display());
        Session::open(&self.database.clone().unwrap_or_else(file))
    }
}
