//! A raw client that plays whole tournaments, and comes back whenever its socket is lost.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpStream;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::PATIENCE;

/// What a player does about a message, beyond its usual answer.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Then {
    GoOn,
    CutBeforeAnswering,
    CutAfterAnswering,
}

/// Plays until `tournament_end`. Its moves depend on the turn alone, and `watch` sees every message.
pub(crate) fn play_on(address: &Mutex<String>, name: &str, mut watch: impl FnMut(&Value) -> Then) {
    let mut last_heard = Instant::now();
    loop {
        assert!(last_heard.elapsed() < PATIENCE, "{name} finds no server");
        let current = address.lock().unwrap().clone();
        let Ok(mut socket) = TcpStream::connect(current) else {
            std::thread::sleep(Duration::from_millis(2));
            continue;
        };
        socket.set_nodelay(true).unwrap();
        let mut lines = BufReader::new(socket.try_clone().unwrap()).lines();
        let mut send = |message: Value| drop(socket.write_all(format!("{message}\n").as_bytes()));
        send(json!({"type": "hello", "protocol": 1, "name": name, "legal": true}));
        while let Some(message) = lines
            .next()
            .and_then(|line| serde_json::from_str::<Value>(&line.ok()?).ok())
        {
            last_heard = Instant::now();
            let then = watch(&message);
            match message["type"].as_str().unwrap() {
                "tournament_end" => return,
                _ if then == Then::CutBeforeAnswering => {}
                "game_start" => {
                    send(json!({"type": "ready", "game": message["game"], "nonce": name}))
                }
                "your_turn" => {
                    let (legal, ply) = (message["legal"].as_array().unwrap(), &message["ply"]);
                    let choice =
                        &legal[usize::try_from(ply.as_u64().unwrap()).unwrap() % 3 % legal.len()];
                    send(
                        json!({"type": "move", "game": message["game"], "ply": ply, "move": choice}),
                    );
                }
                _ => {}
            }
            if then != Then::GoOn {
                break;
            }
        }
    }
}
