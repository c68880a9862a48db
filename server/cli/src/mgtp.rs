//! A built-in bot as an engine for the Olympiad's platform, on stdin and stdout.

use std::io::{BufRead, Read, Write};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use banqi_bots::{Clock, LoadedBot};
use banqi_rules::{Action, Color, Game, Ply, Repetition, Rules};

/// The platform's no-progress limit, which holds until it names another.
pub(crate) const PLATFORM_NO_PROGRESS: u32 = 180;
const PLATFORM_CLOCK: Duration = Duration::from_mins(15);
const LONGEST_LINE: u64 = 4096;
const COMMANDS: [&str; 18] = [
    "protocol_version",
    "name",
    "version",
    "known_command",
    "list_commands",
    "quit",
    "boardsize",
    "reset_board",
    "num_repetition",
    "num_moves_to_draw",
    "move",
    "flip",
    "genmove",
    "game_over",
    "ready",
    "time_setting",
    "time_left",
    "showboard",
];

pub(crate) struct Engine {
    bot: LoadedBot,
    seed: u64,
    rules: Rules,
    plies: Vec<Ply>,
    base: Duration,
    /// The time left to each colour, indexed by `Color as usize`.
    clocks: [Duration; 2],
}

impl Engine {
    pub(crate) const fn new(
        bot: LoadedBot,
        seed: u64,
        no_progress: u32,
        repetition: Repetition,
    ) -> Self {
        Self {
            bot,
            seed,
            rules: Rules::new(no_progress, repetition),
            plies: Vec::new(),
            base: PLATFORM_CLOCK,
            clocks: [PLATFORM_CLOCK; 2],
        }
    }

    /// Answers requests until `quit`, or the end of the input.
    pub(crate) fn converse(
        mut self,
        mut input: impl BufRead,
        mut output: impl Write,
    ) -> Result<()> {
        let mut line = Vec::new();
        loop {
            line.clear();
            if input
                .by_ref()
                .take(LONGEST_LINE)
                .read_until(b'\n', &mut line)?
                == 0
            {
                break;
            }

            let text = String::from_utf8_lossy(&line);
            let words: Vec<_> = text
                .trim_start_matches('\u{feff}')
                .split_whitespace()
                .collect();
            let (id, request) = match &words[..] {
                [] => continue,
                [id, request @ ..] if id.bytes().all(|byte| byte.is_ascii_digit()) => {
                    (*id, request)
                }
                request => ("", request),
            };

            match self.answer(request) {
                Ok(reply) => writeln!(output, "={id} {reply}")?,
                Err(cause) => writeln!(output, "?{id} {cause:#}")?,
            }
            output.flush()?;
            if request == ["quit"] {
                break;
            }
        }
        Ok(())
    }

    fn answer(&mut self, request: &[&str]) -> Result<String> {
        match *request {
            ["protocol_version"] => return Ok("1.0.0".into()),
            ["name"] => return Ok(format!("banqi {}", self.bot.spec())),
            ["version"] => return Ok(env!("CARGO_PKG_VERSION").into()),
            ["known_command", name] => return Ok(COMMANDS.contains(&name).to_string()),
            ["list_commands"] => return Ok(COMMANDS.join(" ")),
            ["showboard"] => return Ok(self.game()?.position().to_string()),
            ["genmove", ..] => return self.choose(),
            ["reset_board"] => self.start_new_game(),
            ["num_moves_to_draw", plies] => {
                self.rules.no_progress = plies.parse().context("give a number of plies")?
            }
            ["move", from, to] => self.play(format!("{from}-{to}").parse()?)?,
            ["flip", square, piece] => self.play(format!("{square}({piece})").parse()?)?,
            ["time_setting" | "time_settings", base, ..] => {
                self.base = parse_time(base)?;
                self.clocks = [self.base; 2];
            }
            ["time_left", color, left] => {
                self.clocks[color.parse::<Color>()? as usize] = parse_time(left)?
            }
            [
                "quit" | "ready" | "game_over" | "boardsize" | "num_repetition",
                ..,
            ] => {}
            _ => bail!("unknown command, or wrong arguments; see list_commands"),
        }
        Ok(String::new())
    }

    fn start_new_game(&mut self) {
        self.plies.clear();
        self.clocks = [self.base; 2];
        // A bot adds the number of plies to its seed, so each game's seed lies far from the last.
        self.seed = self.seed.wrapping_add(1 << 32);
    }

    fn play(&mut self, ply: Ply) -> Result<()> {
        self.game()?.play(ply)?;
        self.plies.push(ply);
        Ok(())
    }

    /// The game so far. The platform referees, so if it has played on past a draw, the rule that
    /// gave the draw is taken not to be in force.
    fn game(&self) -> Result<Game> {
        let no_progress = Some(self.rules.no_progress);
        let repetition = Some(self.rules.repetition);

        self.replay(no_progress, repetition)
            .or_else(|| self.replay(None, repetition))
            .or_else(|| self.replay(no_progress, None))
            .or_else(|| self.replay(None, None))
            .context("the game is over")
    }

    /// The game under these draw rules, unless it is over under them.
    fn replay(&self, no_progress: Option<u32>, repetition: Option<Repetition>) -> Option<Game> {
        let mut game = Game::with_draws(no_progress, repetition);
        for &ply in &self.plies {
            game.play(ply).ok()?;
        }
        game.outcome().is_none().then_some(game)
    }

    fn choose(&self) -> Result<String> {
        let game = self.game()?;
        let side = game.position().side_to_move().unwrap_or(Color::Red);

        // The platform's delays are on the clock, and far longer than a local server's.
        let reserve = self.base / 30;
        let clock = Clock {
            left: self.clocks[side as usize].saturating_sub(reserve),
            ..Clock::ENDLESS
        };

        let choice = self
            .bot
            .choose(&game, clock, self.seed)
            .context("there is no legal move")?;
        Ok(match choice.action {
            Action::Flip(square) => format!("{square} {square}"),
            Action::Move(from, to) => format!("{from} {to}"),
        })
    }
}

/// Reads a time in milliseconds. A negative one, from a clock that has run out, counts as zero.
fn parse_time(text: &str) -> Result<Duration> {
    let milliseconds: i64 = text.parse().context("a time is in milliseconds")?;
    Ok(Duration::from_millis(milliseconds.try_into().unwrap_or(0)))
}
