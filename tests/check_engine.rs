//! `banqi check-engine`.

use serde_json::json;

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
