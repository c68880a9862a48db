//! The limits on connections, and load.

use std::net::TcpStream;

use serde_json::json;

use crate::support::{Duel, Peer, Process, Sandbox, Server, besieged_tournament};

#[test]
fn honest_bots_play_all_their_games_during_a_siege() {
    let sandbox = besieged_tournament("", |_| {});
    let verified = sandbox.run("verify --json --tournament Honest").json();
    assert_eq!(verified["ended_on_board"], 6, "{verified}");
}

#[test]
fn hundreds_of_games_are_played_at_once() {
    let players = "player = [{name = 'a', bot = 'random'}, {name = 'b', bot = 'random'}]";
    let sandbox = Sandbox::with_tournament(&format!(
        "name = 'T'\ncycles = 150\nconcurrency = 300\nrules.no_progress = 4\n{players}"
    ));
    sandbox.run("run --json").ok();
    assert_eq!(sandbox.reasons(), ["board"; 300]);
}

#[cfg(unix)]
#[test]
fn strangers_crowd_nobody_out_and_without_descriptors_games_go_on() {
    let names: Vec<_> = (0..80)
        .map(|number| format!("{{name = 'p{number}'}}"))
        .collect();
    let sandbox = Sandbox::with_tournament("name = 'Duel'\nplayer = [{name = 'A'}, {name = 'B'}]");
    sandbox.write(
        "many.toml",
        format!(
            "name = 'Many'\nstart = 'manual'\nformat = 'swiss'\nplayer = [{}]",
            names.join(",")
        ),
    );
    let command = "serve tournament.toml many.toml --listen 127.0.0.1:0 --http 127.0.0.1:0";
    let server = Server::new(Process::spawn(
        &mut sandbox.limited("ulimit -n 64", command),
    ));

    let mut oldest = Peer::connect(&server.address);
    let strangers: Vec<_> = (0..200)
        .map(|_| TcpStream::connect(&server.address).unwrap())
        .collect();
    assert_eq!(oldest.expect_error("busy")["retry"], true);
    let mut duel = Duel::gather_at(sandbox, server).ready();
    drop(strangers);

    // Players who have logged in are never evicted, so they use up the descriptors.
    let mut logged_in = Vec::new();
    let refusal = (0..80).find_map(|number| {
        let mut player = Peer::hello(&duel.server.address, &json!({"name": format!("p{number}")}));
        let answer = player.next().unwrap();
        logged_in.push(player);
        (answer["type"] == "error").then_some(answer)
    });
    let refusal = refusal.expect("the descriptors never ran out");
    assert_eq!(refusal["code"], "busy");
    assert_eq!(refusal["retry"], true);

    duel.server.process.hear("ulimit -n");
    assert_eq!(duel.play("a1")["ply"], 1);
}

#[test]
fn failed_logins_do_not_lock_a_player_out_or_reach_the_log() {
    let sandbox = Sandbox::with_tournament(
        "name = 'T'\nplayer = [{name = 'a', token = 'right'}, {name = 'b'}]",
    );
    let mut server = sandbox.serve();
    let guesses: Vec<_> = (0..40)
        .map(|_| Peer::hello(&server.address, &json!({"name": "a", "token": "guessed"})))
        .collect();
    let player = Peer::login_with(&server.address, &json!({"name": "a", "token": "right"}));
    for mut guess in guesses {
        guess.expect_error("unauthorized");
    }
    drop(player);
    server.process.hear("a has disconnected");
    let log = server.process.heard();
    let logged = log.matches("was refused").count();
    // Ten are logged at once, and ten more a minute.
    assert!((10..20).contains(&logged), "{log}");
    assert!(!log.contains("guessed"), "{log}");
}
