//! Bots that speak banqi's own protocol, and that banqi starts like any engine.

use crate::support::{Json, Sandbox, repository};

#[test]
fn a_crash_costs_one_game_and_leaves_a_log() {
    let sandbox = Sandbox::with_mock();
    let ran = sandbox.try_mock("banqi", "crash=ply4 once=marker", "--tournament T");
    assert_eq!(sandbox.reasons(), ["crash", "board"], "{ran:#?}");

    let log = sandbox.read_text("banqi-logs/T/1-mock.log");
    assert!(
        log.contains(r#""type":"your_turn","game":1,"ply":5"#),
        "{log}"
    );
    assert_eq!(sandbox.games()[1]["info"][1]["depth"], 1);
}

#[test]
fn each_fault_is_named_in_the_record() {
    for (quirks, flags, reason, note) in [
        ("no-token", "", "crash", "lacks the token of BANQI_TOKEN"),
        ("nonsense", "", "illegal_move", "z9??"),
        ("hang=move", "--move-time 300ms,1m", "timeout", "its 300ms"),
        ("eat=move", "--memory 64MiB", "crash", "64.0 MiB"),
    ] {
        let sandbox = Sandbox::with_mock();
        let ran = sandbox.try_mock("banqi", quirks, flags);
        assert_eq!(sandbox.reasons(), [reason; 2], "{ran:#?}");
        assert!(sandbox.games()[0]["note"].text().contains(note), "{ran:#?}");
    }
}

#[test]
fn it_passes_check_engine() {
    let sandbox = Sandbox::with_mock();
    sandbox
        .run("check-engine --protocol banqi -- ./mock banqi")
        .ok();
}

#[test]
#[ignore = "needs python3"]
fn the_python_example_finds_its_server_in_the_environment() {
    let sandbox = Sandbox::new();
    std::fs::copy(repository("examples/bot.py"), sandbox.path("bot.py")).unwrap();
    sandbox
        .run_with("match --games 2 bot:random", &["banqi:python3 bot.py"])
        .ok();
    assert_eq!(sandbox.reasons(), ["board"; 2]);
}
