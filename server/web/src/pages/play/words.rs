//! What the page says to a person who plays, in both languages.

use std::collections::BTreeMap;

use banqi_rules::{Piece, Reason};
use maud::{Markup, html};

use crate::pages::frame::Frame;
use crate::pages::{board, words};

/// The texts that the script shows, as JSON by their keys. `{}` stands for a name or a reason.
pub(super) fn for_script(frame: &Frame) -> String {
    let texts = [
        ("you", "You", "你"),
        ("connecting", "Connecting…", "連線中…"),
        ("waiting", "Waiting for a game…", "等待對局…"),
        (
            "invited",
            "Start when you are ready to be paired.",
            "準備好後請按開始，即可配對。",
        ),
        (
            "offered",
            "Your game against {} is ready.",
            "你與 {} 的棋局已就緒。",
        ),
        ("gathering", "{} is getting ready…", "{} 準備中…"),
        (
            "first_turn",
            "Your turn. The piece that you flip is your colour.",
            "輪到你。翻出的棋子就是你的顏色。",
        ),
        ("red_turn", "Your turn. You are red.", "輪到你。你執紅。"),
        (
            "black_turn",
            "Your turn. You are black.",
            "輪到你。你執黑。",
        ),
        ("thinking", "{} is thinking…", "{} 思考中…"),
        ("won", "You won: {}.", "你贏了：{}。"),
        ("lost", "You lost: {}.", "你輸了：{}。"),
        ("drawn", "A draw: {}.", "和棋：{}。"),
        ("void", "No result: {}.", "沒有結果：{}。"),
        ("over", "The tournament is over.", "賽事已結束。"),
        (
            "replaced",
            "You are playing in another window.",
            "你正在另一個視窗對弈。",
        ),
        (
            "busy",
            "No seat is free here just now. Trying again…",
            "目前沒有空位，正在重試…",
        ),
        ("refused", "The server says: {}", "伺服器回應：{}"),
        ("X", "face down", "暗子"),
        ("-", "empty", "空格"),
        ("red", "red {}", "紅{}"),
        ("black", "black {}", "黑{}"),
        ("K", "king", "帥"),
        ("G", "guard", "仕"),
        ("M", "minister", "相"),
        ("R", "rook", "俥"),
        ("N", "knight", "傌"),
        ("C", "cannon", "炮"),
        ("P", "pawn", "兵"),
    ];
    let texts = texts.map(|(key, english, chinese)| (key, frame.t(english, chinese)));
    let reasons = Reason::ALL
        .iter()
        .map(|&reason| (reason.as_str(), words::reason(frame, reason)));
    let all: BTreeMap<_, _> = texts.into_iter().chain(reasons).collect();
    serde_json::to_string(&all).unwrap_or_default()
}

pub(super) fn about_opponent(frame: &Frame, name: &str) -> &'static str {
    match name {
        "random" => frame.t(
            "Plays anything at all. Good for learning the rules.",
            "完全隨機，適合熟悉規則。",
        ),
        "greedy" => frame.t(
            "Takes what it can, and hardly looks ahead.",
            "見子就吃，幾乎不往後想。",
        ),
        "alphabeta-weak" => frame.t("Looks a few plies ahead.", "會往後算幾手。"),
        "mcts" => frame.t(
            "Tries out thousands of continuations.",
            "會模擬數千種後續變化。",
        ),
        "alphabeta" => frame.t("A serious opponent.", "不容小覷的對手。"),
        "alphabeta-strong" => frame.t("Thinks for up to a second.", "每手最多想一秒。"),
        "zero" => frame.t(
            "Taught itself the game, as AlphaZero did. Very strong.",
            "像 AlphaZero 一樣自學成才，棋力很強。",
        ),
        "nnue" => frame.t(
            "Looks far ahead, and judges with a neural network. Very strong.",
            "算得很深，並以神經網路判斷局勢，棋力很強。",
        ),
        _ => "",
    }
}

pub(super) fn rules(frame: &Frame) -> Markup {
    let letters: Vec<_> = Piece::all().map(Piece::letter).collect();
    html! {
        details #rules {
            summary { (frame.t("The rules in short", "規則簡介")) }
            p { (frame.t(
                "On your turn, flip a face-down piece, or move one of yours one square up, down or sideways. \
                 The first piece that is flipped gives its player that colour. Whoever cannot act has lost.",
                "輪到你時，可以翻開一枚暗子，或將己方棋子上下左右移動一格。第一枚翻出的棋子決定翻子者的顏色。無棋可走者判負。",
            )) }
            @for side in letters.chunks(letters.len() / 2) {
                p .ranks { @for &letter in side { (board::piece(letter)) } }
            }
            p { (frame.t(
                "A piece captures an enemy of its own rank or lower, and these are the ranks from the highest. \
                 But the pawn, the last, captures the king, the first, which cannot capture it. \
                 The cannon, the last but one, captures any piece along a line, and only by jumping exactly one other.",
                "棋子可以吃同級或較低級的敵子，上面由左至右為由高到低。但兵（卒）可以吃帥（將），帥（將）不能吃兵（卒）。\
                 炮（包）必須恰好隔一枚棋子跳吃，可吃同一直線上的任何敵子。",
            )) }
        }
    }
}
