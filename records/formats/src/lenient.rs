//! Plies and results as people type them, and as word processors change them.

use banqi_rules::{GameResult, ParseError, Piece, Ply};

/// The simplified and variant characters, after the traditional ones that [`Piece`] knows.
const OTHER_NAMES: [(char, char); 7] = [
    ('帅', 'K'),
    ('将', 'k'),
    ('伡', 'R'),
    ('车', 'r'),
    ('㐷', 'N'),
    ('马', 'n'),
    ('砲', 'c'),
];

fn piece_letter(name: char) -> Option<char> {
    let traditional = Piece::all()
        .find(|piece| piece.character() == name)
        .map(Piece::letter);
    traditional.or_else(|| {
        OTHER_NAMES
            .iter()
            .find(|(other, _)| *other == name)
            .map(|&(_, letter)| letter)
    })
}

/// Turns full-width forms, dashes and Chinese piece names into ASCII.
pub(crate) fn to_ascii(text: &str) -> String {
    let convert = |character| match character {
        '\0'..='\x7f' => character,
        '！'..='～' => char::from_u32(character as u32 - 0xfee0).unwrap_or(character),
        '‐'..='―' | '−' => '-',
        '。' => '.',
        _ => piece_letter(character).unwrap_or(character),
    };
    text.chars().map(convert).collect()
}

pub(crate) fn ply(word: &str) -> Result<Ply, ParseError> {
    word.parse().or_else(|fault| {
        let word = to_ascii(word);
        // The case of a piece's letter is its colour.
        let (squares, piece) = word.split_at(word.find('(').unwrap_or(word.len()));
        (squares.to_ascii_lowercase() + piece)
            .parse()
            .map_err(|_| fault)
    })
}

pub(crate) fn result(word: &str) -> Option<GameResult> {
    match word {
        "0.5-0.5" | "½-½" => Some(GameResult::Draw),
        _ if !word.is_ascii() => {
            let ascii = to_ascii(word);
            if ascii == word { None } else { result(&ascii) }
        }
        // Most words are plies, and a failed parse would build an error message for each.
        _ if word.starts_with(['0', '1', '*']) => word.parse().ok(),
        _ => None,
    }
}

pub(crate) fn has_flip(line: &str) -> bool {
    let line = to_ascii(line);
    let is_flip = |text: &str| matches!(ply(text), Ok(Ply::Flip(..)));
    line.match_indices('(')
        .any(|(at, _)| line.get(at.saturating_sub(2)..at + 3).is_some_and(is_flip))
}

/// `word` without a leading move number such as `12.` or `12...`.
pub(crate) fn without_number(word: &str) -> &str {
    const STOPS: [char; 3] = ['.', '．', '。'];
    let after_digits = word.trim_start_matches(char::is_numeric);
    if after_digits.starts_with(STOPS) {
        after_digits.trim_start_matches(STOPS)
    } else {
        word
    }
}
