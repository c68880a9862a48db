//! A raw client that plays whole tournaments, and comes back whenever its socket is lost.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpStream;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::{Json, PATIENCE};

/// What a player does about a message, beyond its usual answer.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Then {
    GoOn,
    CutBeforeAnswering,
    CutAfterAnswering,
    /// It resigns in place of its usual answer.
    Resign,
}

/// Plays until `tournament_end`. Its moves depend on the turn alone, and `watch` sees every message.
pub(crate) fn play_on(address: &Mutex<String>, name: &str, mut watch: impl FnMut(&Value) -> Then) {
    let mut last_news = Instant::now();
    loop {
        assert!(last_news.elapsed() < PATIENCE, "{name} finds no server");
        let current = address.lock().unwrap().clone();
        let Ok(socket) = TcpStream::connect(current) else {
            std::thread::sleep(Duration::from_millis(2));
            continue;
        };
        socket.set_nodelay(true).unwrap();
        socket.set_read_timeout(Some(PATIENCE)).unwrap();

        let hello = json!({"type": "hello", "protocol": 1, "name": name, "legal": true});
        send(&socket, &hello);
        for message in messages(&socket) {
            let then = watch(&message);
            match message["type"].text() {
                "tournament_end" => return,
                "ping" | "error" => assert!(last_news.elapsed() < PATIENCE, "{name} gets no game"),
                _ => last_news = Instant::now(),
            }

            let answer = match then {
                Then::GoOn | Then::CutAfterAnswering => usual_answer(&message, name),
                Then::CutBeforeAnswering => None,
                Then::Resign => Some(json!({"type": "resign", "game": message["game"]})),
            };
            if let Some(answer) = answer {
                send(&socket, &answer);
            }
            if matches!(then, Then::CutBeforeAnswering | Then::CutAfterAnswering) {
                break;
            }
        }
    }
}

/// Ends when the socket is lost, perhaps in the middle of a line.
fn messages(socket: &TcpStream) -> impl Iterator<Item = Value> {
    BufReader::new(socket)
        .lines()
        .map_while(|line| serde_json::from_str(&line.ok()?).ok())
}

fn send(mut socket: &TcpStream, message: &Value) {
    // A lost socket shows at the next read.
    let _ = socket.write_all(format!("{message}\n").as_bytes());
}

fn usual_answer(message: &Value, name: &str) -> Option<Value> {
    let game = &message["game"];
    match message["type"].text() {
        "game_start" => Some(json!({"type": "ready", "game": game, "nonce": name})),
        "your_turn" => {
            let legal = message["legal"].items();
            let ply = usize::try_from(message["ply"].integer()).unwrap();
            let action = &legal[ply % 3 % legal.len()];
            Some(json!({"type": "move", "game": game, "ply": ply, "move": action}))
        }
        _ => None,
    }
}
