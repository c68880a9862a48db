//! The awkward inputs of the reference data, each with the result that its `expected.tsv` asks for.

use serde_json::{Value, json};

use super::assert_notes;
use crate::support::{Json, Sandbox, shared_data};

/// The rows that are about tournaments, ratings and engines, and not about reading records.
const NOT_ABOUT_RECORDS: [&str; 4] = ["swiss-", "toml-", "ratings-", "engine-"];

#[test]
#[ignore = "needs ../shared"]
fn every_awkward_file_of_records_gives_the_right_result() {
    let table = String::from_utf8(shared_data("awkward/expected.tsv")).unwrap();
    let files = table
        .lines()
        .skip(1)
        .filter_map(|row| row.split('\t').next());
    let files: Vec<_> = files
        .filter(|file| {
            !NOT_ABOUT_RECORDS
                .iter()
                .any(|start| file.starts_with(start))
        })
        .collect();
    assert_eq!(files.len(), 15);

    for file in files {
        let sandbox = Sandbox::new();
        sandbox.write(file, shared_data(&format!("awkward/{file}")));
        if file.starts_with("pgn-") || file.starts_with("sgf-") {
            check_other_game(&sandbox, file);
        } else {
            check_dark_chess(&sandbox, file);
        }
    }
}

fn check_dark_chess(sandbox: &Sandbox, file: &str) {
    let run = |command: &str| sandbox.run(&format!("{command} --json {file}"));
    let points = || -> Value {
        let table = run("standings").json();
        let rows = table["standings"].items().iter();
        rows.map(|row| json!([row["rank"], row["name"], row["points"].as_f64()]))
            .collect()
    };

    match file {
        "platform-three-games.tar.gz" | "platform-three-games.zip" => {
            assert_eq!(run("games").json().each("tournament"), ["Cup"; 3]);
            assert_eq!(
                sandbox.run("games --json .").json().each("tournament"),
                ["Cup"; 3]
            );
            assert_eq!(run("import").json()["imported"], 3);
        }
        "games-workbook.xlsx" => {
            run("games").assert_fails(1, "workbook; save its sheet as CSV");
            assert_notes(&sandbox.run("games ."), "games-workbook.xlsx: skipped");
        }
        "csv-dates-respelled.csv" => {
            let games = run("games --since 2026-01-01").json();
            assert_eq!(games.each("started"), ["2026-03-24T14:05:09.25Z"; 4]);
        }
        "csv-headers-with-spaces.csv" => {
            assert_eq!(points(), json!([[1, "Beech", 1.0], [2, "Ash", 0.0]]));
        }
        "csv-whole-numbers-with-point.csv" => {
            assert_eq!(points(), json!([[1, "Ash", 1.0], [2, "Beech", 1.0]]));
        }
        "csv-result-turned-into-date.csv" => {
            for date in ["Jan-00", "1/1/2000"] {
                let cause = format!("a spreadsheet has turned the result into the date `{date}`");
                run("games").assert_fails(1, &cause);
            }
        }
        "names-nfc-and-nfd.cdc" => {
            assert_eq!(points(), json!([[1, "Zo\u{e9}", 2.0], [2, "Ash", 0.0]]));
        }
        "big5-short-name.cdc" => {
            assert_notes(&run("games"), "read as Big5");
            assert_eq!(run("games").json().each("first"), ["大山"]);
        }
        _ => panic!("{file} has no check"),
    }
}

fn check_other_game(sandbox: &Sandbox, file: &str) {
    let analyze = |flags: &str| {
        sandbox
            .run(&format!("analyze --json {flags} {file}"))
            .json()
    };
    let figures = analyze("--no-symmetry");
    let tally = json!([figures["wins"], figures["draws"], figures["losses"]]);

    match file {
        "pgn-variant-games.pgn" => {
            assert_eq!(figures["games"], 1);
            assert_eq!(figures["left_out"], json!({"variants": 2}));
        }
        "pgn-en-dash-and-half-sign.pgn" => assert_eq!(tally, json!([2, 1, 0])),
        "pgn-numbers-without-periods.pgn" => assert_eq!(tally, json!([1, 0, 0])),
        "sgf-big5-name-eats-first-move.sgf" => {
            assert_eq!(figures["tree"].each("move"), ["pd"]);
            assert_eq!(analyze("--no-symmetry --encoding big5"), figures);
        }
        "sgf-result-in-chinese.sgf" => assert_eq!(tally, json!([1, 0, 1])),
        "sgf-no-semicolon-after-bracket.sgf" => {
            assert_eq!(figures["game"], "go");
            assert_eq!(figures["games"], 1);
        }
        _ => panic!("{file} has no check"),
    }
}
