//! A move as files spell it.

use cozy_chess::util::parse_san_move;
use cozy_chess::{Board, Move};

use crate::other_games::game::is_dash;

/// `word` without a move number, which may have any number of periods, or none.
pub(super) fn without_number(word: &str) -> &str {
    // Castling is often written with zeros, and no move has that number.
    let is_castling = word
        .strip_prefix('0')
        .is_some_and(|rest| rest.starts_with(|next: char| next == '-' || is_dash(next)));
    if is_castling {
        return word;
    }
    word.trim_start_matches(|c: char| c.is_ascii_digit())
        .trim_start_matches(['.', '…'])
}

/// Whether `word` holds no move, but only such signs as `!?`, `+-`, `±` or `e.p.`.
pub(super) fn is_annotation(word: &str) -> bool {
    let is_null_move = word == "--";
    let is_sign = |c: char| !c.is_alphanumeric() && c != char::REPLACEMENT_CHARACTER;
    (word.chars().all(is_sign) && !is_null_move)
        || matches!(word.trim_end_matches('+'), "e.p." | "ep" | "N")
}

/// The legal move that `word` stands for, in SAN, with figurines or in the long form `Ng1-f3`.
pub(super) fn parse(board: &Board, word: &str) -> Option<Move> {
    let read = |text: &str| {
        let played = parse_san_move(board, text).ok()?;
        board.is_legal(played).then_some(played)
    };
    read(word).or_else(|| read(&plain(word)))
}

fn plain(word: &str) -> String {
    let is_suffix =
        |c: char| !c.is_alphanumeric() && plain_character(c).is_none_or(|plain| plain == c);
    let bare = word.trim_end_matches(is_suffix);
    let bare = bare.trim_end_matches("e.p").trim_end_matches("ep");
    let letters: String = bare.chars().filter_map(plain_character).collect();

    match letters.to_ascii_uppercase().replace('0', "O").as_str() {
        "OO" => "O-O".into(),
        "OOO" => "O-O-O".into(),
        _ => letters,
    }
}

fn plain_character(character: char) -> Option<char> {
    match character {
        '♔' | '♚' => Some('K'),
        '♕' | '♛' => Some('Q'),
        '♖' | '♜' => Some('R'),
        '♗' | '♝' => Some('B'),
        '♘' | '♞' => Some('N'),
        '♙' | '♟' | '-' | ':' | '×' => None,
        _ if is_dash(character) => None,
        _ => Some(character),
    }
}
