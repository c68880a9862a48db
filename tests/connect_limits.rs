//! `banqi connect` on a machine that is short of something.
#![cfg(unix)]

use crate::support::{PROTOCOLS, Process, Sandbox};

const GAMES: usize = 40;

/// A tournament in which the remote player `Mock` may play all of its games at once.
fn tournament() -> Sandbox {
    let sandbox = Sandbox::with_mock();
    let settings = format!("cycles = {}\nconcurrency = {GAMES}", GAMES / 2);
    let rules = "[rules]\nno_progress = 1";
    let players = "[[player]]\nname = 'Mock'\n[[player]]\nname = 'Bot'\nbot = 'random'";
    sandbox.write(
        "tournament.toml",
        format!("name = 'Limits'\ntrusted = true\n{settings}\n{rules}\n{players}"),
    );
    sandbox
}

fn connect(address: &str, protocol: &str, games: usize) -> String {
    format!(
        "connect {address} --name Mock --games {games} --protocol {protocol} -- ./mock {protocol}"
    )
}

#[test]
fn connect_takes_only_the_games_that_it_has_files_for() {
    for protocol in PROTOCOLS {
        let sandbox = tournament();
        let server = sandbox.serve();

        // The mgtp mock ignores `quit`, and so still holds its files when the next game starts.
        let arguments = connect(&server.address, protocol, GAMES) + " hang=5";
        let ran = Process::spawn(&mut sandbox.limited("ulimit -n 100", &arguments)).wait();

        assert!(ran.stderr.contains("of the 40 games at once"), "{ran:#?}");
        ran.ok();
        server.process.wait().ok();
        assert_eq!(sandbox.reasons(), ["board"; GAMES], "{protocol}");
    }
}

#[test]
fn connect_does_not_log_in_without_the_files_for_one_game() {
    let sandbox = tournament();
    let server = sandbox.serve();

    let arguments = connect(&server.address, "mgtp", 1);
    let ran = Process::spawn(&mut sandbox.limited("ulimit -n 24", &arguments)).wait();

    ran.assert_fails(1, "too low for one game");
    assert!(!ran.stderr.contains("Logged in"), "{ran:#?}");
}

#[cfg(target_os = "linux")]
#[test]
fn connect_says_that_the_clocks_run_on_when_the_disk_is_full() {
    let sandbox = tournament();
    let server = sandbox.serve();
    std::os::unix::fs::symlink("/dev/full", sandbox.path("board.txt")).unwrap();

    let ran = sandbox.run(&connect(&server.address, "file", 1));

    ran.assert_fails(1, "The clocks of the open games still run on the server");
    assert_eq!(sandbox.reasons(), ["open"]);
}
