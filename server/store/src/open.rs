//! Opens a database. Nothing is written to one before it is known to be ours and sound.

use std::path::Path;
use std::sync::Arc;

use sqlx::AssertSqlSafe;

use crate::db::{Access, Database, FileGuard, Pool, postgres, schema, sqlite};
use crate::error::{Fault, StoreError};
use crate::location::Location;
use crate::tables::servers;

pub(crate) async fn open(location: &Location, access: Access) -> Result<Database, StoreError> {
    let server_name = format!("banqi {:016x}", rand::random::<u64>());
    let pool = match location {
        Location::File(path) => sqlite::pool(path, access).map(Pool::Sqlite),
        Location::Url(url) => postgres::pool(url, &server_name, access)
            .await
            .map(Pool::Postgres),
    };
    let pool = pool.map_err(|fault| StoreError::new(location, fault))?;

    let mut db = Database::new(pool, location);
    if let Err(fault) = prepare(&mut db, access, &server_name).await {
        db.close().await;
        return Err(db.error(fault));
    }
    Ok(db)
}

/// Checks the database, brings its schema up to date, and gives a server its epoch.
async fn prepare(db: &mut Database, access: Access, server_name: &str) -> Result<(), Fault> {
    let version = schema::version(&db.pool).await?;
    if let Some(found) = version.filter(|&found| found > schema::LATEST) {
        let known = schema::LATEST;
        return Err(Fault::Newer { found, known });
    }
    // A reader changes nothing. It may lack the right to, and an older server may be at work.
    if access == Access::Read {
        db.schema = version.ok_or(Fault::Missing)?;
        return Ok(());
    }

    let file = db.location.path().map(Path::to_owned);
    if let (Pool::Sqlite(pool), Some(path)) = (&db.pool, &file) {
        if access.takes_leases() {
            sqlite::check_integrity(pool).await?;
            db.server_lock = Some(Arc::new(sqlite::lock_beside(path)?));
        }
        sqlite::prepare_for_writing(pool).await?;
    }

    // This is skipped when it can be, since only the role that owns the tables may migrate them.
    if version != Some(schema::LATEST) {
        let mut transaction = db.writer.begin_writing().await?;
        schema::migrate(&mut transaction).await?;
        transaction.commit().await?;
    }
    if let (Pool::Postgres(pool), Access::Serve) = (&db.pool, access) {
        postgres::rehearse(pool).await?;
    }

    if access.takes_leases() {
        let mut transaction = db.writer.begin_writing().await?;
        let epoch = servers::register(&mut transaction, server_name).await?;
        transaction.commit().await?;
        db.epoch = Some(Arc::new(epoch));
    }
    if let Some(path) = file {
        db.file_guard = Some(Arc::new(guard_file(db, &path, access).await?));
    }
    Ok(())
}

async fn guard_file(db: &Database, path: &Path, access: Access) -> Result<FileGuard, Fault> {
    if access != Access::Serve {
        return FileGuard::new(path, None);
    }

    let mark = rand::random_range(1..=i32::MAX);
    let mut transaction = db.writer.begin_writing().await?;
    let sql = AssertSqlSafe(format!("PRAGMA user_version = {mark}"));
    transaction.execute(sql, &[]).await?;
    transaction.commit().await?;
    db.writer.execute("PRAGMA wal_checkpoint", &[]).await?;

    let guard = FileGuard::new(path, Some(mark))?;
    guard.check()?;
    Ok(guard)
}
