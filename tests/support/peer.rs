use std::io::{BufRead, BufReader, Write};
use std::net::TcpStream;

use serde_json::{Value, json};

use super::{Json, PATIENCE};

/// By this ply both players have moved several times.
const FIRST_PLY_TO_RESIGN_AT: u64 = 7;

/// A client that speaks raw JSON, sharing no code with the server.
pub(crate) struct Peer {
    socket: BufReader<TcpStream>,
    /// Every message received, but for pings.
    pub(crate) transcript: Vec<Value>,
}

impl Peer {
    pub(crate) fn connect(address: &str) -> Self {
        let socket = TcpStream::connect(address).unwrap();
        socket.set_read_timeout(Some(PATIENCE)).unwrap();
        socket.set_nodelay(true).unwrap();
        Self {
            socket: BufReader::new(socket),
            transcript: Vec::new(),
        }
    }

    pub(crate) fn login(address: &str, name: &str) -> Self {
        Self::login_with(address, &json!({"name": name}))
    }

    /// Sends a `hello` with these fields.
    pub(crate) fn hello(address: &str, fields: &Value) -> Self {
        let mut hello = json!({"type": "hello", "protocol": 1, "legal": true});
        hello
            .as_object_mut()
            .unwrap()
            .extend(fields.as_object().unwrap().clone());
        let mut peer = Self::connect(address);
        peer.send(&hello);
        peer
    }

    pub(crate) fn login_with(address: &str, fields: &Value) -> Self {
        let mut peer = Self::hello(address, fields);
        peer.expect("welcome");
        peer
    }

    pub(crate) fn into_socket(self) -> TcpStream {
        self.socket.into_inner()
    }

    /// False if the server has closed the connection.
    pub(crate) fn send_bytes(&mut self, bytes: &[u8]) -> bool {
        self.socket.get_mut().write_all(bytes).is_ok()
    }

    pub(crate) fn send(&mut self, message: &Value) {
        assert!(self.send_bytes(format!("{message}\n").as_bytes()));
    }

    /// The next line, or `None` once the server has closed the connection.
    pub(crate) fn next_line(&mut self) -> Option<Value> {
        let mut line = String::new();
        (self.socket.read_line(&mut line).unwrap() > 0)
            .then(|| serde_json::from_str(&line).unwrap())
    }

    /// The next message that is not a ping.
    pub(crate) fn next(&mut self) -> Option<Value> {
        let started = std::time::Instant::now();
        loop {
            let message = self.next_line()?;
            if message["type"] != "ping" {
                self.transcript.push(message.clone());
                return Some(message);
            }
            assert!(
                started.elapsed() < PATIENCE,
                "only pings come after {:?}",
                self.transcript.last()
            );
        }
    }

    /// The next message, which must be of this type.
    #[track_caller]
    pub(crate) fn expect(&mut self, kind: &str) -> Value {
        let message = self.next().unwrap_or(Value::Null);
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
    pub(crate) fn skip_to(&mut self, kind: &str) -> Value {
        std::iter::from_fn(|| self.next())
            .find(|message| message["type"] == kind)
            .unwrap()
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
                    if resigns_from_ply.is_some_and(|first| ply >= first) {
                        self.send(&json!({"type": "resign", "game": game}));
                    } else {
                        let action = &message["legal"][0];
                        self.send(
                            &json!({"type": "move", "game": game, "ply": ply, "move": action}),
                        );
                    }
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
            match message["type"].as_str().unwrap() {
                "game_start" => self.send(&json!({"type": "resign", "game": message["game"]})),
                "tournament_end" => return message,
                _ => {}
            }
        }
    }
}
