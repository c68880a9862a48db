//! A tournament of two players, both of whom the test plays.

use banqi_rules::{BySeat, Deal, Seat, Secret};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::{Json, Peer, Ran, Sandbox, Server};

/// A tournament of the remote players A and B, with these lines at the top of its file.
pub(crate) fn two_remotes(settings: &str) -> Sandbox {
    Sandbox::with_tournament(&file_with(settings))
}

fn file_with(settings: &str) -> String {
    let players = "[[player]]\nname = 'A'\n[[player]]\nname = 'B'";
    format!("name = 'Duel'\ntrusted = true\n{settings}\n{players}")
}

/// The deal of the first game of a tournament with this seed.
pub(crate) fn first_deal(seed: i64) -> Deal {
    seeded_deal(&format!("{seed}:game:0"))
}

/// The same with `deals = "paired"`.
pub(crate) fn first_paired_deal(seed: i64) -> Deal {
    seeded_deal(&format!("{seed}:pair:0"))
}

fn seeded_deal(label: &str) -> Deal {
    let secret = Secret::from_bytes(Sha256::digest(label).into());
    Deal::derive(&secret, &BySeat::default())
}

/// The first game of [`two_remotes`], in which A sits first, with both sides in the test's hands.
pub(crate) struct Duel {
    pub(crate) peers: BySeat<Peer>,
    pub(crate) server: Server,
    pub(crate) sandbox: Sandbox,
    /// The `your_turn` that is still to be answered.
    pub(crate) turn: Value,
    pub(crate) plies: usize,
}

impl Duel {
    pub(crate) const NAMES: BySeat<&str> = BySeat::new("A", "B");

    /// Starts a server with these settings. Both players have then read `game_start`.
    pub(crate) fn gather(settings: &str) -> Self {
        let sandbox = two_remotes(settings);
        let server = sandbox.serve();
        Self::gather_at(sandbox, server)
    }

    /// As [`Duel::gather`], but play is paused, and `no_show` has not run at all. So it may be as
    /// short as the test likes, and the players still have time to get ready before `admin resume`.
    pub(crate) fn gather_in_a_pause(settings: &str, no_show: &str) -> Self {
        let mut duel = Self::gather(settings);
        duel.admin("pause").ok();

        let settings = format!("no_show = '{no_show}'\n{settings}");
        duel.sandbox.write("tournament.toml", file_with(&settings));
        duel.restart();
        Self::gather_at(duel.sandbox, duel.server)
    }

    pub(crate) fn gather_at(sandbox: Sandbox, server: Server) -> Self {
        let mut peers = Self::NAMES.map(|name| Peer::login(&server.address, name));
        for seat in Seat::ALL {
            assert_eq!(peers[seat].expect("game_start")["seat"], seat.as_str());
        }
        Self {
            peers,
            server,
            sandbox,
            turn: Value::Null,
            plies: 0,
        }
    }

    /// Starts a server with these settings. The first player has then read its first `your_turn`.
    pub(crate) fn begin(settings: &str) -> Self {
        Self::gather(settings).ready()
    }

    pub(crate) fn begin_in(sandbox: Sandbox, settings: &str) -> Self {
        sandbox.write("tournament.toml", file_with(settings));
        let server = sandbox.serve();
        Self::gather_at(sandbox, server).ready()
    }

    /// As [`Duel::begin_in`], but under `banqi serve`, with these further arguments.
    pub(crate) fn begin_served(sandbox: Sandbox, settings: &str, arguments: &str) -> Self {
        sandbox.write("tournament.toml", file_with(settings));
        let server = sandbox.serve_many(&format!("tournament.toml {arguments}"));
        Self::gather_at(sandbox, server).ready()
    }

    /// Both players say `ready`, and the game begins.
    pub(crate) fn ready(mut self) -> Self {
        self.begin_game(1);
        self.turn = self.peers.first.expect("your_turn");
        self
    }

    fn begin_game(&mut self, game: u64) {
        for seat in Seat::ALL {
            self.peers[seat].send(&json!({"type": "ready", "game": game, "nonce": seat}));
        }
        self.both_expect("game_begin");
    }

    /// Plays game 2, whose `game_start` both have read, until A resigns. Returns its `game_end`.
    pub(crate) fn resign_next_game(&mut self) -> Value {
        self.begin_game(2);
        self.peers.second.expect("your_turn");
        self.peers.first.send(&json!({"type": "resign", "game": 2}));
        self.both_expect("game_end")
    }

    /// Runs `banqi admin` with these arguments.
    pub(crate) fn admin(&self, arguments: &str) -> Ran {
        self.server.admin(&self.sandbox, arguments)
    }

    /// Kills the server, and starts another on its database. The players are still to come back.
    pub(crate) fn restart(&mut self) {
        self.server.process.kill();
        self.server = self.sandbox.serve();
    }

    pub(crate) fn mover(&mut self) -> &mut Peer {
        &mut self.peers[Seat::after(self.plies)]
    }

    pub(crate) fn send_move(&mut self, action: &str) {
        let message = json!({
            "type": "move", "game": 1, "ply": self.plies + 1, "move": action,
            "info": {"comment": "my plan"},
        });
        self.mover().send(&message);
    }

    /// Plays a ply, and returns the `moved` that both players get.
    pub(crate) fn play_last(&mut self, action: &str) -> Value {
        self.send_move(action);
        self.plies += 1;
        let moved = self.both_expect("moved");
        assert_eq!(moved["ply"], self.plies);
        moved
    }

    /// Plays a ply after which the game goes on.
    pub(crate) fn play(&mut self, action: &str) -> Value {
        let moved = self.play_last(action);
        self.turn = self.mover().expect("your_turn");
        moved
    }

    #[track_caller]
    pub(crate) fn both_expect(&mut self, kind: &str) -> Value {
        let message = self.peers.first.expect(kind);
        assert_eq!(self.peers.second.expect(kind), message);
        message
    }

    pub(crate) fn both_expect_next_game(&mut self) {
        for seat in Seat::ALL {
            let start = self.peers[seat].expect("game_start");
            assert_eq!(start["game"], 2);
            assert_eq!(start["seat"], json!(!seat));
        }
    }

    /// Logs `seat` in on a new connection and says `ready`. Returns its `game_start`.
    pub(crate) fn come_back(&mut self, seat: Seat) -> Value {
        let mut peer = Peer::login(&self.server.address, Self::NAMES[seat]);
        let start = peer.expect("game_start");

        // The server takes a game's messages in order, so this refusal shows that `ready` is in.
        peer.send(&json!({"type": "ready", "game": 1, "nonce": "late"}));
        peer.send(&json!({"type": "move", "game": 1, "ply": 0, "move": ""}));
        if seat == Seat::after(self.plies) {
            self.turn = peer.expect("your_turn");
        }
        peer.expect_error("not_your_turn");

        let earlier = std::mem::take(&mut self.peers[seat].transcript);
        peer.transcript = [earlier, peer.transcript].concat();
        self.peers[seat] = peer;
        start
    }

    /// Checks the ending that both players are told, and that it is stored and verifies.
    #[track_caller]
    pub(crate) fn assert_ends(&mut self, result: &str, reason: &str) -> Value {
        let end = self.both_expect("game_end");
        assert_eq!(end["result"], result, "{end}");
        assert_eq!(end["reason"], reason, "{end}");
        assert_eq!(end["plies"].items().len(), self.plies);

        let stored = &self.sandbox.games()[0];
        for field in [
            "result", "reason", "plies", "secret", "nonces", "deal", "note",
        ] {
            assert_eq!(stored[field], end[field], "{field}");
        }
        assert_eq!(self.sandbox.run("verify --json --id 1").json()["sound"], 1);
        end
    }
}
