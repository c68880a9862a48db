//! Nothing tells of a face-down piece before its game has ended.

use std::collections::HashMap;

use banqi_rules::Seat;
use serde_json::{Value, json};

use crate::support::{Duel, Json, first_deal};

/// Fields that differ between any two games, whatever their deals.
const VARYING: [&str; 6] = [
    "commitment",
    "nonces",
    "clock",
    "clocks_ms",
    "started",
    "paused",
];
const FLIPPED: [&str; 8] = ["a1", "b1", "c1", "d1", "a2", "b2", "c2", "d2"];

/// Two seeds whose deals agree on the first two ranks.
fn twin_seeds() -> [i64; 2] {
    let mut seen = HashMap::new();
    for seed in 0..1_000_000 {
        let first_two_ranks = first_deal(seed).reveal()[..FLIPPED.len()].to_owned();
        if let Some(earlier) = seen.insert(first_two_ranks, seed) {
            return [earlier, seed];
        }
    }
    panic!("no two deals agree");
}

/// All that players and onlookers can learn of an open game, but for the [`VARYING`] fields.
fn view_of_open_game(seed: i64) -> Vec<Value> {
    let mut duel = Duel::begin(&format!("seed = {seed}"));
    for square in FLIPPED {
        duel.play(square);
    }
    for _ in 0..6 {
        let mut legal = duel.turn["legal"].items().iter().map(Json::text);
        let Some(step) = legal.find(|action| action.contains('-')).map(str::to_owned) else {
            break;
        };
        duel.play(&step);
    }
    assert!(duel.plies > FLIPPED.len());
    for seat in Seat::ALL {
        duel.come_back(seat);
    }
    let mut view = duel.sandbox.games();
    view.push(duel.sandbox.run("replay --json").json());
    view.push(json!({"export": duel.sandbox.run("export").ok()}));
    duel.send_move("a8-a7");
    for seat in Seat::ALL {
        duel.peers[seat].skip_to("game_end");
        view.extend_from_slice(duel.peers[seat].transcript.split_last().unwrap().1);
    }
    for message in &mut view {
        let fields = message.as_object_mut().unwrap();
        fields.retain(|name, _| !VARYING.contains(&name.as_str()));
        // The uid follows from the start, and from nothing secret.
        if let Some(Value::Object(tags)) = fields.get_mut("tags") {
            tags.remove("GameUid");
        }
    }
    view
}

#[test]
fn deals_that_agree_on_every_flipped_square_give_the_same_messages() {
    let seeds = twin_seeds();
    assert_ne!(first_deal(seeds[0]), first_deal(seeds[1]));
    let [one, other] = seeds.map(view_of_open_game);
    assert!(one.len() > 40);
    assert_eq!(one, other);
    assert!(
        !json!(one).to_string().contains("my plan"),
        "an engine's info is shown"
    );
}

#[test]
fn a_paired_deal_is_revealed_once_both_games_have_ended() {
    let mut duel = Duel::begin("deals = 'paired'");
    let start = duel.peers.first.transcript[1].clone();
    assert_eq!(start["deals"], "paired");
    duel.peers.first.send(&json!({"type": "resign", "game": 1}));
    let end = duel.assert_ends("0-1", "resignation");
    assert_eq!(end["secret"], Value::Null);
    assert_eq!(end["deal"], Value::Null);
    assert_eq!(end["nonces"], json!(["", ""]));
    assert!(!duel.sandbox.run("export").ok().contains("Secret"));

    duel.both_expect_next_game();
    assert_eq!(
        duel.peers.first.transcript.last().unwrap()["commitment"],
        start["commitment"]
    );
    let end = duel.resign_next_game();
    for game in duel.sandbox.games() {
        assert_eq!(game["secret"], end["secret"].text());
    }
}
