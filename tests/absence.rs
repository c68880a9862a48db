//! Players who never come, or who leave for good.

use serde_json::json;

use crate::support::{Duel, Json, Sandbox, wait_until};

const GHOSTS_AND_BOTS: &str = "name = 'T'
player = [
    {name = 'ghost'}, {name = 'shade'}, {name = 'a', bot = 'greedy'}, {name = 'b', bot = 'greedy'},
]";

#[test]
fn players_who_never_come_forfeit_after_the_others_have_played() {
    // The bots play under a long `no_show`, since it is also their time to get ready.
    let sandbox = Sandbox::with_tournament(&format!("no_show = '10m'\n{GHOSTS_AND_BOTS}"));
    let mut server = sandbox.serve();
    server.process.hear("Waiting for ghost, shade");
    server.admin(&sandbox, "start").ok();
    for _ in 0..2 {
        assert!(!server.process.hear("round").contains("forfeit"));
    }
    let warning = "Waiting for ghost, shade; whoever is still absent in 10m forfeits";
    server.process.hear(warning);

    // The pause lets the bots connect again before the short `no_show` starts to run.
    server.admin(&sandbox, "pause").ok();
    server.process.kill();
    let file = format!("no_show = '50ms'\n{GHOSTS_AND_BOTS}");
    sandbox.write("tournament.toml", file);
    let server = sandbox.serve();
    wait_until("the bots have connected", || {
        let players = &server.status(&sandbox)["players"];
        let addresses = players.each("address");
        addresses
            .iter()
            .filter(|address| address.is_string())
            .count()
            == 2
    });
    server.admin(&sandbox, "resume").ok();
    assert!(server.table().ends_with("ghost 0, shade 0"));

    let count = |filter: &str| {
        let games = sandbox.run(&format!("games --json {filter}")).json();
        games.items().len()
    };
    assert_eq!(count(""), 12);
    assert_eq!(count("--reason forfeit"), 10);
    assert_eq!(count("--result 0-0"), 2);
    sandbox.run("verify").ok();
}

#[test]
fn a_player_who_leaves_loses_its_open_game_on_time_and_forfeits_the_rest() {
    let mut duel = Duel::gather_in_a_pause("clock = '50ms'", "50ms").ready();
    drop(duel.peers.first);
    duel.server.process.hear("A has disconnected");
    duel.server.admin(&duel.sandbox, "resume").ok();

    let end = duel.peers.second.skip_to("tournament_end");
    let winner = json!({
        "rank": 1, "name": "B", "points": 2, "wins": 2, "draws": 0, "losses": 0,
        "against": {"A": 2},
    });
    assert_eq!(end["standings"][0], winner);
    assert_eq!(duel.server.table(), "B 2, A 0");
    assert_eq!(duel.sandbox.reasons(), ["timeout", "forfeit"]);
    assert_eq!(duel.sandbox.games()[1]["note"], "A was absent");
}
