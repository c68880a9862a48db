//! Lost connections, and servers that stop.

use banqi_rules::Seat;
use serde_json::{Value, json};

use crate::support::{Duel, Peer, Sandbox};

fn kill_and_restart(duel: &mut Duel) {
    duel.server.process.kill();
    duel.server = duel.sandbox.serve();
}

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
        assert_eq!(
            (&start["plies"], &start["nonces"]),
            (&json!(plies), &json!(["first", "second"]))
        );
        assert_eq!(
            (&duel.turn["ply"], &duel.turn["position"]),
            (&turn["ply"], &turn["position"])
        );
        plies.push(duel.play(square)["move"].clone());
    }
}

#[test]
fn an_absent_players_clock_runs_and_it_is_told_the_ending() {
    let Duel {
        peers,
        server,
        sandbox: _sandbox,
        ..
    } = Duel::begin("clock = '300ms'");
    let banqi_rules::BySeat { first, mut second } = peers;
    drop(first);
    let end = second.expect("game_end");
    assert_eq!(end["reason"], "timeout");

    let mut back = Peer::login_with(&server.address, &json!({"name": "A", "open": [1, 99]}));
    let told: Vec<_> = (0..2).map(|_| back.skip_to("game_end")).collect();
    assert_eq!(told[0], end);
    assert_eq!(
        (&told[1]["game"], &told[1]["reason"]),
        (&json!(99), &json!("aborted"))
    );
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
    let moves = ["a1", "b1", "c1"].map(|square| duel.play(square));
    assert!(
        moves[0]["clock"]["first_ms"].as_u64().unwrap() > 600_000,
        "no increment"
    );
    kill_and_restart(&mut duel);

    for seat in Seat::ALL {
        let start = duel.come_back(seat);
        assert_eq!(
            start["plies"],
            moves
                .iter()
                .map(|moved| moved["move"].clone())
                .collect::<Value>()
        );
        assert_eq!(
            (&start["clock"], &start["commitment"]),
            (&moves[2]["clock"], &commitment)
        );
    }
    duel.play("d1");
    duel.peers.first.send(&json!({"type": "resign", "game": 1}));
    assert_eq!(
        duel.assert_ends("0-1", "resignation")["nonces"],
        json!(["first", "second"])
    );
    assert_eq!(
        duel.sandbox.games()[0]["info"],
        json!(vec![json!({"comment": "my plan"}); 4])
    );
}

#[test]
fn under_game_durability_an_open_game_is_aborted_and_played_anew() {
    let mut duel = Duel::begin("durability = 'game'");
    let commitment = duel.peers.first.transcript[1]["commitment"].clone();
    duel.play("a1");
    kill_and_restart(&mut duel);

    let Duel {
        server, sandbox, ..
    } = duel;
    let mut first = Peer::login_with(&server.address, &json!({"name": "A", "open": [1]}));
    let end = first.expect("game_end");
    assert_eq!(
        (&end["result"], &end["reason"]),
        (&json!("*"), &json!("aborted"))
    );
    let second = Peer::login(&server.address, "B");
    let start = first.expect("game_start");
    assert_eq!(
        (&start["game"], &start["round"], &start["plies"]),
        (&json!(3), &json!(1), &json!([]))
    );
    assert_ne!(start["commitment"], commitment);

    first.send(&json!({"type": "resign", "game": 3}));
    first.resign_the_rest();
    drop(second);
    assert_eq!(server.table(), "B 2, A 0");
    assert_eq!(sandbox.games()[0]["superseded_by"], 3);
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
    assert_eq!(
        duel.sandbox.games()[0]["plies"].as_array().unwrap().len(),
        1
    );
}

#[test]
fn bots_finish_a_tournament_whose_server_is_killed_again_and_again() {
    let players = "[[player]]\nname = 'far'\n[[player]]\nname = 'g'\nbot = 'greedy'\n[[player]]\nname = 'h'\nbot = 'greedy'";
    let sandbox = Sandbox::with_tournament(&format!("name = 'T'\ncycles = 2\n{players}"));
    let mut server = sandbox.serve();
    let address = server.address.clone();
    let bot = sandbox.spawn(&format!("bot greedy --name far --connect {address}"));
    let mut glimpsed = Vec::new();
    for _ in 0..3 {
        server.process.hear("round");
        drop(server);
        glimpsed.extend(sandbox.games());
        server = sandbox.serve_on(&address);
    }
    server.table();
    let bot = bot.wait();
    assert!(
        bot.code == Some(0) && !bot.stderr.contains("FAILED"),
        "{bot:#?}"
    );

    let games = sandbox.games();
    assert_eq!(
        (
            games.len(),
            &sandbox.run("verify --json").json()["ended_on_board"]
        ),
        (12, &json!(12))
    );
    for glimpse in glimpsed {
        let game = games
            .iter()
            .find(|game| game["id"] == glimpse["id"])
            .unwrap();
        assert!(
            game["plies"]
                .as_array()
                .unwrap()
                .starts_with(glimpse["plies"].as_array().unwrap())
        );
    }
}
