use std::time::Duration;

use crate::name::check_new_name;
use crate::{
    Definition, Entrant, PlayerKind, Refusal, Terms, check_continues, check_name, format_clock,
    parse_clock, parse_duration,
};

#[test]
fn times_are_read_as_people_write_them() {
    for (text, ms) in [
        ("15m", 900_000),
        ("0.5s", 500),
        (".5s", 500),
        ("1.5H 30SEC", 5_430_000),
        ("30s1m", 90_000),
        ("1h30m", 5_400_000),
        (" 2 min ", 120_000),
    ] {
        assert_eq!(parse_duration(text), Ok(Duration::from_millis(ms)));
    }
    for text in [
        "",
        "15",
        "1h30",
        "1d",
        "m",
        "-1s",
        "1e3s",
        "1.2.3s",
        "0.0001s",
        "10001h",
        "99999999999999999999h",
        "1分",
    ] {
        assert!(parse_duration(text).is_err(), "{text}");
    }
    assert_eq!(format_clock(parse_clock("60s+0.5s").unwrap()), "1m+500ms");
    assert!(parse_clock("0s+1s").is_err());
}

#[test]
fn differences_name_what_changed() {
    let entrant = |name: &str, bot: Option<&str>| Entrant {
        name: name.into(),
        kind: bot.map_or(PlayerKind::Remote, |bot| PlayerKind::Bot(bot.into())),
        ..Entrant::default()
    };
    let entrants = vec![
        entrant("A", None),
        entrant("B", Some("greedy")),
        entrant("C", None),
    ];
    let stored = Definition {
        name: "T".into(),
        terms: Terms::default(),
        entrants,
    };

    let mut file = stored.clone();
    file.entrants.reverse();
    file.entrants[0].profile.country = Some("TW".into());
    assert_eq!(check_continues(&file, &stored), Ok(()));

    file.terms.rules.no_progress = 60;
    file.entrants = vec![entrant("A", None), entrant("B", None), entrant("D", None)];
    let Err(Refusal::SettingsChanged { differences, .. }) = check_continues(&file, &stored) else {
        panic!("the changes were not noticed");
    };
    assert_eq!(
        differences,
        [
            "no_progress is now 60, but was 180",
            "B is now remote, but was the bot greedy",
            "D is new, and was not entered",
            "C was entered, but is now missing",
        ]
    );
}

#[test]
fn a_new_name_may_hold_nothing_invisible() {
    for name in [
        "A\u{200b}",
        "A\u{202e}B",
        "\u{feff}A",
        "A\u{200d}B",
        "\u{3164}",
        "A\u{2028}B",
    ] {
        let error = check_new_name(name).unwrap_err().to_string();
        assert!(error.contains("invisible character U+"), "{error}");
        assert!(check_name(name).is_ok(), "a stored name must still be read");
    }
    for name in ["暗棋", "Zoë 2", "می\u{200c}رود", "❤\u{fe0f}"] {
        assert_eq!(check_new_name(name), Ok(()));
    }
}

#[test]
fn each_kind_of_player_is_stored_as_it_was_released() {
    let engine = r#"{"engine":{"protocol":"mgtp","command":["./e"],"sha256":null}}"#;
    for stored in ["null", r#"{"bot":"greedy"}"#, engine] {
        let kind: PlayerKind = serde_json::from_str(stored).unwrap();
        assert_eq!(kind.is_remote(), stored == "null");
        assert_eq!(serde_json::to_string(&kind).unwrap(), stored);
    }
}
