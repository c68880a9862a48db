use std::time::Duration;

use crate::{
    Definition, Entrant, Secrets, Terms, double_round_robin, format_clock, parse_clock,
    parse_duration,
};

#[test]
fn times_are_read_as_people_write_them() {
    for (text, ms) in [
        ("15m", 900_000),
        ("0.5s", 500),
        ("1h30m", 5_400_000),
        (" 2 min ", 120_000),
    ] {
        assert_eq!(parse_duration(text), Ok(Duration::from_millis(ms)));
    }
    for text in [
        "",
        "15",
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
        local: bot.map(|bot| crate::Local::Bot(bot.into())),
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
    assert_eq!(file.differences(&stored), [""; 0]);

    file.terms.rules.no_progress = 60;
    file.entrants = vec![entrant("A", None), entrant("B", None), entrant("D", None)];
    assert_eq!(
        file.differences(&stored),
        [
            "no_progress is now 60, but was 180",
            "B is now remote, but was the bot greedy",
            "D is new, and was not entered",
            "C was entered, but is now missing",
        ]
    );
}

#[test]
fn secrets_are_shared_only_by_a_pair_and_repeat_only_with_a_seed() {
    let schedule = double_round_robin(4, 2);
    let draw = |terms: &Terms, mut counter: u8| -> Vec<_> {
        let mut secrets = Secrets::new(terms, || {
            counter += 1;
            [counter; 32]
        });
        schedule
            .iter()
            .enumerate()
            .map(|(number, game)| secrets.for_game(number, game))
            .collect()
    };
    for (paired, seed) in [
        (false, None),
        (true, None),
        (false, Some(1)),
        (true, Some(1)),
    ] {
        let terms = Terms {
            paired,
            seed,
            ..Terms::default()
        };
        let secrets = draw(&terms, 0);
        assert_eq!(secrets == draw(&terms, 100), seed.is_some());
        for (a, b) in (0..schedule.len()).flat_map(|a| (0..a).map(move |b| (a, b))) {
            assert_eq!(
                secrets[a] == secrets[b],
                paired && schedule[a].pair == schedule[b].pair
            );
        }
    }
}
