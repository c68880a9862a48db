//! Logins, and clients that misbehave.

use banqi_rules::Seat;
use serde_json::json;

use crate::support::{Duel, Peer, Sandbox, two_remotes};

#[test]
fn a_login_needs_the_right_name_token_and_protocol() {
    let sandbox = Sandbox::new();
    let made = sandbox.run("token").ok();
    let (token, line) = made.split_once('\n').unwrap();
    let file = format!(
        "name = 'T'
        [[player]]
        name = 'A'
        {line}
        [[player]]
        name = 'B'
        token = 'plain'
        [[player]]
        name = 'bot'
        bot = 'random'"
    );
    sandbox.write("tournament.toml", file);
    let server = sandbox.serve();

    let mut refusals = Vec::new();
    for fields in [
        json!({"name": "A"}),
        json!({"name": "A", "token": "plain"}),
        json!({"name": "nobody", "token": token}),
        json!({"name": "A", "token": token, "tournament": "other"}),
        json!({"name": "bot"}),
    ] {
        let mut peer = Peer::hello(&server.address, &fields);
        refusals.push(peer.expect_error("unauthorized"));
        assert_eq!(peer.next(), None);
    }
    assert!(refusals.iter().all(|refusal| *refusal == refusals[0]));
    assert_eq!(refusals[0]["retry"], false);

    Peer::hello(&server.address, &json!({"protocol": 2})).expect_error("unsupported_protocol");
    let wrong = sandbox.run(&format!(
        "bot random --name B --token x --connect {}",
        server.address
    ));
    wrong.assert_fails(1, "unknown name or wrong token");

    Peer::login_with(
        &server.address,
        &json!({"name": "A", "token": token, "tournament": "T"}),
    );
    Peer::login_with(&server.address, &json!({"name": "B", "token": "plain"}));
}

#[test]
fn garbage_is_answered_and_costs_nothing() {
    let mut duel = Duel::begin("");
    for line in [
        &b"a1\n"[..],
        b"\xff\xfe\0\n",
        b"[]\r\n",
        b"{\"type\":\"move\",\"game\":1}\n",
        b"\n\n{\"type\":\"hello\",\"protocol\":1,\"name\":\"B\"}\n",
    ] {
        duel.peers.first.send_bytes(line);
        let error = duel.peers.first.expect_error("bad_message");
        assert_eq!(error.get("retry"), None);
    }

    for (seat, game, ply) in [
        (Seat::Second, 1, 1),
        (Seat::First, 1, 2),
        (Seat::First, 2, 1),
    ] {
        duel.peers[seat].send(&json!({"type": "move", "game": game, "ply": ply, "move": "a1"}));
        assert_eq!(duel.peers[seat].expect_error("not_your_turn")["game"], game);
    }
    duel.peers.first.send(&json!({"type": "ping"}));
    duel.peers.first.expect("pong");
    assert_eq!(duel.play("a1")["ply"], 1);
}

#[test]
fn an_oversized_line_or_a_flood_closes_the_connection_but_not_the_game() {
    let mut duel = Duel::begin("");
    duel.peers.first.send_bytes(&vec![b'x'; 200_000]);
    assert_eq!(
        duel.peers.first.expect_error("line_too_long")["retry"],
        true
    );
    assert_eq!(duel.peers.first.next(), None);
    duel.come_back(Seat::First);
    duel.play("a1");

    duel.peers.second.send_bytes(&b"?\n".repeat(5000));
    while duel.peers.second.next().is_some() {}
    assert_eq!(
        duel.peers.second.transcript.last().unwrap()["code"],
        "too_many_errors"
    );
    duel.come_back(Seat::Second);
    assert_eq!(duel.play("b1")["ply"], 2);
}

#[test]
fn the_server_is_never_silent() {
    let sandbox = two_remotes("");
    let server = sandbox.serve();
    let mut peer = Peer::login(&server.address, "A");
    assert_eq!(peer.transcript[0]["heartbeat_ms"], 5000);
    assert_eq!(peer.next_line(), Some(json!({"type": "ping"})));
}

#[test]
fn a_tournament_ends_beside_a_silent_player_and_a_stranger() {
    let sandbox = Sandbox::with_tournament(
        "name = 'T'\nplayer = [{name = 'mute'}, {name = 'a', bot = 'greedy'}]",
    );
    let server = sandbox.serve();
    let mut stranger = Peer::connect(&server.address);
    stranger.send_bytes(b"GET / HTTP/1.1\r\n\r\nhalf a li");
    let _mute = Peer::login(&server.address, "mute");

    server.admin(&sandbox, "adjudicate 1 0-1").ok();
    server.admin(&sandbox, "adjudicate 2 1-0").ok();
    assert_eq!(server.table(), "a 2, mute 0");
}
