//! A query chooses the same games in SQL as in memory.

use banqi_formats::{PLAYOFF_TAG, Record};
use banqi_rules::{BySeat, GameId, GameResult, Reason, Seat};
use banqi_source::{GameQuery, PlayerOutcome, Stage};
use banqi_tournament::INFO_TAG;
use jiff::Timestamp;
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::{Fixture, Site};
use crate::{Importer, RecordCursor};

/// More than one page of a cursor.
const GAMES: u32 = 250;
const NAMES: [&str; 3] = ["A", "B", "O'Neil"];
const EVENTS: [&str; 3] = ["T", "U", "V"];
const RESULTS: [GameResult; 5] = [
    GameResult::FirstWins,
    GameResult::SecondWins,
    GameResult::BothLose,
    GameResult::Draw,
    GameResult::Unfinished,
];
const OUTCOMES: [PlayerOutcome; 3] = [
    PlayerOutcome::Won,
    PlayerOutcome::Drawn,
    PlayerOutcome::Lost,
];
const REASONS: [Reason; 2] = [Reason::Resignation, Reason::Timeout];

#[tokio::test]
async fn sql_and_memory_agree_on_sqlite() {
    sql_and_memory_agree(Site::sqlite()).await;
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn sql_and_memory_agree_on_postgres() {
    sql_and_memory_agree(Site::postgres().await).await;
}

async fn sql_and_memory_agree(site: Site) {
    let mut rng = StdRng::seed_from_u64(1);
    let fixture = Fixture::new(site).await;
    let games = (0..GAMES).map(|round| any_game(&mut rng, round)).collect();
    let store = &fixture.store;
    Importer::new(store).store(games).await.unwrap();

    let all = read_all(store.records().cursor(GameQuery::default())).await;
    assert_eq!(all.len(), GAMES as usize);

    let mut telling_queries = 0;
    for _ in 0..400 {
        let query = any_query(&mut rng);
        let mut expected = all.clone();
        expected.retain(|game| query.matches(game.id.unwrap(), game));
        telling_queries += usize::from(!expected.is_empty() && expected.len() < all.len());

        let oldest_first = read_all(store.records().cursor(query.clone())).await;
        assert!(oldest_first == expected, "{query:?}");
        let newest = store.records().search(&query, 7).await.unwrap();
        assert!(newest.iter().eq(expected.iter().rev().take(7)), "{query:?}");
    }
    assert!(telling_queries > 100, "{telling_queries}");

    fixture.play(1).await;
    let hosted = store
        .records()
        .hosted_in(fixture.tournament.id, GameQuery::default());
    let mut hosted = read_all(hosted).await;
    assert!(hosted[0].tags.remove(INFO_TAG).is_some());
    assert_eq!(hosted, [fixture.record(1).await]);
}

async fn read_all(mut cursor: RecordCursor) -> Vec<Record> {
    let mut records = Vec::new();
    while let Some(record) = cursor.next().await.unwrap() {
        records.push(record);
    }
    records
}

fn maybe<T: Copy>(rng: &mut StdRng, chance: f64, choices: &[T]) -> Option<T> {
    rng.random_bool(chance)
        .then(|| *choices.choose(rng).unwrap())
}

/// There are few times, so that many games start exactly at a query's bound.
fn maybe_time(rng: &mut StdRng, chance: f64) -> Option<Timestamp> {
    let microseconds = maybe(rng, chance, &[0, 999, 1000, 1001, 2000, 5000])?;
    Some(Timestamp::from_microsecond(microseconds).unwrap())
}

fn any_game(rng: &mut StdRng, round: u32) -> Record {
    let mut record = Record::default();
    record.round = Some(round + 1);
    record.tournament = maybe(rng, 0.9, &EVENTS).map(Into::into);
    let first = maybe(rng, 0.9, &NAMES).map(Into::into);
    let second = maybe(rng, 0.9, &NAMES).map(Into::into);
    record.players = BySeat::new(first, second);
    record.result = *RESULTS.choose(rng).unwrap();
    record.reason = maybe(rng, 0.7, &REASONS);
    record.started = maybe_time(rng, 0.9);
    record.superseded_by = maybe(rng, 0.2, &[GameId(1000)]);
    let tag = maybe(rng, 0.4, &[PLAYOFF_TAG, "playoff"]);
    record.tags.extend(tag.map(|tag| (tag.into(), "1".into())));
    record.note = maybe(rng, 0.3, &[r#""Playoff":"1""#]).map(Into::into);
    record
}

fn any_query(rng: &mut StdRng) -> GameQuery {
    let mut names = |most: usize, choices: &[&str]| -> Vec<String> {
        let chosen = (0..most).filter_map(|_| maybe(rng, 0.3, choices));
        chosen.map(Into::into).collect()
    };
    let tournaments = names(2, &EVENTS);
    let players = names(3, &NAMES);
    let id_count = maybe(rng, 0.2, &[1, 60]).unwrap_or(0);

    GameQuery {
        tournaments,
        players,
        seat: maybe(rng, 0.3, &Seat::ALL),
        outcome: maybe(rng, 0.3, &OUTCOMES),
        stage: maybe(rng, 0.2, &[Stage::Main, Stage::Playoff]),
        ids: (0..id_count)
            .map(|_| GameId(rng.random_range(0..300)))
            .collect(),
        before: maybe(rng, 0.2, &[3, 100, u64::MAX]).map(GameId),
        result: maybe(rng, 0.2, &RESULTS),
        reason: maybe(rng, 0.2, &REASONS),
        since: maybe_time(rng, 0.2),
        until: maybe_time(rng, 0.2),
    }
}
