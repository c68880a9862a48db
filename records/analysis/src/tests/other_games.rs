use banqi_formats::Decoder;

use crate::other_games::{OtherFormat, OtherGame, least_image};

/// What `fact` says of each game, all of which must be sound.
pub(super) fn facts<T>(text: &[u8], fact: impl Fn(&OtherGame) -> T) -> Vec<T> {
    let mut facts = Vec::new();
    let format = OtherFormat::detect(text).unwrap();
    let keep = |game: Result<&OtherGame, _>| facts.push(fact(game.unwrap()));
    format.read(&mut Decoder::new(text, None), keep).unwrap();
    facts
}

/// Each game's moves and result, or its damage.
pub(super) fn read(text: &[u8]) -> Vec<String> {
    let mut read = Vec::new();
    let ended = OtherFormat::detect(text)
        .unwrap()
        .read(&mut Decoder::new(text, None), |game| {
            read.push(match game {
                Ok(game) => format!(
                    "{} {}",
                    game.moves().collect::<Vec<_>>().join(&b' ').escape_ascii(),
                    game.heading.result
                ),
                Err(damage) => format!("line {}: {damage}", damage.line),
            })
        });
    read.extend(ended.err().map(|fatal| fatal.to_string()));
    read
}

#[test]
fn pgn_gives_main_lines() {
    let text = "[White \"A\"]\n\n1.e4! {a (note\n\
                } e5 (1... c5 {)} (1... e6)) $2 2. Ng1f3+ ; rest\n2...Nc6 1-0\n\
                [White \"B\"]\n1. e4 what 0-1\n[White \"C\"]\n1. d4 (\n[White \"D\"]\n1. c4";
    for ending in ["\n", "\r\n", "\r"] {
        let unclosed = "line 8: a comment or a variation is never closed";
        assert_eq!(
            read(text.replace('\n', ending).as_bytes()),
            [
                "e4 e5 Nf3 Nc6 1-0",
                "line 7: ply 2: `what` is not a legal move",
                unclosed,
                "c4 *"
            ]
        );
    }
}

#[test]
fn sgf_gives_main_lines_and_refuses_endless_nesting() {
    let text = b"(;CA[Shift_JIS]RE[W+R]C[\\](;B[aa\\]\x95\x5c]\
                 ;B[pd](;W[];B[dd](;W[cc])(;W[ee]))(;W[qq]))\n(;B[p])(;B[dd]";
    assert_eq!(
        read(text),
        [
            "pd tt dd cc 0-1",
            "line 2: move 1: `p` is not a point",
            "line 2: the file ends in the middle of this game"
        ]
    );
    assert_eq!(
        read(&b"(;".repeat(20_000)),
        ["line 1: variations are nested over 10000 deep"]
    );
}

#[test]
fn a_line_needs_its_result_and_a_bounded_length() {
    assert_eq!(
        read(b"\xef\xbb\xbfa b 1-0\r\n\r\nc d\n*"),
        [
            "a b 1-0",
            "line 3: the line does not end in 1-0, 0-1, 1/2-1/2 or *",
            " *"
        ]
    );
    assert_eq!(
        read(&[&b"a *\n"[..], &vec![b'x'; 2 << 20]].concat()),
        ["a *", "line 2 is longer than 1048576 bytes"]
    );
    let too_many = "a ".repeat(100_001) + "*";
    assert_eq!(
        read(too_many.as_bytes()),
        ["line 1: the game has over 100000 moves"]
    );
    assert_eq!(read(&b"abc def *\r".repeat(200_000)).len(), 200_000);
}

#[test]
fn later_moves_settle_a_go_games_image() {
    let image =
        |text: &str| least_image(text.split(' ').map(str::as_bytes)).map(|points| points.concat());
    assert_eq!(image("pd tt qf"), Ok(b"ddttcf".to_vec()));
    assert!(image("pd zz").is_err());
}
