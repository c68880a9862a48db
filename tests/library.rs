//! The Rust client library against the real server.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use banqi_client::{Bot, Client, DealCheck, Decision, Error, Notice, Turn};

use crate::support::{OPENINGS, PATIENCE, Sandbox};

/// Plays its first legal action, but panics once.
struct Fragile(Arc<AtomicBool>);

impl Bot for Fragile {
    fn choose(&mut self, turn: &Turn) -> Decision {
        assert!(self.0.swap(true, Ordering::Relaxed), "a bug in the bot");
        assert_eq!(turn.game().seat_to_move(), turn.start().seat);
        Decision::play(turn.position().legal_actions()[0])
    }
}

#[tokio::test]
async fn a_panic_costs_one_game_and_every_deal_is_checked() {
    play_with_one_panic("").await;
}

#[tokio::test]
async fn the_deal_of_each_kind_of_opening_is_checked() {
    for opening in OPENINGS {
        play_with_one_panic(&format!("openings = ['{opening}']")).await;
    }
}

async fn play_with_one_panic(settings: &str) {
    let sandbox = Sandbox::with_tournament(&format!(
        "name = 'T'\n{settings}\nplayer = [{{name = 'mine'}}, {{name = 'g', bot = 'greedy'}}]",
    ));
    let server = sandbox.serve();

    let checks = Arc::new(Mutex::new(Vec::new()));
    let seen = Arc::clone(&checks);
    let client = Client::new(&server.address, "mine").on_notice(move |notice| {
        if let Notice::GameEnded { deal, .. } = notice {
            seen.lock().unwrap().push(*deal);
        }
    });
    let has_panicked = Arc::new(AtomicBool::new(false));
    let playing = client.play(move || Fragile(Arc::clone(&has_panicked)));
    let standings = tokio::time::timeout(PATIENCE, playing)
        .await
        .unwrap()
        .unwrap();

    assert_eq!(standings.len(), 2);
    assert_eq!(*checks.lock().unwrap(), [DealCheck::Passed; 2]);
    server.table();
    assert_eq!(sandbox.games()[0]["reason"], "crash");
    assert_eq!(sandbox.run("verify --json").json()["ended_on_board"], 1);
}

#[tokio::test]
async fn a_client_joins_a_ladder_for_some_games_against_one_opponent() {
    let sandbox = Sandbox::with_tournament(
        "name = 'L'\nformat = 'ladder'\nregistration = 'open'\njoin_code = 'CS101'
        player = [{name = 'g', bot = 'greedy'}, {name = 'r', bot = 'random'}]",
    );
    let server = sandbox.serve();
    let client = Client::new(&server.address, "mine")
        .token("a token of my own".to_owned())
        .join_code("CS101".to_owned())
        .opponent("g".to_owned())
        .stop_after(4);
    let playing = client.play(|| Fragile(Arc::new(true.into())));
    let standings = tokio::time::timeout(PATIENCE, playing)
        .await
        .unwrap()
        .unwrap();

    let own = standings.iter().find(|row| row.name == "mine").unwrap();
    assert_eq!(own.wins + own.draws + own.losses, 4);
    assert_eq!(own.provisional, Some(true));
    let against_g = sandbox.run("games --json --player mine --player g").json();
    assert_eq!(against_g.as_array().unwrap().len(), 4);
}

#[tokio::test]
async fn a_client_gives_up_when_its_patience_ends() {
    // Bound but not listening, so that no other test can be given this port.
    let socket = tokio::net::TcpSocket::new_v4().unwrap();
    socket.bind("127.0.0.1:0".parse().unwrap()).unwrap();
    let client = Client::new(&socket.local_addr().unwrap().to_string(), "mine")
        .patience(std::time::Duration::ZERO);
    assert!(matches!(
        client.play(|| Fragile(Arc::default())).await,
        Err(Error::Unreachable { .. })
    ));
}
