//! Several servers on one PostgreSQL.

use std::collections::BTreeSet;
use std::sync::{Mutex, mpsc};

use banqi_rules::Seat;
use serde_json::{Value, json};

use crate::support::{Cluster, Duel, Peer, Sandbox, Server, Then, play_on};

const FILE: &str = "name = 'T'\nrules.no_progress = 20\nplayer = [{name = 'a'}, {name = 'b'}, {name = 'c'}, {name = 'd'}]";

/// Plays [`FILE`], with `upset` in mid-game, and checks that every game has one sound record, with
/// every ply that was announced. `upset` may send the players to another address.
fn play_through(sandbox: &Sandbox, address: &str, upset: impl FnOnce(&Mutex<String>)) {
    let (address, told, (progress, plies)) = (
        Mutex::new(address.to_owned()),
        Mutex::new(Vec::new()),
        mpsc::sync_channel(0),
    );
    std::thread::scope(|scope| {
        for name in ["a", "b", "c", "d"] {
            let watch = |message: &Value| {
                if message["type"] == "moved" {
                    told.lock().unwrap().push(message.clone());
                    let _ = progress.send(());
                }
                Then::GoOn
            };
            let address = &address;
            scope.spawn(move || play_on(address, name, watch));
        }
        plies.into_iter().take(150).for_each(drop);
        upset(&address);
    });
    let games = sandbox.games();
    let places: BTreeSet<_> = games
        .iter()
        .map(|game| format!("{} {}", game["first"], game["second"]))
        .collect();
    assert_eq!((games.len(), places.len()), (12, 12));
    assert_eq!(sandbox.run("verify --json").json()["ended_on_board"], 12);
    for moved in told.into_inner().unwrap() {
        let game = games
            .iter()
            .find(|game| game["id"] == moved["game"])
            .unwrap();
        assert_eq!(
            game["plies"][usize::try_from(moved["ply"].as_u64().unwrap()).unwrap() - 1],
            moved["move"]
        );
    }
}

fn owner_and_standby(sandbox: &Sandbox) -> (Server, Server) {
    sandbox.write("tournament.toml", FILE);
    let (owner, standby) = (
        sandbox.serve_many("tournament.toml"),
        sandbox.serve_many("tournament.toml"),
    );
    assert!(standby.process.heard().contains("Standing by"));
    assert_eq!(
        Peer::hello(&standby.address, &json!({"name": "a"})).expect_error("busy")["retry"],
        true
    );
    for command in ["pause", "status"] {
        standby.admin(sandbox, command).assert_fails(1, "stands by");
    }
    (owner, standby)
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_standby_takes_over_from_a_server_that_is_killed() {
    let sandbox = Sandbox::with_postgres();
    let (owner, mut standby) = owner_and_standby(&sandbox);
    play_through(&sandbox, &owner.address.clone(), |address| {
        address.lock().unwrap().clone_from(&standby.address);
        drop(owner);
        standby.process.hear("Taking T over");
    });
}

#[cfg(unix)]
#[test]
#[ignore = "needs PostgreSQL"]
fn a_server_that_was_frozen_comes_back_as_the_standby() {
    let sandbox = Sandbox::with_postgres();
    let (mut owner, mut standby) = owner_and_standby(&sandbox);
    play_through(&sandbox, &owner.address.clone(), |address| {
        owner.process.signal("STOP");
        standby.process.hear("Taking T over");
        // Its players are still connected, and their moves wait in its sockets.
        address.lock().unwrap().clone_from(&standby.address);
        owner.process.signal("CONT");
        owner.process.hear("Standing by");
    });
    standby.process.signal("TERM");
    owner.process.hear("Taking T over");
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_restart_of_postgresql_costs_nobody_a_game() {
    let (cluster, mut sandbox) = (Cluster::start(), Sandbox::new());
    sandbox.use_database(cluster.url());
    let (mut owner, _standby) = owner_and_standby(&sandbox);
    play_through(&sandbox, &owner.address.clone(), |_| {
        cluster.control("stop");
        owner.process.hear("Play is paused");
        cluster.control("start");
        owner.process.hear("the database is back");
    });
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_server_that_is_cut_off_lets_its_players_go_and_resumes_later() {
    let (cluster, mut sandbox) = (Cluster::start(), Sandbox::with_tournament(FILE));
    sandbox.use_database(cluster.url());
    let mut server = sandbox.serve_many("tournament.toml");
    play_through(&sandbox, &server.address.clone(), |_| {
        cluster.control("stop");
        server.process.hear("lets its players go");
        cluster.control("start");
    });
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_bot_with_two_addresses_follows_a_tournament_that_was_created_over_http() {
    let sandbox = Sandbox::with_postgres();
    sandbox.write(
        "cup.toml",
        "name = 'Cup'\nplayer = [{name = 'a'}, {name = 'b'}]",
    );
    let (owner, mut standby) = (sandbox.serve_many(""), sandbox.serve_many(""));
    owner.admin(&sandbox, "create cup.toml").ok();
    standby.process.hear("Another server hosts Cup");
    let bot = sandbox.spawn(&format!(
        "bot random --name a --connect {},{}",
        standby.address, owner.address
    ));
    Peer::login(&owner.address, "b").expect("game_start");
    drop(owner);
    standby.process.hear("hosting");
    Peer::login(&standby.address, "b").resign_the_rest();
    assert!(bot.wait().ok().contains("Rank 1 of 2"));
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_standby_with_another_file_is_refused_at_once() {
    let sandbox = Sandbox::with_postgres();
    let _servers = owner_and_standby(&sandbox);
    sandbox.write("other.toml", format!("clock = '1m'\n{FILE}"));
    let serve = "serve other.toml --listen 127.0.0.1:0 --http 127.0.0.1:0";
    sandbox.run(serve).assert_fails(1, "other settings");
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_server_sends_on_the_players_of_other_servers_and_no_strangers() {
    let sandbox = Sandbox::with_postgres();
    let (_owner, standby) = owner_and_standby(&sandbox);
    sandbox.write(
        "own.toml",
        "name = 'Own'\nplayer = [{name = 'x'}, {name = 'y'}]",
    );
    let other = sandbox.serve_many("own.toml");
    for server in [&other, &standby] {
        Peer::hello(&server.address, &json!({"name": "a"})).expect_error("busy");
        Peer::hello(&server.address, &json!({"name": "a", "tournament": "T"})).expect_error("busy");
        Peer::hello(&server.address, &json!({"name": "z"})).expect_error("unauthorized");
    }
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_player_that_is_back_before_its_lobby_keeps_its_game() {
    // The other tournaments are prepared after its own, and before any is played.
    let mut duel = Duel::begin_in(Sandbox::with_postgres(), "");
    let game = duel.play("a1")["game"].clone();
    let mut files = "tournament.toml".to_owned();
    for other in 0..30 {
        duel.sandbox.write(
            &format!("{other}.toml"),
            FILE.replace("'T'", &format!("'T{other}'"))
                .replace("{name = '", "{name = 'x"),
        );
        files = format!("{files} {other}.toml");
    }
    let (others, mut standby) = (
        duel.sandbox.serve_many(&files["tournament.toml ".len()..]),
        duel.sandbox.serve_many(&files),
    );
    drop((others, duel.server));
    standby.process.hear("Taking");
    let hello = json!({"name": "A", "tournament": "Duel", "open": [game]});
    let mut peer = loop {
        let mut peer = Peer::hello(&standby.address, &hello);
        if peer.next().unwrap()["code"] != "busy" {
            break peer;
        }
    };
    assert_eq!(peer.expect("game_start")["game"], game);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_game_goes_on_after_its_database_has_moved_to_postgresql() {
    let (mut duel, target) = (Duel::begin(""), Sandbox::with_postgres());
    let (moved, url) = (duel.play("a1"), target.database_url());
    duel.sandbox
        .run(&format!("move {url}"))
        .assert_fails(1, "another banqi server");
    duel.server.process.kill();
    assert!(
        duel.sandbox
            .run(&format!("move {url}"))
            .ok()
            .starts_with("Moved 2 games")
    );
    duel.sandbox.use_database(url.into());
    duel.server = duel.sandbox.serve();
    for seat in Seat::ALL {
        assert_eq!(duel.come_back(seat)["plies"], json!([moved["move"]]));
    }
    assert_eq!(duel.play("b1")["ply"], 2);
}
