//! A subset of UCI. Each turn brings a whole position.

use std::io::stdin;

use banqi_rules::{Action, Ply, Position, Square};

use crate::engine::Engine;

const OWN_LETTERS: &str = "GAERHCSgaerhcsX";
const BANQI_LETTERS: &str = "KGMRNCPkgmrncpX";

pub(crate) fn serve(engine: &mut Engine) {
    let mut turns = 0;
    for line in stdin().lines() {
        let line = line.unwrap();
        let mark = engine.quirks.mark();
        match line.split(' ').collect::<Vec<_>>()[..] {
            ["uci"] => println!("id name Mock\n{mark}uciok"),
            ["ucinewgame"] => {}
            ["isready"] => println!("{mark}readyok"),
            [
                "position",
                "fen",
                board,
                side,
                pool,
                "0",
                number,
                ref rest @ ..,
            ] => {
                assert!(number.parse::<u32>().unwrap() > 0);
                let mut position = position(board, side, pool);
                for name in rest.iter().skip(1) {
                    let ply = Ply::Move(square(&name[..2]), square(&name[2..]));
                    position = position.play(ply).unwrap();
                }
                engine.set_up(position, 2 * turns);
                turns += 1;
            }
            ["go", "movetime", time] => {
                assert!(time.parse::<u32>().unwrap() > 0);
                println!("info depth 1\nbestmoves come next");
                let name = |at: Square| format!("{}{}", char::from(b'a' + at.rank()), at.file());
                match engine.choose() {
                    Some(Action::Flip(at)) => println!("{mark}bestmove {0}{0}", name(at)),
                    Some(Action::Move(from, to)) => {
                        println!("{mark}bestmove {}{}", name(from), name(to));
                    }
                    None => println!("{mark}bestmove z9??"),
                }
            }
            ["quit"] => return,
            _ => panic!("{line:?} is no command"),
        }
    }
}

fn square(name: &str) -> Square {
    let name = name.as_bytes();
    Square::new(name[1] - b'0', name[0] - b'a').unwrap()
}

fn translate(letter: char) -> &'static str {
    &BANQI_LETTERS[OWN_LETTERS.find(letter).unwrap()..][..1]
}

fn position(board: &str, side: &str, pool: &str) -> Position {
    // Each empty square becomes a run of its own, so that the rows can be turned.
    let cells = |cell: char| match cell.to_digit(10) {
        Some(run) => "1".repeat(run as usize),
        None => translate(cell).to_owned(),
    };
    let files: Vec<String> = board
        .rsplit('/')
        .map(|row| row.chars().map(cells).collect())
        .collect();
    let rank = |rank: usize| {
        let squares: String = files.iter().map(|file| &file[rank..=rank]).collect();
        squares
            .replace("1111", "4")
            .replace("111", "3")
            .replace("11", "2")
    };
    let ranks: Vec<_> = (0..8).rev().map(rank).collect();

    let pieces = |pair: &[u8]| translate(pair[0].into()).repeat((pair[1] - b'0').into());
    let pool = match pool {
        "-" => "-".into(),
        _ => pool.as_bytes().chunks(2).map(pieces).collect::<String>(),
    };
    format!("{} {side} {pool}", ranks.join("/"))
        .parse()
        .unwrap()
}
