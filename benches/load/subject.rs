//! The process that is measured.

use std::path::Path;
use std::process::Command;
use std::rc::Rc;
use std::time::Duration;

use super::bots::Bots;
use crate::support::{Process, Sandbox};
use crate::usage::on_first_core;

/// Enough games in all that no tournament runs out of them while it is measured.
const FEWEST_GAMES: usize = 1600;
pub(super) const SERVE: &str = "serve --listen 127.0.0.1:0 --http 127.0.0.1:0 --log-level warn";

#[derive(Clone, Copy)]
pub(super) enum Program<'a> {
    Banqi(&'a Path),
    Relay,
}

impl Program<'_> {
    pub(super) fn this_build() -> Self {
        Self::Banqi(Path::new(env!("CARGO_BIN_EXE_banqi")))
    }
}

/// The players of one round-robin.
#[derive(Clone, Copy)]
pub(super) struct Field {
    pub(super) players: usize,
    /// How many games each of them plays at once.
    pub(super) max_games: usize,
}

impl Field {
    pub(super) const fn of(players: usize) -> Self {
        Self {
            players,
            max_games: 1,
        }
    }

    /// Enough for each of a player's games to be followed by several more.
    const fn fewest_cycles(self) -> usize {
        (8 * self.max_games).div_ceil(2 * (self.players - 1))
    }
}

/// A server or the relay, which waits for its players.
pub(super) struct Subject {
    process: Process,
    address: String,
    is_refereed: bool,
    fields: Vec<Field>,
    /// The address of its HTTP port, which the relay lacks.
    http: String,
    pub(super) sandbox: Sandbox,
}

impl Subject {
    pub(super) fn start(program: Program, fields: Vec<Field>) -> Self {
        Self::start_in(Sandbox::new(), program, fields, FEWEST_GAMES)
    }

    /// Starts it on the sandbox's database, with about this many games to play.
    pub(super) fn start_in(
        sandbox: Sandbox,
        program: Program,
        fields: Vec<Field>,
        games: usize,
    ) -> Self {
        let mut command = on_first_core(&sandbox);
        match program {
            Program::Banqi(binary) => {
                command.arg(binary).args(SERVE.split(' '));
                for (number, field) in fields.iter().enumerate() {
                    let games_a_cycle = fields.len() * field.players * (field.players - 1);
                    let cycles = (games / games_a_cycle).max(field.fewest_cycles());
                    let file = format!("{number}.toml");
                    let names = (0..field.players).map(|player| name(number, player));
                    sandbox.write(&file, tournament_file(number, names, cycles));
                    command.arg(file);
                }
            }
            Program::Relay => {
                command.arg(std::env::current_exe().unwrap()).arg("--relay");
            }
        }

        let mut process = Process::spawn(&mut command);
        let is_refereed = matches!(program, Program::Banqi(_));
        let http = is_refereed.then(|| process.hear_address("Serving "));
        Self {
            http: http.unwrap_or_default(),
            address: process.hear_address("Listening on "),
            process,
            is_refereed,
            fields,
            sandbox,
        }
    }

    pub(super) fn process_id(&self) -> u32 {
        self.process.id()
    }

    /// `banqi` with these arguments, on this server's database, and free to use either core.
    pub(super) fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new("taskset");
        command.args(["-c", "0-1", env!("CARGO_BIN_EXE_banqi")]);
        command
            .args(arguments.split(' '))
            .env("BANQI_SERVER", &self.http);
        self.sandbox.name_the_database(&mut command);
        command.current_dir(self.sandbox.path(""));
        command
    }

    /// Connects every player, and then lets them all play, each thinking this long for a move.
    pub(super) async fn connect_players(&self, thinking: Duration) -> Rc<Bots> {
        let bots = Rc::new(Bots::new(thinking, self.is_refereed));
        for (number, field) in self.fields.iter().enumerate() {
            for player in 0..field.players {
                let name = name(number, player);
                bots.connect(&self.address, &name, field.max_games).await;
            }
        }
        bots.start();
        bots
    }
}

fn name(tournament: usize, player: usize) -> String {
    format!("p{tournament}-{player}")
}

pub(super) fn tournament_file(
    number: usize,
    names: impl Iterator<Item = String>,
    cycles: usize,
) -> String {
    let players: Vec<_> = names.map(|name| format!("{{name = '{name}'}}")).collect();
    format!(
        "name = 'T{number}'
        clock = '15m'
        no_show = '10m'
        durability = 'ply'
        rules.no_progress = 60
        cycles = {cycles}
        player = [{}]",
        players.join(", ")
    )
}
