//! The speed and memory of `analyze`.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;
use std::process::Command;

use banqi_rules::{BySeat, Deal, Game, Rules, Secret};
use rand::rngs::SmallRng;
use rand::{RngExt, SeedableRng};

use crate::support::{Sandbox, repository, shared_data};
use crate::usage;

const PLIES: usize = 60;

/// It needs `../shared`, and `numpy` and `powerlaw` in `python3`, or in the one that `PYTHON` names.
pub(crate) fn beside_the_reference() {
    let sandbox = Sandbox::new();
    let games = liblzma::decode_all(&shared_data("openings/chess.txt.xz")[..]).unwrap();
    sandbox.write("chess.txt", games);

    let ours = usage::of(&mut sandbox.command("analyze chess.txt --json"));
    println!("banqi:     {ours}");

    let python = std::env::var_os("PYTHON").unwrap_or_else(|| "python3".into());
    let mut reference = Command::new(python);
    reference.arg(repository("../shared/tools/tree_oracle.py"));
    reference.arg(sandbox.path("chess.txt"));
    let theirs = usage::of(&mut reference);
    println!("reference: {theirs}");
    println!(
        "1/{:.0} of its CPU time",
        theirs.cpu_seconds / ours.cpu_seconds
    );
}

pub(crate) fn a_million_games() {
    let sandbox = Sandbox::new();
    let [few, many] = [100_000, 1_000_000].map(|games| {
        write_random_games(&sandbox.path("games.cdc"), games, |_| String::new());
        let usage = usage::of(&mut sandbox.command("analyze games.cdc --json"));
        println!("{games} games of {PLIES} plies: {usage}");
        usage
    });
    println!(
        "{:.1} times the time, {:.1} times the CPU",
        many.seconds / few.seconds,
        many.cpu_seconds / few.cpu_seconds
    );
}

/// Writes the same games every time, each under the tags that `tags` gives for its number.
pub(crate) fn write_random_games(path: &Path, games: usize, tags: fn(usize) -> String) {
    let mut file = BufWriter::new(File::create(path).unwrap());
    let mut random = SmallRng::seed_from_u64(1);
    for number in 0..games {
        let game = random_game(&mut random);
        let outcome = game.outcome();
        let result = outcome.map_or("1/2-1/2", |outcome| outcome.result.as_str());

        write!(file, "{}", tags(number)).unwrap();
        for ply in game.plies() {
            write!(file, "{ply} ").unwrap();
        }
        writeln!(file, "{result}").unwrap();
    }
    file.flush().unwrap();
}

fn random_game(random: &mut SmallRng) -> Game {
    let deal = Deal::derive(&Secret::from_bytes(random.random()), &BySeat::default());
    let mut game = Game::new(Rules::default());
    while game.outcome().is_none() && game.plies().len() < PLIES {
        let actions = game.position().legal_actions();
        let action = actions[random.random_range(0..actions.len())];
        game.play(deal.resolve(action)).unwrap();
    }
    game
}
