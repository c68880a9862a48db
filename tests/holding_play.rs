//! The acts `drain` and `cancel`, and replaying many games at once.

use banqi_rules::Seat;
use serde_json::json;

use crate::support::{Duel, Json, Peer, Sandbox, on_both_databases};

on_both_databases!(
    a_drain_outlasts_a_kill_and_ends_with_resume,
    a_cancelled_tournament_ends_its_games_and_sends_its_table,
);

fn a_drain_outlasts_a_kill_and_ends_with_resume(sandbox: Sandbox) {
    let mut duel = Duel::begin_served(sandbox, "", "");
    assert!(duel.admin("drain").ok().contains("still open: 1"));
    duel.play("a1");
    duel.peers.first.send(&json!({"type": "resign", "game": 1}));
    duel.both_expect("game_end");

    duel.sandbox
        .serve_again(&mut duel.server, "tournament.toml");
    duel.server.process.hear("hosting");
    duel.peers = Duel::NAMES.map(|name| Peer::login(&duel.server.address, name));
    let status = duel.server.status(&duel.sandbox);
    assert_eq!(status["state"], "draining");
    assert_eq!(status["playing"], json!([]));

    duel.admin("resume").ok();
    duel.both_expect_next_game();
}

fn a_cancelled_tournament_ends_its_games_and_sends_its_table(sandbox: Sandbox) {
    let mut duel = Duel::begin_in(sandbox, "cycles = 2");
    duel.admin("adjudicate 3 1-0").ok();
    duel.play("a1");
    duel.admin("cancel --reason power").ok();

    duel.assert_ends("*", "aborted");
    for seat in Seat::ALL {
        assert_eq!(
            duel.peers[seat].expect("tournament_end")["standings"].total("points"),
            1
        );
    }
    let table = duel.server.process.wait().json();
    assert_eq!(table["finished"], true);
    assert_eq!(table["standings"].total("losses"), 1);
    assert!(table["standings"][0]["medal"].is_null());

    let sandbox = duel.sandbox;
    assert_eq!(sandbox.run("run --json").json(), table);
    sandbox.run("export -o games.cdc").ok();
    assert_eq!(sandbox.run("standings --json games.cdc").json(), table);
}

#[test]
fn the_command_replays_a_list_of_games_or_those_of_a_player() {
    let duel = Duel::begin_served(Sandbox::new(), "cycles = 3", "");
    for game in 3..=6 {
        duel.admin(&format!("adjudicate {game} 1-0")).ok();
    }
    assert!(duel.admin("replay 3 4").ok().starts_with("2 games are"));
    let summary = duel.admin("replay --games-of A --ended adjudication").ok();
    assert!(summary.contains("games: 2"), "{summary}");
    assert_eq!(duel.server.status(&duel.sandbox)["games_left"], 6);

    duel.admin("replay 1 2")
        .assert_fails(1, "game 2 has not been played");
    duel.admin("replay").assert_fails(2, "required");
    duel.admin("replay 1 --ended crash")
        .assert_fails(2, "--ended");
}
