//! One measurement of one program at one size.

use std::time::{Duration, Instant};

use tokio::time::sleep;

use super::machine::block_on;
use super::subject::{Field, Program, Subject};
use crate::usage::{self, Quantiles};

/// The players of one round-robin. More games at once are more tournaments.
const MOST_PLAYERS: usize = 20;
/// The files that a process needs besides its players' sockets.
const OTHER_FILES: usize = 100;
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

/// The round-robins in which this many games are open at once.
///
/// Each player has one game, as far as the limit on open files allows. Two more players share the
/// games beyond that, which the relay is spared.
pub(super) fn fields(program: Program, games_at_once: usize) -> Vec<Field> {
    let most_files = rlimit::increase_nofile_limit(u64::MAX).unwrap() as usize;
    let players = (2 * games_at_once).min(most_files - OTHER_FILES);
    let players_each = players.min(MOST_PLAYERS);
    let mut fields = vec![Field::of(players_each); players / players_each];

    let max_games = games_at_once - fields.len() * players_each / 2;
    if max_games > 0 && matches!(program, Program::Banqi(_)) {
        println!("For lack of open files, {max_games} of the games share two connections.");
        fields.push(Field {
            players: 2,
            max_games,
        });
    }
    fields
}

pub(super) fn measure(program: Program, load: Load) -> Figures {
    let subject = Subject::start(program, fields(program, load.games_at_once));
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
