//! What must hold in both databases.

use std::time::Duration;

use banqi_formats::{Reader, Record};
use banqi_rules::{GameId, GameResult, Info};
use banqi_tournament::GameState;

use super::{Fixture, SECRET, Site, first_ply, on_both, schedule_in, waiting_game};
use crate::{Access, Claim, Counter, Entry, Fault, Imported, Importer, Store, StoredAct};

on_both!(
    an_open_game_shows_its_plies_but_not_its_secret_or_info,
    a_shared_secret_is_hidden_until_both_games_have_ended,
    entries_may_be_written_twice,
    only_a_game_that_is_still_to_start_can_be_cancelled,
    a_second_server_is_kept_out_but_an_import_is_not,
    a_newer_database_is_refused,
    folding_the_journal_keeps_the_plies_of_open_games_only,
    a_copy_holds_everything_and_overwrites_nothing,
);

fn olympiad() -> Vec<Record> {
    let text = include_str!("../../../../examples/olympiad-2022.txt");
    Reader::new(text.as_bytes()).map(Result::unwrap).collect()
}

fn act() -> StoredAct {
    let time = jiff::Timestamp::from_millisecond(1234).unwrap();
    StoredAct {
        time,
        act: "pause".into(),
        summary: "暫停".into(),
        reason: None,
    }
}

async fn an_open_game_shows_its_plies_but_not_its_secret_or_info(fixture: Fixture) {
    fixture.open(1).await;
    let mut info = Info::default();
    info.comment = Some("my\0plan".into());
    fixture
        .journal
        .commit(first_ply(Some(&info)))
        .await
        .unwrap();
    let reader = Store::open(&fixture.site.location, Access::Read)
        .await
        .unwrap();
    let mut public = reader.records().get(GameId(1)).await.unwrap().unwrap();
    assert_eq!(
        (&public.secret, &public.deal, &public.plies[0].info),
        (&None, &None, &None)
    );
    public.plies[0].info = Some(Box::new(info));
    assert_eq!(
        fixture
            .store
            .games()
            .private_record(GameId(1))
            .await
            .unwrap(),
        public
    );
    assert_eq!(
        (public.plies.len(), public.plies[0].clock),
        (1, Some(Duration::from_millis(5)))
    );
    assert_eq!(reader.records().get(GameId(2)).await.unwrap(), None);
}

async fn a_shared_secret_is_hidden_until_both_games_have_ended(fixture: Fixture) {
    fixture.play(1).await;
    assert_eq!(fixture.record(1).await.secret, None);
    fixture.play(2).await;
    assert_eq!(fixture.record(1).await.secret, Some(SECRET));
    assert!(fixture.record(1).await.deal.is_some());
}

async fn entries_may_be_written_twice(fixture: Fixture) {
    let store = &fixture.store;
    let mut tournament = fixture.tournament.clone();
    tournament.state.is_paused = true;
    let id = store
        .counters()
        .reserve(Counter::Games, 1)
        .await
        .unwrap()
        .start;
    fixture.open(1).await;
    fixture.play(2).await;
    for _ in 0..2 {
        let entries = [
            Entry::tournament(&tournament),
            Entry::scheduled(&tournament, &waiting_game(id, 2)),
            Entry::act(tournament.id, 1, &act()),
            Entry::opened(GameId(2), &Record::default()),
            first_ply(None),
        ];
        fixture
            .journal
            .commit(Entry::from_iter(entries))
            .await
            .unwrap();
    }
    let states: Vec<_> = schedule_in(store)
        .await
        .iter()
        .map(|game| game.state)
        .collect();
    assert!(matches!(
        states[..],
        [GameState::Open, GameState::Ended(_), GameState::Waiting]
    ));
    assert_eq!(fixture.record(1).await.plies.len(), 1);
    assert_eq!(store.acts().of(tournament.id).await.unwrap(), [act()]);
    assert_eq!(store.tournaments().all().await.unwrap(), [tournament]);
}

async fn only_a_game_that_is_still_to_start_can_be_cancelled(fixture: Fixture) {
    fixture.open(1).await;
    let cancel_both = [1, 2].map(|id| Entry::cancelled(GameId(id)));
    fixture
        .journal
        .commit(Entry::from_iter(cancel_both))
        .await
        .unwrap();

    let left: Vec<_> = schedule_in(&fixture.store)
        .await
        .iter()
        .map(|game| game.id)
        .collect();
    assert_eq!(left, [GameId(1)]);
}

async fn a_second_server_is_kept_out_but_an_import_is_not(fixture: Fixture) {
    assert!(fixture.store.leases().claim_once("T").await.unwrap());
    match Store::open(&fixture.site.location, Access::Serve).await {
        Ok(second) => {
            assert!(!second.leases().claim_once("T").await.unwrap());
            assert!(second.leases().claim_once("U").await.unwrap());
        }
        Err(error) => {
            assert!(matches!(error.fault, Fault::AlreadyServed) && error.location.path().is_some())
        }
    }

    let mut unfinished = olympiad().remove(0);
    unfinished.result = GameResult::Unfinished;
    unfinished.tournament = Some("a\0b".into());
    let mut overruled = olympiad().remove(1);
    overruled.superseded_by = Some(GameId(9));
    let importer = Store::open(&fixture.site.location, Access::Write)
        .await
        .unwrap();
    let mut importer = Importer::new(&importer);
    let odd = vec![unfinished, overruled];
    for batch in [odd.clone(), olympiad(), olympiad(), odd] {
        importer.store(batch).await.unwrap();
    }
    assert_eq!(
        importer.count(),
        Imported {
            new: 3,
            completed: 1,
            already_there: 4
        }
    );
    assert_eq!(fixture.record(3).await.result, GameResult::FirstWins);
    assert!(fixture.record(5).await.counts());
}

async fn a_newer_database_is_refused(fixture: Fixture) {
    fixture.run(super::files::NEWER).await;
    let opened = Store::open(&fixture.site.location, Access::Write).await;
    assert!(matches!(
        opened.unwrap_err().fault,
        Fault::Newer { found: 999, .. }
    ));
}

async fn a_copy_holds_everything_and_overwrites_nothing(fixture: Fixture) {
    let store = &fixture.store;
    let id = fixture.tournament.id;
    fixture.open(1).await;
    let many = (2..2500).zip(
        store
            .counters()
            .reserve(Counter::Games, 2498)
            .await
            .unwrap(),
    );
    let many =
        many.map(|(place, game)| Entry::scheduled(&fixture.tournament, &waiting_game(game, place)));
    let entries = many.chain([first_ply(None), Entry::act(id, 1, &act())]);
    fixture.journal.commit(entries.collect()).await.unwrap();
    Importer::new(store).store(olympiad()).await.unwrap();

    let file = Site::sqlite();
    let back = if store.location().path().is_some() {
        Site::sqlite()
    } else {
        Site::postgres().await
    };
    assert_eq!(store.copy_to(&file.location).await.unwrap(), 2502);
    assert_eq!(file.folder.path().read_dir().unwrap().count(), 1);
    let between = Store::open(&file.location, Access::Read).await.unwrap();
    between.copy_to(&back.location).await.unwrap();
    assert!(matches!(
        between.copy_to(&back.location).await.unwrap_err().fault,
        Fault::NotEmpty
    ));

    let copy = Store::open(&back.location, Access::Serve).await.unwrap();
    let mut marked = fixture.tournament.clone();
    marked.hosting.is_copy = true;
    assert_eq!(copy.tournaments().all().await.unwrap(), [marked]);
    assert_eq!(schedule_in(&copy).await, schedule_in(store).await);
    assert_eq!(copy.acts().of(id).await.unwrap(), [act()]);
    for game in [1, 2502] {
        assert_eq!(
            copy.records().get(GameId(game)).await.unwrap(),
            Some(fixture.record(game).await)
        );
    }
    assert_eq!(
        copy.counters()
            .reserve(Counter::Games, 1)
            .await
            .unwrap()
            .start,
        2503
    );
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_server_that_has_lost_its_lease_writes_nothing() {
    for entry in [
        first_ply(None),
        Entry::opened(GameId(2), &Record::default()),
    ] {
        let fixture = Fixture::new(Site::postgres().await).await;
        assert!(fixture.store.leases().claim_once("T").await.unwrap());
        fixture.open(1).await;
        // As a server that froze in the middle of a commit.
        let stuck = fixture.store.db.begin_fenced().await.unwrap();
        let second = Store::open(&fixture.site.location, Access::Serve)
            .await
            .unwrap();
        let mut claim = Claim::new("T");
        while !second
            .leases()
            .claim(&mut claim, &second.leases().holders().await.unwrap())
            .await
            .unwrap()
        {
            tokio::time::sleep(Claim::INTERVAL).await;
        }
        assert!(stuck.commit().await.is_err());
        assert!(fixture.journal.commit(entry).await.is_err() && fixture.store.leases().are_lost());
        assert!(
            second
                .games()
                .private_record(GameId(1))
                .await
                .unwrap()
                .plies
                .is_empty()
        );
        assert_eq!(second.records().get(GameId(2)).await.unwrap(), None);
    }
}

async fn folding_the_journal_keeps_the_plies_of_open_games_only(fixture: Fixture) {
    let mut info = Info::default();
    info.comment = Some("two\nlines ".repeat(25));
    let ply = |game, number| {
        Entry::played(
            GameId(game),
            number,
            "a1-a2".parse().unwrap(),
            Duration::from_secs(number as u64),
            Some(&info),
        )
    };
    fixture.open(1).await;
    fixture.open(2).await;
    for first in (1..2000).step_by(100) {
        // Each batch repeats a ply, as after a commit that only seemed to fail.
        fixture
            .journal
            .commit(
                (first..=first + 100)
                    .flat_map(|number| [ply(1, number), ply(2, number)])
                    .collect(),
            )
            .await
            .unwrap();
    }
    let rows = |sql| fixture.count(sql);
    // Folding goes on beside the commits, and nothing but their growth has asked for it.
    while rows("SELECT count(*) FROM journal").await >= 6 {
        tokio::task::yield_now().await;
    }
    let record = fixture
        .store
        .games()
        .private_record(GameId(2))
        .await
        .unwrap();
    assert!(
        record
            .plies
            .iter()
            .map(|ply| ply.clock.unwrap().as_secs())
            .eq(1..=2001)
    );
    assert_eq!(record.plies[0].info.as_deref(), Some(&info));

    fixture.play(2).await;
    let mut finished = fixture.tournament.clone();
    finished.state.is_finished = true;
    fixture
        .journal
        .commit(Entry::tournament(&finished))
        .await
        .unwrap();
    assert_eq!(
        rows("SELECT count(*) FROM plies WHERE game_id = 2").await
            + rows("SELECT count(*) FROM journal").await,
        0
    );
    assert_eq!(
        (
            fixture.record(1).await.plies.len(),
            fixture.record(2).await.plies.len()
        ),
        (2001, 0)
    );
}
