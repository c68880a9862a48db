//! One measurement of one program at one size.

use std::time::{Duration, Instant};

use tokio::time::sleep;

use super::machine::block_on;
use super::subject::{Program, Subject};
use crate::usage::{self, Quantiles};

/// The players of one round-robin. More games at once are more tournaments.
pub(super) const MOST_PLAYERS: usize = 20;
const WARM_UP: Duration = Duration::from_secs(1);

#[derive(Clone, Copy)]
pub(super) struct Load {
    pub(super) games_at_once: usize,
    /// How long a player takes for a move.
    pub(super) thinking: Duration,
    /// How long the measurement lasts.
    pub(super) window: Duration,
}

pub(super) struct Figures {
    pub(super) plies_a_second: f64,
    pub(super) cpu_micros_a_ply: f64,
    /// The milliseconds charged for a move beyond the player's thinking.
    pub(super) overcharge: Quantiles,
    pub(super) peak_mib: u64,
    pub(super) games_ended: u64,
    pub(super) timeouts: u64,
}

pub(super) fn measure(program: Program, load: Load) -> Figures {
    let players = 2 * load.games_at_once;
    let players_each = players.min(MOST_PLAYERS);
    let subject = Subject::start(program, players / players_each, players_each);
    let process = subject.process_id();

    block_on(async {
        let bots = subject.connect_players(load.thinking).await;
        sleep(WARM_UP + 2 * load.thinking).await;

        let cpu_before = usage::cpu_seconds(process);
        let plies_before = bots.plies();
        let games_before = bots.games_ended();
        let started = Instant::now();
        bots.keep_overcharges();
        sleep(load.window).await;

        let plies = (bots.plies() - plies_before) as f64;
        assert!(plies > 0.0, "no ply was played");
        Figures {
            plies_a_second: plies / started.elapsed().as_secs_f64(),
            cpu_micros_a_ply: 1e6 * (usage::cpu_seconds(process) - cpu_before) / plies,
            overcharge: Quantiles::of(bots.take_overcharges()),
            peak_mib: usage::peak_mib(process).unwrap(),
            games_ended: bots.games_ended() - games_before,
            timeouts: bots.timeouts(),
        }
    })
}
