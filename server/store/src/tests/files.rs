//! What can be wrong with a file, or with a URL.

use std::path::{Path, PathBuf};

use tempfile::TempDir;

use super::{Fixture, Site};
use crate::{Access, Fault, Location, Store};

pub(super) const NEWER: &str = "
    INSERT INTO _sqlx_migrations (version, description, success, checksum, execution_time)
    SELECT 999, 'later', true, checksum, 0 FROM _sqlx_migrations WHERE version = 1";

async fn closed(fixture: Fixture) -> (TempDir, PathBuf) {
    fixture.store.close().await;
    (
        fixture.site.folder,
        fixture.site.location.path().unwrap().into(),
    )
}

/// Why `path` cannot be served, having checked that trying changes nothing in it.
async fn refusal(path: &Path) -> Fault {
    let before = std::fs::read(path).unwrap();
    let fault = Store::open(&Location::File(path.into()), Access::Serve)
        .await
        .unwrap_err()
        .fault;
    assert!(
        std::fs::read(path).unwrap() == before,
        "the file was changed"
    );
    fault
}

#[tokio::test]
async fn a_newer_database_is_refused_untouched() {
    let fixture = Fixture::new(Site::sqlite()).await;
    fixture.run(NEWER).await;
    let (_folder, path) = closed(fixture).await;
    assert!(matches!(
        refusal(&path).await,
        Fault::Newer { found: 999, .. }
    ));
}

#[tokio::test]
async fn a_copy_names_every_column() {
    let fixture = Fixture::new(Site::sqlite()).await;
    let sql = "SELECT t.name || '.' || c.name FROM sqlite_schema t, pragma_table_info(t.name) c
               WHERE t.type = 'table' AND t.name <> '_sqlx_migrations' ORDER BY 1";
    let stored: Vec<(String,)> = fixture.store.db.pool.fetch(sql, &[]).await.unwrap();
    let stored: Vec<String> = stored.into_iter().map(|(name,)| name).collect();

    let left_out = [
        "servers.epoch",
        "servers.name",
        "servers.beats",
        "leases.tournament",
        "leases.epoch",
        "claims.tournament_id",
        "claims.pair",
        "claims.worker",
        "claims.renewed_ms",
        "journal.batch",
    ];
    let mut named = left_out.map(String::from).to_vec();
    for table in crate::copy::TABLES {
        for column in table.columns {
            named.push(format!("{}.{}", table.name, column.name()));
        }
    }
    named.sort();
    assert_eq!(named, stored);
}

#[test]
fn a_url_prints_without_its_password() {
    for url in [
        "postgres://me:p@ss@db/x",
        "postgres://me@db/x?password=p@ss",
        "postgres://db/x",
    ] {
        assert_eq!(
            Location::from(std::ffi::OsString::from(url)).to_string(),
            "postgres://db/x"
        );
    }
}

#[tokio::test]
async fn a_damaged_or_foreign_file_is_refused_untouched() {
    let (folder, path) = closed(Fixture::new(Site::sqlite()).await).await;
    let mut bytes = std::fs::read(&path).unwrap();
    let last_page = bytes.len() - 4096;
    bytes[last_page..].fill(0xa5);
    std::fs::write(&path, &bytes).unwrap();
    assert!(matches!(refusal(&path).await, Fault::Damaged(_)));
    std::fs::write(&path, "name = \"not a database\"\n".repeat(100)).unwrap();
    assert!(matches!(refusal(&path).await, Fault::Foreign));

    let other = folder.path().join("other.db");
    let options = sqlx::sqlite::SqliteConnectOptions::new()
        .filename(&other)
        .create_if_missing(true);
    let pool = sqlx::SqlitePool::connect_with(options).await.unwrap();
    sqlx::query("CREATE TABLE recipes (name TEXT)")
        .execute(&pool)
        .await
        .unwrap();
    pool.close().await;
    assert!(matches!(refusal(&other).await, Fault::Foreign));
}

#[tokio::test]
async fn a_read_only_database_is_read_but_not_served() {
    let (_folder, path) = closed(Fixture::new(Site::sqlite()).await).await;
    let mut permissions = std::fs::metadata(&path).unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(&path, permissions).unwrap();
    assert!(matches!(refusal(&path).await, Fault::ReadOnly));
    let reader = Store::open(&Location::File(path), Access::Read)
        .await
        .unwrap();
    assert_eq!(
        reader
            .tournaments()
            .find(None)
            .await
            .unwrap()
            .unwrap()
            .definition
            .name,
        "T"
    );
}

#[tokio::test]
async fn reading_creates_no_database() {
    let folder = tempfile::tempdir().unwrap();
    let error = Store::open(&Location::File(folder.path().join("x.db")), Access::Read)
        .await
        .unwrap_err();
    assert!(matches!(error.fault, Fault::Missing));
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}

#[tokio::test]
async fn every_commit_is_synced_through_the_cache_of_the_disk() {
    let fixture = Fixture::new(Site::sqlite()).await;
    for (pragma, expected) in [("PRAGMA fullfsync", 1), ("PRAGMA synchronous", 2)] {
        let rows: Vec<(i64,)> = fixture.store.db.writer.fetch(pragma, &[]).await.unwrap();
        assert_eq!(rows, [(expected,)], "{pragma}");
    }
}
