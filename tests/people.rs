//! What a person's browser may and may not do over its WebSocket.

use std::net::TcpStream;
use std::time::Instant;

use serde_json::{Value, json};
use tungstenite::client::IntoClientRequest;
use tungstenite::{Error, HandshakeError, Message, WebSocket};

use crate::support::{Json, PATIENCE, Sandbox, Server};

/// A page's connection, without the page.
struct Tab {
    socket: WebSocket<TcpStream>,
    transcript: String,
}

impl Tab {
    /// Fails with the status of a refusal.
    fn open_from(server: &Server, origin: &str) -> Result<Self, u16> {
        let stream = TcpStream::connect(&server.http).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        let mut request = format!("ws://{}/api/play", server.http)
            .into_client_request()
            .unwrap();
        request
            .headers_mut()
            .insert("origin", origin.parse().unwrap());
        match tungstenite::client(request, stream) {
            Ok((socket, _)) => Ok(Self {
                socket,
                transcript: String::new(),
            }),
            Err(HandshakeError::Failure(Error::Http(reply))) => Err(reply.status().as_u16()),
            Err(other) => panic!("{other}"),
        }
    }

    fn hello(server: &Server, mut hello: Value) -> Self {
        let mut tab = Self::open_from(server, &format!("http://{}", server.http)).unwrap();
        hello["type"] = "hello".into();
        hello["protocol"] = 1.into();
        tab.send(&hello);
        tab
    }

    fn visit(server: &Server, token: &str) -> Self {
        let token = token.repeat(16);
        Self::hello(
            server,
            json!({"name": "", "token": token, "tournament": "Visitors", "opponent": "greedy"}),
        )
    }

    fn send(&mut self, message: &Value) {
        self.socket
            .send(Message::text(message.to_string()))
            .unwrap();
    }

    #[track_caller]
    fn skip_to(&mut self, kind: &str) -> Value {
        let began = Instant::now();
        loop {
            assert!(
                began.elapsed() < PATIENCE,
                "no {kind} came: {}",
                self.transcript
            );
            let text = self.socket.read().unwrap().into_text().unwrap();
            self.transcript += &text;
            let message: Value = serde_json::from_str(&text).unwrap();
            if message["type"] == kind {
                return message;
            }
        }
    }

    /// Gets ready, and waits for its turn. Returns the game.
    fn begin(&mut self) -> Value {
        let game = self.skip_to("game_start")["game"].take();
        self.send(&json!({"type": "ready", "game": game}));
        self.skip_to("your_turn");
        game
    }
}

#[test]
fn without_the_flag_the_pages_offer_no_game() {
    let sandbox = Sandbox::new();
    let server = sandbox.serve_many("");
    assert!(server.get("/play", None).contains(" 404 "));
    assert!(!server.get("/", None).contains("./play"));
    assert_eq!(
        Tab::visit(&server, "a").skip_to("error")["code"],
        "unauthorized"
    );
}

#[test]
fn neither_another_site_nor_another_visitor_can_move() {
    let sandbox = Sandbox::new();
    let server = sandbox.serve_many("--play");
    for origin in ["http://elsewhere.example", "http://127.0.0.1:1", "null"] {
        assert_eq!(Tab::open_from(&server, origin).err(), Some(403));
    }

    let mut own = Tab::visit(&server, "a");
    let game = own.begin();
    let mut other = Tab::hello(
        &server,
        json!({"name": "Visitor 1", "token": "b".repeat(16)}),
    );
    assert_ne!(other.begin(), game);
    for message in [
        json!({"type": "move", "game": game, "ply": 1, "move": "a1"}),
        json!({"type": "resign", "game": game}),
    ] {
        other.send(&message);
        assert_eq!(other.skip_to("error")["code"], "not_your_turn");
    }

    own.send(&json!({"type": "move", "game": game, "ply": 1, "move": "d8"}));
    assert!(own.skip_to("moved")["move"].text().starts_with("d8("));
}

#[test]
fn the_browser_learns_no_face_down_piece_before_the_end() {
    let sandbox = Sandbox::new();
    let server = sandbox.serve_many("--play");
    let mut tab = Tab::visit(&server, "a");
    let game = tab.begin();
    tab.send(&json!({"type": "move", "game": game, "ply": 1, "move": "a1"}));
    let position = tab.skip_to("your_turn")["position"].take();
    assert_eq!(position.text().matches('X').count(), 30);

    let pages = [
        "/play?name=greedy",
        "/games/1",
        "/api/games/1",
        "/tournaments/1",
    ];
    let told = pages.map(|path| server.get(path, None)).concat() + &tab.transcript;
    tab.send(&json!({"type": "resign", "game": game}));
    let end = tab.skip_to("game_end");
    assert!(!told.contains(end["secret"].text()) && !told.contains(end["deal"].text()));
}

#[test]
fn visitors_get_only_the_seats_that_there_are_and_one_game_a_login() {
    let sandbox = Sandbox::new();
    let mut server = sandbox.serve_many("--play --play-games 1");
    let game = Tab::visit(&server, "a").begin();
    assert_eq!(Tab::visit(&server, "b").skip_to("error")["code"], "busy");

    sandbox.serve_again(&mut server, "--play --play-games 1");
    assert_eq!(Tab::visit(&server, "b").skip_to("error")["code"], "busy");
    let mut back = Tab::visit(&server, "a");
    assert_eq!(back.begin(), game);
    back.send(&json!({"type": "resign", "game": game}));
    back.skip_to("tournament_end");
    assert_ne!(Tab::visit(&server, "b").begin(), game);
}

#[test]
fn only_a_person_with_its_token_comes_in_by_the_browser() {
    let sandbox = Sandbox::with_tournament(
        "name = 'T'\nplayer = [{name = 'Ann Lee', human = true}, {name = 'bot'}]",
    );
    let mut server = sandbox.serve_many("--play tournament.toml");
    let link = server.process.hear("Ann Lee plays at");
    let (_, token) = link
        .split_once("/tournaments/1/play#name=Ann+Lee&token=")
        .unwrap();

    for hello in [json!({"name": "bot"}), json!({"name": "Ann Lee"})] {
        assert_eq!(
            Tab::hello(&server, hello).skip_to("error")["code"],
            "unauthorized"
        );
    }
    Tab::hello(&server, json!({"name": "Ann Lee", "token": token})).skip_to("welcome");
    for path in [
        "/tournaments/1",
        "/tournaments/1/play",
        "/api/tournaments/1",
    ] {
        assert!(!server.get(path, None).contains(token));
    }

    // The visitors' games need not be told apart from the tournament.
    server.admin(&sandbox, "pause").ok();
    assert_eq!(sandbox.run("standings --json").json()["tournament"], "T");
    sandbox.serve_again(&mut server, "tournament.toml");
    assert!(server.process.hear("Ann Lee plays at").ends_with(token));
}
