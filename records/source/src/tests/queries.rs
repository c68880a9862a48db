use banqi_formats::Record;
use banqi_rules::{BySeat, GameId, Seat};

use crate::{GameQuery, TimeSpan};

#[test]
fn a_date_or_time_spans_its_last_unit() {
    for (text, first, last) in [
        ("2026-07-31", "00:00:00", "23:59:59.999999999"),
        ("20260731", "00:00:00", "23:59:59.999999999"),
        ("2026-07-31T14", "14:00:00", "14:59:59.999999999"),
        ("2026-07-31T14:05", "14:05:00", "14:05:59.999999999"),
        ("2026-07-31 14:05Z", "14:05:00", "14:05:59.999999999"),
        ("2026-07-31T14:05+08:00", "06:05:00", "06:05:59.999999999"),
        ("2026-07-31T14:05:09", "14:05:09", "14:05:09.999999999"),
        ("2026-07-31T14:05:09.25", "14:05:09.25", "14:05:09.25"),
    ] {
        let span: TimeSpan = text.parse().unwrap();
        assert_eq!(span.first.to_string(), format!("2026-07-31T{first}Z"));
        assert_eq!(span.last.to_string(), format!("2026-07-31T{last}Z"));
    }
    for text in ["", "soon", "2026-07", "2026-07-32", "2026-07-31T25:00"] {
        assert!(text.parse::<TimeSpan>().is_err(), "{text}");
    }
}

#[test]
fn each_named_player_needs_a_seat_of_its_own() {
    let mut record = Record::default();
    record.players = BySeat::new(Some("A".into()), Some("B".into()));
    let matches = |players: &[&str], seat| {
        let query = GameQuery {
            players: players.iter().map(ToString::to_string).collect(),
            seat,
            ..GameQuery::default()
        };
        query.matches(GameId(1), &record)
    };

    assert!(matches(&["B"], None));
    assert!(matches(&["B", "A"], Some(Seat::Second)));
    assert!(!matches(&["B", "A"], Some(Seat::First)));
    assert!(!matches(&["A", "A"], None));
    assert!(!matches(&["A", "B", "C"], None));
}

#[test]
fn any_condition_but_the_tournament_keeps_part_of_one() {
    let mut query = GameQuery {
        tournaments: vec!["T".into()],
        ..GameQuery::default()
    };
    assert!(!query.keeps_part_of_a_tournament());

    query.ids.push(GameId(3));
    assert!(query.keeps_part_of_a_tournament());
}
