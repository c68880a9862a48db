//! Players who never come, or who leave for good.

use serde_json::json;

use crate::support::{Duel, Sandbox};

#[test]
fn players_who_never_come_forfeit_after_the_others_have_played() {
    let sandbox = Sandbox::with_tournament(
        "name = 'T'\nno_show = '2s'\nplayer = [
            {name = 'ghost'}, {name = 'shade'}, {name = 'a', bot = 'greedy'}, {name = 'b', bot = 'greedy'}]",
    );
    let mut server = sandbox.serve();
    server.process.hear("Waiting for ghost, shade");
    for _ in 0..2 {
        assert!(!server.process.hear("round").contains("forfeit"));
    }
    server
        .process
        .hear("Waiting for ghost, shade; whoever is still absent in 2s forfeits");
    assert!(server.table().ends_with("ghost 0, shade 0"));
    let count = |filter: &str| {
        sandbox
            .run(&format!("games --json {filter}"))
            .json()
            .as_array()
            .unwrap()
            .len()
    };
    assert_eq!(
        [count(""), count("--reason forfeit"), count("--result 0-0")],
        [12, 10, 2]
    );
    sandbox.run("verify").ok();
}

#[test]
fn a_player_who_leaves_loses_its_open_game_on_time_and_forfeits_the_rest() {
    let Duel {
        peers,
        server,
        sandbox,
        ..
    } = Duel::begin("clock = '200ms'\nno_show = '2s'");
    drop(peers.first);
    let end = peers.second.resign_the_rest();
    assert_eq!(
        end["standings"][0],
        json!({"rank": 1, "name": "B", "points": 2, "wins": 2, "draws": 0, "losses": 0, "against": {"A": 2}})
    );
    assert_eq!(server.table(), "B 2, A 0");
    let reasons: Vec<_> = sandbox
        .games()
        .iter()
        .map(|game| game["reason"].clone())
        .collect();
    assert_eq!(reasons, ["timeout", "forfeit"]);
}
