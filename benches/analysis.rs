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
    sandbox.write(
        "chess.txt",
        liblzma::decode_all(&shared_data("openings/chess.txt.xz")[..]).unwrap(),
    );
    let ours = usage::of(&mut sandbox.command("analyze chess.txt --json"));
    println!("banqi:     {ours}");
    let mut python = Command::new(std::env::var_os("PYTHON").unwrap_or_else(|| "python3".into()));
    let theirs = usage::of(
        python
            .arg(repository("../shared/tools/tree_oracle.py"))
            .arg(sandbox.path("chess.txt")),
    );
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

pub(crate) fn write_random_games(path: &Path, games: usize, tags: fn(usize) -> String) {
    let (mut file, mut random) = (
        BufWriter::new(File::create(path).unwrap()),
        SmallRng::seed_from_u64(1),
    );
    for number in 0..games {
        write!(file, "{}", tags(number)).unwrap();
        let deal = Deal::derive(&Secret::from_bytes(random.random()), &BySeat::default());
        let mut game = Game::new(Rules::default());
        while game.outcome().is_none() && game.plies().len() < PLIES {
            let actions = game.position().legal_actions();
            let ply = deal.resolve(actions[random.random_range(0..actions.len())]);
            game.play(ply).unwrap();
            write!(file, "{ply} ").unwrap();
        }
        writeln!(
            file,
            "{}",
            game.outcome()
                .map_or("1/2-1/2", |outcome| outcome.result.as_str())
        )
        .unwrap();
    }
    file.flush().unwrap();
}
