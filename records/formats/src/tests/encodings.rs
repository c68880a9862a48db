use std::io::{self, Read};

use encoding_rs::{BIG5, EUC_KR, GBK, SHIFT_JIS, WINDOWS_1251, WINDOWS_1252};

use super::{read_all, read_one};
use crate::{Encoding, Format, Reader, Record};

fn game_of(name: &str) -> String {
    format!("[First \"{name}\"]\n1. a1(K) *\n")
}

#[test]
fn text_as_people_type_it_gives_the_same_game() {
    let clean = "Game 1: 暗棋大師 vs. 深藍 1-0\n1. d1(g) d3(K) 2. d1-d2 c1(r)\n";
    let typed = "標題\n\nGame 1: 暗棋大師 vs. 深藍 1–0 1.D1（士）\nd3(帥) ２．D1–D2 c1(車) 1－0";
    for bytes in [
        typed.as_bytes(),
        &BIG5.encode(clean).0,
        &GBK.encode(typed).0,
    ] {
        assert_eq!(read_all(bytes), read_all(clean));
    }
}

#[test]
fn a_short_name_shows_its_encoding_however_late_it_comes() {
    for (name, encoding) in [
        ("大山", BIG5),
        ("小明", BIG5),
        ("許成功", BIG5),
        ("暗棋大师", GBK),
        ("Müller", WINDOWS_1252),
        ("Карпов", WINDOWS_1251),
        ("やまだ", SHIFT_JIS),
        ("이창호", EUC_KR),
    ] {
        let text = game_of(&"a".repeat(900)).repeat(200) + &game_of(name);
        let (bytes, ..) = encoding.encode(&text);
        let mut reader = Reader::new(&bytes[..]);

        let last = reader.by_ref().last().unwrap().unwrap();
        assert_eq!(last.players.first.as_deref(), Some(name));
        assert_eq!(reader.encoding_taken(), Some(Encoding(encoding)));
    }
}

#[test]
fn no_character_is_lost_between_two_reads() {
    let text = game_of(&"暗棋大師".repeat(80)).repeat(600);
    let utf16 = format!("\u{feff}{text}");
    let utf16: Vec<_> = utf16.encode_utf16().flat_map(u16::to_be_bytes).collect();
    let expected = vec![Ok(read_one(&game_of(&"暗棋大師".repeat(80)))); 600];
    for bytes in [text.as_bytes(), &utf16, &BIG5.encode(&text).0] {
        assert!(read_all(bytes) == expected);
    }
}

#[test]
fn an_engines_output_has_no_say_in_the_encoding() {
    let game = "* 暗棋大師 vs B\n* 1 2 2 2 2 2 5 1 2 2 2 2 2 5\n* 1. a1(K)\n###\n";
    for bytes in [game.as_bytes(), &BIG5.encode(game).0] {
        assert_eq!(read_all([bytes, b"\xcc\xff\x80"].concat()), read_all(game));
    }
}

#[test]
fn bytes_that_do_not_fit_damage_only_their_own_game() {
    let sound = game_of("\u{fffd}");
    let garbled = b"[First \"\xb0\"] 1. a1(K) *\n";
    let read = read_all([b"\xef\xbb\xbf", &garbled[..], sound.as_bytes()].concat());
    assert!(matches!(&read[..], [Err(cause), Ok(_)] if cause.contains("name its encoding")));

    let gbk: Encoding = "gbk".parse().unwrap();
    assert!(
        Reader::new(&garbled[..])
            .encoding(gbk)
            .next()
            .unwrap()
            .is_err()
    );
}

#[test]
fn utf_16_without_a_mark_must_be_named() {
    let bytes: Vec<_> = game_of("A")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    assert!(matches!(&read_all(&bytes)[..], [Err(cause)] if cause.contains("utf-16le")));

    let utf16: Encoding = "utf-16le".parse().unwrap();
    let named = Reader::new(&bytes[..]).encoding(utf16).next().unwrap();
    assert_eq!(named.unwrap(), read_one(&game_of("A")));
}

#[test]
fn the_games_before_a_failure_of_the_input_are_read() {
    struct Failing;
    impl Read for Failing {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            Err(io::Error::other("cut short"))
        }
    }

    let read: Vec<_> = Reader::new(game_of("A").as_bytes().chain(Failing)).collect();
    assert!(matches!(&read[..], [Ok(_), Err(cause)] if cause.to_string().contains("cut short")));
}

#[test]
fn names_are_composed_in_every_format() {
    let mut record = read_one("1. a1(K) *");
    record.players.first = Some("Zoe\u{301}".into());
    for format in [
        Format::Cdc,
        Format::JsonLines,
        Format::Csv,
        Format::Platform,
    ] {
        let Record { players, .. } = read_one(&(format.header() + &format.write(&record)));
        assert_eq!(players.first.as_deref(), Some("Zo\u{e9}"));
    }

    let tagged = "[Event \"N\"] [Second \"N\"] [Bye \"N\"] 1. a1(K) *";
    assert_eq!(
        read_one(&tagged.replace('N', "e\u{301}")),
        read_one(&tagged.replace('N', "\u{e9}"))
    );
}
