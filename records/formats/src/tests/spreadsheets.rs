use super::{read_all, read_one};
use crate::{Reader, Record};

/// The record of a table with one row, and the warnings about it.
fn read_row(headings: &str, cells: &str) -> (Record, String) {
    let text = format!("{headings};plies\n{cells};a1(K)\n");
    let mut reader = Reader::new(text.as_bytes());
    let record = reader.next().unwrap().unwrap();
    (record, reader.warnings().join("\n"))
}

fn start(date: &str, time: &str) -> (Option<String>, String) {
    let (record, warnings) = read_row("date;time", &format!("{date};{time}"));
    (record.started.map(|started| started.to_string()), warnings)
}

#[test]
fn a_heading_may_be_written_as_words() {
    let clean = read_one("superseded_by,playoff,clocks_ms,plies\n2,1,900,a1(K)");
    for headings in [
        "Superseded By,Play-off,Clocks (ms),Plies",
        "\u{feff}\"SupersededBy\",PLAYOFF ,clocks.ms,plies:",
        "```csv\nsep=,\nsuperseded\u{a0}by,playoff,clocks-ms,plies",
    ] {
        assert_eq!(read_one(&format!("{headings}\n2,1,900,a1(K)\n```")), clean);
    }
}

#[test]
fn a_whole_number_may_be_written_in_any_way() {
    let headings = "id;round;no_progress;superseded_by;playoff;clocks_ms";
    let row = |number: &str| read_row(headings, &[number; 6].join(";"));
    for number in [
        "1800.0",
        "1800,00",
        "1,800",
        "1.800,0",
        "1'800",
        "1.80E+03",
        "１８００",
    ] {
        assert_eq!(row(number), row("1800"), "{number}");
    }
    assert_eq!(read_row("round", "1\u{a0}800"), read_row("round", "1800"));
    for mark in ["NA", "NaN", "#N/A", "NULL"] {
        assert_eq!(row(mark), row(""), "{mark}");
    }

    for number in ["1.5", "1.000", "1.23457E+11", "#REF!", "-1"] {
        let (record, warnings) = read_row("round", number);
        assert_eq!(record.round, None);
        assert_eq!(
            warnings,
            format!("column round: `{number}` is not a whole number")
        );
    }
}

#[test]
fn json_may_have_whole_numbers_with_a_point() {
    assert_eq!(
        read_one(r#"{"round":1.0,"superseded_by":2.0,"plies":["a1(K)"],"clocks_ms":[9e2]}"#),
        read_one(r#"{"round":1,"superseded_by":2,"plies":["a1(K)"],"clocks_ms":[900]}"#),
    );
    assert!(read_all(r#"{"round":1.5,"plies":[]}"#)[0].is_err());
}

#[test]
fn json_may_be_as_python_or_a_converter_of_tables_leaves_it() {
    let rest = r#""first":"\"NaN\\","tags":{"id":"NA"},"plies":["a1(K)"]"#;
    let record = |fields: &str| read_one(&format!("{{{rest},{fields}}}"));
    assert_eq!(
        record(r#""id":"7","round":NaN,"superseded_by":"n/a","reason":" Illegal move""#),
        record(r#""id":7,"reason":"illegal_move""#),
    );

    for (line, cause) in [
        (r#"{"round":Infinity,"plies":[]}"#, r#"`{"round":Infinity"#),
        (r#"{"id":1.0,"round":"x","plies":[]}"#, r#"string "x""#),
    ] {
        let read = read_all(line);
        assert!(
            matches!(&read[..], [Err(told)] if told.contains(cause)),
            "{read:?}"
        );
    }
}

#[test]
fn other_values_may_be_respelled_and_names_are_left_alone() {
    let headings = "result;reason;repetition;time_control";
    for (respelled, clean) in [
        (
            "'1-0;Illegal move;CYCLE;60+0,5",
            "1-0;illegal_move;cycle;60+0.5",
        ),
        ("=\"0-1\";NA;NA;9.00E+02", "0-1;;;900"),
    ] {
        assert_eq!(read_row(headings, respelled), read_row(headings, clean));
    }

    let (record, _) = read_row("first;second;time_control", "NA;1.0;1.125");
    assert_eq!(
        record.players.map(Option::unwrap),
        banqi_rules::BySeat::new("NA".into(), "1.0".into())
    );
    assert_eq!(record.time_control.unwrap().base.as_millis(), 1125);
}

#[test]
fn a_date_may_be_written_in_any_way_that_has_one_meaning() {
    let expected = (Some("2026-03-24T14:05:00Z".into()), String::new());
    for date in [
        "2026.03.24",
        "2026/3/24",
        "20260324",
        "03/24/26",
        "3/24/2026",
        "24/03/2026",
        "24.3.2026",
        "24-Mar-26",
        "March 24, 2026",
        "2026年3月24日",
        "115/3/24",
        "2026. 3. 24.",
        "46105",
        "2026-03-24 00:00:00",
    ] {
        assert_eq!(start(date, "14:05"), expected, "{date}");
    }
    for time in ["14:05:00,000", "2:05 PM", "下午 02:05:00", "0.586805556"] {
        assert_eq!(start("2026.03.24", time), expected, "{time}");
    }
    for both in [
        "3/24/2026 2:05 PM",
        "2026-03-24T22:05+08:00",
        "2026/3/24 下午 2:05",
        "46105.586805556",
    ] {
        assert_eq!(start(both, ""), expected, "{both}");
    }
    assert_eq!(start("4/4/2026", "").0.unwrap(), "2026-04-04T00:00:00Z");
    assert_eq!(start("04.03.2026", "").0.unwrap(), "2026-03-04T00:00:00Z");
}

#[test]
fn a_date_or_time_without_one_meaning_gets_a_warning() {
    for (date, cause) in [
        ("3/4/2026", "`3/4/2026` could be 2026-04-03 or 2026-03-04"),
        ("24/03/26", "`24/03/26` could be 2026-03-24 or 2024-03-26"),
        ("2026.02.30", "`2026.02.30` is not understood"),
        ("########", "`########` is not understood"),
    ] {
        let (started, warnings) = start(date, "14:05");
        assert!(started.is_none() && warnings.contains(cause), "{warnings}");
    }

    let (started, warnings) = start("2026.03.24", "05:09.3");
    assert_eq!(started.unwrap(), "2026-03-24T00:00:00Z");
    assert!(
        warnings.contains("the time `05:09.3` is not understood"),
        "{warnings}"
    );
    assert_eq!(start("2026.??.??", ""), (None, String::new()));
}

#[test]
fn a_result_that_became_a_date_and_a_row_of_totals_are_named() {
    for date in ["Jan-00", "1/1/2000", "2000-01-01", "36526", "2000年1月"] {
        let read = read_all(format!("result,plies\n{date},a1(K)"));
        assert!(
            matches!(&read[..], [Err(cause)] if cause.contains("a spreadsheet has")),
            "{read:?}"
        );
    }

    let read = read_all("id,result,plies\n1,1-0,a1(K)\nTotal,,");
    assert!(matches!(&read[..], [Ok(_), Err(cause)] if cause.contains("this row is no game")));
}
