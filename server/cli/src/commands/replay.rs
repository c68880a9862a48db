//! `banqi replay`: shows one game on a board.

use std::collections::BTreeMap;
use std::io::IsTerminal;

use anyhow::{Result, bail};
use banqi_formats::Record;
use banqi_rules::{Color, Game, GameId, GameResult, Ply, Position, Reason, Seat};
use banqi_source::Found;
use banqi_store::Location;
use console::{Key, Term, style};

use crate::draw::board::{self, Pieces};
use crate::draw::{counted, printable};
use crate::input::{Games, Input};
use crate::output::{note, print_json, say};

const KEYS: &str = "Left, Right: one ply   Up, Down: ten   Home, End   q: quit";

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Show the board after this many plies [default: step with the arrow keys, or off a
    /// terminal show the end]
    #[arg(long, value_name = "N")]
    ply: Option<usize>,
    /// Draw pieces as letters, upper case for red, instead of Chinese characters
    #[arg(long)]
    letters: bool,
    /// Print the position and the pool as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    input: Input,
}

#[derive(serde::Serialize)]
struct Json {
    id: GameId,
    ply: usize,
    plies: usize,
    #[serde(rename = "move")]
    last_ply: Option<Ply>,
    position: Position,
    seat_to_move: Seat,
    first_color: Option<Color>,
    face_down: usize,
    /// How many of each piece are face down, by its letter.
    pool: BTreeMap<char, u8>,
    quiet_plies: usize,
    result: GameResult,
    reason: Option<Reason>,
}

impl Args {
    pub(crate) async fn run(self, db: &Location) -> Result<()> {
        let mut games = self.input.open(db).await?;
        let chosen = self.choose(&mut games).await?;
        // A damaged game makes the command fail, but only after a sound one has been shown.
        let soundness = games.finish().await;
        let Some(found) = chosen else {
            soundness?;
            bail!("no game matches; `banqi games` lists them with their ids");
        };

        let last = found.record.plies.len();
        let ply = self.ply.unwrap_or(last);
        if ply > last {
            bail!(
                "game {} has {}; give --ply from 0 to {last}",
                found.id,
                counted(last, "ply")
            );
        }

        let pieces = if self.letters {
            Pieces::Letters
        } else {
            Pieces::Chinese
        };
        let is_interactive = std::io::stdin().is_terminal() && std::io::stdout().is_terminal();
        if self.json {
            print_json(&json(&found, ply)?)?;
        } else if is_interactive && self.ply.is_none() {
            step_through(&found, pieces)?;
        } else {
            say!("{}", screen(&found, ply, pieces)?)?;
        }
        soundness
    }

    /// Takes the first game that matches in the files, or the newest in the database.
    async fn choose(&self, games: &mut Games) -> Result<Option<Found>> {
        let wants_newest = self.input.paths.is_empty();
        let mut chosen = None;
        let mut matches = 0;
        while let Some(found) = games.next().await? {
            matches += 1;
            if chosen.is_none() || wants_newest {
                chosen = Some(found);
            }
        }

        if let Some(Found { id, .. }) = &chosen
            && matches > 1
        {
            note!("This is game {id}, one of {matches}; choose another with --id.");
        }
        Ok(chosen)
    }
}

fn play_to(record: &Record, ply: usize) -> Result<Game> {
    let mut game = record.game_at_start(None, None);
    record
        .bare_plies()
        .take(ply)
        .try_for_each(|ply| game.play(ply))?;
    Ok(game)
}

fn screen(Found { id, record, .. }: &Found, ply: usize, pieces: Pieces) -> Result<String> {
    let mut title = vec![format!("Game {id}")];
    title.extend(record.tournament.as_deref().map(printable));
    title.extend(record.round.map(|round| format!("round {round}")));
    title.extend(
        record
            .repetition
            .map(|rule| format!("repetition by {rule}")),
    );

    let board = board::draw(record, &play_to(record, ply)?, pieces);
    Ok(format!("{}\n{board}", style(title.join(", ")).bold()))
}

fn json(Found { id, record, .. }: &Found, ply: usize) -> Result<Json> {
    let game = play_to(record, ply)?;
    let pool = game.position().pool();
    Ok(Json {
        id: *id,
        ply,
        plies: record.plies.len(),
        last_ply: game.plies().last().copied(),
        position: *game.position(),
        seat_to_move: game.seat_to_move(),
        first_color: game.color_of(Seat::First),
        face_down: pool.len(),
        pool: pool
            .counts()
            .map(|(piece, count)| (piece.letter(), count))
            .collect(),
        quiet_plies: game.quiet_plies(),
        result: record.result,
        reason: record.reason,
    })
}

/// Counts the rows that `text` takes on the terminal, where long lines wrap.
fn rows_taken(text: &str, terminal: &Term) -> usize {
    let (_height, width) = terminal.size();
    let width = usize::from(width).max(1);
    text.lines()
        .map(|line| console::measure_text_width(line).div_ceil(width).max(1))
        .sum()
}

fn step_through(found: &Found, pieces: Pieces) -> Result<()> {
    let terminal = Term::buffered_stdout();
    let last = found.record.plies.len();
    let mut ply = 0;
    let mut rows_drawn = 0;
    loop {
        let screen = format!("{}\n\n{}", screen(found, ply, pieces)?, style(KEYS).dim());
        terminal.clear_last_lines(rows_drawn)?;
        terminal.write_line(&screen)?;
        terminal.flush()?;
        rows_drawn = rows_taken(&screen, &terminal);

        let wanted = match terminal.read_key_raw()? {
            Key::ArrowRight | Key::Enter | Key::Char(' ' | 'l') => ply + 1,
            Key::ArrowLeft | Key::Backspace | Key::Char('h') => ply.saturating_sub(1),
            Key::ArrowDown | Key::PageDown | Key::Char('j') => ply + 10,
            Key::ArrowUp | Key::PageUp | Key::Char('k') => ply.saturating_sub(10),
            Key::Home | Key::Char('g') => 0,
            Key::End | Key::Char('G') => last,
            Key::Escape | Key::CtrlC | Key::Char('q' | '\u{4}') => return Ok(()),
            _ => ply,
        };
        ply = wanted.min(last);
    }
}
