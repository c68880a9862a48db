//! A process for each move, which reads `board.txt` and writes `move.txt`.

use std::fs;
use std::path::Path;

use banqi_rules::{Action, Color, Ply};

use crate::engine::Engine;

pub(crate) fn serve(engine: &mut Engine) {
    assert!(!Path::new("move.txt").exists());
    assert!(!engine.quirks.has("alone") || !Path::new("banqi.db").exists());
    let beside_itself = std::env::current_exe().unwrap().with_file_name("board.txt");
    assert!(!engine.quirks.has("alone") || beside_itself.exists());
    let board = fs::read_to_string("board.txt").unwrap();
    let lines: Vec<_> = board.lines().collect();
    assert_eq!(lines[2], "* 1 2 2 2 2 2 5 1 2 2 2 2 2 5");
    assert_eq!(lines[3..11], ["* X X X X"; 8]);
    let moves = lines[13..]
        .iter()
        .take_while(|line| **line != "* Comment 0 0");
    let plies = moves.flat_map(|line| line.split(' ').skip(2));
    let plies: Vec<Ply> = plies.map(|ply| ply.parse().unwrap()).collect();
    let first = match plies.first() {
        Some(Ply::Flip(_, piece)) => u8::from(piece.color == Color::Black),
        _ => 2,
    };
    assert_eq!(lines[11], format!("* first {first}"));
    for ply in plies {
        engine.play(ply);
    }

    let answer = match engine.choose() {
        _ if engine.quirks.has("mute") => return,
        _ if engine.quirks.has("resign") => "2\n".into(),
        Some(Action::Move(from, to)) => format!("0\r\n{from}\r\n{to}\r\n"),
        Some(Action::Flip(at)) => format!("1\n{at}\n?!\n"),
        None => "a1".into(),
    };
    assert_eq!(
        fs::read_to_string("board.txt").unwrap(),
        board,
        "another game shares the folder"
    );
    fs::write("move.txt", engine.quirks.mark().to_owned() + &answer).unwrap();
}
