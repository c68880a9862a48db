//! `banqi ask`.

use serde_json::json;

use crate::support::{Json, PROTOCOLS, Sandbox};

/// The one capture is b2-b3, and the mock takes any capture.
const PLIES: &str = "b2(p) b3(K)";

#[test]
fn every_dialect_answers_in_a_position_and_only_the_action_goes_to_stdout() {
    let sandbox = Sandbox::with_mock();
    let engines = PROTOCOLS
        .into_iter()
        .chain(["banqi"])
        .map(|own| format!("{own}:./mock {own}"));
    for player in engines.chain(["bot:greedy".into()]) {
        let ran = sandbox.run_with("ask", &[&player, "--position", PLIES]);
        assert_eq!(ran.ok(), "b2-b3\n", "{player}");
    }
    assert!(!sandbox.path("banqi.db").exists());
}

#[test]
fn a_crash_happens_again_at_its_ply_with_its_clock_and_shows_the_engines_output() {
    let sandbox = Sandbox::with_mock();
    sandbox.try_mock("mgtp", "crash=ply6", "--clock 7m").ok();
    let game = &sandbox.games()[0];
    assert_eq!(game["plies"].items().len(), 6);

    let engine = "mgtp:./mock mgtp crash=ply6 list-answered=requests";
    let ran = sandbox.run_with("ask --id 1 --ply 7", &[engine]);
    ran.assert_fails(1, "assertion failed: depth > 0");
    let clock = format!(" {}\n", game["clocks_ms"][4]);
    assert!(sandbox.read_text("requests").contains(&clock));

    let earlier = sandbox
        .run_with("ask --id 1 --ply 5 --json", &[engine])
        .json();
    assert_eq!(earlier["action"], earlier["played"]);
    assert!(
        game["plies"][4]
            .text()
            .starts_with(earlier["action"].text())
    );
    sandbox
        .run("ask bot:greedy --id 1 --ply 8")
        .assert_fails(1, "give --ply from 1 to 7");
    sandbox
        .run("ask bot:greedy --ply 1")
        .assert_fails(1, "give the --id of only one");
}

#[test]
fn a_crash_before_the_question_shows_the_engines_last_words() {
    let ran = Sandbox::with_mock().run_with("ask --position a1", &["mgtp:./mock mgtp crash=11"]);
    ran.assert_fails(1, "assertion failed: depth > 0");
}

#[test]
fn an_illegal_or_late_answer_is_a_failure_that_names_its_cause() {
    let sandbox = Sandbox::with_mock();
    for (engine, limit, cause) in [
        ("mgtp:./mock mgtp illegal", "1m", "a1-d8 is illegal"),
        (
            "mgtp:./mock mgtp hang=move",
            "100ms",
            "did not answer within its 0.100 s",
        ),
    ] {
        let ran = sandbox.run_with("ask --position a1 --move-time", &[limit, engine]);
        ran.assert_fails(1, cause);
    }
}

#[test]
fn a_suite_is_scored_and_a_bad_line_stops_it_before_any_engine_starts() {
    let sandbox = Sandbox::with_mock();
    let suite = format!("{PLIES}; a1, b2-b3 # Either is right.\n\n{PLIES}; a1\n");
    let ask = |flags| sandbox.run_with(flags, &["mgtp:./mock mgtp pid=started"]);

    sandbox.write("suite", format!("{suite}{PLIES}; b3-b2"));
    ask("ask --suite suite").assert_fails(1, "suite:4: the answer b3-b2 is illegal");
    assert!(!sandbox.path("started").exists());

    sandbox.write("suite", suite);
    let report = ask("ask --suite suite --json").json();
    assert_eq!((&report["score"], &report["total"]), (&json!(1), &json!(2)));
    assert_eq!(report["results"].each("line"), [1, 3]);
    assert!(
        ask("ask --suite suite")
            .ok()
            .contains("line 3: b2-b3; expected a1")
    );
}
