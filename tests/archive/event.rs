//! A tournament in which the test plays every game, gives every act and makes the exports.

use std::collections::HashMap;

use banqi_rules::{BySeat, Seat, Square};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::support::{Json, Peer, Sandbox, Server, wait_until};

pub(super) const NAME: &str = "Open";

pub(super) struct Event {
    pub(super) sandbox: Sandbox,
    server: Server,
    peers: HashMap<String, Peer>,
    exports: Vec<Export>,
}

#[derive(Clone)]
pub(super) struct Export {
    pub(super) name: String,
    pub(super) content: String,
}

/// What is left when the server has been stopped.
pub(super) struct Archive {
    /// The exports, oldest first. The last was made after everything else.
    pub(super) exports: Vec<Export>,
    /// The server's table.
    pub(super) table: Value,
    /// How many records have a result, superseded ones included.
    pub(super) records: usize,
}

impl Event {
    /// Starts a server for players with the letters of `players` as their names. It has one game
    /// open at a time.
    pub(super) fn start(sandbox: Sandbox, players: &str, settings: &str) -> Self {
        let entry = |name| format!("{{name = '{name}', token = 'of {name}', country = 'TW'}}");
        let players: Vec<_> = players.chars().map(entry).collect();
        let file = format!(
            "name = '{NAME}'\ntrusted = true\nconcurrency = 1\n{settings}\nplayer = [{}]",
            players.join(", ")
        );
        sandbox.write("tournament.toml", file);

        Self {
            server: sandbox.serve_many("tournament.toml"),
            sandbox,
            peers: HashMap::new(),
            exports: Vec::new(),
        }
    }

    pub(super) fn status(&self) -> Value {
        let token = self.token();
        let reply = self.server.send("GET", "/api/admin/status", Some(&token));
        reply.json()[0].take()
    }

    /// Gives an act, and returns whether the server has taken it.
    pub(super) fn try_act(&self, act: &Value) -> bool {
        let token = self.token();
        let body = act.to_string();
        let reply = self
            .server
            .post("/api/admin/acts", Some(&token), "application/json", &body);
        let status = reply.status();
        assert!(status < 500, "{act}: {}", reply.text());
        status == 200
    }

    #[track_caller]
    pub(super) fn admin(&self, arguments: &str) {
        self.server.admin(&self.sandbox, arguments).ok();
    }

    /// The act that enters a player, or takes a withdrawn one back.
    pub(super) fn adding(player: &str) -> Value {
        let hash = hex(&Sha256::digest(format!("of {player}")));
        json!({"act": "add", "player": player, "token_sha256": hash})
    }

    /// Plays the next game until `loser` resigns it after `flips` plies. Returns false if the
    /// tournament is finished.
    pub(super) fn play(&mut self, loser: Seat, flips: usize) -> bool {
        let Some(game) = self.next_game() else {
            return false;
        };
        let id = &game["id"];

        // A new connection has nothing unread of the earlier games.
        let names = BySeat::from_fn(|seat| game[seat.as_str()].text());
        let mut peers = names.map(|name| self.log_in(name));
        for seat in Seat::ALL {
            peers[seat].skip_to("game_start");
            peers[seat].send(&json!({"type": "ready", "game": id}));
        }
        for (index, square) in Square::all().take(flips).enumerate() {
            let mover = &mut peers[Seat::after(index)];
            mover.skip_to("your_turn");
            mover.send(&json!({"type": "move", "game": id, "ply": index + 1, "move": square}));
        }
        peers[Seat::after(flips)].skip_to("your_turn");
        peers[loser].send(&json!({"type": "resign", "game": id}));
        peers[loser].skip_to("game_end");

        self.peers.insert(names.first.into(), peers.first);
        self.peers.insert(names.second.into(), peers.second);
        true
    }

    /// Lets the first player win every game that is left.
    pub(super) fn play_the_rest(&mut self) {
        while self.play(Seat::Second, 1) {}
    }

    /// Waits until a game is open, or the tournament is finished.
    pub(super) fn next_game(&mut self) -> Option<Value> {
        let mut game = None;
        wait_until("a game is open, or none is left", || {
            let status = self.status();
            game = status["playing"].items().first().cloned();
            if status["state"] == "finished" {
                return true;
            }

            let is_away = |player: &&Value| player["address"].is_null();
            for player in status["players"].items().iter().filter(is_away) {
                let name = player["name"].text();
                let peer = self.log_in(name);
                self.peers.insert(name.into(), peer);
            }
            game.is_some()
        });
        game
    }

    pub(super) fn restart(&mut self) {
        self.server.process.kill();
        self.server = self.sandbox.serve_many("tournament.toml");
    }

    pub(super) fn export(&mut self, format: &str) {
        self.exports.push(Export {
            name: format!("{}.{format}", self.exports.len()),
            content: self.sandbox.run(&format!("export --format {format}")).ok(),
        });
    }

    /// Stops the server, and exports once more.
    pub(super) fn close(mut self, format: &str) -> Archive {
        self.server.process.kill();
        self.export(format);
        let records = self.sandbox.run("export --format jsonl").ok();
        Archive {
            table: self.sandbox.run("standings --json").json(),
            records: records.lines().count(),
            exports: self.exports,
        }
    }

    /// The server may refuse the login, as it does that of a withdrawn player.
    fn log_in(&self, name: &str) -> Peer {
        let hello = json!({"name": name, "token": format!("of {name}")});
        let mut peer = Peer::hello(&self.server.address, &hello);
        peer.next();
        peer
    }

    fn token(&self) -> String {
        self.sandbox.admin_token()
    }
}

pub(super) fn hex(bytes: &[u8]) -> String {
    let digits: Vec<_> = bytes.iter().map(|byte| format!("{byte:02x}")).collect();
    digits.concat()
}
