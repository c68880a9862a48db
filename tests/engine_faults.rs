//! Engines that misbehave lose that game only, and leave nothing behind.

use crate::support::{Lifelines, PROTOCOLS, Ran, Sandbox};

/// Plays a pair in which only the first engine has `quirks`.
#[track_caller]
fn assert_loses_one(protocol: &str, quirks: &str, flags: &str, reason: &str) -> Ran {
    let sandbox = Sandbox::with_mock();
    let ran = sandbox.try_mock(protocol, &format!("{quirks} once=marker"), flags);
    assert_eq!(ran.code, Some(0), "{protocol} {quirks}: {ran:#?}");
    assert_eq!(
        sandbox.reasons(),
        [reason, "board"],
        "{protocol} {quirks}: {ran:#?}"
    );
    assert_eq!(sandbox.games()[0]["result"], "0-1");
    if reason != "resignation" {
        let log = ran
            .stderr
            .split_once("log:")
            .unwrap()
            .1
            .split([',', '\n'])
            .next()
            .unwrap();
        assert!(!sandbox.read(log.trim()).is_empty());
        assert!(
            ran.stdout
                .contains(&format!("mock lost 1 game by {reason}")),
            "{ran:#?}"
        );
    }
    ran
}

#[track_caller]
fn assert_says(ran: &Ran, text: &str) {
    assert!(ran.stderr.contains(text), "expected {text:?}: {ran:#?}");
}

#[test]
fn a_crash_in_any_state() {
    let mgtp = [
        "start", "1", "2", "7", "15", "14", "11", "16", "10", "move", "ply10",
    ];
    let others = PROTOCOLS[1..]
        .iter()
        .flat_map(|&protocol| [(protocol, "start"), (protocol, "move")]);
    for (protocol, moment) in mgtp
        .map(|moment| ("mgtp", moment))
        .into_iter()
        .chain(others)
    {
        let ran = assert_loses_one(protocol, &format!("crash={moment}"), "", "crash");
        assert_says(&ran, "mock lost game 1: the engine ended (");
        assert_says(&ran, "on stderr:   assertion failed: depth > 0");
    }
}

#[test]
fn silence_in_any_state() {
    let cases = [
        ("mgtp", "hang=start", "forfeit", "never got ready"),
        ("mgtp", "hang=14", "forfeit", "last sent to it: 14 ready"),
        ("mgtp", "hang=11", "timeout", "while it did not answer"),
        (
            "mgtp",
            "hang=16",
            "timeout",
            "last sent to it: 16 time_left",
        ),
        (
            "mgtp",
            "hang=move",
            "timeout",
            "it last wrote:   thinking hard",
        ),
        (
            "mgtp",
            "babble=move",
            "timeout",
            "last sent to it: 12 genmove unknown",
        ),
        (
            "socket-text",
            "hang=start",
            "forfeit",
            "connects to the host and port",
        ),
        ("socket-numeric", "hang=move", "timeout", "on its move 1"),
        ("wakasagi", "hang=move", "timeout", "on its move 1"),
        ("file", "hang=move", "timeout", "on its move 1"),
    ];
    std::thread::scope(|scope| {
        for (protocol, quirk, reason, text) in cases {
            let flags = "--clock 3s+3s --no-show 3s --no-progress 10";
            scope.spawn(move || {
                assert_says(&assert_loses_one(protocol, quirk, flags, reason), text);
            });
        }
    });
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
        let ran = assert_loses_one(protocol, "nonsense", "", "illegal_move");
        assert_says(&ran, &format!("its answer is no action; {protocol} takes"));
        assert_says(
            &assert_loses_one(protocol, "illegal", "", "illegal_move"),
            "a1-d8 is illegal",
        );
    }
    assert_says(
        &assert_loses_one("mgtp", "nonsense", "", "illegal_move"),
        r"=12 \xff\xfe \x80",
    );
    assert_says(
        &assert_loses_one("mgtp", "refuse", "", "crash"),
        "?12 out of memory",
    );
    assert_says(
        &assert_loses_one("file", "mute", "", "crash"),
        "without writing move.txt",
    );
}

#[test]
fn resigning_is_no_fault() {
    for protocol in ["mgtp", "socket-text", "file"] {
        assert!(
            !assert_loses_one(protocol, "resign", "", "resignation")
                .stderr
                .contains("lost game")
        );
    }
}

#[test]
fn a_loss_on_a_short_clock_is_explained_once() {
    let sandbox = Sandbox::with_mock();
    let ran = sandbox.try_mock("mgtp", "think=100", "--clock 250ms");
    assert_eq!(sandbox.reasons(), ["timeout"; 2]);
    assert_eq!(
        ran.stderr.matches("its time ran out").count(),
        2,
        "{ran:#?}"
    );
    assert_eq!(
        ran.stderr.matches("whatever the clock").count(),
        1,
        "{ran:#?}"
    );
}

#[test]
fn no_process_outlives_its_game() {
    let (sandbox, lifelines) = (Sandbox::with_mock(), Lifelines::new());
    // The second game stalls, so that the bridge is still there when the first is over.
    let quirks = format!("{} stall=ply0 crash=ply6", lifelines.quirk());
    let _bridge = sandbox.spawn_match("mgtp", &quirks, "--games 2");
    let family = lifelines.family();
    sandbox.write("go", "");
    Lifelines::assert_dies(family);
}

#[test]
fn no_process_outlives_the_bridge() {
    let (sandbox, lifelines) = (Sandbox::with_mock(), Lifelines::new());
    let mut bridge = sandbox.spawn_match("mgtp", &format!("{} hang=move", lifelines.quirk()), "");
    let family = lifelines.family();
    bridge.kill();
    Lifelines::assert_dies(family);
}

#[cfg(unix)]
#[test]
fn no_process_outlives_a_ctrl_c_and_no_game_is_lost_by_it() {
    let (sandbox, lifelines) = (Sandbox::with_mock(), Lifelines::new());
    let bridge = sandbox.spawn_match("mgtp", &format!("{} hang=move", lifelines.quirk()), "");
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
        ("command = ['sh', '-e', 'typo.sh']", "there is no script"),
        ("command = []", "the command is empty"),
        (
            "command = ['./mock'], dir = 'nowhere'",
            "there is no folder",
        ),
    ] {
        if keys.contains("'sh'") && !cfg!(unix) {
            continue;
        }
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
    assert!(!sandbox.path("banqi.db").exists() && !sandbox.path("banqi-logs").exists());
}
