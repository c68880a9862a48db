//! A built-in bot as an engine for the Olympiad's platform, on stdin and stdout.

use std::io::{BufRead, Read, Write};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use banqi_bots::{BotSpec, Clock};
use banqi_rules::{Action, Color, Game, Ply, Repetition, Rules};

/// The platform's own, until it names another limit.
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
    bot: BotSpec,
    seed: u64,
    rules: Rules,
    plies: Vec<Ply>,
    base: Duration,
    /// Red's and black's.
    clocks: [Duration; 2],
}

impl Engine {
    pub(crate) const fn new(
        bot: BotSpec,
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
        while input
            .by_ref()
            .take(LONGEST_LINE)
            .read_until(b'\n', &mut line)?
            > 0
        {
            let text = String::from_utf8_lossy(&std::mem::take(&mut line)).into_owned();
            let words: Vec<_> = text.split_whitespace().collect();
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
        let time = |text: &str| {
            text.parse()
                .map(|ms: i64| Duration::from_millis(ms.try_into().unwrap_or(0)))
                .context("a time is in milliseconds")
        };
        match *request {
            ["protocol_version"] => return Ok("1.0.0".into()),
            ["name"] => return Ok(format!("banqi {}", self.bot)),
            ["version"] => return Ok(env!("CARGO_PKG_VERSION").into()),
            ["known_command", name] => return Ok(COMMANDS.contains(&name).to_string()),
            ["list_commands"] => return Ok(COMMANDS.join(" ")),
            ["showboard"] => return Ok(self.game()?.position().to_string()),
            ["genmove", ..] => return self.choose(),
            ["reset_board"] => {
                (self.plies, self.clocks, self.seed) =
                    (Vec::new(), [self.base; 2], self.seed.wrapping_add(1 << 32))
            }
            ["num_moves_to_draw", plies] => {
                self.rules.no_progress = plies.parse().context("give a number of plies")?
            }
            ["move", from, to] => self.play(format!("{from}-{to}").parse()?)?,
            ["flip", square, piece] => self.play(format!("{square}({piece})").parse()?)?,
            ["time_setting" | "time_settings", base, ..] => {
                (self.base, self.clocks) = (time(base)?, [time(base)?; 2])
            }
            ["time_left", color, left] => {
                self.clocks[color.parse::<Color>()? as usize] = time(left)?
            }
            [
                "quit" | "ready" | "game_over" | "boardsize" | "num_repetition",
                ..,
            ] => {}
            _ => bail!("unknown command, or wrong arguments; see list_commands"),
        }
        Ok(String::new())
    }

    fn play(&mut self, ply: Ply) -> Result<()> {
        self.game()?.play(ply)?;
        self.plies.push(ply);
        Ok(())
    }

    /// The referee has the last word: a rule that the game has outlived is not in force.
    fn game(&self) -> Result<Game> {
        let Rules {
            no_progress,
            repetition,
            ..
        } = self.rules;
        let rules = [
            (Some(no_progress), Some(repetition)),
            (None, Some(repetition)),
            (Some(no_progress), None),
            (None, None),
        ];
        let replay = |(no_progress, repetition)| {
            let mut game = Game::with_draws(no_progress, repetition);
            (self.plies.iter().all(|&ply| game.play(ply).is_ok()) && game.outcome().is_none())
                .then_some(game)
        };
        rules
            .into_iter()
            .find_map(replay)
            .context("the game is over")
    }

    fn choose(&self) -> Result<String> {
        let game = self.game()?;
        let left = self.clocks[game
            .position()
            .side_to_move()
            .map_or(0, |side| side as usize)];
        // The platform's delays are on the clock, and far longer than a local server's.
        let clock = Clock {
            left: left.saturating_sub(self.base / 30),
            increment: Duration::ZERO,
        };
        Ok(
            match self
                .bot
                .choose(&game, clock, self.seed)
                .context("there is no legal move")?
                .action
            {
                Action::Flip(square) => format!("{square} {square}"),
                Action::Move(from, to) => format!("{from} {to}"),
            },
        )
    }
}
