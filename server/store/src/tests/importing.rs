//! What an import does when the database is locked, or its file is gone.

use std::time::Duration;

use banqi_formats::Record;

use super::{Fixture, on_both};
use crate::{Access, Fault, Importer, Store};

on_both!(an_import_outwaits_a_lock_but_not_for_ever);

async fn importer_beside(fixture: &Fixture) -> Importer {
    let store = Store::open(&fixture.site.location, Access::Write).await;
    Importer::new(&store.unwrap())
}

async fn an_import_outwaits_a_lock_but_not_for_ever(fixture: Fixture) {
    let mut patient = importer_beside(&fixture).await;
    let mut hasty = importer_beside(&fixture).await;
    hasty.longest_wait = Duration::from_millis(1);
    let mut lock = fixture.store.db.pool.begin_writing().await.unwrap();
    if lock.is_postgres() {
        lock.execute("LOCK TABLE counters", &[]).await.unwrap();
    }

    // The patient one has met the lock at least once when the other has failed twice.
    let fail_and_unlock = async {
        for _ in 0..2 {
            let error = hasty.store(vec![Record::default()]).await.unwrap_err();
            assert_eq!(error.fault, Fault::Locked);
        }
        drop(lock);
    };
    let (stored, ()) = tokio::join!(patient.store(vec![Record::default()]), fail_and_unlock);
    stored.unwrap();
    assert_eq!(patient.count().new, 1);
}

#[cfg(unix)]
#[tokio::test]
async fn an_import_into_a_file_that_is_gone_fails() {
    let fixture = Fixture::new(super::Site::sqlite()).await;
    let mut importer = importer_beside(&fixture).await;
    std::fs::remove_file(fixture.site.location.path().unwrap()).unwrap();

    let error = importer.store(vec![Record::default()]).await.unwrap_err();
    assert!(matches!(error.fault, Fault::FileGone { .. }), "{error}");
    assert_eq!(importer.count().new, 0);
}
