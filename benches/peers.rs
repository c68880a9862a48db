//! The host's own CPU time for a ply of `match`, beside that of two programs that host chess.
//!
//! Each host runs on one core with two engines that answer at once, and stores its games.

use std::path::PathBuf;

use crate::settings::{named_path, rounds};
use crate::support::{Json, Sandbox};
use crate::usage::{self, on_first_core, spread};

/// Each host plays about 60,000 plies a round.
const GAMES_OF_BANQI: usize = 400;
const GAMES_OF_CHESS: usize = 170;

struct Peer {
    host: PathBuf,
    engine: PathBuf,
    /// `{games}` stands for their number. They must be stored in `games.pgn`.
    arguments: &'static str,
}

pub(crate) fn run() {
    let fastchess = Peer {
        host: named_path("FASTCHESS", "fastchess"),
        engine: named_path("FASTCHESS_ENGINE", "its random_mover"),
        arguments: "-each tc=900 -rounds {games} -games 1 -pgnout file=games.pgn",
    };
    let c_chess_cli = Peer {
        host: named_path("C_CHESS_CLI", "c-chess-cli"),
        engine: named_path("C_CHESS_CLI_ENGINE", "its test engine"),
        arguments: "-each depth=1 -games {games} -pgn games.pgn",
    };

    let mut in_fastchess = Vec::new();
    let mut in_c_chess_cli = Vec::new();
    println!("Microseconds of the host's CPU a ply\n banqi  fastchess  c-chess-cli");
    for _ in 0..rounds(7) {
        let ours = cost_in_banqi();
        let [of_fastchess, of_c_chess_cli] = [&fastchess, &c_chess_cli].map(cost_in);
        println!("{ours:6.1} {of_fastchess:10.1} {of_c_chess_cli:12.1}");

        in_fastchess.push(ours / of_fastchess);
        in_c_chess_cli.push(ours / of_c_chess_cli);
    }
    println!("Times fastchess:   {}", spread(in_fastchess));
    println!("Times c-chess-cli: {}", spread(in_c_chess_cli));
}

fn cost_in_banqi() -> f64 {
    let sandbox = Sandbox::with_mock();
    let mut command = on_first_core(&sandbox);
    command.args([env!("CARGO_BIN_EXE_banqi"), "match"]);
    command.args(["mgtp:./mock mgtp"; 2]);
    command.args(["--games", &GAMES_OF_BANQI.to_string()]);
    let usage = usage::of(command.stderr(std::process::Stdio::null()));

    let games = sandbox.run("games --json").json();
    let plies_of = |game: &serde_json::Value| game["plies"].items().len();
    let plies: usize = games.items().iter().map(plies_of).sum();
    1e6 * usage.own_cpu_seconds / plies as f64
}

fn cost_in(peer: &Peer) -> f64 {
    let sandbox = Sandbox::new();
    let mut command = on_first_core(&sandbox);
    command.arg(&peer.host);
    for name in ["name=a", "name=b"] {
        command.args(["-engine", &format!("cmd={}", peer.engine.display()), name]);
    }
    let arguments = peer
        .arguments
        .replace("{games}", &GAMES_OF_CHESS.to_string());
    let usage = usage::of(command.args(arguments.split(' ')));

    let games = sandbox.read_text("games.pgn");
    let plies_of = |line: &str| -> Option<f64> {
        let count = line.strip_prefix("[PlyCount \"")?.strip_suffix("\"]")?;
        count.parse().ok()
    };
    1e6 * usage.own_cpu_seconds / games.lines().filter_map(plies_of).sum::<f64>()
}
