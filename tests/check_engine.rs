//! `banqi check-engine`.

use serde_json::{Value, json};

use crate::support::{PROTOCOLS, Peer, Process, Sandbox};

const STEPS: [&str; 7] = [
    "cannon jump",
    "captures",
    "end of a game",
    "first seat",
    "flips",
    "handshake",
    "second seat",
];

fn passed(stdout: &str) -> Vec<&str> {
    let steps = stdout
        .lines()
        .filter_map(|line| Some(line.strip_prefix("ok    ")?[..14].trim()));
    let mut steps: Vec<_> = steps.filter(|&step| step != "login").collect();
    steps.sort_unstable();
    steps
}

fn listen(sandbox: &Sandbox) -> (Process, String) {
    let mut checker = sandbox.spawn("check-engine --listen 127.0.0.1:0");
    let address = checker.hear_address("Listening on ");
    (checker, address)
}

#[test]
fn a_sound_engine_passes_every_step() {
    let sandbox = Sandbox::with_mock();
    for protocol in PROTOCOLS {
        let stdout = sandbox
            .run(&format!(
                "check-engine --protocol {protocol} -- ./mock {protocol}"
            ))
            .ok();
        assert_eq!(passed(&stdout), STEPS, "{stdout}");
    }
    assert!(!sandbox.path("banqi.db").exists());
}

#[test]
fn a_faulty_engine_fails_at_its_step_with_the_dialogue() {
    let sandbox = Sandbox::with_mock();
    for (arguments, texts) in [
        (
            "-- ./mock mgtp no-cannons",
            ["FAIL  ", "cannons cannot jump", "> 10 move"],
        ),
        (
            "-- ./mock mgtp crash=7",
            ["FAIL  handshake", "> 7 reset_board", "Hint: "],
        ),
        (
            "-- ./mock mgtp illegal",
            ["FAIL  first seat", "< =12 a1 d8", "Hint: "],
        ),
        (
            "--clock 1s -- ./mock mgtp hang=1",
            ["FAIL  handshake", "flushes stdout", "Log: "],
        ),
    ] {
        let ran = sandbox.run(&format!("check-engine {arguments}"));
        ran.assert_fails(1, "the check failed");
        assert!(
            texts.iter().all(|text| ran.stdout.contains(text)),
            "{ran:#?}"
        );
    }
}

#[test]
fn a_move_that_does_not_come_is_not_blamed_on_the_pending_step() {
    let sandbox = Sandbox::with_mock();
    let ran = sandbox.run("check-engine --json --clock 3s -- ./mock mgtp hang=move");
    ran.assert_fails(1, "failed at: moving in time");
    let verdict: Value = serde_json::from_str(&ran.stdout).unwrap();
    assert_eq!(verdict["last_words"], json!(["stdout: thinking hard"]));
}

#[test]
fn every_engine_of_a_file_gets_its_own_verdict() {
    let sandbox = Sandbox::new();
    sandbox.install_mock("class/mock");
    sandbox.write(
        "class/grading.toml",
        "name = 'T'\nplayer = [
            {name = 'missing', command = ['./nothing']},
            {name = 'baseline', bot = 'random'},
            {name = 'sound', command = ['./mock', 'wakasagi'], protocol = 'wakasagi'},
            {name = 'crashing', command = ['./mock', 'mgtp', 'crash=7']},
        ]",
    );

    let ran = sandbox.run("check-engine --file class/grading.toml");
    ran.assert_fails(1, "2 of 3 failed the check");
    for text in [
        "FAIL  missing, at start: there is no program",
        "ok    sound\nFAIL  crashing, at handshake: the engine ended",
        "1-crashing.stderr.log",
    ] {
        assert!(ran.stdout.contains(text), "{ran:#?}");
    }

    let ran = sandbox.run("check-engine --file class/grading.toml --json");
    let [missing, sound, crashing]: [Value; 3] = serde_json::from_str(&ran.stdout).unwrap();
    assert_eq!(missing["step"], "start");
    assert_eq!(sound, json!({"player": "sound", "passed": true}));
    assert_eq!(crashing["passed"], false);
    let log = sandbox.read_text(crashing["logs"][0].as_str().unwrap());
    assert!(log.contains("> 7 reset_board"), "{log}");
    assert!(!sandbox.path("banqi.db").exists());
}

#[test]
fn a_file_without_engines_does_not_pass() {
    let sandbox = Sandbox::with_tournament("name = 'T'\nplayer = [{name = 'a'}, {name = 'b'}]");
    let ran = sandbox.run("check-engine --file tournament.toml");
    ran.assert_fails(1, "has no engine to check");
}

#[test]
fn a_network_bot_passes_and_finds_the_deals_honest() {
    let sandbox = Sandbox::new();
    let (checker, address) = listen(&sandbox);
    let bot = sandbox.run(&format!("bot greedy --connect {address} --name anyone"));
    assert_eq!(bot.code, Some(0), "{bot:#?}");
    assert!(!bot.stderr.contains("FAILED"), "{bot:#?}");

    let stdout = checker.wait().ok();
    assert!(stdout.starts_with("ok    login          as anyone"));
    assert_eq!(passed(&stdout), STEPS);
}

#[test]
fn a_network_bot_is_shown_its_mistake_but_not_its_token() {
    let sandbox = Sandbox::new();
    let (checker, address) = listen(&sandbox);
    let mut peer = Peer::login_with(&address, &json!({"name": "n", "token": "hush"}));
    peer.expect("game_start");
    peer.send(&json!({"type": "ready", "game": 1}));
    peer.skip_to("your_turn");
    peer.send(&json!({"type": "move", "game": 1, "ply": 0, "move": "a1"}));
    drop(peer);
    let ran = checker.wait();
    ran.assert_fails(1, "failed at: first seat");
    assert!(ran.stdout.contains("\"ply\":0"), "{ran:#?}");
    assert!(!ran.stdout.contains("hush"), "{ran:#?}");
}
