//! Players that log in again and again, or list thousands of games when they do.

use std::collections::BTreeSet;

use banqi_rules::Seat;
use serde_json::json;

use crate::support::{Duel, Json, Peer, Sandbox, on_both_databases};

on_both_databases!(each_of_thousands_of_listed_games_gets_its_start_or_its_end);

fn each_of_thousands_of_listed_games_gets_its_start_or_its_end(sandbox: Sandbox) {
    let mut duel = Duel::begin_in(sandbox, "");
    duel.peers.first.send(&json!({"type": "resign", "game": 1}));
    let end = duel.both_expect("game_end");
    duel.both_expect_next_game();

    let listed: Vec<u64> = (1..=12_000).chain([1, u64::MAX]).collect();
    let mut back = Peer::hello(&duel.server.address, &json!({"name": "A", "open": listed}));
    back.expect("welcome");
    assert_eq!(back.expect("game_end"), end);
    for game in (3..=12_000).chain([u64::MAX]) {
        let unknown = back.expect("game_end");
        assert_eq!(unknown["game"], game);
        assert_eq!(unknown["reason"], "aborted");
    }
    assert_eq!(back.expect("game_start")["game"], 2);

    // Somebody else's game is as unknown as one that does not exist.
    let token = duel.admin("add C").ok();
    let login = json!({"name": "C", "token": token.trim(), "open": [1, 2]});
    let mut other = Peer::login_with(&duel.server.address, &login);
    for _ in 0..2 {
        assert_eq!(other.expect("game_end")["reason"], "aborted");
    }
}

#[test]
fn after_a_storm_of_logins_one_is_left_and_the_game_goes_on() {
    const AT_ONCE: usize = 100;
    let mut duel = Duel::begin("");
    let address = duel.server.address.clone();

    // These are more than a player may make in a burst, so the later ones have to wait.
    let mut codes = BTreeSet::new();
    for _ in 0..15 {
        let storm: Vec<_> = (0..AT_ONCE)
            .map(|_| Peer::hello(&address, &json!({"name": "B"})))
            .collect();
        let mut answers = Vec::new();
        for mut peer in storm {
            answers.push(peer.next().unwrap());
        }

        assert!(answers.iter().any(|answer| answer["type"] == "welcome"));
        let errors = answers.iter().filter(|answer| answer["type"] == "error");
        codes.extend(errors.map(|error| error["code"].text().to_owned()));
    }
    assert!(codes.iter().all(|code| code == "replaced"), "{codes:?}");

    duel.come_back(Seat::Second);
    assert_eq!(duel.play("a1")["ply"], 1);
    assert_eq!(duel.play("b1")["ply"], 2);
}

#[test]
fn a_hello_that_is_read_late_does_not_take_over_from_a_newer_connection() {
    let mut duel = Duel::begin("");
    let hello = json!({"type": "hello", "protocol": 1, "name": "B"});
    let mut stale = Peer::connect(&duel.server.address);
    let mut slow = Peer::connect(&duel.server.address);
    duel.come_back(Seat::Second);

    stale.send(&hello);
    stale.expect_error("replaced");
    assert_eq!(duel.play("a1")["ply"], 1);

    // Once the newer connection has gone, the older one is as good as any.
    drop(duel.peers);
    duel.server.process.hear("B has disconnected");
    slow.send(&hello);
    slow.expect("welcome");
}
