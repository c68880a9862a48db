//! The process that is measured.

use std::path::Path;
use std::process::Command;
use std::rc::Rc;
use std::time::Duration;

use super::bots::Bots;
use crate::support::{Process, Sandbox};

/// Enough games in all that no tournament runs out of them while it is measured.
const FEWEST_GAMES: usize = 1600;
const SERVE: &str = "serve --listen 127.0.0.1:0 --http 127.0.0.1:0 --log-level warn";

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

/// A server or the relay, which waits for its players.
pub(super) struct Subject {
    process: Process,
    address: String,
    is_refereed: bool,
    tournaments: usize,
    players_each: usize,
    /// The address of its HTTP port, which the relay lacks.
    http: String,
    pub(super) sandbox: Sandbox,
}

impl Subject {
    pub(super) fn start(program: Program, tournaments: usize, players_each: usize) -> Self {
        Self::start_in(
            Sandbox::new(),
            program,
            tournaments,
            players_each,
            FEWEST_GAMES,
        )
    }

    /// Starts it on the sandbox's database, with about this many games to play.
    pub(super) fn start_in(
        sandbox: Sandbox,
        program: Program,
        tournaments: usize,
        players_each: usize,
        games: usize,
    ) -> Self {
        let mut command = Command::new("taskset");
        command.args(["-c", "0"]).current_dir(sandbox.path(""));
        sandbox.name_the_database(&mut command);

        match program {
            Program::Banqi(binary) => {
                command.arg(binary).args(SERVE.split(' '));
                let games_a_cycle = tournaments * players_each * (players_each - 1);
                let cycles = (games / games_a_cycle).max(1);
                for number in 0..tournaments {
                    let file = format!("{number}.toml");
                    sandbox.write(&file, tournament_file(number, players_each, cycles));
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
            tournaments,
            players_each,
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
        for tournament in 0..self.tournaments {
            for player in 0..self.players_each {
                bots.connect(&self.address, &name(tournament, player)).await;
            }
        }
        bots.start();
        bots
    }
}

fn name(tournament: usize, player: usize) -> String {
    format!("p{tournament}-{player}")
}

fn tournament_file(number: usize, players: usize, cycles: usize) -> String {
    let players: Vec<_> = (0..players)
        .map(|player| format!("{{name = '{}'}}", name(number, player)))
        .collect();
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
