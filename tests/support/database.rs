//! Running a test against PostgreSQL, and reaching into either database.

use sqlx::{AssertSqlSafe, Connection, PgConnection, SqliteConnection};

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

fn run_sql(url: &str, sql: String) {
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()
        .unwrap();
    let sql = sqlx::raw_sql(AssertSqlSafe(sql));
    runtime.block_on(async {
        if url.starts_with("postgres") {
            sql.execute(&mut PgConnection::connect(url).await.unwrap())
                .await
                .unwrap();
        } else {
            sql.execute(&mut SqliteConnection::connect(url).await.unwrap())
                .await
                .unwrap();
        }
    });
}

impl Sandbox {
    /// Its commands use a new, empty PostgreSQL database.
    pub(crate) fn with_postgres() -> Self {
        let server = std::env::var("BANQI_TEST_POSTGRES").expect("see .ci/postgres.sh");
        let name = format!("test_{:x}", rand::random::<u64>());
        run_sql(
            &format!("{server}/postgres"),
            format!("CREATE DATABASE {name}"),
        );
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
        let file = || format!("sqlite:{}", self.path("banqi.db").display());
        run_sql(&self.database.clone().unwrap_or_else(file), sql.into());
    }
}
