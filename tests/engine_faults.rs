//! Engines that misbehave lose that game only, and leave nothing behind.

use banqi_rules::Seat;
use serde_json::json;

use crate::support::{Lifelines, PROTOCOLS, Process, Ran, Sandbox, ScriptedServer};

/// Plays a pair in which only the first engine has `quirks`.
#[track_caller]
fn assert_loses_one(protocol: &str, quirks: &str, reason: &str) -> Ran {
    let sandbox = Sandbox::with_mock();
    let quirks = format!("{quirks} once=marker");
    let ran = sandbox.try_mock(protocol, &quirks, "--no-progress 10");

    let context = format!("{protocol} {quirks}: {ran:#?}");
    assert_eq!(ran.code, Some(0), "{context}");
    assert_eq!(sandbox.reasons(), [reason, "board"], "{context}");
    assert_eq!(sandbox.games()[0]["result"], "0-1", "{context}");

    if reason != "resignation" {
        assert_names_a_log(&sandbox, &ran.stderr);
        let summary = format!("mock lost 1 game by {reason}");
        assert!(ran.stdout.contains(&summary), "{context}");
    }
    ran
}

#[track_caller]
fn assert_names_a_log(sandbox: &Sandbox, stderr: &str) {
    let (_, files) = stderr.split_once("log:").unwrap();
    let dialogue = files.split([',', '\n']).next().unwrap();
    assert!(!sandbox.read(dialogue.trim()).is_empty());
}

#[track_caller]
fn assert_says(ran: &Ran, text: &str) {
    assert!(ran.stderr.contains(text), "expected {text:?}: {ran:#?}");
}

#[test]
fn a_crash_in_any_state() {
    let assert_crashes = |protocol: &str, moment: &str| {
        let ran = assert_loses_one(protocol, &format!("crash={moment}"), "crash");
        assert_says(&ran, "mock lost game 1: the engine ended (");
        assert_says(&ran, "on stderr:   assertion failed: depth > 0");
    };

    for protocol in PROTOCOLS {
        assert_crashes(protocol, "start");
        assert_crashes(protocol, "move");
    }
    for moment in ["1", "2", "7", "15", "14", "11", "16", "10", "ply10"] {
        assert_crashes("mgtp", moment);
    }
}

/// The part of a game in which an engine falls silent.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Silence {
    BeforeReady,
    OnItsTurn,
    AfterItsMove,
}

/// Checks that the loss is explained with `text`, and that a new engine plays the next game.
#[track_caller]
fn assert_silence_explained(protocol: &str, quirk: &str, silence: Silence, text: &str) {
    let sandbox = Sandbox::with_mock();
    let quirks = format!("{quirk} once=marker");
    let mut server = ScriptedServer::with_bridge(&sandbox, protocol, &quirks);

    server.start_game(Seat::First);
    let reason = match silence {
        Silence::BeforeReady => "forfeit",
        Silence::OnItsTurn => {
            server.expect_ready();
            server.open_turn();
            "timeout"
        }
        Silence::AfterItsMove => {
            server.expect_ready();
            let square = server.ask_for_move();
            server.announce(format!("{square}(K)").parse().unwrap());
            "timeout"
        }
    };
    sandbox.wait_for_file("hanging");
    server.end_game("0-1", reason);
    server.bridge.hear("e lost game 1");

    server.start_game(Seat::First);
    server.expect_ready();
    assert_eq!(server.ask_for_move(), "a1");
    server.end_game("1-0", "resignation");

    let stderr = server.finish();
    assert!(stderr.contains(text), "expected {text:?}: {stderr}");
    assert!(!stderr.contains("lost game 2"), "{stderr}");
    assert_names_a_log(&sandbox, &stderr);
}

#[test]
fn silence_before_ready() {
    for (protocol, quirk, text) in [
        ("mgtp", "hang=start", "never got ready"),
        ("mgtp", "hang=14", "last sent to it: 14 ready"),
        ("socket-text", "hang=start", "connects to the host and port"),
    ] {
        assert_silence_explained(protocol, quirk, Silence::BeforeReady, text);
    }
}

#[test]
fn silence_on_its_turn() {
    for (protocol, quirk, text) in [
        ("mgtp", "hang=move", "it last wrote:   thinking hard"),
        ("mgtp", "babble=move", "last sent to it: 12 genmove unknown"),
        ("socket-numeric", "hang=move", "on its move 1"),
        ("wakasagi", "hang=move", "on its move 1"),
        ("file", "hang=move", "on its move 1"),
    ] {
        assert_silence_explained(protocol, quirk, Silence::OnItsTurn, text);
    }
}

#[test]
fn silence_when_told_of_a_ply() {
    for (quirk, text) in [
        ("hang=11", "while it did not answer"),
        ("hang=16", "last sent to it: 16 time_left"),
    ] {
        assert_silence_explained("mgtp", quirk, Silence::AfterItsMove, text);
    }
}

#[test]
fn a_match_counts_losses_on_time() {
    let sandbox = Sandbox::with_mock();
    // Both engines hang, so whoever sits first loses, and nobody has to be quick.
    let mut command = sandbox.command("match --games 2 --clock 50ms --names x,y");
    command.args(["mgtp:./mock mgtp hang=move"; 2]);
    let summary = Process::spawn(&mut command).wait().ok();

    assert_eq!(sandbox.reasons(), ["timeout"; 2]);
    assert_eq!(
        sandbox.games()[0]["note"],
        "the first player had 0.050 s left when ply 1 began"
    );
    assert!(summary.contains("x lost 1 game by timeout"), "{summary}");
}

#[test]
fn an_engine_that_ignores_quit_has_still_played() {
    let sandbox = Sandbox::with_mock();
    sandbox.try_mock("mgtp", "hang=5", "").ok();
    assert_eq!(sandbox.reasons(), ["board"; 2]);
}

#[test]
fn nonsense_and_illegal_moves() {
    for protocol in PROTOCOLS {
        let nonsense = assert_loses_one(protocol, "nonsense", "illegal_move");
        let explanation = format!("its answer is no action; {protocol} takes");
        assert_says(&nonsense, &explanation);
        if protocol == "mgtp" {
            assert_says(&nonsense, r"=12 \xff\xfe \x80");
        }

        let illegal = assert_loses_one(protocol, "illegal", "illegal_move");
        assert_says(&illegal, "a1-d8 is illegal");
    }

    let refusing = assert_loses_one("mgtp", "refuse", "crash");
    assert_says(&refusing, "?12 out of memory");

    let mute = assert_loses_one("file", "mute", "crash");
    assert_says(&mute, "without writing move.txt");
}

#[test]
fn resigning_is_no_fault() {
    for protocol in ["mgtp", "socket-text", "file"] {
        let ran = assert_loses_one(protocol, "resign", "resignation");
        assert!(!ran.stderr.contains("lost game"), "{ran:#?}");
    }
}

#[test]
fn a_loss_on_a_short_clock_is_explained_once() {
    let sandbox = Sandbox::with_mock();
    let mut server = ScriptedServer::with_bridge(&sandbox, "mgtp", "");
    server.clock = json!({"first_ms": 250, "second_ms": 250});

    for _ in 0..2 {
        server.start_game(Seat::First);
        server.expect_ready();
        server.ask_for_move();
        server.end_game("0-1", "timeout");
        server.bridge.hear("its time ran out");
    }
    let stderr = server.finish();
    assert_eq!(stderr.matches("whatever the clock").count(), 1, "{stderr}");
}

#[test]
fn no_process_outlives_its_game() {
    let sandbox = Sandbox::with_mock();
    let lifelines = Lifelines::new();
    let mut server = ScriptedServer::with_bridge(&sandbox, "mgtp", &lifelines.quirk());
    server.start_game(Seat::First);
    let family = lifelines.family();

    server.expect_ready();
    server.end_game("1-0", "resignation");
    Lifelines::assert_dies(family);
    server.finish();
}

#[test]
fn no_helper_outlives_an_engine_that_crashes() {
    let sandbox = Sandbox::with_mock();
    let lifelines = Lifelines::new();
    let quirks = format!("{} crash=move", lifelines.quirk());
    let mut server = ScriptedServer::with_bridge(&sandbox, "mgtp", &quirks);
    server.start_game(Seat::First);
    let family = lifelines.family();

    server.expect_ready();
    server.open_turn();
    Lifelines::assert_dies(family);
}

#[test]
fn no_process_outlives_the_bridge() {
    let sandbox = Sandbox::with_mock();
    let lifelines = Lifelines::new();
    let quirks = format!("{} hang=move", lifelines.quirk());
    let mut bridge = sandbox.spawn_match("mgtp", &quirks, "");
    let family = lifelines.family();

    bridge.kill();
    Lifelines::assert_dies(family);
}

#[cfg(unix)]
#[test]
fn no_process_outlives_a_ctrl_c_and_no_game_is_lost_by_it() {
    let sandbox = Sandbox::with_mock();
    let lifelines = Lifelines::new();
    let quirks = format!("{} hang=move", lifelines.quirk());
    let bridge = sandbox.spawn_match("mgtp", &quirks, "");
    let family = lifelines.family();

    bridge.interrupt();
    Lifelines::assert_dies(family);
    bridge.wait().assert_fails(1, "interrupted");
    assert_eq!(sandbox.reasons(), ["open"]);
}

#[test]
fn an_engine_that_cannot_run_is_reported_before_anything_starts() {
    let sandbox = Sandbox::with_mock();
    sandbox.write("notes.txt", "");
    for (keys, message) in [
        ("command = ['./missing']", "missing; build it"),
        ("command = ['./notes.txt']", "notes.txt is not executable"),
        ("command = ['no-such-program']", "on the PATH"),
        (
            "command = ['./notes.txt --fast']",
            "give each argument apart",
        ),
        ("command = ['./']", "is a folder"),
        #[cfg(unix)]
        ("command = ['sh', '-e', 'typo.sh']", "there is no script"),
        ("command = []", "the command is empty"),
        (
            "command = ['./mock'], dir = 'nowhere'",
            "there is no folder",
        ),
    ] {
        let players = format!("player = [{{name = 'e', {keys}}}, {{name = 'r', bot = 'random'}}]");
        sandbox.write("tournament.toml", format!("name = 'T'\n{players}"));
        let ran = sandbox.run("run");
        ran.assert_fails(1, message);
        ran.assert_fails(1, "tournament.toml:2: ");
    }

    for command in [
        "match mgtp:./missing bot:random",
        "connect 127.0.0.1:1 --name e -- ./missing",
    ] {
        sandbox.run(command).assert_fails(1, "there is no program");
    }
    sandbox
        .run("match mgtp:./mock bot:random --logs notes.txt")
        .assert_fails(1, "cannot write logs");
    assert!(!sandbox.path("banqi.db").exists());
    assert!(!sandbox.path("banqi-logs").exists());
}
