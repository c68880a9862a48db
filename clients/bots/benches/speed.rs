//! How fast the network judges with each set of instructions, and how fast each bot searches.
//!
//! `cargo bench -p banqi-bots`

#![allow(clippy::unwrap_used, clippy::cast_precision_loss)]

use std::time::Instant;

use banqi_bots::{Clock, LoadedBot, NetworkProbe};
use banqi_rules::{BySeat, Deal, Game, Repetition, Rules, Secret};
use fearless_simd::Level;

const GAMES: u8 = 20;
const ROUNDS: usize = 9;
/// The bots search one position in this many.
const PLIES_A_SEARCH: usize = 41;

fn main() {
    let games: Vec<_> = (0..GAMES).flat_map(after_each_ply).collect();
    let positions: Vec<_> = games.iter().map(|game| *game.position()).collect();
    let probe = NetworkProbe::new(&positions);
    let judge = |level| {
        per_second(|| {
            std::hint::black_box(probe.run(level));
            positions.len() as u64
        })
    };
    for (name, level) in vector_levels() {
        assert_eq!(probe.run(level), probe.run(Level::fallback()));
        compare(name, || judge(level), "scalar", || judge(Level::fallback()));
    }

    let search = |bot: &str| {
        let bot: LoadedBot = bot.parse().unwrap();
        let nodes = |game| bot.choose(game, Clock::ENDLESS, 0)?.info.nodes;
        per_second(|| games.iter().step_by(PLIES_A_SEARCH).filter_map(nodes).sum())
    };
    for bot in ["nnue", "zero:nodes=3000"] {
        compare(bot, || search(bot), "alphabeta", || search("alphabeta"));
    }
}

fn vector_levels() -> Vec<(&'static str, Level)> {
    let best = Level::new();
    let mut levels = vec![("the best instructions here", best)];
    #[cfg(target_arch = "x86_64")]
    levels.extend(best.as_avx2().map(|avx2| ("AVX2", Level::Avx2(avx2))));
    levels
}

/// One game of `alphabeta` against itself, as it stands before each ply.
fn after_each_ply(seed: u8) -> Vec<Game> {
    let bot: LoadedBot = "alphabeta:weak".parse().unwrap();
    let deal = Deal::derive(&Secret::from_bytes([seed; 32]), &BySeat::default());
    let mut game = Game::new(Rules::new(30, Repetition::Position));
    let mut games = Vec::new();
    while game.outcome().is_none() {
        games.push(game.clone());
        let choice = bot.choose(&game, Clock::ENDLESS, seed.into()).unwrap();
        game.play(deal.resolve(choice.action)).unwrap();
    }
    games
}

fn per_second(count: impl Fn() -> u64) -> f64 {
    let began = Instant::now();
    count() as f64 / began.elapsed().as_secs_f64()
}

/// Prints the round with the median ratio. The two take turns, since a machine's speed drifts.
fn compare(name: &str, rate: impl Fn() -> f64, other: &str, other_rate: impl Fn() -> f64) {
    let mut rounds: Vec<_> = (0..ROUNDS).map(|_| (rate(), other_rate())).collect();
    let ratio = |(own, other): (f64, f64)| own / other;
    rounds.sort_by(|&a, &b| ratio(a).total_cmp(&ratio(b)));
    let median = rounds[ROUNDS / 2];
    println!(
        "{name}: {:.2} million a second, {:.2} ({:.2} to {:.2}) times {other}",
        median.0 / 1e6,
        ratio(median),
        ratio(rounds[0]),
        ratio(rounds[ROUNDS - 1]),
    );
}
