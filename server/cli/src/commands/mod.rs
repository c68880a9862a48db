//! The command line, with a module for each command.

mod admin;
mod analyze;
mod annotate;
mod ask;
mod backup;
mod bot;
mod check_engine;
mod connect;
mod export;
mod games;
mod import;
mod init;
mod login;
mod perft;
mod play;
mod publish;
mod replay;
mod run;
mod selfplay;
mod serve;
mod standings;
mod stats;
mod token;
mod two_player_match;
mod verify;

use anyhow::Result;
use banqi_store::Location;
use clap::{CommandFactory, Parser};

use crate::logging::LogArgs;
use crate::stored::location_parser;

/// The open match server for Chinese dark chess.
///
/// To begin, run `banqi init` and then `banqi run`, or play a game with `banqi play`.
#[derive(Parser)]
#[command(name = "banqi", version, max_term_width = 100)]
pub(crate) struct Cli {
    #[command(subcommand)]
    pub(crate) command: Command,
    /// The database: a SQLite file, or a postgres:// URL
    #[arg(
        long,
        global = true,
        env = "BANQI_DB",
        default_value = "banqi.db",
        value_name = "PATH|URL"
    )]
    #[arg(hide_env_values = true, display_order = 900, value_parser = location_parser())]
    pub(crate) db: Location,
    #[command(flatten)]
    pub(crate) logging: LogArgs,
}

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Write a commented tournament file that runs as it is
    Init(init::Args),
    /// Play a tournament to its end and print the table; run it again to resume
    Run(run::Args),
    /// Stay up, and host any number of tournaments
    Serve(serve::Args),
    /// Steer a running `serve` or `run`
    Admin(Box<admin::Args>),
    /// Copy the whole database, even while a server is using it
    Backup(backup::Args),
    /// Move the database, as from SQLite to PostgreSQL, so that its open games go on there
    Move(backup::Args),
    /// Measure one player against another: Elo, or a sequential test
    Match(Box<two_player_match::Args>),
    /// Play a game yourself, in the browser
    Play(Box<play::Args>),
    /// Ask a player what it would do in a position, at a ply of a game, or over a suite
    Ask(Box<ask::Args>),
    /// Play an existing engine on any server
    Connect(connect::Args),
    /// Test an engine or a network bot, step by step
    CheckEngine(check_engine::Args),
    /// Play a built-in bot on any server
    Bot(bot::Args),
    /// Print a new player token, and its line for the tournament file
    Token(token::Args),
    /// List games
    Games(games::Args),
    /// Print a tournament's table
    Standings(standings::Args),
    /// Write a finished tournament as web pages that need no server
    Publish(publish::Args),
    /// Show a game on a board, with the odds of the next flip
    Replay(replay::Args),
    /// Referee games again, and check their deals
    Verify(verify::Args),
    /// Write finished games as cdc, JSON Lines, CSV, the platform's records or Parquet
    Export(export::Args),
    /// Store records from files; a game already there is not stored twice
    Import(import::Args),
    /// Study the opening tree of dark chess, chess or Go games
    Analyze(analyze::Args),
    /// Count results, endings, lengths, habits and time use in a pile of games
    Stats(stats::Args),
    /// Comment on games: the win rate after each ply, the errors, and the luck
    Annotate(annotate::Args),
    /// Let a built-in bot play itself, and write the positions as training data
    Selfplay(selfplay::Args),
    /// Count the leaves of the game tree, to test a move generator
    Perft(perft::Args),
    /// Print a script that completes banqi's commands in a shell
    Completions { shell: clap_complete::Shell },
}

impl Command {
    /// Whether the command may print for long, and does nothing else.
    const fn only_prints(&self) -> bool {
        match self {
            Self::Games(_) | Self::Replay(_) | Self::Perft(_) => true,
            Self::Annotate(args) => !args.store,
            _ => false,
        }
    }

    pub(crate) async fn run(self, db: &Location) -> Result<()> {
        if self.only_prints() {
            crate::output::stop_when_unread();
        }
        match self {
            Self::Init(args) => args.run(),
            Self::Run(args) => Box::pin(args.run(db)).await,
            Self::Serve(args) => args.run(db).await,
            Self::Admin(args) => args.run(db).await,
            Self::Backup(args) => args.copy(db).await,
            Self::Move(args) => args.relocate(db).await,
            Self::Match(args) => Box::pin(args.run(db)).await,
            Self::Play(args) => Box::pin(args.run(db)).await,
            Self::Ask(args) => Box::pin(args.run(db)).await,
            Self::Connect(args) => args.run(db).await,
            Self::CheckEngine(args) => args.run(db).await,
            Self::Bot(args) => args.run().await,
            Self::Token(args) => args.run(),
            Self::Games(args) => args.run(db).await,
            Self::Standings(args) => args.run(db).await,
            Self::Publish(args) => args.run(db).await,
            Self::Replay(args) => args.run(db).await,
            Self::Verify(args) => args.run(db).await,
            Self::Export(args) => args.run(db).await,
            Self::Import(args) => args.run(db).await,
            Self::Analyze(args) => args.run(db).await,
            Self::Stats(args) => args.run(db).await,
            Self::Annotate(args) => args.run(db).await,
            Self::Selfplay(args) => args.run(),
            Self::Perft(args) => args.run(),
            Self::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Cli::command(), "banqi", &mut script);
                crate::output::print_line(String::from_utf8_lossy(&script))
            }
        }
    }
}
