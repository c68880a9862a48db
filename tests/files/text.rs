//! What the commands say of a file's text, and how they write text for a spreadsheet.

use std::fs::File;

use super::assert_notes;
use crate::support::{Json, Sandbox, on_both_databases};

const MARK: &str = "\u{feff}";

#[test]
fn an_encoding_other_than_utf_8_is_told_unless_it_was_named() {
    let sandbox = Sandbox::new();
    sandbox.write("a.cdc", b"[First \"\xa4\x6a\xa4\x73\"]\n1. a1(K) 1-0");
    sandbox.write("a.pgn", b"[White \"M\xfcller\"]\n1. e4 1-0");

    let detected = sandbox.run("games --json a.cdc");
    assert_notes(&detected, "a.cdc: read as Big5; if that is wrong, name");
    assert_eq!(detected.json().each("first"), ["大山"]);
    assert_eq!(sandbox.run("games a.cdc --encoding big5").stderr, "");

    sandbox.write("b.cdc", b"1. a1(\xb1\xf8) *");
    sandbox
        .run("games b.cdc")
        .assert_fails(1, "if that is wrong, name the encoding");
    sandbox.run("games b.cdc --encoding gbk").ok();

    let chess = sandbox.run("analyze --json a.pgn --player Müller");
    assert_notes(&chess, "a.pgn: read as windows-1252");
    assert_eq!(chess.json()["games"], 1);
}

on_both_databases!(a_name_is_found_in_either_unicode_form);

fn a_name_is_found_in_either_unicode_form(sandbox: Sandbox) {
    let game =
        |name, square| format!("[Event \"{name}\"]\n[First \"{name}\"]\n1. {square}(K) 1-0\n");
    sandbox.write("a.cdc", game("Zo\u{e9}", "a1") + &game("Zoe\u{301}", "a2"));
    sandbox.run("import a.cdc").ok();

    for source in ["a.cdc", ""] {
        for name in ["Zo\u{e9}", "Zoe\u{301}"] {
            let arguments = format!("games --json {source} --player {name} --tournament {name}");
            assert_eq!(
                sandbox.run(&arguments).json().each("first"),
                ["Zo\u{e9}"; 2]
            );
        }
    }
}

#[test]
fn what_may_not_be_meant_gets_a_warning_with_its_place() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "a.csv",
        "first,date,plies\nAsh Tree,3/4/2026,a1(K)\nash\u{a0}tree,,a2(K)\nash\u{a0}tree,,a3(K)\n",
    );
    let ran = sandbox.run("games a.csv");
    assert_notes(
        &ran,
        "a.csv:2: warning: the date `3/4/2026` could be 2026-04-03 or 2026-03-04",
    );
    assert_notes(
        &ran,
        "a.csv:3: warning: \"ash/u{a0}tree\" and \"Ash Tree\" count as two names",
    );
    assert_eq!(ran.stderr.lines().count(), 2);
}

#[test]
fn analyze_tells_of_variants_and_of_results_that_it_does_not_understand() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "a.pgn",
        "[Variant \"Atomic\"]\n1. e5 1-0\n[Result \"adjourned\"]\n1. e4 *\n",
    );
    let ran = sandbox.run("analyze --json a.pgn");
    assert_notes(
        &ran,
        "a.pgn:3: warning: the result `adjourned` is not understood",
    );

    let figures = ran.json();
    assert_eq!(figures["games"], 1);
    assert_eq!(figures["left_out"]["variants"], 1);
}

#[test]
fn csv_has_a_byte_order_mark_at_the_start_of_a_file_and_nowhere_else() {
    let sandbox = Sandbox::new();
    sandbox.write("a.cdc", "[First \"大山\"]\n[Second \"B\"]\n1. a1(K) 1-0");
    sandbox.run("export a.cdc -o a.csv").ok();
    assert!(sandbox.read_text("a.csv").starts_with("\u{feff}id,"));
    assert_eq!(
        sandbox.run("games --json a.csv").json().each("first"),
        ["大山"]
    );

    for command in ["export a.cdc --format csv", "standings a.cdc --format csv"] {
        let piped = sandbox.run(command).ok();
        assert!(!piped.contains(MARK), "{command}");

        let file = File::create(sandbox.path("out")).unwrap();
        for _ in 0..2 {
            let status = sandbox
                .command(command)
                .stdout(file.try_clone().unwrap())
                .status();
            assert!(status.unwrap().success());
        }
        assert_eq!(sandbox.read_text("out"), format!("{MARK}{piped}{piped}"));
    }

    sandbox.run("export a.cdc -o a.jsonl").ok();
    assert!(!sandbox.read_text("a.jsonl").contains(MARK));
}
