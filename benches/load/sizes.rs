//! The server beside a bare relay, from one game at once to thousands.

use std::time::Duration;

use super::machine::on_second_core;
use super::measure::{Figures, Load, measure};
use super::subject::Program;

/// The relay keeps nothing of a game, so a longer measurement would show nothing new.
const LONGEST_RELAY_WINDOW: Duration = Duration::from_secs(30);

/// One load, and its measurements so far.
struct Case {
    load: Load,
    rounds: usize,
    relay: Vec<Figures>,
    server: Vec<Figures>,
}

impl Case {
    fn new(load: Load, rounds: usize) -> Self {
        Self {
            load,
            rounds,
            relay: Vec::new(),
            server: Vec::new(),
        }
    }

    fn measure_once(&mut self) {
        let relay_load = Load {
            window: self.load.window.min(LONGEST_RELAY_WINDOW),
            ..self.load
        };
        self.relay.push(measure(Program::Relay, relay_load));
        self.server.push(measure(Program::this_build(), self.load));
    }

    fn print(self) {
        let relay = median_round(self.relay);
        let server = median_round(self.server);
        print_row(self.load, "relay", &relay);
        print_row(self.load, "banqi", &server);

        let cost_ratio = server.cpu_micros_a_ply / relay.cpu_micros_a_ply;
        let added_overcharge = server.overcharge.percentile_99 - relay.overcharge.percentile_99;
        println!("{cost_ratio:35.2} times {added_overcharge:+7.1}");
    }
}

fn cases() -> Vec<Case> {
    let without_thinking = |games_at_once, seconds| Load {
        games_at_once,
        thinking: Duration::ZERO,
        window: Duration::from_secs(seconds),
    };
    // This lasts longer than most games, since a game's memory grows with its plies.
    let with_thinking = Load {
        games_at_once: 10_000,
        thinking: Duration::from_secs(1),
        window: Duration::from_secs(150),
    };
    vec![
        Case::new(without_thinking(1, 3), 3),
        Case::new(without_thinking(100, 4), 7),
        Case::new(without_thinking(1000, 8), 7),
        Case::new(without_thinking(5000, 16), 1),
        Case::new(with_thinking, 1),
    ]
}

/// `GAMES=100` keeps to one size.
pub(crate) fn run() {
    println!("This takes up to ten minutes.");
    let mut cases = cases();
    if let Ok(games) = std::env::var("GAMES") {
        let games: usize = games.parse().expect("GAMES must be a number");
        cases.retain(|case| case.load.games_at_once == games);
    }

    // A virtual machine's speed drifts by a quarter, so the cases take turns, and the median counts.
    let most_rounds = cases.iter().map(|case| case.rounds).max();
    let most_rounds = most_rounds.expect("GAMES must be 1, 100, 1000, 5000 or 10000");
    on_second_core(|| {
        for round in 0..most_rounds {
            for case in cases.iter_mut().filter(|case| round < case.rounds) {
                case.measure_once();
            }
        }
    });

    println!("{:41}overcharge, ms", "");
    println!("games think         plies/s  us/ply  median    99%  worst   MiB  ended timeouts");
    for case in cases {
        case.print();
    }
}

/// The round whose cost of a ply is the median.
fn median_round(mut rounds: Vec<Figures>) -> Figures {
    rounds.sort_by(|a, b| a.cpu_micros_a_ply.total_cmp(&b.cpu_micros_a_ply));
    rounds.swap_remove(rounds.len() / 2)
}

fn print_row(load: Load, program: &str, figures: &Figures) {
    println!(
        "{:5} {:5} {program:6} {:8.0} {:7.1} {:7.1} {:6.1} {:6.1} {:5} {:6} {:8}",
        load.games_at_once,
        load.thinking.as_secs(),
        figures.plies_a_second,
        figures.cpu_micros_a_ply,
        figures.overcharge.median,
        figures.overcharge.percentile_99,
        figures.overcharge.largest,
        figures.peak_mib,
        figures.games_ended,
        figures.timeouts,
    );
}
