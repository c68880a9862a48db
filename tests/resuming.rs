//! A tournament survives its server, its sockets and its database.

use std::collections::BTreeSet;
use std::sync::Mutex;
use std::sync::mpsc;
use std::time::Duration;

use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use serde_json::{Value, json};

use crate::support::{Duel, Peer, Sandbox, Then, on_both_databases, play_on};

on_both_databases!(fifty_kills_lose_nothing, a_failing_database_pauses_play);

const CLOCK: Duration = Duration::from_secs(4);

/// Checks one message against the final record of its game.
fn assert_stored(message: &Value, games: &[Value]) {
    let Some(game) = games.iter().find(|game| game["id"] == message["game"]) else {
        return;
    };
    let (plies, clocks) = (game["plies"].as_array().unwrap(), &game["clocks_ms"]);
    match message["type"].as_str().unwrap() {
        "moved" => {
            let before = usize::try_from(message["ply"].as_u64().unwrap()).unwrap() - 1;
            assert_eq!(plies[before], message["move"], "{message}");
            assert_eq!(
                clocks[before],
                message["clock"][["first_ms", "second_ms"][before % 2]]
            );
        }
        "game_start" => {
            let told = message["plies"].as_array().unwrap();
            assert!(
                plies.starts_with(told) && game["commitment"] == message["commitment"],
                "{message}"
            );
            let seat = usize::from(message["seat"] == "second");
            let own_last = (0..told.len()).rev().find(|before| before % 2 == seat);
            let stored = own_last.map_or(json!(CLOCK.as_millis()), |before| clocks[before].clone());
            let own = message["clock"][["first_ms", "second_ms"][seat]]
                .as_u64()
                .unwrap();
            // Its opponent may have come back first and moved, and then its clock is running.
            let is_resumed = message["stored_plies"] == told.len();
            assert!(
                if is_resumed {
                    stored == own
                } else {
                    stored.as_u64().unwrap() >= own
                },
                "{message}"
            );
        }
        "game_end" => {
            assert_eq!(
                (&game["result"], &game["plies"]),
                (&message["result"], &message["plies"])
            )
        }
        _ => {}
    }
}

fn fifty_kills_lose_nothing(sandbox: Sandbox) {
    let names = ["a", "b", "c", "d"];
    let players = names.map(|name| format!("{{name = '{name}'}}")).join(", ");
    let file = format!(
        "name = 'T'\nclock = '4s'\ncycles = 6\nrules.no_progress = 20\nplayer = [{players}]"
    );
    sandbox.write("tournament.toml", file);
    let mut server = sandbox.serve();
    let (address, stored) = (
        Mutex::new(server.address.clone()),
        Mutex::new(Vec::<Value>::new()),
    );
    let (told, (progress, plies)) = (Mutex::new(Vec::new()), mpsc::channel());
    std::thread::scope(|scope| {
        for name in names {
            let watch = |message: &Value| {
                let (mut message, stored) = (message.clone(), stored.lock().unwrap());
                if let Some(game) = stored
                    .iter()
                    .find(|game| game["id"] == message["game"] && game["nonces"].is_array())
                {
                    message["stored_plies"] = game["plies"].as_array().unwrap().len().into();
                }
                if message["type"] == "moved" {
                    let _ = progress.send(());
                }
                told.lock().unwrap().push(message);
                Then::GoOn
            };
            let address = &address;
            scope.spawn(move || play_on(address, name, watch));
        }
        let mut random = StdRng::seed_from_u64(2022);
        for kill in 0..50 {
            plies.iter().take(random.random_range(0..40)).for_each(drop);
            std::thread::sleep(Duration::from_micros(random.random_range(0..3000)));
            drop(server);
            // Another test may be given the port, so nobody must go on trying it.
            *address.lock().unwrap() = String::new();
            if kill % 7 == 0 {
                let _killed_while_starting =
                    sandbox.spawn("run --listen 127.0.0.1:0 --http 127.0.0.1:0");
                std::thread::sleep(Duration::from_millis(random.random_range(0..40)));
            }
            if kill % 20 == 10 {
                std::thread::sleep(CLOCK + Duration::from_millis(200));
            }
            *stored.lock().unwrap() = sandbox.games();
            plies.try_iter().for_each(drop);
            server = sandbox.serve();
            address.lock().unwrap().clone_from(&server.address);
        }
        server.table();
    });

    let (games, told) = (sandbox.games(), told.into_inner().unwrap());
    let places: BTreeSet<_> = games
        .iter()
        .map(|game| format!("{} {}", game["round"], game["first"]))
        .collect();
    assert_eq!((games.len(), places.len()), (72, 72));
    let verified = sandbox.run("verify --json").json();
    assert_eq!(
        (&verified["ended_on_board"], &verified["deals_checked"]),
        (&json!(72), &json!(72))
    );
    let is_resumed = |message: &&Value| {
        message["plies"]
            .as_array()
            .is_some_and(|plies| message["stored_plies"] == plies.len())
    };
    assert!(told.iter().filter(is_resumed).count() > 50);
    for message in &told {
        assert_stored(message, &games);
    }
}

#[test]
fn a_socket_cut_at_every_ply_changes_no_game() {
    let play = |cut: Then| {
        let sandbox = Sandbox::with_tournament(
            "name = 'T'\nseed = 3\ntrusted = true\nplayer = [{name = 'a'}, {name = 'g', bot = 'greedy'}]",
        );
        let server = sandbox.serve_many("tournament.toml");
        let (mut seen, mut logins) = (BTreeSet::new(), 0);
        play_on(&Mutex::new(server.address.clone()), "a", |message| {
            logins += usize::from(message["type"] == "welcome");
            let is_new = seen.insert(format!(
                "{} {} {}",
                message["type"], message["game"], message["ply"]
            ));
            if is_new && (message["ply"].is_u64() || message["type"] == "game_start") {
                cut
            } else {
                Then::GoOn
            }
        });
        let ending = |game: &Value| json!([game["plies"], game["result"], game["reason"]]);
        (
            sandbox.games().iter().map(ending).collect::<Vec<_>>(),
            logins,
        )
    };
    let (uncut, _) = play(Then::GoOn);
    let plies: usize = uncut
        .iter()
        .map(|game| game[0].as_array().unwrap().len())
        .sum();
    for cut in [Then::CutBeforeAnswering, Then::CutAfterAnswering] {
        let (games, logins) = play(cut);
        assert_eq!(games, uncut);
        assert!(logins >= plies / 2, "{logins} logins in {plies} plies");
    }
}

fn a_failing_database_pauses_play(sandbox: Sandbox) {
    let mut duel = Duel::begin_in(sandbox, "clock = '2s'");
    duel.sandbox.run_sql("ALTER TABLE journal RENAME TO away");
    duel.send_move("a1");
    let paused = duel.both_expect("paused");
    duel.server.process.hear("Play is paused");
    assert!(
        duel.server
            .get("/healthz", None)
            .starts_with("HTTP/1.1 503")
    );
    std::thread::sleep(Duration::from_millis(2200));
    duel.sandbox.run_sql("ALTER TABLE away RENAME TO journal");
    for peer in [&mut duel.peers.first, &mut duel.peers.second] {
        let told = [peer.next().unwrap(), peer.next().unwrap()];
        let moved = told
            .iter()
            .find(|message| message["type"] == "moved")
            .unwrap();
        assert_eq!(moved["clock"], paused["clock"]);
    }
    assert!(
        duel.server
            .get("/healthz", None)
            .starts_with("HTTP/1.1 200")
    );
    assert_eq!(
        duel.sandbox.games()[0]["plies"].as_array().unwrap().len(),
        1
    );
}

#[cfg(unix)]
#[test]
fn a_frozen_server_charges_nobody() {
    let mut duel = Duel::begin("clock = '3s'");
    duel.server.process.signal("STOP");
    std::thread::sleep(Duration::from_millis(3300));
    duel.server.process.signal("CONT");
    duel.both_expect("paused");
    duel.both_expect("resumed");
    assert_eq!(duel.play("a1")["ply"], 1);
}

#[cfg(unix)]
#[test]
fn sigterm_says_how_to_resume() {
    let duel = Duel::begin("");
    duel.server.process.signal("TERM");
    duel.server
        .process
        .wait()
        .assert_fails(1, "the same command resumes");
    let server = duel.sandbox.serve_many("tournament.toml");
    server.process.signal("TERM");
    server
        .process
        .wait()
        .assert_fails(0, "the same command resumes");
}

#[test]
fn a_backup_of_a_live_database_is_served_with_new_deals() {
    let mut duel = Duel::begin("");
    let moved = duel.play("a1");
    assert_eq!(
        duel.sandbox.run("backup copy.db").ok(),
        "Copied 2 games to copy.db\n"
    );
    duel.sandbox
        .run("backup copy.db")
        .assert_fails(1, "there is something here already");
    duel.peers.first.send(&json!({"type": "resign", "game": 1}));
    duel.peers.first.resign_the_rest();

    let restored = duel.sandbox.serve_on("127.0.0.1:0 --db copy.db");
    let _second = Peer::login(&restored.address, "B");
    Peer::login(&restored.address, "A").resign_the_rest();
    let (original, copy) = (
        duel.sandbox.games(),
        duel.sandbox.run("games --json --db copy.db").json(),
    );
    assert_eq!(
        (&copy[0]["plies"], &copy[0]["superseded_by"]),
        (&json!([moved["move"]]), &json!(3))
    );
    let is_new = |game: &Value| {
        original
            .iter()
            .all(|known| known["secret"] != game["secret"])
    };
    assert!(
        is_new(&copy[1]) && is_new(&copy[2]) && copy[2]["secret"].is_string(),
        "{copy}"
    );
}
