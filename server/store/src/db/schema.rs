//! The migrations, and how far a database has come through them.

use sqlx::migrate::{Migration, MigrationType, Migrator};
use sqlx::{AssertSqlSafe, SqlSafeStr};

use super::pool::Pool;
use super::transaction::Transaction;
use super::{postgres, sqlite};
use crate::error::Fault;

struct MigrationFile {
    version: i64,
    description: &'static str,
    sql: &'static str,
    /// What follows `sql` in PostgreSQL alone.
    for_postgres: &'static str,
}

const MIGRATIONS: [MigrationFile; 3] = [
    MigrationFile {
        version: 1,
        description: "tournaments and games",
        sql: include_str!("../../migrations/0001_tournaments_and_games.sql"),
        for_postgres: "",
    },
    MigrationFile {
        version: 2,
        description: "staged changes",
        sql: include_str!("../../migrations/0002_staged_changes.sql"),
        for_postgres: include_str!("../../migrations/0002_staged_changes.postgres.sql"),
    },
    MigrationFile {
        version: 3,
        description: "folding and shared matches",
        sql: include_str!("../../migrations/0003_folding_and_shared_matches.sql"),
        for_postgres: "",
    },
];

/// The version of the schema that this program writes.
pub(crate) const LATEST: i64 = MIGRATIONS[MIGRATIONS.len() - 1].version;

/// Returns the version of the last migration applied, or `None` for an empty database.
///
/// # Errors
/// Fails with [`Fault::Foreign`] if the database is another program's.
pub(crate) async fn version(pool: &Pool) -> Result<Option<i64>, Fault> {
    let list_tables = match pool {
        Pool::Sqlite(_) => sqlite::LIST_TABLES,
        Pool::Postgres(_) => postgres::LIST_TABLES,
    };
    let tables: Vec<(String,)> = pool.fetch(list_tables, &[]).await?;
    if tables.is_empty() {
        return Ok(None);
    }
    if !tables.iter().any(|(table,)| table == "_sqlx_migrations") {
        return Err(Fault::Foreign);
    }

    let sql = "SELECT version, description FROM _sqlx_migrations ORDER BY version";
    let applied: Vec<(i64, String)> = pool.fetch(sql, &[]).await?;
    let is_ours = applied
        .first()
        .is_some_and(|(_, description)| description == MIGRATIONS[0].description);
    if !is_ours {
        return Err(Fault::Foreign);
    }
    Ok(applied.last().map(|&(version, _)| version))
}

/// Applies the migrations that are missing. Another program that does the same waits until
/// `transaction` ends.
pub(crate) async fn migrate(transaction: &mut Transaction) -> Result<(), Fault> {
    if transaction.is_postgres() {
        let lock = "SELECT pg_advisory_xact_lock(1650552433)";
        transaction.execute(lock, &[]).await?;
    }

    let migrations = MIGRATIONS.map(|file| {
        let mut sql = file.sql.to_owned();
        if transaction.is_postgres() {
            sql += file.for_postgres;
        }
        Migration::new(
            file.version,
            file.description.into(),
            MigrationType::Simple,
            AssertSqlSafe(sql).into_sql_str(),
            false,
        )
    });
    let mut migrator = Migrator::with_migrations(migrations.into());
    migrator.set_locking(false);
    transaction.migrate(&migrator).await
}
