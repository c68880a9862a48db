//! Nothing is announced into a SQLite file that is gone, and nothing that was announced is lost.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::process::Command;

use banqi_rules::Seat;
use serde_json::json;

use crate::support::{Duel, Process, Sandbox, is_root};

const GONE: &str = "deleted, moved or replaced";

/// A game with two plies, and a backup from after the first.
fn duel_with_a_backup() -> Duel {
    let mut duel = Duel::begin_served(Sandbox::new(), "", "");
    duel.play("a1");
    duel.sandbox.run("backup backup.db").ok();
    duel.play("b1");
    duel
}

fn plies_in(sandbox: &Sandbox, file: &str) -> usize {
    let games = sandbox.run(&format!("games --json --db {file}")).json();
    games[0]["plies"].as_array().unwrap().len()
}

/// Checks that the server stops hosting, and that the game goes on from the file that it saves.
fn assert_is_rescued(mut duel: Duel) -> Sandbox {
    let third = json!({"type": "move", "game": 1, "ply": 3, "move": "c1"});
    // The server may have noticed already, and closed the connection.
    duel.peers.first.send_bytes(format!("{third}\n").as_bytes());
    assert!(
        duel.server
            .process
            .hear("lets its players go")
            .contains(GONE)
    );
    while let Some(message) = duel.peers.second.next() {
        assert_ne!(message["type"], "moved");
    }

    let health = duel.server.wait_for_health(503, GONE);
    duel.admin("pause").assert_fails(1, GONE);
    let rescued = health
        .split([' ', ';'])
        .find(|word| word.starts_with("banqi-rescued-"))
        .unwrap();
    duel.server.process.signal("TERM");
    duel.server.process.wait().assert_fails(1, rescued);

    duel.server = duel
        .sandbox
        .serve_many(&format!("tournament.toml --db {rescued}"));
    duel.plies = plies_in(&duel.sandbox, rescued);
    assert!(duel.plies >= 2);
    for seat in Seat::ALL {
        duel.come_back(seat);
    }
    duel.play("d1");
    duel.sandbox
}

#[test]
fn a_file_that_is_deleted_under_a_server_is_rescued() {
    for files in [
        &["banqi.db"][..],
        &["banqi.db-wal"],
        &["banqi.db", "banqi.db-wal", "banqi.db-shm"],
    ] {
        let duel = duel_with_a_backup();
        for file in files {
            fs::remove_file(duel.sandbox.path(file)).unwrap();
        }
        assert_is_rescued(duel);
    }
}

#[test]
fn a_backup_that_is_moved_over_the_file_stays_sound() {
    let duel = duel_with_a_backup();
    fs::rename(
        duel.sandbox.path("backup.db"),
        duel.sandbox.path("banqi.db"),
    )
    .unwrap();
    let sandbox = assert_is_rescued(duel);
    assert_eq!(plies_in(&sandbox, "banqi.db"), 1);
}

#[test]
fn a_backup_that_is_copied_into_the_file_stops_play() {
    let mut duel = duel_with_a_backup();
    duel.sandbox
        .write("banqi.db", duel.sandbox.read("backup.db"));
    duel.server.process.hear("lets its players go");
    duel.server.wait_for_health(503, "overwritten");
}

#[test]
fn run_fails_when_its_file_is_gone() {
    let mut duel = Duel::begin("");
    duel.play("a1");
    fs::remove_file(duel.sandbox.path("banqi.db")).unwrap();
    duel.server
        .process
        .wait()
        .assert_fails(1, "saved beside it as banqi-rescued-");
}

#[test]
fn a_file_that_this_user_may_only_read_is_read() {
    const NOBODY: u32 = 65534;

    let sandbox = Sandbox::new();
    sandbox.run("match bot:random bot:random --games 2").ok();
    let set_mode = |name, mode| {
        fs::set_permissions(sandbox.path(name), Permissions::from_mode(mode)).unwrap();
    };

    // Only root can become another user. Anyone else can only take its own rights away.
    let program = sandbox.path("program");
    // `cp` does the copying, since a file that this process has open for writing cannot be run.
    let mut copy = Command::new("cp");
    copy.arg(env!("CARGO_BIN_EXE_banqi")).arg(&program);
    assert!(copy.status().unwrap().success());
    let (file_mode, folder_mode) = if is_root() {
        (0o644, 0o755)
    } else {
        (0o444, 0o555)
    };
    set_mode("banqi.db", file_mode);
    set_mode(".", folder_mode);
    let run = |arguments: &[&str]| {
        let mut command = Command::new(&program);
        command
            .args(arguments)
            .current_dir(sandbox.path("."))
            .env_remove("BANQI_DB");
        if is_root() {
            command.uid(NOBODY).gid(NOBODY);
        }
        Process::spawn(&mut command).wait()
    };

    let games = run(&["games", "--json"]);
    let written = run(&["match", "bot:random", "bot:random", "--games", "2"]);
    set_mode(".", 0o755);
    assert_eq!(games.json().as_array().unwrap().len(), 2);
    written.assert_fails(1, "read-only for this user");
}
