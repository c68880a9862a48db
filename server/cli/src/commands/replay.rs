use std::io::IsTerminal;

use anyhow::{Result, bail};
use banqi_formats::Record;
use banqi_rules::{Game, Seat};
use banqi_source::Found;
use banqi_store::Location;
use console::{Key, Term, style};

use crate::draw::board::{self, Pieces};
use crate::draw::{counted, printable};
use crate::input::Input;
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

impl Args {
    pub(crate) async fn run(self, db: &Location) -> Result<()> {
        let wants_newest = self.input.paths.is_empty();
        let mut games = self.input.open(db).await?;
        let (mut chosen, mut matches) = (None, 0);
        while let Some(found) = games.next().await? {
            matches += 1;
            if chosen.is_none() || wants_newest {
                chosen = Some(found);
            }
        }
        let soundness = games.finish().await;
        let Some(found) = chosen else {
            soundness?;
            bail!("no game matches; `banqi games` lists them with their ids");
        };
        if matches > 1 {
            note!(
                "This is game {}, one of {matches}; choose another with --id.",
                found.id
            );
        }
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
        match self.ply {
            _ if self.json => print_json(&json(&found, ply)?)?,
            None if is_interactive => step_through(&found, pieces)?,
            _ => say!("{}", screen(&found, ply, pieces)?)?,
        }
        soundness
    }
}

fn play_to(record: &Record, ply: usize) -> Result<Game> {
    let mut game = Game::with_draws(None, None);
    record
        .bare_plies()
        .take(ply)
        .try_for_each(|ply| game.play(ply))?;
    Ok(game)
}

fn screen(Found { id, record, .. }: &Found, ply: usize, pieces: Pieces) -> Result<String> {
    let title = [
        Some(format!("Game {id}")),
        record.tournament.as_deref().map(printable),
        record.round.map(|round| format!("round {round}")),
        record
            .repetition
            .map(|rule| format!("repetition by {rule}")),
    ];
    let title = style(title.into_iter().flatten().collect::<Vec<_>>().join(", ")).bold();
    Ok(format!(
        "{title}\n{}",
        board::draw(record, &play_to(record, ply)?, pieces)
    ))
}

fn json(Found { id, record, .. }: &Found, ply: usize) -> Result<serde_json::Value> {
    let game = play_to(record, ply)?;
    let pool = game.position().pool();
    let counts: serde_json::Map<_, _> = pool
        .counts()
        .map(|(piece, count)| (piece.to_string(), count.into()))
        .collect();
    Ok(serde_json::json!({
        "id": id,
        "ply": ply,
        "plies": record.plies.len(),
        "move": game.plies().last(),
        "position": game.position(),
        "seat_to_move": game.seat_to_move(),
        "first_color": game.color_of(Seat::First),
        "face_down": pool.len(),
        "pool": counts,
        "quiet_plies": game.quiet_plies(),
        "result": record.result,
        "reason": record.reason,
    }))
}

fn step_through(found: &Found, pieces: Pieces) -> Result<()> {
    let (terminal, last) = (Term::buffered_stdout(), found.record.plies.len());
    let (mut ply, mut rows_drawn) = (0, 0);
    loop {
        let screen = format!("{}\n\n{}", screen(found, ply, pieces)?, style(KEYS).dim());
        let columns = usize::from(terminal.size().1).max(1);
        terminal.clear_last_lines(rows_drawn)?;
        terminal.write_line(&screen)?;
        terminal.flush()?;
        rows_drawn = screen
            .lines()
            .map(|line| console::measure_text_width(line).div_ceil(columns).max(1))
            .sum();
        ply = match terminal.read_key_raw()? {
            Key::ArrowRight | Key::Enter | Key::Char(' ' | 'l') => ply + 1,
            Key::ArrowLeft | Key::Backspace | Key::Char('h') => ply.saturating_sub(1),
            Key::ArrowDown | Key::PageDown | Key::Char('j') => ply + 10,
            Key::ArrowUp | Key::PageUp | Key::Char('k') => ply.saturating_sub(10),
            Key::Home | Key::Char('g') => 0,
            Key::End | Key::Char('G') => last,
            Key::Escape | Key::CtrlC | Key::Char('q' | '\u{4}') => return Ok(()),
            _ => ply,
        }
        .min(last);
    }
}
