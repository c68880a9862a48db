use std::time::Duration;

use banqi_rules::{Repetition, Rules};
use banqi_tournament::{
    Deals, Durability, Format, Terms, Tiebreak, TimeLimits, TokenHash, parse_clock,
};

use crate::{TEMPLATE, TournamentFile};

/// `top` starts on line 2; if it is one line, `bottom` starts on line 8.
fn parse(top: &str, bottom: &str) -> Result<TournamentFile, String> {
    let players = "[[player]]\nname = 'A'\nbot = 'random'\n[[player]]\nname = '暗棋'";
    let text = format!("name = 'T'\n{top}\n{players}\n{bottom}");
    TournamentFile::parse(text.as_bytes(), None).map_err(|error| error.to_string())
}

#[test]
fn the_templates_comments_show_the_defaults() {
    let file = TournamentFile::parse(TEMPLATE.as_bytes(), None).unwrap();
    assert_eq!(file.definition.terms, Terms::default());
    let uncommented = ["cycles", "no_show", "lag", "tiebreaks"]
        .iter()
        .fold(TEMPLATE.to_owned(), |text, key| {
            text.replace(&format!("# {key} ="), &format!("{key} ="))
        });
    assert_eq!(uncommented.len(), TEMPLATE.len() - 8);
    assert_eq!(
        TournamentFile::parse(uncommented.as_bytes(), None),
        Ok(file)
    );
}

#[test]
fn every_key_is_read() {
    let top = "format = 'double-round-robin'\nclock = '60s+0.5s'\nmove_time = '2s'\nopenings = ['b2 b3']\n\
               start = 'auto'\ncycles = 3\n\
               concurrency = 4\nno_show = '1m'\nlag = '20ms'\nseed = 7\ndeals = 'paired'\n\
               trusted = true\ndurability = 'game'\ntiebreaks = ['wins', 'head-to-head']\n\
               [rules]\nno_progress = 60\nrepetition = 'cycle'";
    let file = parse(top, "token = 't'\nauthors = ['X', 'Y']\ncountry = 'TW'").unwrap();
    let terms = Terms {
        format: Format::DoubleRoundRobin,
        cycles: 3,
        sprt: None,
        rules: Rules::new(60, Repetition::Cycle),
        time: TimeLimits::Both(parse_clock("1m+500ms").unwrap(), Duration::from_secs(2)),
        openings: ["b2 b3".parse().unwrap()].into(),
        lag: Duration::from_millis(20),
        deals: Deals::Paired,
        seed: Some(7),
        durability: Durability::Game,
        tiebreaks: vec![Tiebreak::Wins, Tiebreak::HeadToHead],
    };
    assert_eq!(file.definition.terms, terms);
    assert_eq!(
        (file.hosting.concurrency, file.hosting.no_show),
        (Some(4), Duration::from_mins(1))
    );
    assert_eq!(
        file.definition.entrants[1].profile.authors.as_deref(),
        Some("X, Y")
    );
    assert!(file.definition.entrants[1].kind.is_remote());
    assert_eq!(file.player_places[1].line, 22);
    assert_eq!(
        file.hosting.credentials[&file.definition.entrants[1].name].token,
        Some(TokenHash::of("t"))
    );
}

#[test]
fn the_way_a_file_is_saved_does_not_matter() {
    let clean = TournamentFile::parse(TEMPLATE.as_bytes(), None);
    let windows = format!("\u{feff}{}", TEMPLATE.replace('\n', "\r\n"));
    assert_eq!(TournamentFile::parse(windows.as_bytes(), None), clean);
    let utf16: Vec<_> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(TournamentFile::parse(&utf16, None), clean);
    let big5 = TournamentFile::parse(b"\nname = '\xb6\x48'", None).unwrap_err();
    assert_eq!(
        big5.to_string(),
        "line 2: the text is not UTF-8; save the file as UTF-8"
    );
}

#[test]
#[expect(clippy::too_many_lines, reason = "it is one table of cases")]
fn a_fault_is_given_with_its_line_and_its_mend() {
    let with_wide_space = parse("clock =\u{3000}'1m'", "").unwrap_err();
    assert!(with_wide_space.ends_with("has the space U+3000, so type a plain one"));

    for (top, bottom, fault) in [
        (
            "clok = '1m'",
            "",
            "line 2: unknown key \"clok\"; did you mean `clock`?",
        ),
        (
            "",
            "lag = '1s'",
            "line 8: unknown key \"lag\"; it belongs at the top of the file",
        ),
        (
            "no_progress = 60",
            "",
            "line 2: unknown key \"no_progress\"; it belongs under [rules]",
        ),
        (
            "",
            "zzz = 1",
            "line 8: unknown key \"zzz\"; the keys here are name, bot",
        ),
        (
            "clock = 900",
            "",
            "line 2: clock: write this in quotes, such as \"15m\"",
        ),
        ("clock = '900'", "", "line 2: clock: \"900\" is not a time"),
        ("clock = 15m", "", "line 2: this is not TOML"),
        (
            "cycles = 0",
            "",
            "line 2: cycles: write a whole number from 1",
        ),
        (
            "format = 'knockout'",
            "",
            "line 2: format: use \"double-round-robin\"",
        ),
        (
            "rounds = 1",
            "",
            "line 2: rounds: this needs format = \"swiss\"",
        ),
        (
            "format = 'swiss'\nrounds = 2",
            "",
            "line 3: rounds: write a whole number from 1 to 1",
        ),
        (
            "format = 'swiss'\ncycles = 2",
            "",
            "line 3: cycles: a Swiss has `rounds` instead",
        ),
        (
            "format = 'gauntlet'",
            "",
            "line 2: format: put anchor = true or baseline = true under",
        ),
        (
            "",
            "anchor = true",
            "line 8: anchor: this needs format = \"gauntlet\"",
        ),
        (
            "no_show = '0s'",
            "",
            "line 2: no_show: nobody could be ready",
        ),
        (
            "tiebreaks = ['wins', 'wins']",
            "",
            "line 2: tiebreaks: wins is listed twice",
        ),
        (
            "seed = 1",
            "",
            "line 2: seed: a remote player could guess the seed",
        ),
        (
            "deals = 'paired'",
            "",
            "line 2: deals: a remote player could remember",
        ),
        (
            "",
            "[rules]\nrepetition = 'both'",
            "line 9: repetition: use \"position\" or \"cycle\"",
        ),
        ("", "bot = 'deep'", "line 8: bot: there is no bot \"deep\""),
        (
            "",
            "bot = 'random'\ntoken = 't'",
            "line 9: token: this player already has `bot`",
        ),
        (
            "",
            "command = './e -x'",
            "line 8: command: write this as a list",
        ),
        (
            "",
            "command = ['e']\nprotocol = 'gtp'",
            "line 9: protocol: use \"mgtp\" or",
        ),
        (
            "",
            "protocol = 'mgtp'",
            "line 8: protocol: this is for an engine",
        ),
        (
            "",
            "command = ['e']\ntoken = 't'",
            "line 9: token: this player already has `command`",
        ),
        (
            "",
            "token_sha256 = 'ab'",
            "line 8: token_sha256: write the 64 hex digits",
        ),
        (
            "",
            "[[player]]\nname = 'A'",
            "line 9: name: A is already entered on line 4",
        ),
        (
            "",
            "[[player]]\nbot = 'random'",
            "line 8: this player has no name",
        ),
        (
            "",
            "[[player]]\nname = \"a\\nb\"",
            "line 9: name: \"a\\nb\" holds a control character",
        ),
        (
            "cycles = 500000",
            "[[player]]\nname = 'C'",
            "line 2: cycles: 3 players would play 3000000",
        ),
    ] {
        let error = parse(top, bottom).unwrap_err();
        assert!(error.starts_with(fault), "{error}");
    }
    assert!(
        TournamentFile::parse(b"", None)
            .unwrap_err()
            .message
            .contains("needs two players")
    );
}

#[test]
fn a_windows_path_in_double_quotes_is_refused_with_its_mend() {
    for (keys, cause) in [
        (r#"command = ["C:\Users\a\e.exe"]"#, "this is not TOML"),
        (r#"command = ["C:\Games\a.exe"]"#, "this is not TOML"),
        (r#"command = ["a", "\\nas\share"]"#, "this is not TOML"),
        (r#"dir = "C:\temp\""#, "this is not TOML"),
        // These are TOML, but not what was meant.
        (r#"command = ["C:\temp\bot.exe"]"#, r"character '\t'"),
        (r#"command = ["bin\engine.exe"]"#, r"character '\u{1b}'"),
        ("dir = \".\\new\"\ncommand = ['e']", r"character '\n'"),
    ] {
        let error = parse("", keys).unwrap_err();
        assert!(error.starts_with("line 8: "), "{error}");
        assert!(error.contains(cause), "{error}");
        assert!(error.contains("double each backslash"), "{error}");
    }

    let unrelated = parse("", r#"command = ["C:\\bot.exe" 'a']"#).unwrap_err();
    assert!(!unrelated.contains("backslash"), "{unrelated}");
}

#[test]
fn both_mends_of_a_windows_path_work() {
    let doubled = parse("", r#"command = ["C:\\temp\\bot.exe", "C:\\new"]"#).unwrap();
    let quoted = parse("", r"command = ['C:\temp\bot.exe', 'C:\new']").unwrap();
    assert_eq!(doubled, quoted);
    assert_eq!(quoted.warnings, []);
}

#[test]
fn an_argument_keeps_its_escapes_but_draws_a_warning() {
    let file = parse("", r#"command = ["e", "--book", "data\new.bin"]"#).unwrap();
    let engine = file.definition.entrants[1].kind.to_string();
    assert!(engine.contains(r#""data\new.bin""#), "{engine}");
    assert_eq!(file.warnings.len(), 1);
    let warning = file.warnings[0].to_string();
    assert!(
        warning.starts_with(r#"line 8: command: a backslash in "data\new.bin" stands for"#),
        "{warning}"
    );

    let script = parse("", r#"command = ["sh", "-c", """cd a\n./e"""]"#).unwrap();
    assert_eq!(script.warnings, []);
}
