//! PGN's import format, and what people and their programs make of it.

use super::other_games::{facts, read};

const TAGS: &str = "[White \"A\"]\n[Black \"B\"]\n\n";

#[test]
fn move_text_may_have_every_form_that_the_standard_allows() {
    for text in [
        "1. e4 e5 2. Nf3 *",
        "1 e4 e5 2 Nf3 *",
        "e4 e5 Nf3 *",
        "1 . e4 1 ... e5 2....Nf3*",
        "1.e4$1 e5$2$14 2.Nf3!?{good}*",
        "1.\u{b}Pe4\te5<reserved>2.♘f3 *",
        "1. e4 {a ; b { c\n[White \"quoted\"]\n} e5 ; {\n%1. d4\n2. Nf3 *",
        "1. e4 {[\n%clk 0:01]}e5(1...c5 1-0(1...e6))2.Nf3 *",
    ] {
        assert_eq!(
            read(format!("{TAGS}{text}").as_bytes()),
            ["e4 e5 Nf3 *"],
            "{text}"
        );
    }
}

#[test]
fn move_text_may_be_as_a_word_processor_leaves_it() {
    let clean = "1. e4 Nf6 2. e5 d5 3. exd6 e6 4. Nf3 Be7 5. Be2 O-O 6. O-O 1/2-1/2";
    for typed in [
        "1. e2–e4 Ng8-f6 2. e5 2… d5 3. e×d6 e.p. e6 ± 4. Nf3 +- Be7 5. Be2 O–O 6.0–0 ½–½",
        "1.\u{a0}e4 Nf6 2. e5 d5 3. exd6e.p. e6 4. Nf3 !? Be7 5. Be2 0-0 6. o-o 1/2",
    ] {
        assert_eq!(read(typed.as_bytes()), read(clean.as_bytes()), "{typed}");
    }
    assert_eq!(
        read("1. e4 O–O 1–0".as_bytes()),
        ["line 1: ply 2: `O–O` is not a legal move"]
    );
    assert_eq!(
        read(b"1. e4 -- 2. d4 *"),
        ["line 1: ply 2: `--` is not a legal move"]
    );
}

#[test]
fn tags_may_share_lines_and_span_them() {
    for (tags, name) in [
        ("[Event \"x\"][White\"A\"] [Black \"B\"]", "A"),
        ("[\nWhite\n\n\"A\"\n]", "A"),
        ("[ White \"\\\"A\\\"] \\\\\" ]", "\"A\"] \\"),
        ("[White \"A \"the Great\" B\"]", "A \"the Great\" B"),
        ("[Site \"C:\\\"]\n[White “A”]", "A"),
    ] {
        let text = format!("{tags} 1. e4 1-0 {tags} 1. d4 0-1");
        let names = facts(text.as_bytes(), |game| {
            game.heading.players.first.clone().unwrap()
        });
        assert_eq!(names, [name; 2], "{tags}");
    }
}

#[test]
fn a_tag_that_never_ends_is_given_up() {
    let text = format!("{TAGS}[Event \"{}1. e4 *\n1. d4 *", "x\"\n".repeat(4));
    assert_eq!(
        read(text.as_bytes()),
        ["line 7: a tag is written [Name \"value\"]", "d4 *"]
    );
}

#[test]
fn games_stay_apart() {
    let text = "My [best] games\n[Event \"a\"]\n[Result \"1-0\"]\n[Event \"b\"]\n[Result \"0-1\"]\n\
                1. e4 * (on time)\nA remark\n1 d4 1-0 1 c4 0-1\n\
                [Result \"0-0\"]\n0-0\n[Event \"c\"]\n1. e4 {open\n\n[Event \"d\"]\n1. f4";
    assert_eq!(
        read(text.as_bytes()),
        [
            " 1-0",
            "e4 0-1",
            "d4 1-0",
            "c4 0-1",
            " 0-0",
            "line 12: a comment or a variation is never closed",
            "f4 *"
        ]
    );
}

#[test]
fn variants_and_other_positions_are_marked() {
    let start = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w";
    for (tag, is_variant, has_setup) in [
        ("Variant \"Standard\"".into(), false, false),
        ("Variant \"Chess960\"".into(), true, false),
        (format!("FEN \"{start} KQkq - 0 1\""), false, false),
        (format!("FEN \"{start} - - 0 1\""), false, true),
    ] {
        let text = format!("[{tag}]\n{TAGS}1. e4 *");
        let marks = facts(text.as_bytes(), |game| (game.is_variant, game.has_setup));
        assert_eq!(marks, [(is_variant, has_setup)], "{tag}");
    }
}

#[test]
fn a_partial_date_is_its_first_day() {
    let text = "[Date \"1993.??.??\"] 1. e4 * [Date \"????.??.??\"] 1. e4 *";
    let starts = facts(text.as_bytes(), |game| {
        game.heading.started.map(|at| at.to_string())
    });
    assert_eq!(starts, [Some("1993-01-01T00:00:00Z".into()), None]);
}

#[test]
fn nesting_and_moves_are_limited() {
    let nested = format!("1. e4 {}{}", "(".repeat(10_001), ")".repeat(10_001));
    assert_eq!(
        read(nested.as_bytes()),
        ["line 1: variations are nested over 10000 deep"]
    );

    let long = format!("1. {}*", "Nf3 Nf6 Ng1 Ng8 ".repeat(25_001));
    assert_eq!(
        read(long.as_bytes()),
        ["line 1: the game has over 100000 moves"]
    );
}
