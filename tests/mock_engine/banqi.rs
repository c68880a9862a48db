//! banqi's own protocol, at the address that the environment gives.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpStream;

use serde_json::{Value, json};

use crate::engine::Engine;

pub(crate) fn serve(engine: &mut Engine) {
    let variable = |name| std::env::var(name).unwrap();
    let socket = TcpStream::connect(variable("BANQI_CONNECT")).unwrap();
    socket.set_nodelay(true).unwrap();
    let send = |message: Value| {
        (&socket)
            .write_all(format!("{message}\n").as_bytes())
            .unwrap()
    };

    send(json!({
        "type": "hello", "protocol": 1, "name": variable("BANQI_NAME"),
        "token": (!engine.quirks.has("no-token")).then(|| variable("BANQI_TOKEN")),
        "features": (!engine.quirks.has("released")).then_some(["start"]),
    }));
    for line in BufReader::new(&socket).lines() {
        let message: Value = serde_json::from_str(&line.unwrap()).unwrap();
        let game = &message["game"];
        match message["type"].as_str().unwrap() {
            "game_start" => {
                if let Some(start) = message["start"].as_str() {
                    engine.set_up(start.parse().unwrap(), 0);
                }
                for ply in message["plies"].as_array().unwrap() {
                    engine.play(ply.as_str().unwrap().parse().unwrap());
                }
                send(json!({"type": "ready", "game": game}));
            }
            "moved" => engine.play(message["move"].as_str().unwrap().parse().unwrap()),
            "your_turn" => {
                assert_eq!(message["position"], engine.position.to_string());
                let action = engine.choose().map_or("z9??".into(), |own| own.to_string());
                send(json!({
                    "type": "move", "game": game, "ply": message["ply"], "move": action,
                    "info": {"depth": 1},
                }));
            }
            "tournament_end" => return,
            _ => {}
        }
    }
}
