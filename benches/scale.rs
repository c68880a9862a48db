//! Commands on a million games.

use std::process::Command;
use std::time::Instant;

use crate::analysis::write_random_games;
use crate::support::{Json, Peer, Sandbox};
use crate::usage::{self, on_first_core, peak_mib};

const COMMANDS: [&str; 5] = [
    "games",
    "games --json",
    "export",
    "standings",
    "standings --json",
];

/// The memory of the commands that read a database, and the cores that `stats` uses.
pub(crate) fn reading() {
    let [few, many] = [100_000, 1_000_000].map(database_of);
    println!("{:18} MiB at 100,000  at 1,000,000  ratio", "");
    for arguments in COMMANDS {
        let [small, large] =
            [&few, &many].map(|sandbox| usage::of(&mut sandbox.command(arguments)));
        let ratio = large.peak_mib as f64 / small.peak_mib as f64;
        println!(
            "{arguments:18} {:14} {:13} {ratio:6.2}   {large}",
            small.peak_mib, large.peak_mib
        );
    }

    for arguments in [&["stats"][..], &["stats", "games.cdc"]] {
        let run = |command: &mut Command| usage::of(command.args(arguments));
        let on_one = run(on_first_core(&many).arg(env!("CARGO_BIN_EXE_banqi")));
        let on_all = run(&mut many.command(""));
        println!(
            "{}: {on_one} on one core, and {on_all} on all, which is {:.2} times as fast",
            arguments.join(" "),
            on_one.seconds / on_all.seconds
        );
    }
}

/// A database with one tournament of 200 players, which is imported from `games.cdc`.
fn database_of(games: usize) -> Sandbox {
    let sandbox = Sandbox::new();
    write_random_games(&sandbox.path("games.cdc"), games, |game| {
        let first = game % 200;
        let second = (first + 1 + game / 200 % 199) % 200;
        format!("[Event \"League\"]\n[First \"p{first}\"]\n[Second \"p{second}\"]\n")
    });
    usage::of(&mut sandbox.command("import games.cdc"));
    sandbox
}

/// How soon the first game of a round-robin begins, and what its server holds by then.
pub(crate) fn large_round_robin() {
    println!("players      games  first game, s  MiB");
    for players in [100, 1000] {
        let entrants: Vec<_> = (0..players)
            .map(|player| format!("{{name = 'p{player}'}}"))
            .collect();
        let sandbox = Sandbox::with_tournament(&format!(
            "name = 'League'\nstart = 'manual'\nplayer = [{}]",
            entrants.join(", ")
        ));

        let began = Instant::now();
        let server = sandbox.serve_many("tournament.toml");
        // These two meet in the first round.
        let mut peers =
            [0, players - 1].map(|player| Peer::login(&server.address, &format!("p{player}")));
        server.admin(&sandbox, "start").ok();
        peers[0].expect("game_start");
        let seconds = began.elapsed().as_secs_f64();

        let status = server.status(&sandbox);
        let games = status["games_left"].integer();
        let memory = peak_mib(server.process.id()).unwrap();
        println!("{players:7} {games:10} {seconds:14.2} {memory:4}");
    }
}
