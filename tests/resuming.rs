//! A tournament survives its server, its sockets and its database.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::rc::Rc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, mpsc};
use std::time::Duration;

use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use serde_json::{Value, json};

use crate::support::{Duel, Json, PATIENCE, Peer, Sandbox, Then, on_both_databases, play_on};

on_both_databases!(fifty_kills_lose_nothing, a_failing_database_pauses_play);

const CLOCK_MS: u64 = 900_000;
/// The key of each seat's time in a `clock`, by the number of plies played before its turn.
const CLOCK_KEYS: [&str; 2] = ["first_ms", "second_ms"];
const PLAYERS: [&str; 4] = ["a", "b", "c", "d"];
/// It has several times the plies that the kills need. The games that are left over are resigned.
const FOUR_PLAYERS: &str = "name = 'T'
cycles = 6
rules.no_progress = 20
player = [{name = 'a'}, {name = 'b'}, {name = 'c'}, {name = 'd'}]";

/// A message that a player has received.
struct Told {
    message: Value,
    /// It is the `game_start` of a game that stands just as the last server left it.
    is_resumption: bool,
}

/// What the players have been told, by one server after another.
#[derive(Default)]
struct History {
    told: Vec<Told>,
    /// The games as they were stored when the current server started.
    stored: Rc<Vec<Value>>,
    /// The same for the server to which each player last logged in, which may be an earlier one.
    stored_at_login: HashMap<&'static str, Rc<Vec<Value>>>,
}

impl History {
    fn add(&mut self, player: &'static str, message: Value) {
        if message["type"] == "welcome" {
            self.stored_at_login.insert(player, Rc::clone(&self.stored));
        }
        let is_as_stored = |game: &Value| {
            game["id"] == message["game"]
                && game["nonces"].is_array()
                && game["plies"] == message["plies"]
        };
        let is_resumption = message["type"] == "game_start"
            && self.stored_at_login[player].iter().any(is_as_stored);
        self.told.push(Told {
            message,
            is_resumption,
        });
    }
}

/// Checks one message against the final record of its game.
fn assert_stored(told: &Told, games: &[Value]) {
    let message = &told.message;
    let Some(game) = games.iter().find(|game| game["id"] == message["game"]) else {
        return;
    };
    let plies = game["plies"].items();
    let clocks = &game["clocks_ms"];

    match message["type"].text() {
        "moved" => {
            let before = usize::try_from(message["ply"].integer()).unwrap() - 1;
            assert_eq!(plies[before], message["move"], "{message}");
            assert_eq!(clocks[before], message["clock"][CLOCK_KEYS[before % 2]]);
        }
        "game_start" => {
            let plies_told = message["plies"].items();
            assert!(plies.starts_with(plies_told), "{message}");
            assert_eq!(game["commitment"], message["commitment"], "{message}");

            let seat = usize::from(message["seat"] == "second");
            let own_last = (0..plies_told.len()).rfind(|before| before % 2 == seat);
            let stored_clock = own_last.map_or(CLOCK_MS, |before| clocks[before].integer());
            let told_clock = message["clock"][CLOCK_KEYS[seat]].integer();
            if told.is_resumption {
                assert_eq!(told_clock, stored_clock, "{message}");
            } else {
                // Its opponent may have come back first and moved, and then its clock is running.
                assert!(told_clock <= stored_clock, "{message}");
            }
        }
        "game_end" => {
            assert_eq!(game["result"], message["result"]);
            assert_eq!(game["plies"], message["plies"]);
        }
        _ => {}
    }
}

/// Plays [`FOUR_PLAYERS`], and kills the server fifty times on the way.
fn play_through_kills(sandbox: &Sandbox) -> History {
    let mut server = sandbox.serve();
    let address = Mutex::new(server.address.clone());
    let are_kills_over = &AtomicBool::new(false);
    let mut history = History::default();
    let mut random = StdRng::seed_from_u64(2022);

    std::thread::scope(|scope| {
        // The players wait while this is full, so they cannot finish before the kills do.
        let (sender, messages) = mpsc::sync_channel(8);
        for name in PLAYERS {
            let sender = sender.clone();
            let watch = move |message: &Value| {
                sender.send((name, message.clone())).unwrap();
                if message["type"] == "your_turn" && are_kills_over.load(Ordering::Relaxed) {
                    Then::Resign
                } else {
                    Then::GoOn
                }
            };
            scope.spawn(|| play_on(&address, name, watch));
        }
        drop(sender);

        for kill in 0..50 {
            let mut logged_in = HashSet::new();
            let mut moves_left: u32 = random.random_range(0..40);
            while logged_in.len() < PLAYERS.len() || moves_left > 0 {
                let (player, message) = messages.recv_timeout(PATIENCE).unwrap();
                if message["type"] == "welcome" {
                    logged_in.insert(player);
                } else if message["type"] == "moved" && logged_in.contains(player) {
                    moves_left = moves_left.saturating_sub(1);
                }
                history.add(player, message);
            }
            std::thread::sleep(Duration::from_micros(random.random_range(0..3000)));

            // Another test may be given the port, so nobody must go on trying it.
            address.lock().unwrap().clear();
            server.process.kill();
            if kill % 7 == 0 {
                let mut starting = sandbox.spawn("run --listen 127.0.0.1:0 --http 127.0.0.1:0");
                std::thread::sleep(Duration::from_millis(random.random_range(0..40)));
                starting.kill();
            }

            history.stored = Rc::new(sandbox.games());
            server = sandbox.serve();
            address.lock().unwrap().clone_from(&server.address);
        }

        are_kills_over.store(true, Ordering::Relaxed);
        for (player, message) in messages {
            history.add(player, message);
        }
    });
    server.table();
    history
}

fn fifty_kills_lose_nothing(sandbox: Sandbox) {
    sandbox.write("tournament.toml", FOUR_PLAYERS);
    let history = play_through_kills(&sandbox);

    let games = sandbox.games();
    let places: BTreeSet<_> = games
        .iter()
        .map(|game| format!("{} {}", game["round"], game["first"]))
        .collect();
    assert_eq!(games.len(), 72);
    assert_eq!(places.len(), 72);

    let mut reasons = sandbox.reasons();
    reasons.sort();
    reasons.dedup();
    assert_eq!(reasons, ["board", "resignation"]);

    let verified = sandbox.run("verify --json").json();
    assert_eq!(verified["sound"], 72);
    assert_eq!(verified["deals_checked"], 72);

    let resumptions = history.told.iter().filter(|told| told.is_resumption);
    assert!(resumptions.count() > 50);
    for told in &history.told {
        assert_stored(told, &games);
    }
}

/// Plays a seeded pair of games, and does `cut` at each ply. Returns the games and the logins.
fn play_with_cuts(cut: Then) -> (Vec<Value>, usize) {
    let sandbox = Sandbox::with_tournament(
        "name = 'T'
        seed = 3
        trusted = true
        rules.no_progress = 10
        player = [{name = 'a'}, {name = 'g', bot = 'greedy'}]",
    );
    let server = sandbox.serve_many("tournament.toml");

    let mut seen = BTreeSet::new();
    let mut logins = 0;
    play_on(&Mutex::new(server.address.clone()), "a", |message| {
        logins += usize::from(message["type"] == "welcome");
        let identity = json!([message["type"], message["game"], message["ply"]]);
        let is_new = seen.insert(identity.to_string());
        if is_new && (message["ply"].is_u64() || message["type"] == "game_start") {
            cut
        } else {
            Then::GoOn
        }
    });

    let ending = |game: &Value| json!({"plies": game["plies"], "result": game["result"], "reason": game["reason"]});
    (sandbox.games().iter().map(ending).collect(), logins)
}

#[test]
fn a_socket_cut_at_every_ply_changes_no_game() {
    let (uncut, _) = play_with_cuts(Then::GoOn);
    let plies: usize = uncut.iter().map(|game| game["plies"].items().len()).sum();

    for cut in [Then::CutBeforeAnswering, Then::CutAfterAnswering] {
        let (games, logins) = play_with_cuts(cut);
        assert_eq!(games, uncut);
        assert!(logins >= plies / 2, "{logins} logins in {plies} plies");
    }
}

fn a_failing_database_pauses_play(sandbox: Sandbox) {
    let mut duel = Duel::begin_in(sandbox, "");

    let lock = duel.sandbox.lock_table("journal");
    duel.send_move("a1");
    duel.both_expect("paused");
    duel.server.process.hear("Play is paused");
    duel.server
        .wait_for_health(503, "locked by another program");
    duel.admin("pause")
        .assert_fails(1, "locked by another program");

    drop(lock);
    let moved = duel.both_expect("moved");
    let mut told = duel.peers.first.pauses.iter();
    let paused = told.rfind(|message| message["type"] == "paused");
    assert_eq!(moved["clock"], paused.unwrap()["clock"]);

    duel.server.wait_for_health(200, "ok");
    assert_eq!(duel.sandbox.games()[0]["plies"], json!([moved["move"]]));
}

#[cfg(unix)]
#[test]
fn a_frozen_server_charges_nobody() {
    const FREEZE: Duration = Duration::from_secs(2);
    /// The signal may take a moment to stop every thread.
    const ALLOWANCE: Duration = Duration::from_millis(500);

    let duel = Duel::gather("");
    let started = std::time::Instant::now();
    let mut duel = duel.ready();
    duel.server.process.signal("STOP");
    std::thread::sleep(FREEZE);
    duel.server.process.signal("CONT");
    duel.both_expect("paused");
    duel.both_expect("resumed");

    let left = duel.play("a1")["clock"]["first_ms"].integer();
    let charged = Duration::from_millis(CLOCK_MS - left);
    let elapsed = started.elapsed();
    assert!(
        charged + FREEZE <= elapsed + ALLOWANCE,
        "{charged:?} of {elapsed:?} was charged"
    );
}

#[cfg(unix)]
#[test]
fn sigterm_says_how_to_resume() {
    let duel = Duel::begin("");
    duel.server.process.signal("TERM");
    let ran = duel.server.process.wait();
    ran.assert_fails(1, "the same command resumes");

    let server = duel.sandbox.serve_many("tournament.toml");
    server.process.signal("TERM");
    let ran = server.process.wait();
    ran.assert_fails(0, "the same command resumes");
}

#[test]
fn a_backup_of_a_live_database_is_served_with_new_deals() {
    let mut duel = Duel::begin("");
    let moved = duel.play("a1");
    let backup = || duel.sandbox.run("backup copy.db");
    assert_eq!(backup().ok(), "Copied 2 games to copy.db\n");
    backup().assert_fails(1, "there is something here already");

    duel.peers.first.send(&json!({"type": "resign", "game": 1}));
    duel.peers.second.beat(duel.peers.first);
    let original = duel.sandbox.games();

    let restored = duel.sandbox.serve_on("127.0.0.1:0 --db copy.db");
    let first = Peer::login(&restored.address, "A");
    let second = Peer::login(&restored.address, "B");
    second.beat(first);

    let copy = duel.sandbox.run("games --json --db copy.db").json();
    assert_eq!(copy[0]["plies"], json!([moved["move"]]));
    assert_eq!(copy[0]["superseded_by"], 3);
    for game in [&copy[1], &copy[2]] {
        let secret = game["secret"].text();
        let is_new = original.iter().all(|known| known["secret"] != secret);
        assert!(is_new, "{copy}");
    }
}
