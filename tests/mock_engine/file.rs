//! A process for each move, which reads `board.txt` and writes `move.txt`.

use std::fs;
use std::path::Path;

use banqi_rules::{Action, Color, Piece, Ply, Position};

use crate::board::letters;
use crate::engine::Engine;

pub(crate) fn serve(engine: &mut Engine) {
    assert!(!Path::new("move.txt").exists());
    assert!(!engine.quirks.has("alone") || !Path::new("banqi.db").exists());
    let beside_itself = std::env::current_exe().unwrap().with_file_name("board.txt");
    assert!(!engine.quirks.has("alone") || beside_itself.exists());
    let board = fs::read_to_string("board.txt").unwrap();
    let lines: Vec<_> = board.lines().collect();
    assert_eq!(lines[2..11], start_lines(&engine.position));
    let moves = lines[13..]
        .iter()
        .take_while(|line| **line != "* Comment 0 0");
    let plies = moves.flat_map(|line| line.split(' ').skip(2));
    let plies: Vec<Ply> = plies.map(|ply| ply.parse().unwrap()).collect();
    let first = match (engine.position.side_to_move(), plies.first()) {
        (Some(color), _) => u8::from(color == Color::Black),
        (None, Some(Ply::Flip(_, piece))) => u8::from(piece.color == Color::Black),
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

/// The counts of the pieces, and the ranks from the top.
fn start_lines(start: &Position) -> Vec<String> {
    let counts = Piece::all().map(|piece| start.alive(piece).to_string());
    let squares: Vec<_> = letters(start).chars().map(String::from).collect();
    let ranks = squares.chunks(4).rev().map(|rank| rank.join(" "));
    let lines = [counts.collect::<Vec<_>>().join(" ")]
        .into_iter()
        .chain(ranks);
    lines.map(|line| format!("* {line}")).collect()
}
