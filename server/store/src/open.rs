//! Opens a database. Nothing is written to one before it is known to be ours and sound.

use std::sync::Arc;

use crate::db::{Access, Database, Pool, postgres, schema, sqlite};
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
    match schema::version(&db.pool).await? {
        Some(found) if found > schema::LATEST => {
            return Err(Fault::Newer {
                found,
                known: schema::LATEST,
            });
        }
        Some(schema::LATEST) if access == Access::Read => return Ok(()),
        None if access == Access::Read => return Err(Fault::Missing),
        _ => {}
    }

    if let Pool::Sqlite(pool) = &db.pool {
        if access == Access::Serve
            && let Some(path) = db.location.path()
        {
            sqlite::check_integrity(pool).await?;
            db.server_lock = Some(Arc::new(sqlite::lock_beside(path)?));
        }
        sqlite::prepare_for_writing(pool).await?;
    }

    let mut transaction = db.writer.begin_writing().await?;
    schema::migrate(&mut transaction).await?;
    if access == Access::Serve {
        let epoch = servers::register(&mut transaction, server_name).await?;
        db.epoch = Some(Arc::new(epoch));
    }
    transaction.commit().await
}
