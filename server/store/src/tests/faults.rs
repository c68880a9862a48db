//! Which faults are waited out, which are handed back, and which end the server's epoch.

use std::time::Duration;

use banqi_rules::GameId;

use super::{Fixture, first_ply, on_both};
use crate::db::faults::{of_postgres, of_sqlite};
use crate::{Entry, Fault, FaultKind};

on_both!(
    a_commit_waits_for_a_lock_and_says_so,
    a_refused_entry_fails_alone_and_pauses_nothing,
);

async fn a_commit_waits_for_a_lock_and_says_so(fixture: Fixture) {
    fixture.open(1).await;
    let mut lock = fixture.store.db.pool.begin_writing().await.unwrap();
    if lock.is_postgres() {
        lock.execute("LOCK TABLE journal", &[]).await.unwrap();
    }

    let journal = fixture.journal.clone();
    let commit = tokio::spawn(async move { journal.commit(first_ply(None)).await });
    while fixture.journal.failure() != Some(Fault::Locked) {
        tokio::time::sleep(Duration::from_millis(10)).await;
    }
    assert!(!commit.is_finished());

    drop(lock);
    commit.await.unwrap().unwrap();
    assert_eq!(fixture.record(1).await.plies.len(), 1);
    assert_eq!(fixture.store.failure(), None);
}

async fn a_refused_entry_fails_alone_and_pauses_nothing(fixture: Fixture) {
    fixture.open(1).await;
    fixture.open(2).await;
    fixture
        .refuse_inserts("journal", "NEW.lines LIKE '%b1%'")
        .await;
    let ply = |number, text: &str| {
        let ply = text.parse().unwrap();
        Entry::played(GameId(2), number, ply, Duration::ZERO, None)
    };

    // The three are queued before the writer runs, so they are tried together first.
    let journal = &fixture.journal;
    let (before, refused, after) = tokio::join!(
        journal.commit(first_ply(None)),
        journal.commit(ply(2, "b1(k)")),
        journal.commit(ply(1, "c1(P)")),
    );
    before.unwrap();
    after.unwrap();
    let error = refused.unwrap_err();
    assert_eq!(error.fault, Fault::Rejected("not this one".into()));
    assert!(error.has_changed_nothing());

    assert_eq!(fixture.record(1).await.plies.len(), 1);
    assert_eq!(fixture.record(2).await.plies.len(), 1);
    assert_eq!(fixture.store.failure(), None);
}

#[test]
fn the_codes_of_postgresql_are_sorted() {
    let transient = "08006 40001 40P01 53100 53300 55P03 57014 57P01 57P03 58030 25006";
    let permanent = "22021 22P05 23505 54000 P0001 XX000 XX001 never";
    let fatal = "28000 28P01 3D000 42501 42P01 55000";
    for (codes, kind) in [
        (transient, FaultKind::Transient),
        (permanent, FaultKind::Permanent),
        (fatal, FaultKind::Fatal),
    ] {
        for code in codes.split(' ') {
            assert_eq!(of_postgres(code, "").kind(), kind, "{code}");
        }
    }
}

#[test]
fn the_codes_of_sqlite_are_sorted() {
    for (codes, kind) in [
        ([5, 517, 13, 778], FaultKind::Transient),
        ([1, 11, 18, 1811], FaultKind::Permanent),
        ([8, 26, 1032, 1544], FaultKind::Fatal),
    ] {
        for code in codes {
            assert_eq!(of_sqlite(code, "").kind(), kind, "{code}");
        }
    }
}

#[test]
fn the_public_is_not_told_what_a_damaged_line_holds() {
    let damage = Fault::Damaged("the journal has the line \"my plan\"".into());
    for fault in [damage.clone(), Fault::Incomplete(Box::new(damage))] {
        assert!(fault.to_string().contains("my plan"));
        assert!(!fault.public_cause().contains("my plan"));
    }
}
