//! Both socket dialects: frames with a length, whose squares are numbers or text.

use std::io::{Read, Write};
use std::net::TcpStream;

use banqi_rules::{Action, Color, Piece, Ply, Square};

use crate::board::{letters, square};
use crate::engine::Engine;

const BY_NUMBER: &str = "-KGMRNCPXkgmrncp";

struct Connection {
    stream: TcpStream,
    is_text: bool,
    mark: &'static str,
}

pub(crate) fn serve(engine: &mut Engine, args: &[String]) {
    let [protocol, .., host, port] = args else {
        panic!("no address")
    };
    let stream = TcpStream::connect(format!("{host}:{port}")).unwrap();
    stream.set_nodelay(true).unwrap();
    let mut connection = Connection {
        stream,
        is_text: protocol == "socket-text",
        mark: engine.quirks.mark(),
    };
    let start = connection.receive();
    connection.set_up(engine, start.strip_prefix("/start ").unwrap());
    connection.send("/start");

    let turn = connection.receive();
    let mut is_on_turn = turn.starts_with("/turn 1");
    let own = engine
        .position
        .side_to_move()
        .map(|color| if is_on_turn { color } else { !color });
    let own = own.map_or(2, |color| u8::from(color == Color::Black));
    assert_eq!(turn, format!("/turn {} {own}", u8::from(is_on_turn)));
    connection.send("/turn");
    loop {
        if is_on_turn && engine.position.can_act() {
            let answer = connection.spell(engine);
            connection.send(&answer);
        }
        let message = connection.receive();
        if message == "/exit" {
            return;
        }
        engine.play(connection.ply(&message));
        if connection.is_text && message.ends_with(" 1") {
            return assert_eq!(connection.receive(), "/exit");
        }
        assert!(
            !connection.is_text || engine.position.can_act(),
            "the last ply was not marked"
        );
        is_on_turn = !is_on_turn;
    }
}

impl Connection {
    /// Like the real ones, it takes a frame's body in one read.
    fn receive(&mut self) -> String {
        let mut length = [0; 2];
        self.stream.read_exact(&mut length).unwrap();
        assert!(length[0] < 128);
        let mut body = vec![0; usize::from(length[0]) + 128 * usize::from(length[1])];
        assert_eq!(self.stream.read(&mut body).unwrap(), body.len());
        String::from_utf8(body).unwrap()
    }

    fn send(&mut self, text: &str) {
        let text = self.mark.to_owned() + text;
        self.stream
            .write_all(&[text.len().try_into().unwrap(), 0])
            .unwrap();
        self.stream.write_all(text.as_bytes()).unwrap();
    }

    fn set_up(&self, engine: &mut Engine, list: &str) {
        let fields: Vec<_> = list.split(',').collect();
        assert_eq!(fields.len(), 48 + fields[46].parse::<usize>().unwrap());
        for ply in &fields[47..fields.len() - 1] {
            let number = |at: usize| ply[at..at + 2].parse().unwrap();
            engine.play(match ply.as_bytes()[2] {
                _ if self.is_text => ply.parse().unwrap(),
                b'-' => Ply::Move(square(number(0)), square(number(3))),
                _ => Ply::Flip(square(number(0)), piece(&ply[3..])),
            });
        }
        let content = |field: &&str| {
            if self.is_text {
                field.chars().next()
            } else {
                letter(field)
            }
        };
        assert_eq!(
            fields[..32].iter().filter_map(content).collect::<String>(),
            letters(&engine.position)
        );
        for (count, letter) in fields[32..46].iter().zip("KGMRNCPkgmrncp".chars()) {
            assert_eq!(
                *count,
                engine
                    .position
                    .alive(Piece::from_letter(letter).unwrap())
                    .to_string()
            );
        }
    }

    fn ply(&self, message: &str) -> Ply {
        let at = |x: &str, y: &str| Square::new(x.parse().unwrap(), y.parse().unwrap()).unwrap();
        match message.split(' ').collect::<Vec<_>>()[..] {
            ["/move" | "/flip", ply, _, "0" | "1"] if self.is_text => ply.parse().unwrap(),
            ["/move", x1, y1, x2, y2, _] => Ply::Move(at(x1, y1), at(x2, y2)),
            ["/flip", x, y, number, _] => Ply::Flip(at(x, y), piece(number)),
            _ => panic!("{message:?} is no ply"),
        }
    }

    fn spell(&self, engine: &Engine) -> String {
        let xy = |at: Square| format!("{} {}", at.index() % 4, at.index() / 4);
        match engine.choose() {
            _ if engine.quirks.has("resign") => "/flip a0".into(),
            Some(Action::Flip(at)) if self.is_text => format!("/flip {at}"),
            Some(Action::Move(from, to)) if self.is_text => format!("/move {from}-{to}"),
            Some(Action::Flip(at)) => format!("/flip {}", xy(at)),
            Some(Action::Move(from, to)) => format!("/move {} {}", xy(from), xy(to)),
            // An action, but no answer in either dialect.
            None => "a1".into(),
        }
    }
}

fn letter(number: &str) -> Option<char> {
    BY_NUMBER.chars().nth(number.parse().unwrap())
}

fn piece(number: &str) -> Piece {
    letter(number).and_then(Piece::from_letter).unwrap()
}
