//! Lost connections, and servers that stop.

use banqi_rules::Seat;
use serde_json::json;

use crate::support::{Duel, Json, Peer, Sandbox, Server, wait_until};

#[test]
fn a_player_comes_back_to_the_right_moves_and_turn() {
    let mut duel = Duel::begin("");
    let mut plies = Vec::new();
    for (square, seat) in [
        ("a1", Seat::First),
        ("b1", Seat::First),
        ("c1", Seat::Second),
        ("d1", Seat::Second),
    ] {
        let turn = duel.turn.clone();
        let start = duel.come_back(seat);
        assert_eq!(start["plies"], json!(plies));
        assert_eq!(start["nonces"], json!(["first", "second"]));
        assert_eq!(duel.turn["ply"], turn["ply"]);
        assert_eq!(duel.turn["position"], turn["position"]);
        plies.push(duel.play(square)["move"].clone());
    }
}

#[test]
fn an_absent_players_clock_runs_and_it_is_told_the_ending() {
    let duel = Duel::gather("clock = '50ms'");
    duel.admin("pause").ok();
    let mut duel = duel.ready();
    drop(duel.peers.first);
    duel.server.process.hear("A has disconnected");

    duel.server.admin(&duel.sandbox, "resume").ok();
    let end = duel.peers.second.expect("game_end");
    assert_eq!(end["reason"], "timeout");

    let login = json!({"name": "A", "open": [1, 99]});
    let mut back = Peer::login_with(&duel.server.address, &login);
    assert_eq!(back.skip_to("game_end"), end);
    let unknown = back.skip_to("game_end");
    assert_eq!(unknown["game"], 99);
    assert_eq!(unknown["reason"], "aborted");
}

#[test]
fn a_second_login_replaces_the_first() {
    let mut duel = Duel::begin("");
    let mut new = Peer::login(&duel.server.address, "A");
    assert_eq!(duel.peers.first.expect_error("replaced")["retry"], false);
    assert_eq!(duel.peers.first.next(), None);
    assert_eq!(new.expect("game_start")["game"], 1);
}

#[test]
fn a_killed_server_resumes_with_the_same_plies_deal_and_clocks() {
    let mut duel = Duel::begin("clock = '10m+5m'");
    let commitment = duel.peers.first.transcript[1]["commitment"].clone();
    let moves = json!(["a1", "b1", "c1"].map(|square| duel.play(square)));
    let with_increment = moves[0]["clock"]["first_ms"].integer();
    assert!(with_increment > 600_000, "{with_increment}");

    duel.restart();
    for seat in Seat::ALL {
        let start = duel.come_back(seat);
        assert_eq!(start["plies"], json!(moves.each("move")));
        assert_eq!(start["clock"], moves[2]["clock"]);
        assert_eq!(start["commitment"], commitment);
    }

    duel.play("d1");
    duel.peers.first.send(&json!({"type": "resign", "game": 1}));
    let end = duel.assert_ends("0-1", "resignation");
    assert_eq!(end["nonces"], json!(["first", "second"]));
    let comments = duel.sandbox.games()[0]["info"].each("comment");
    assert_eq!(comments, ["my plan"; 4]);
}

#[test]
fn under_game_durability_an_open_game_is_aborted_and_played_anew() {
    let mut duel = Duel::begin("durability = 'game'");
    let commitment = duel.peers.first.transcript[1]["commitment"].clone();
    duel.play("a1");
    duel.restart();

    let address = &duel.server.address;
    let mut first = Peer::login_with(address, &json!({"name": "A", "open": [1]}));
    let end = first.expect("game_end");
    assert_eq!(end["result"], "*");
    assert_eq!(end["reason"], "aborted");

    let second = Peer::login(address, "B");
    let start = first.expect("game_start");
    assert_eq!(start["game"], 3);
    assert_eq!(start["round"], 1);
    assert_eq!(start["plies"], json!([]));
    assert_ne!(start["commitment"], commitment);

    first.send(&json!({"type": "ready", "game": 3}));
    second.beat(first);
    assert_eq!(duel.server.table(), "B 2, A 0");
    assert_eq!(duel.sandbox.games()[0]["superseded_by"], 3);
}

#[cfg(unix)]
#[test]
fn ctrl_c_says_how_to_resume() {
    let mut duel = Duel::begin("");
    duel.play("a1");
    duel.server.process.interrupt();
    duel.server
        .process
        .wait()
        .assert_fails(1, "the same command resumes");
    assert_eq!(duel.sandbox.games()[0]["plies"].items().len(), 1);
}

#[test]
fn bots_finish_a_tournament_whose_server_is_killed_again_and_again() {
    let sandbox = Sandbox::with_tournament(
        "name = 'T'
        cycles = 2
        concurrency = 1
        rules.no_progress = 10
        player = [{name = 'far'}, {name = 'g', bot = 'greedy'}, {name = 'h', bot = 'greedy'}]",
    );
    // Unlike `run`, `serve` is still there for a bot that comes back after the end.
    let serve_on = |address: &str| {
        let command = format!("serve tournament.toml --http 127.0.0.1:0 --listen {address}");
        Server::new(sandbox.spawn(&command))
    };
    let mut server = serve_on("127.0.0.1:0");
    let address = server.address.clone();
    let bot = sandbox.spawn(&format!("bot greedy --name far --connect {address}"));

    let mut glimpsed = Vec::new();
    for games_before_the_kill in [1, 4, 7] {
        wait_until("more games have ended", || {
            server.status(&sandbox)["games_ended"].integer() >= games_before_the_kill
        });
        server.process.kill();
        glimpsed.extend(sandbox.games());
        server = serve_on(&address);
    }
    let bot = bot.wait();
    assert_eq!(bot.code, Some(0), "{bot:#?}");
    assert!(!bot.stderr.contains("FAILED"), "{bot:#?}");

    let games = sandbox.games();
    assert_eq!(games.len(), 12);
    assert_eq!(sandbox.run("verify --json").json()["ended_on_board"], 12);
    for glimpse in glimpsed {
        let game = games.iter().find(|game| game["id"] == glimpse["id"]);
        let plies = game.unwrap()["plies"].items();
        assert!(plies.starts_with(glimpse["plies"].items()), "{glimpse}");
    }
}
