use std::time::Duration;

use banqi_rules::{BySeat, GameResult, Reason};

use super::{read_all, read_one};
use crate::{Format, Reader, Record};

fn platform(names: &str, ending: &str) -> String {
    let board = "* X X X X\n".repeat(8);
    format!(
        "* 0:5pm January 4  2017\n* {names}\n* 1 2 2 2 2 2 5 1 2 2 2 2 2 5\n{board}* first 1\n* time 900000\n\
         * 1. d7(m) b1(n)\n* 2. a1(R)\n{ending}* Comment 0 0\n"
    )
}

#[test]
fn each_generation_of_result_line_is_read() {
    for (names, line, result, reason) in [
        ("A b vs C", "* A b wins\n", "1-0", None),
        ("A vs C", "* Draws\n", "1/2-1/2", None),
        ("A vs Resign", "* Resign wins\n", "0-1", None),
        (
            "A vs C",
            "* SocketBroken C wins\n",
            "0-1",
            Some(Reason::Crash),
        ),
        (
            "A vs C",
            "* DrawOffer A Draw 7.5,2.5\n",
            "1/2-1/2",
            Some(Reason::Adjudication),
        ),
        (
            "A vs A",
            "* TimeOut A Wins 3.0,9.0\n",
            "1-0",
            Some(Reason::Timeout),
        ),
        (
            "A vs C",
            "* Abort A Draw 0.0,0.0\n",
            "*",
            Some(Reason::Aborted),
        ),
        (
            "A vs C",
            "* PositionRepetitionDraw,3,4 A Draw 0.5,0.5\n",
            "1/2-1/2",
            None,
        ),
        ("A vs C", "* 3.\n", "*", None),
    ] {
        let record = read_one(&platform(names, line));
        assert_eq!(
            (record.result.as_str(), record.reason, record.plies.len()),
            (result, reason, 3),
            "{line}"
        );
        assert!(record.verify().is_ok(), "{line}");
    }
}

#[test]
fn a_game_behind_an_engines_output_gets_a_warning() {
    let file = platform("A vs B", "* A wins\n") + "# 1 #\nName: A\n";
    for (files, warnings) in [(1, 0), (2, 1)] {
        let text = file.repeat(files);
        let mut reader = Reader::new(text.as_bytes());
        assert!(reader.next().unwrap().is_ok());
        assert_eq!(reader.warnings().len(), warnings);
        assert!(reader.next().is_none());
    }
}

#[test]
fn a_platform_file_gives_times_and_its_path_gives_the_rest() {
    let stamps = "0. 1484498829000\n1. 1484498830000\n2. 1484498830500\n3. 1484498832500\n# 1 #\n* 3. junk\n";
    let text = platform("Player1(A) vs Player2(B)", "* A wins\n") + stamps;
    let path = "v2/A VS B (2017_01_16)-MoveError_Win.txt";
    let [record] = Reader::new(text.as_bytes())
        .path(path)
        .map(Result::unwrap)
        .collect::<Vec<_>>()
        .try_into()
        .unwrap();

    assert_eq!(
        record.players,
        BySeat::new(Some("A".into()), Some("B".into()))
    );
    assert_eq!(
        (record.tournament.as_deref(), record.source.as_deref()),
        (Some("v2"), Some(path))
    );
    assert_eq!(
        (record.reason, record.plies[2].clock),
        (Some(Reason::IllegalMove), Some(Duration::from_secs(897)))
    );
    assert_eq!(
        read_one(&platform("A vs B", ""))
            .started
            .unwrap()
            .to_string(),
        "2017-01-04T12:05:00Z"
    );

    assert_eq!(
        read_one(&platform("A vs B", "").replace("January", "Smarch")).started,
        None
    );
}

#[test]
fn damage_in_a_platform_file_is_named() {
    let sound = platform("A vs B", "");
    for (damaged, fault) in [
        (
            sound.replace("* X X X X\n* first", "* X - X X\n* first"),
            "line 3: the start cannot be read",
        ),
        (sound.replace("b1(n)", "b9(n)"), "line 14: ply 2: "),
        (
            platform("A vs B", "* Z wins\n"),
            "line 16: the winner \"Z\" is neither",
        ),
    ] {
        let read = read_all((damaged + &sound).replace('\n', "\r\r\n"));
        assert!(
            matches!(&read[..], [Err(error), Ok(_)] if error.starts_with(fault)),
            "{read:?}"
        );
    }
}

#[test]
fn a_table_may_have_any_delimiter_and_columns_of_its_own() {
    for text in [
        "first\tsecond\tmine\tplies\tresult\n\tB\t7\td1(g) d3(k)\t1-0\n",
        "first, second, no_progress, plies, result\n, B , , \"d1(g) d3(k)\" , 1-0\n",
        "My games\n\"Second\";Result;Plies\n\"B\";1–0;\"1. d1(g)\nd3(k)\"\n;;\n",
    ] {
        let record = read_one(text);
        assert_eq!(
            (record.players, record.result, record.plies.len()),
            (
                BySeat::new(None, Some("B".into())),
                GameResult::FirstWins,
                2
            )
        );
    }

    let read = read_all("result,plies\n1-0,d1(g) d9\nwon,d1(g)\n1-0,d1(g),x\n0-1,d1(g)\n*,\"d1(g)");
    let faults: Vec<_> = read
        .iter()
        .map(|read| read.as_ref().map_or_else(|fault| &fault[..14], |_| "ok"))
        .collect();
    assert_eq!(
        faults,
        [
            "line 2: ply 2:",
            "line 3: column",
            "line 4: the ro",
            "ok",
            "line 6: a quot"
        ]
    );
}

#[test]
fn spaces_around_a_cell_count_only_inside_its_quotes() {
    let record =
        read_one("first,second,note,plies\n  A b  , \" C, \"\"d\"\" \"  , 5\" tall ,d1(g)\n");
    assert_eq!(record.players.first.as_deref(), Some("A b"));
    assert_eq!(record.players.second.as_deref(), Some(" C, \"d\" "));
    assert_eq!(record.note.as_deref(), Some("5\" tall"));
}

#[test]
fn a_cell_is_quoted_only_if_it_would_not_be_read_back() {
    let record = Record {
        tournament: Some("\"\"".into()),
        players: BySeat::new(Some("A ".into()), Some("B; b".into())),
        note: Some("x,\ny".into()),
        ..Record::default()
    };
    assert_eq!(
        Format::Csv.write(&record),
        ",\"\"\"\"\"\",,\"A \",B; b,*,,,,,,,,,,\"x,\ny\",,,,,,,,,,,,,,,,,,,,,,\n"
    );
}

#[test]
fn a_quote_that_stays_open_for_a_hundred_lines_damages_one_row() {
    let text = format!("plies,note\nd1(g),\"{}\"\"\nd2(g),\n", "x\n".repeat(100));
    let read = read_all(text);
    assert!(
        matches!(&read[..], [Err(error), Ok(_)] if error.contains("never closed")),
        "{read:?}"
    );
}

#[test]
fn a_name_stays_text_in_a_spreadsheet() {
    let record = Record {
        players: BySeat::new(Some("=1+1".into()), Some("'-x".into())),
        ..Record::default()
    };
    assert!(Format::Csv.write(&record).contains(",'=1+1,''-x,"));
    assert_eq!(
        read_one(&(Format::Csv.header() + &Format::Csv.write(&record))).players,
        record.players
    );
}
