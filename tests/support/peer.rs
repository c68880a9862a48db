//! One end of a connection that speaks the protocol, driven by the test.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpStream;
use std::time::Instant;

use serde_json::{Value, json};

use super::{Json, PATIENCE};

/// By this ply both players have moved several times.
const FIRST_PLY_TO_RESIGN_AT: u64 = 7;

/// A client that speaks raw JSON, sharing no code with the server.
///
/// A server on a busy machine may pause by itself at any moment. So `paused` and `resumed` are
/// passed over, like pings, unless the test asks for them.
pub(crate) struct Peer {
    socket: BufReader<TcpStream>,
    /// Every message received, but for pings and pauses.
    pub(crate) transcript: Vec<Value>,
    /// Every `paused` and `resumed` received.
    pub(crate) pauses: Vec<Value>,
}

impl Peer {
    pub(crate) fn connect(address: &str) -> Self {
        Self::over(TcpStream::connect(address).unwrap())
    }

    pub(super) fn over(socket: TcpStream) -> Self {
        socket.set_read_timeout(Some(PATIENCE)).unwrap();
        socket.set_nodelay(true).unwrap();
        Self {
            socket: BufReader::new(socket),
            transcript: Vec::new(),
            pauses: Vec::new(),
        }
    }

    pub(crate) fn login(address: &str, name: &str) -> Self {
        Self::login_with(address, &json!({"name": name}))
    }

    /// Sends a `hello` with these fields.
    pub(crate) fn hello(address: &str, fields: &Value) -> Self {
        let mut hello = json!({"type": "hello", "protocol": 1, "legal": true});
        for (name, value) in fields.as_object().unwrap() {
            hello[name] = value.clone();
        }

        let mut peer = Self::connect(address);
        peer.send(&hello);
        peer
    }

    /// Sends a `hello` with these fields, and reads the `welcome`.
    #[track_caller]
    pub(crate) fn login_with(address: &str, fields: &Value) -> Self {
        let mut peer = Self::hello(address, fields);
        peer.expect("welcome");
        peer
    }

    pub(crate) fn into_socket(self) -> TcpStream {
        self.socket.into_inner()
    }

    /// Returns false if the server has closed the connection.
    pub(crate) fn send_bytes(&mut self, bytes: &[u8]) -> bool {
        self.socket.get_mut().write_all(bytes).is_ok()
    }

    pub(crate) fn send(&mut self, message: &Value) {
        assert!(self.send_bytes(format!("{message}\n").as_bytes()));
    }

    /// Says `ready`, and waits until the game has taken it. Earlier messages are passed over.
    pub(crate) fn say_ready(&mut self, game: u64) {
        self.send(&json!({"type": "ready", "game": game}));
        // A game takes its messages in order, so this refusal shows that `ready` is in.
        self.send(&json!({"type": "move", "game": game, "ply": 0, "move": ""}));
        assert_eq!(self.skip_to("error")["code"], "not_your_turn");
    }

    /// The next line, or `None` once the server has closed the connection.
    pub(crate) fn next_line(&mut self) -> Option<Value> {
        let mut line = String::new();
        let length = self.socket.read_line(&mut line).unwrap();
        (length > 0).then(|| serde_json::from_str(&line).unwrap())
    }

    /// The next message that is not a ping, `paused` or `resumed`.
    pub(crate) fn next(&mut self) -> Option<Value> {
        self.next_including(None)
    }

    /// As [`Peer::next`], but a message of the `wanted` type is never passed over.
    fn next_including(&mut self, wanted: Option<&str>) -> Option<Value> {
        let started = Instant::now();
        loop {
            let message = self.next_line()?;
            match message["type"].text() {
                "ping" => {}
                "paused" | "resumed" => self.pauses.push(message.clone()),
                _ => {
                    self.transcript.push(message.clone());
                    return Some(message);
                }
            }
            if wanted == message["type"].as_str() {
                return Some(message);
            }

            let last = self.transcript.last();
            assert!(started.elapsed() < PATIENCE, "nothing comes after {last:?}");
        }
    }

    /// The next message, which must be of this type.
    #[track_caller]
    pub(crate) fn expect(&mut self, kind: &str) -> Value {
        let message = self.next_including(Some(kind)).unwrap_or(Value::Null);
        assert_eq!(message["type"], kind, "{message}");
        message
    }

    /// The next message, which must be an error with this code.
    #[track_caller]
    pub(crate) fn expect_error(&mut self, code: &str) -> Value {
        let error = self.expect("error");
        assert_eq!(error["code"], code, "{error}");
        error
    }

    /// Passes over messages until one of this type.
    #[track_caller]
    pub(crate) fn skip_to(&mut self, kind: &str) -> Value {
        while let Some(message) = self.next_including(Some(kind)) {
            if message["type"] == kind {
                return message;
            }
        }
        panic!("no {kind} came after {:?}", self.transcript.last());
    }

    /// Plays every game against `loser`, which resigns each after a few plies.
    pub(crate) fn beat(self, loser: Self) -> Value {
        std::thread::scope(|scope| {
            scope.spawn(|| loser.lose_the_rest());
            self.play_the_rest()
        })
    }

    /// Plays a few plies of each game and then resigns it. Returns the `tournament_end`.
    pub(crate) fn lose_the_rest(self) -> Value {
        self.play_until_the_end(Some(FIRST_PLY_TO_RESIGN_AT))
    }

    /// Answers each turn with its first legal action. Returns the `tournament_end`.
    pub(crate) fn play_the_rest(self) -> Value {
        self.play_until_the_end(None)
    }

    fn play_until_the_end(mut self, resigns_from_ply: Option<u64>) -> Value {
        loop {
            let message = self.next().unwrap();
            let game = &message["game"];
            match message["type"].text() {
                "game_start" => self.send(&json!({"type": "ready", "game": game})),
                "your_turn" => {
                    let ply = message["ply"].integer();
                    let action = &message["legal"][0];
                    let answer = if resigns_from_ply.is_some_and(|first| ply >= first) {
                        json!({"type": "resign", "game": game})
                    } else {
                        json!({"type": "move", "game": game, "ply": ply, "move": action})
                    };
                    self.send(&answer);
                }
                "tournament_end" => return message,
                _ => {}
            }
        }
    }

    /// Resigns each game as it starts, and returns the `tournament_end`.
    pub(crate) fn resign_the_rest(mut self) -> Value {
        loop {
            let message = self.next().unwrap();
            match message["type"].text() {
                "game_start" => self.send(&json!({"type": "resign", "game": message["game"]})),
                "tournament_end" => return message,
                _ => {}
            }
        }
    }
}
