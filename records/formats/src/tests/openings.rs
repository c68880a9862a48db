use super::read_one;
use crate::{Format, Opening, VerifyError};

const SET_POSITION: &str = "1n2/XXM1/1P2/GNk1/1g2/pp2/m1X1/pR1g r Krp";

fn parse(text: &str) -> Result<String, String> {
    let opening = text.parse::<Opening>().map_err(|cause| cause.to_string())?;
    Ok(opening.to_string())
}

#[test]
fn an_opening_may_be_typed_as_move_text_is() {
    for (typed, clean) in [
        ("1. B2, b3", "b2 b3"),
        ("ｂ２　ｂ３", "b2 b3"),
        ("1. b2(p) b3(K) 2. b2-b3", "b2(p) b3(K) b2-b3"),
        (SET_POSITION, SET_POSITION),
    ] {
        assert_eq!(parse(typed).as_deref(), Ok(clean));
    }
}

#[test]
fn a_bad_opening_names_its_fault() {
    for (text, fault) in [
        ("", "the opening is empty"),
        ("b2 b2", "ply 2, b2, is illegal"),
        ("b2 b3(K)", "the flip b2 does not name its piece"),
        ("b2(K) b3(K)", "ply 2, b3, is illegal"),
        ("b2(K) b3(p) b2-b1", "ply 3, b2-b1, is illegal"),
        ("b2 e9", "e9"),
        ("4/4/4/4/4/4/4/3K b -", "the game is already over"),
    ] {
        let error = parse(text).unwrap_err();
        assert!(error.contains(fault), "{error}");
    }
}

#[test]
fn every_format_keeps_a_set_position_and_its_winner() {
    let record = read_one("[Start \"4/4/4/4/4/4/4/pK2 b -\"]\na1-b1 1-0");
    for format in [
        Format::Cdc,
        Format::JsonLines,
        Format::Csv,
        Format::Platform,
    ] {
        let text = format.header() + &format.write(&record);
        let again = read_one(&text);
        assert_eq!(again.start, record.start, "{text}");
        assert_eq!((again.result, again.plies.len()), (record.result, 1));
        assert!(again.verify().is_ok(), "{text}");
    }
}

#[test]
fn another_programs_start_tag_is_only_a_tag() {
    let record = read_one("[Start \"2022/07/25\"]\na1(K) *");
    assert_eq!((record.start, &*record.tags["Start"]), (None, "2022/07/25"));
}

#[test]
fn more_forced_plies_than_plies_fail_verification() {
    let error = read_one("[OpeningPlies \"2\"]\na1(K) *").verify();
    assert!(matches!(error, Err(VerifyError::ShortOpening { .. })));
}

#[test]
fn forced_plies_take_no_time_and_earn_no_increment() {
    let record = read_one(
        "[FirstTimeControl \"60+1\"]\n[SecondMoveTime \"2\"]\n[OpeningPlies \"1\"]\n\
         a1(K) {[%clk 0:01:00]} b1(p) {[%clk 0:00:01.5]} c1(p) {[%clk 0:00:58]} d1(p) {[%clk 0:00:01]} *",
    );
    let times = record.thinking_times().unwrap();
    let times: Vec<_> = times.iter().map(std::time::Duration::as_millis).collect();
    assert_eq!(times, [0, 500, 3000, 1000]);
}
