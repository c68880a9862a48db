//! Exports after any sequence of acts give the server's table, in any order and however often.

use std::ops::Range;

use banqi_rules::Seat;
use rand::rngs::StdRng;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use serde_json::{Value, json};

use super::corrections::MANY_FLIPS;
use super::event::{Archive, Event};
use super::readers::add_strangers;
use crate::support::{Json, Sandbox};

const FORMATS: [&str; 3] = ["cdc", "jsonl", "csv"];
const RESULTS: [&str; 4] = ["1-0", "0-1", "1/2-1/2", "0-0"];
/// The last is not entered at first.
const PLAYERS: [&str; 4] = ["A", "B", "C", "D"];

#[test]
fn any_exports_give_the_table_on_sqlite() {
    check_seeds(0..12, Sandbox::new);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn any_exports_give_the_table_on_postgres() {
    check_seeds(12..18, Sandbox::with_postgres);
}

fn check_seeds(seeds: Range<u64>, new_database: fn() -> Sandbox) {
    for seed in seeds {
        println!("seed {seed}");
        let mut rng = StdRng::seed_from_u64(seed);
        let archive = any_archive(&mut rng, new_database());
        archive.assert_files_give_the_table(&any_order(&mut rng, &archive));

        for is_used in [false, true] {
            let sandbox = new_database();
            if is_used {
                add_strangers(&sandbox);
            }
            let files = any_order(&mut rng, &archive);
            let imports: Vec<_> = files.chunks(rng.random_range(1..=4)).collect();
            archive.assert_imports_give_the_table(&sandbox, &imports);
        }
    }
}

/// Each export comes at least once, and some more often.
fn any_order(rng: &mut StdRng, archive: &Archive) -> Vec<usize> {
    let exports = 0..archive.exports.len();
    let mut files: Vec<_> = exports.clone().collect();
    for _ in 0..rng.random_range(0..3) {
        files.push(rng.random_range(exports.clone()));
    }
    files.shuffle(rng);
    files
}

fn any_archive(rng: &mut StdRng, sandbox: Sandbox) -> Archive {
    let mut event = Event::start(sandbox, "ABC", &any_settings(rng));
    // An export has no table until it has a game.
    play_any_game(rng, &mut event);

    // The exports before this step are as version 0.1 wrote them.
    let upgrade = rng.random_range(0..10);
    let mut old_exports = 0;
    for step in 0..rng.random_range(10..40) {
        match rng.random_range(0..20) {
            0..5 => play_any_game(rng, &mut event),
            5..9 if step < upgrade => {
                event.export("jsonl");
                old_exports += 1;
            }
            5..9 => event.export(pick(rng, &FORMATS)),
            9 => event.play_the_rest(),
            // On PostgreSQL, the next server would first wait for the lease.
            10 if event.sandbox.path("banqi.db").exists() => event.restart(),
            _ => {
                event.try_act(&any_act(rng, &event));
            }
        }
    }
    match rng.random_range(0..3) {
        0 => event.play_the_rest(),
        1 => {
            event.try_act(&json!({"act": "cancel"}));
            event.next_game();
        }
        _ => {}
    }

    let mut archive = event.close(pick(rng, &FORMATS));
    for export in &mut archive.exports[..old_exports] {
        export.age();
    }
    archive
}

fn any_settings(rng: &mut StdRng) -> String {
    let choices: [&[&str]; 5] = [
        &["", "format = 'swiss'"],
        &["", "deals = 'paired'"],
        &["", "seed = 1"],
        &["", "durability = 'game'"],
        &["", "tiebreaks = []", "tiebreaks = ['wins', 'head_to_head']"],
    ];
    choices.map(|lines| pick(rng, lines)).join("\n")
}

fn play_any_game(rng: &mut StdRng, event: &mut Event) {
    event.play(pick(rng, &Seat::ALL), pick(rng, &[0, 1, MANY_FLIPS]));
}

/// The server may refuse it.
fn any_act(rng: &mut StdRng, event: &Event) -> Value {
    let player = pick(rng, &PLAYERS);
    match rng.random_range(0..12) {
        0..4 => {
            let result = pick(rng, &RESULTS);
            json!({"act": "adjudicate", "game": any_game(rng, event), "result": result})
        }
        4..7 => json!({"act": "replay", "game": any_game(rng, event)}),
        7 => json!({"act": "withdraw", "player": player}),
        8 | 9 => Event::adding(player),
        10 => json!({"act": "replay_forfeits", "player": player}),
        _ => json!({"act": "playoff", "clock": "1m"}),
    }
}

/// The id of a game that is over, open or next to start, and is not superseded.
fn any_game(rng: &mut StdRng, event: &Event) -> u64 {
    let mut games = Vec::from_iter(event.status()["next"].items().first().cloned());
    games.extend(event.sandbox.games());
    games.retain(|game| game["superseded_by"].is_null());
    games.choose(rng).map_or(1, |game| game["id"].integer())
}

fn pick<T: Copy>(rng: &mut StdRng, choices: &[T]) -> T {
    *choices.choose(rng).unwrap()
}
