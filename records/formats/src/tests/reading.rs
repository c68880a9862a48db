use std::time::Duration;

use banqi_rules::{BySeat, GameResult};

use super::{OLYMPIAD, read_all, read_one};

const SAMPLE: &str = "[Event \"象棋\"]\n[First \"A\"]\n[Result \"1-0\"]\n\n\
                      1. d1(g) {[%clk 0:14:58.310]} d3(k)\n2. c1(P) 1-0\n";

#[test]
fn report_text_gives_names_and_results() {
    let games: Vec<_> = read_all(OLYMPIAD).into_iter().map(Result::unwrap).collect();
    let facts: Vec<_> = games
        .iter()
        .map(|g| (g.players.clone(), g.result, g.plies.len()))
        .collect();
    let names = |first: &str, second: &str| BySeat::new(Some(first.into()), Some(second.into()));
    assert_eq!(
        facts,
        [
            (names("CLAP_CDC", "alphacat"), GameResult::FirstWins, 245),
            (names("DarkKnight", "CLAP_CDC"), GameResult::Draw, 381),
        ]
    );
}

#[test]
fn the_way_a_file_is_saved_does_not_matter() {
    let clean = read_all(SAMPLE);
    assert_eq!(
        clean[0].as_ref().unwrap().plies[0].clock,
        Some(Duration::from_millis(898_310))
    );
    let utf16: Vec<u8> = format!("\u{feff}{SAMPLE}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();

    assert_eq!(read_all(utf16), clean);
    for variant in [
        format!("\u{feff}{SAMPLE}"),
        format!("My games\n\n{SAMPLE}\nThat is all\n"),
        SAMPLE.replace('\n', "\r\n"),
        SAMPLE.replace('\n', "\r"),
        SAMPLE.replace('\n', " "),
        SAMPLE.replace('\n', " \n\n\t"),
        SAMPLE.replace(". ", "."),
        SAMPLE.replace("%clk ", "%clk\n"),
        SAMPLE.replace("} d3", "} 1... d3"),
        SAMPLE.replace(" 1-0\n", ""),
    ] {
        assert_eq!(read_all(&variant), clean, "{variant}");
    }
}

#[test]
fn a_damaged_game_is_named_and_the_others_are_read() {
    for (damaged, fault) in [
        (
            SAMPLE.replace("d3(k)", "d9(k)"),
            "line 11: ply 2: `d9(k)` is not a ply",
        ),
        (SAMPLE.replace("\"A\"", "A"), "line 8: a tag is written"),
        (
            SAMPLE.replace("\"1-0\"", "\"won\""),
            "line 9: tag Result: `won` is not a result",
        ),
        (
            SAMPLE.replace("(P) 1-0", "(P) 0-1"),
            "line 12: the moves end in 0-1",
        ),
        (
            SAMPLE.replace('}', ""),
            "line 11: this comment is never closed",
        ),
    ] {
        let read = read_all([SAMPLE, &damaged, SAMPLE].concat().replace('\n', "\r\n"));
        assert!(
            matches!(&read[..], [Ok(_), Err(error), Ok(_)] if error.starts_with(fault)),
            "{read:?}"
        );
    }
}

#[test]
fn a_damaged_json_line_is_named_and_the_others_are_read() {
    let text = "{\"plies\":[\"a1(K)\"]}\n{\"plies\":[\"a1\"]}\n{\"plies\":[],\"clocks_ms\":[1]}\n{\"plies\":[]}";
    let read = read_all(text);
    assert!(read[0].is_ok() && read[3].is_ok());
    assert!(
        read[1]
            .as_ref()
            .unwrap_err()
            .starts_with("line 2: `a1` is not a ply")
    );
    assert!(
        read[2]
            .as_ref()
            .unwrap_err()
            .starts_with("line 3: `clocks_ms` has 1 entries for 0")
    );
}

#[test]
fn other_files_are_refused() {
    assert_eq!(read_all(""), []);
    for text in [
        &b"[Event \"x\"]\n[White \"y\"]\n\n1. e4 e5 1-0"[..],
        b"\x89PNG\r\n\x1a\n\0\0\xff",
    ] {
        assert!(
            matches!(&read_all(text)[..], [Err(error)] if error.contains("no dark chess record"))
        );
    }

    let garbled = read_all(b"\xef\xbb\xbf[First \"\xb6\x48\"]\n1. a1(K) *");
    assert!(
        matches!(&garbled[..], [Err(error)] if error.starts_with("line 1: the text is not UTF-8"))
    );
}

#[test]
fn games_without_tags_or_results_stay_apart() {
    assert_eq!(read_all("1. a1(K) a2(k)\n1. b1(P)\n").len(), 2);
}

#[test]
fn odd_tags_are_kept() {
    let record = read_one("[Round \"?\"]\n[Date \"01/02/2024\"]\n[Site \"Web\"]\n1. a1(K) *");
    assert_eq!((record.round, record.started), (None, None));
    assert_eq!(
        record.tags.keys().collect::<Vec<_>>(),
        ["Date", "Round", "Site"]
    );
}

#[test]
fn copies_of_a_game_share_a_fingerprint() {
    let long = read_all(OLYMPIAD).remove(0).unwrap();
    let short = read_one(SAMPLE);
    let renamed = |record: &crate::Record| {
        let mut copy = record.clone();
        copy.players.first = Some("other".into());
        copy.fingerprint()
    };
    assert_eq!(renamed(&long), long.fingerprint());
    assert_ne!(renamed(&short), short.fingerprint());

    let mut with_secret = long.clone();
    with_secret.reveal(banqi_rules::Secret::from_bytes([1; 32]));
    assert_ne!(renamed(&with_secret), with_secret.fingerprint());
}

#[test]
fn a_json_array_is_refused_by_name() {
    for text in [
        "[{\"plies\":[\"a1(K)\"]}]",
        "[\n  {\"plies\":[\"a1(K)\"]}\n]",
    ] {
        assert!(matches!(&read_all(text)[..], [Err(error)] if error.contains("a JSON array")));
    }
}
