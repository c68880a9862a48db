//! A change of any size is stored whole or not at all.

use banqi_rules::GameId;

use super::{Fixture, first_ply, on_both, schedule_in, waiting_game};
use crate::staging::ROWS_PER_PART;
use crate::{Access, Entry, Fault, Journal, Store, TournamentWriter};

on_both!(
    a_large_change_is_stored_whole,
    plies_are_committed_between_the_parts_of_a_large_change,
    a_change_that_fails_before_it_counts_leaves_nothing,
    a_change_that_fails_after_it_counts_is_completed,
    a_backup_in_the_middle_of_a_change_can_complete_it,
    a_part_that_schema_2_has_staged_is_applied,
);

const GAMES: usize = 4 * ROWS_PER_PART + 7;

/// Adds games to the two that a fixture has, until there are [`GAMES`].
async fn commit_a_large_change(fixture: &Fixture) -> Result<(), Fault> {
    let games = (2..GAMES).map(|place| waiting_game(place as u64 + 1, place));
    let entry = games.map(|game| Entry::scheduled(&fixture.tournament, &game));
    let committed = writer(&fixture.journal).commit(entry.collect()).await;
    committed.map_err(|error| error.fault)
}

const fn writer(journal: &Journal) -> TournamentWriter<'_> {
    TournamentWriter::new(journal, "T")
}

async fn assert_holds(fixture: &Fixture, games: usize) {
    let schedule = schedule_in(&fixture.store).await;
    assert!(schedule.iter().map(|game| game.place).eq(0..games));
    assert_eq!(fixture.count("SELECT count(*) FROM staged_parts").await, 0);
}

async fn a_large_change_is_stored_whole(fixture: Fixture) {
    commit_a_large_change(&fixture).await.unwrap();
    assert_holds(&fixture, GAMES).await;
}

async fn plies_are_committed_between_the_parts_of_a_large_change(fixture: Fixture) {
    fixture.open(1).await;
    let mut plies = 0;
    let play = async {
        loop {
            fixture.journal.commit(first_ply(None)).await.unwrap();
            plies += 1;
        }
    };
    tokio::select! {
        committed = commit_a_large_change(&fixture) => committed.unwrap(),
        () = play => {}
    }

    // Each part is staged and then applied.
    assert!(plies >= 2 * (GAMES / ROWS_PER_PART), "{plies}");
    assert_holds(&fixture, GAMES).await;
}

async fn a_change_that_fails_before_it_counts_leaves_nothing(fixture: Fixture) {
    fixture.refuse_inserts("staged_parts", "NEW.part = 3").await;
    let fault = commit_a_large_change(&fixture).await.unwrap_err();
    assert!(matches!(fault, Fault::Rejected(_)), "{fault}");

    writer(&fixture.journal).recover().await.unwrap();
    assert_holds(&fixture, 2).await;
}

/// Leaves the database as a crash in the middle of applying a change would.
async fn stop_in_the_middle(fixture: &Fixture) {
    fixture.refuse_inserts("games", "NEW.place = 1200").await;
    let fault = commit_a_large_change(fixture).await.unwrap_err();
    assert!(matches!(fault, Fault::Incomplete(_)), "{fault}");
    fixture.stop_refusing().await;

    let stored = schedule_in(&fixture.store).await.len();
    assert_eq!(stored, 2 + 2 * ROWS_PER_PART);
}

async fn a_change_that_fails_after_it_counts_is_completed(fixture: Fixture) {
    stop_in_the_middle(&fixture).await;
    writer(&fixture.journal).recover().await.unwrap();
    assert_holds(&fixture, GAMES).await;
}

async fn a_backup_in_the_middle_of_a_change_can_complete_it(fixture: Fixture) {
    stop_in_the_middle(&fixture).await;
    let backup = super::Site::sqlite();
    fixture.store.copy_to(&backup.location).await.unwrap();

    let store = Store::open(&backup.location, Access::Serve).await.unwrap();
    writer(&Journal::start(&store)).recover().await.unwrap();
    assert_eq!(schedule_in(&store).await.len(), GAMES);
}

/// An upgrade may come between a crash and the recovery, so this text must stay readable.
async fn a_part_that_schema_2_has_staged_is_applied(fixture: Fixture) {
    let secret = "11".repeat(32);
    let record = r#"{\"result\":\"0-1\",\"reason\":\"forfeit\",\"plies\":[]}"#;
    let part = format!(
        r#"[["schedule", [{{"i":3}}, {{"t":"scheduled"}}, {{"t":"T"}}, {{"i":1}}, {{"i":2}}, {{"i":1}},
                          {{"i":0}}, {{"t":"B"}}, {{"t":"A"}}, {{"t":"{secret}"}}]],
            ["cancel", [{{"i":1}}]],
            ["redeal", [{{"i":2}}, {{"t":"{secret}"}}]],
            ["end", [{{"i":3}}, {{"t":"{record}"}}, {{"t":"0-1"}}, {{"t":"forfeit"}}, {{"i":null}},
                     {{"t":"f"}}, {{"i":null}}]],
            ["act", [{{"i":1}}, {{"i":1}}, {{"i":5}}, {{"t":"withdraw"}}, {{"t":"B is withdrawn"}},
                     {{"t":null}}]]]"#
    );
    let insert = format!("INSERT INTO staged_parts VALUES ('T', 0, '[]'), ('T', 1, '{part}')");
    fixture.run(&insert).await;
    writer(&fixture.journal).recover().await.unwrap();

    let schedule = schedule_in(&fixture.store).await;
    assert_eq!(schedule.len(), 2);
    assert_eq!(schedule[0].id, GameId(2));
    assert_eq!(schedule[0].secret.reveal(), secret);
    assert_eq!(schedule[1].outcome(), fixture.record(3).await.outcome());
    assert!(schedule[1].outcome().is_some());
    let acts = fixture
        .store
        .acts()
        .of(fixture.tournament.id)
        .await
        .unwrap();
    assert_eq!(acts[0].summary, "B is withdrawn");
}
