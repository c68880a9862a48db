//! A server that the test speaks for. It has no clock, so a game ends just when the test says.

use std::net::TcpListener;

use banqi_rules::{Game, Ply, Repetition, Rules, Seat, Secret};
use serde_json::{Value, json};

use super::{Json, Peer, Process, Sandbox, accept};

pub(crate) struct ScriptedServer {
    /// `banqi connect`, which plays the mock engine here under the name `e`.
    pub(crate) bridge: Process,
    /// The `clock` that each message carries.
    pub(crate) clock: Value,
    client: Peer,
    address: String,
    game_id: u64,
    game: Game,
}

impl ScriptedServer {
    /// Starts a bridge, and lets it log in.
    pub(crate) fn with_bridge(sandbox: &Sandbox, protocol: &str, quirks: &str) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let address = listener.local_addr().unwrap().to_string();
        let bridge = sandbox.connect_mock(&address, protocol, quirks);

        let mut client = Peer::over(accept(&listener));
        client.expect("hello");
        client.send(&json!({
            "type": "welcome", "protocol": 1, "server": "", "tournament": "T",
            "heartbeat_ms": 600_000,
        }));

        Self {
            bridge,
            clock: json!({"first_ms": 900_000, "second_ms": 900_000}),
            client,
            address,
            game_id: 0,
            game: new_game(),
        }
    }

    /// The file in which the bridge writes its dialogue with the engine in the current game.
    pub(crate) fn log_name(&self) -> String {
        let folder = self.address.replace(['.', ':'], "-");
        format!("banqi-logs/{folder}/{}-e.log", self.game_id)
    }

    pub(crate) fn seat_to_move(&self) -> Seat {
        self.game.seat_to_move()
    }

    pub(crate) fn start_game(&mut self, seat: Seat) {
        self.game_id += 1;
        self.game = new_game();
        self.client.send(&json!({
            "type": "game_start", "game": self.game_id, "round": 1, "seat": seat, "opponent": "o",
            "rules": {"no_progress": 180, "repetition": "cycle"},
            "clock": self.clock, "increment_ms": 0, "lag_ms": 0,
            "deals": "paired", "commitment": Secret::from_bytes([0; 32]).commitment(),
            "plies": [], "paused": false,
        }));
    }

    #[track_caller]
    pub(crate) fn expect_ready(&mut self) {
        self.client.expect("ready");
    }

    pub(crate) fn open_turn(&mut self) {
        self.client.send(&json!({
            "type": "your_turn", "game": self.game_id, "ply": self.game.plies().len() + 1,
            "color": self.game.color_of(self.seat_to_move()), "position": self.game.position(),
            "clock": self.clock,
        }));
    }

    /// Opens the turn, and returns the action that comes back.
    #[track_caller]
    pub(crate) fn ask_for_move(&mut self) -> String {
        self.open_turn();
        self.client.expect("move")["move"].text().to_owned()
    }

    pub(crate) fn announce(&mut self, ply: Ply) {
        self.game.play(ply).unwrap();
        self.client.send(&json!({
            "type": "moved", "game": self.game_id, "ply": self.game.plies().len(), "move": ply,
            "clock": self.clock,
        }));
    }

    pub(crate) fn end_game(&mut self, result: &str, reason: &str) {
        self.client.send(&json!({
            "type": "game_end", "game": self.game_id, "result": result, "reason": reason,
            "plies": [], "secret": null, "nonces": null, "deal": null,
        }));
    }

    /// Ends the tournament, and returns all that the bridge has said on stderr.
    #[track_caller]
    pub(crate) fn finish(mut self) -> String {
        let end = json!({"type": "tournament_end", "standings": []});
        self.client.send(&end);

        let ran = self.bridge.wait();
        assert_eq!(ran.code, Some(0), "{ran:#?}");
        ran.stderr
    }
}

fn new_game() -> Game {
    Game::new(Rules::new(180, Repetition::Cycle))
}
