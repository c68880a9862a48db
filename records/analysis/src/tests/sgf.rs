//! SGF from version 1 to 4, and what collections make of it.

use super::other_games::{facts, read};
use crate::other_games::{GoExclusion, go_exclusion};

fn black(text: &[u8]) -> Vec<String> {
    facts(text, |game| game.heading.players.first.clone().unwrap())
}

#[test]
fn a_game_may_have_every_form_that_the_standard_allows() {
    for text in [
        "(;RE[B+R];B[pd];W[])",
        "(\nRE[B+R]\n;B[pd];W[tt])",
        " (\r\n; RE \u{b}[B+] ; B [pd] ( ; W [] ) (;W[aa]) )",
        "(;REsult[B+0.5];Black[pd];White[tt])",
        "From: Ash (a friend)\n\n(;RE[B+T]C[:(\\];B[aa\\]\\\\];B[p\\\nd];W[])\nBye (for now",
    ] {
        assert_eq!(read(text.as_bytes()), ["pd tt 1-0"], "{text}");
    }
    assert_eq!(
        read(b"(;B[aa])\nGame 2 (the last\n(;B[bb])"),
        ["aa *", "bb *"]
    );
    assert_eq!(
        black(b"(;PB[Go\\\r\nto\r\nthe\tend\\]])"),
        ["Goto the end]"]
    );
}

#[test]
fn each_game_has_its_own_encoding() {
    // Each of the first two names ends in the byte of a backslash.
    let big5 = b"(;PB[\xa6\xa8\xa5\x5c]CA[Big5];B[pd])";
    let shift_jis = b"(;CA[Shift_JIS]PB[\x95\x5c];B[pd])";
    let utf8 = "(;CA[UTF-8]PB[é];B[pd])".as_bytes();
    let collection = [big5, &shift_jis[..], utf8].concat();
    assert_eq!(black(&collection), ["成功", "表", "é"]);
    assert_eq!(read(&collection), ["pd *"; 3]);

    assert_eq!(
        read(b"(;PB[\xb3\x5c\xa6\xa8\xa5\x5c];B[pd];W[dd])"),
        ["pd dd *"]
    );
    let wrongly_declared = read(b"(;CA[UTF-8]PB[\xa6\xa8\xa5\x5c];B[pd];W[dd])");
    assert!(wrongly_declared[0].contains("does not fit its encoding"));
}

#[test]
fn results_are_read_in_words_too() {
    for (results, expected) in [
        (
            "B+Resign|b+3.5|黑中盘胜|黒中押し勝ち|흑 불계승|白中盘负|白超时，黑胜|White resigns",
            "1-0",
        ),
        ("W+F|白胜2目半|白勝|黑認輸|White wins by 2", "0-1"),
        ("0|Draw|Jigo|和棋", "1/2-1/2"),
        ("Void|?|", "*"),
        ("Black|2.5", "not understood"),
    ] {
        for result in results.split('|') {
            let found = facts(format!("(;RE[{result}])").as_bytes(), |game| {
                let known = game.unknown_result.is_none();
                if known {
                    game.heading.result.as_str()
                } else {
                    "not understood"
                }
            });
            assert_eq!(found, [expected], "{result}");
        }
    }
}

#[test]
fn what_is_no_even_game_of_go_is_marked() {
    let exclusion = |root: &str| {
        let text = format!("(;{root}{})", ";B[aa];W[bb]".repeat(15));
        facts(text.as_bytes(), go_exclusion)[0]
    };
    assert_eq!(exclusion("GM[1]SZ[19:19]HA[0]AB[]"), None);
    assert_eq!(exclusion("SZ[19:9]"), Some(GoExclusion::OtherBoard));
    assert_eq!(exclusion("AB[aa:bb]"), Some(GoExclusion::Handicap));
    assert_eq!(exclusion("W[cc]"), Some(GoExclusion::OutOfTurn));
    assert_eq!(facts(b"(;GM[11];B[a10])", |game| game.is_variant), [true]);

    let merged = b"(;B[aa](;PB[A]RE[B+];W[bb])(;PB[C]RE[W+];W[cc])(;W[dd]))";
    assert_eq!(facts(merged, |game| game.merged_games), [1]);
}

#[test]
fn the_first_of_several_dates_is_the_start() {
    let text = b"(;DT[1996-05-06,07])(;DT[1996-05,06])(;DT[1996])";
    let starts = facts(text, |game| {
        game.heading.started.unwrap().to_string()[..10].to_owned()
    });
    assert_eq!(starts, ["1996-05-06", "1996-05-01", "1996-01-01"]);
}
