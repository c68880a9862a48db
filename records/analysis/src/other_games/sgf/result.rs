//! The result of a game of Go, as the standard writes it and as collections from East Asia do.

use banqi_rules::{GameResult, Seat};

/// Black moves first. The words are in English, Chinese, Japanese and Korean.
const COLORS: [(&str, Seat); 8] = [
    ("black", Seat::First),
    ("黑", Seat::First),
    ("黒", Seat::First),
    ("흑", Seat::First),
    ("white", Seat::Second),
    ("白", Seat::Second),
    ("백", Seat::Second),
    ("先番", Seat::First),
];
const WINS: [&str; 8] = ["win", "won", "+", "胜", "勝", "승", "赢", "贏"];
const LOSES: [&str; 11] = [
    "resign", "lose", "lost", "负", "負", "败", "敗", "패", "输", "輸", "投了",
];
const DRAWS: [&str; 9] = [
    "0",
    "draw",
    "jigo",
    "和",
    "和棋",
    "和局",
    "持碁",
    "ジゴ",
    "무승부",
];
const NO_RESULTS: [&str; 10] = [
    "",
    "?",
    "void",
    "unknown",
    "unfinished",
    "无胜负",
    "無勝負",
    "打挂",
    "打掛",
    "打ち掛け",
];

/// Returns `None` for a result that is not understood.
pub(super) fn parse(text: &str) -> Option<GameResult> {
    let text = text.to_lowercase();
    if DRAWS.contains(&text.as_str()) {
        return Some(GameResult::Draw);
    }
    if NO_RESULTS.contains(&text.as_str()) {
        return Some(GameResult::Unfinished);
    }

    let winner = match text.split(['+', '＋']).next().map(str::trim) {
        Some("b") => Seat::First,
        Some("w") => Seat::Second,
        _ => subject_of(&WINS, &text).or_else(|| Some(!subject_of(&LOSES, &text)?))?,
    };
    Some(GameResult::win_for(winner))
}

/// The colour that is named last before the first of `verbs`, as Black is in `白超时，黑胜`.
fn subject_of(verbs: &[&str], text: &str) -> Option<Seat> {
    let verb = verbs.iter().filter_map(|verb| text.find(verb)).min()?;
    let mentions = COLORS
        .iter()
        .filter_map(|&(word, seat)| Some((text[..verb].rfind(word)?, seat)));
    let (_, seat) = mentions.max_by_key(|&(at, _)| at)?;
    Some(seat)
}
