//! Several servers on one PostgreSQL.

use std::collections::BTreeSet;
use std::sync::{Mutex, mpsc};

use banqi_rules::Seat;
use serde_json::{Value, json};

use crate::support::{
    Cluster, Duel, Json, PATIENCE, Peer, Sandbox, Server, Then, play_on, wait_until,
};

const FILE: &str = "name = 'T'
rules.no_progress = 20
player = [{name = 'a'}, {name = 'b'}, {name = 'c'}, {name = 'd'}]";

/// The players of [`FILE`], stopped in the middle of their games.
struct Players<'a> {
    address: &'a Mutex<String>,
    /// A player that is told of a ply waits until this is read or dropped.
    plies: Option<mpsc::Receiver<()>>,
}

impl Players<'_> {
    /// Makes them connect to this server from now on.
    fn send_to(&self, server: &Server) {
        self.address.lock().unwrap().clone_from(&server.address);
    }

    fn go_on(&mut self) {
        self.plies = None;
    }
}

/// Plays [`FILE`], with `upset` in mid-game, and checks that every game has one sound record, with
/// every ply that was announced. The players wait until `upset` lets them go on, or returns.
fn play_through(sandbox: &Sandbox, address: &str, upset: impl FnOnce(&mut Players)) {
    let address = Mutex::new(address.to_owned());
    let announced = Mutex::new(Vec::new());
    let (progress, plies) = mpsc::sync_channel(0);
    std::thread::scope(|scope| {
        let watch = |message: &Value| {
            if message["type"] == "moved" {
                announced.lock().unwrap().push(message.clone());
                let _ = progress.send(());
            }
            Then::GoOn
        };
        let address = &address;
        for name in ["a", "b", "c", "d"] {
            scope.spawn(move || play_on(address, name, watch));
        }

        for _ in 0..150 {
            plies.recv_timeout(PATIENCE).unwrap();
        }
        upset(&mut Players {
            address,
            plies: Some(plies),
        });
    });

    let games = sandbox.games();
    let places: BTreeSet<_> = games
        .iter()
        .map(|game| format!("{} {}", game["first"], game["second"]))
        .collect();
    assert_eq!(games.len(), 12);
    assert_eq!(places.len(), 12);
    assert_eq!(sandbox.run("verify --json").json()["ended_on_board"], 12);

    for moved in announced.into_inner().unwrap() {
        let game = games.iter().find(|game| game["id"] == moved["game"]);
        let before = usize::try_from(moved["ply"].integer()).unwrap() - 1;
        assert_eq!(game.unwrap()["plies"][before], moved["move"]);
    }
}

fn owner_and_standby(sandbox: &Sandbox) -> (Server, Server) {
    sandbox.write("tournament.toml", FILE);
    let owner = sandbox.serve_many("tournament.toml");
    let standby = sandbox.serve_many("tournament.toml");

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
    play_through(&sandbox, &owner.address.clone(), |players| {
        players.send_to(&standby);
        drop(owner);
        players.go_on();
        standby.process.hear("Taking T over");
    });
}

#[cfg(unix)]
#[test]
#[ignore = "needs PostgreSQL"]
fn a_server_that_was_frozen_comes_back_as_the_standby() {
    let sandbox = Sandbox::with_postgres();
    let (mut owner, mut standby) = owner_and_standby(&sandbox);
    play_through(&sandbox, &owner.address.clone(), |players| {
        owner.process.signal("STOP");
        players.go_on();
        standby.process.hear("Taking T over");
        // Its players are still connected, and their moves wait in its sockets.
        players.send_to(&standby);
        owner.process.signal("CONT");
        owner.process.hear("Standing by");
    });
    standby.process.signal("TERM");
    owner.process.hear("Taking T over");
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_restart_of_postgresql_costs_nobody_a_game() {
    let cluster = Cluster::start();
    let mut sandbox = Sandbox::new();
    sandbox.use_database(cluster.url());
    let (mut owner, _standby) = owner_and_standby(&sandbox);
    play_through(&sandbox, &owner.address.clone(), |players| {
        cluster.control("stop");
        players.go_on();
        owner.process.hear("Play is paused");
        cluster.control("start");
        owner.process.hear("the database is back");
    });
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_server_that_is_cut_off_lets_its_players_go_and_resumes_later() {
    let cluster = Cluster::start();
    let mut sandbox = Sandbox::with_tournament(FILE);
    sandbox.use_database(cluster.url());
    let mut server = sandbox.serve_many("tournament.toml");
    play_through(&sandbox, &server.address.clone(), |players| {
        cluster.control("stop");
        players.go_on();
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
    let owner = sandbox.serve_many("");
    let mut standby = sandbox.serve_many("");
    owner.admin(&sandbox, "create cup.toml").ok();
    standby.process.hear("Another server hosts Cup");
    let bot = sandbox.spawn(&format!(
        "bot random --name a --connect {},{}",
        standby.address, owner.address
    ));
    Peer::login(&owner.address, "b").expect("game_start");
    drop(owner);
    standby.process.hear("hosting");
    Peer::login(&standby.address, "b").lose_the_rest();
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
fn a_player_that_is_back_before_its_tournament_runs_keeps_its_game() {
    // The other tournaments are prepared after its own, and before any is played.
    let mut duel = Duel::begin_in(Sandbox::with_postgres(), "");
    let game = duel.play("a1")["game"].clone();
    let mut other_files = Vec::new();
    for number in 0..30 {
        let file = format!("{number}.toml");
        let text = format!("name = 'T{number}'\nplayer = [{{name = 'x'}}, {{name = 'y'}}]");
        duel.sandbox.write(&file, text);
        other_files.push(file);
    }
    let other_files = other_files.join(" ");

    let mut host_of_the_others = duel.sandbox.serve_many(&other_files);
    let mut standby = duel
        .sandbox
        .serve_many(&format!("tournament.toml {other_files}"));
    host_of_the_others.process.kill();
    duel.server.process.kill();
    standby.process.hear("Taking");

    let hello = json!({"name": "A", "tournament": "Duel", "open": [game]});
    wait_until("the standby lets the player in", || {
        let mut peer = Peer::hello(&standby.address, &hello);
        let is_admitted = peer.next().unwrap()["code"] != "busy";
        if is_admitted {
            assert_eq!(peer.expect("game_start")["game"], game);
        }
        is_admitted
    });
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_game_goes_on_after_its_database_has_moved_to_postgresql() {
    let mut duel = Duel::begin("");
    let moved = duel.play("a1");

    let target = Sandbox::with_postgres();
    let url = target.database_url();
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
