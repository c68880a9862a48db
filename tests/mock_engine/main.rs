//! An engine for the tests: `mock_engine PROTOCOL [QUIRK[=VALUE]…]`.
//!
//! It shares no code with the bridge, keeps its own board from what it is told, and panics on
//! anything that a real engine might not survive.

#![allow(clippy::unwrap_used)]

mod file;
mod mgtp;
mod quirks;
mod socket;
mod wakasagi;

use banqi_rules::{Action, Piece, Ply, Position, Square};

use crate::quirks::Quirks;

fn main() {
    std::panic::set_hook(Box::new(|panic| eprintln!("{panic}")));
    let args: Vec<_> = std::env::args().skip(1).collect();
    let mut mind = Mind {
        position: Position::START,
        plies: 0,
        quirks: Quirks::new(&args),
    };
    match args[0].as_str() {
        "mgtp" => mgtp::serve(&mut mind),
        "socket-numeric" | "socket-text" => socket::serve(&mut mind, &args),
        "wakasagi" => wakasagi::serve(&mut mind),
        "file" => file::serve(&mut mind),
        "helper" => quirks::help(&args[1]),
        other => panic!("no protocol {other}"),
    }
}

struct Mind {
    position: Position,
    plies: usize,
    quirks: Quirks,
}

impl Mind {
    fn play(&mut self, ply: Ply) {
        let is_jump = matches!(ply, Ply::Move(from, to) if from.distance(to) > 1);
        assert!(
            !(is_jump && self.quirks.has("no-cannons")),
            "cannons cannot jump"
        );
        self.position = self.position.play(ply).unwrap();
        self.plies += 1;
    }

    /// A capture if there is one. `None` asks the dialect for nonsense.
    fn choose(&self) -> Option<Action> {
        self.quirks.reach("move");
        self.quirks.reach(&format!("ply{}", self.plies / 2 * 2));
        if self.quirks.has("illegal") {
            return Some(Action::Move(square(0), square(31)));
        }
        let actions = self.position.legal_actions();
        let capture = self.position.legal_captures().first().copied();
        Some(capture.unwrap_or(actions[self.plies * 7 % actions.len()]))
            .filter(|_| !self.quirks.has("nonsense"))
    }
}

fn square(index: u8) -> Square {
    Square::new(index % 4, index / 4).unwrap()
}

/// The squares from a1 to d8, in `KGMRNCPkgmrncp`, `X` and `-`.
fn letters(position: &Position) -> String {
    let letter = |at| match position.piece_at(at) {
        Some(piece) => Piece::letter(piece),
        None if position.face_down().contains(at) => 'X',
        None => '-',
    };
    (0..32).map(square).map(letter).collect()
}
