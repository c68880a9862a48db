//! A position a line on stdin, on a board that lies on its side.

use std::io::stdin;

use banqi_rules::{Action, Color, Piece, Ply, Position, Square};

use crate::board::letters;
use crate::engine::Engine;

pub(crate) fn serve(engine: &mut Engine) {
    for (number, line) in stdin().lines().enumerate() {
        let line = line.unwrap();
        let [rows, side, red_ms, black_ms] = line.split(' ').collect::<Vec<_>>()[..] else {
            panic!("{line:?} is no position")
        };
        if number > 0 {
            engine.play(ply_to(&engine.position, &squares(rows)));
        }
        assert_eq!(letters(&engine.position), squares(rows));
        assert_eq!(
            side == "b",
            engine.position.side_to_move() == Some(Color::Black)
        );
        if (red_ms, black_ms) == ("-9999", "-9999") {
            continue;
        }
        assert!(red_ms.parse::<u32>().is_ok() && black_ms.parse::<u32>().is_ok());
        let name = |at: Square| format!("{}{}", char::from(b'A' + at.rank()), at.file() + 1);
        println!("MOVES searched in {rows}");
        print!("{}", engine.quirks.mark());
        match engine.choose() {
            Some(Action::Flip(at)) => println!("FLIP {}", name(at)),
            Some(Action::Move(from, to)) => println!("MOVE {} {}", name(from), name(to)),
            None => println!("MOVE Z9 ??"),
        }
    }
}

/// The one ply between two positions, as the real engines find it.
fn ply_to(position: &Position, wanted: &str) -> Ply {
    let plies = |action: &Action| match *action {
        Action::Move(from, to) => vec![Ply::Move(from, to)],
        Action::Flip(at) => Piece::all().map(|piece| Ply::Flip(at, piece)).collect(),
    };
    let leads_there = |&ply: &Ply| {
        position
            .play(ply)
            .is_ok_and(|next| letters(&next) == wanted)
    };
    let ply = position
        .legal_actions()
        .iter()
        .flat_map(plies)
        .find(leads_there);
    ply.expect("a position was left out")
}

fn squares(rows: &str) -> String {
    let cells = |cell: char| match (cell.to_digit(10), "kaerncpKAERNCP?".find(cell)) {
        (Some(run), _) => "-".repeat(run as usize),
        (None, kind) => "KGMRNCPkgmrncpX"[kind.unwrap()..][..1].to_owned(),
    };
    let rows: Vec<String> = rows
        .split('/')
        .map(|row| row.chars().map(cells).collect())
        .collect();
    (0..32)
        .map(|index| &rows[index % 4][index / 4..][..1])
        .collect()
}
