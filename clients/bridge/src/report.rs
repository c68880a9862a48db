//! What the bridge tells whoever runs it.

use std::fmt;
use std::path::PathBuf;
use std::time::Duration;

use banqi_protocol::{GameEnd, GameStart, clean_text};
use banqi_rules::{BySeat, GameId, Reason, Rules};
use tokio::sync::mpsc;

use crate::dialects::Launch;
use crate::fault::Fault;
use crate::overrun::Overrun;
use crate::protocol::Protocol;
use crate::transcript::Excerpt;

/// The clock that most of these engines were written for.
const PLATFORM_CLOCK: Duration = Duration::from_mins(15);

pub(crate) type Reports = mpsc::UnboundedSender<Report>;

#[derive(Debug)]
pub enum Report {
    /// A game starts under these rules.
    Starting(Rules),
    /// The engine is slow to give a sign of life. The bridge goes on waiting.
    Silent {
        player: String,
        what: &'static str,
        after: Duration,
        hint: Option<&'static str>,
    },
    Lost(Box<Loss>),
    /// One of the engine's files has changed, and play goes on with it.
    Changed {
        player: String,
        file: PathBuf,
    },
    /// The engine is not started for a game, and forfeits it.
    Skipped {
        player: String,
        cause: &'static str,
    },
}

/// A loss by crash, illegal move, time or never getting ready.
#[derive(Debug)]
pub struct Loss {
    pub player: String,
    pub game: GameId,
    pub cause: String,
    pub hints: Vec<&'static str>,
    pub(crate) excerpt: Excerpt,
}

/// How far an engine has come in a game.
#[derive(Debug, Default)]
pub(crate) struct Progress {
    pub(crate) activity: Activity,
    pub(crate) moves: usize,
    /// The longest of the moves that it has made.
    pub(crate) longest_move: Duration,
    /// How long it had been thinking when the game ended.
    pub(crate) unanswered_for: Duration,
    pub(crate) sent_malformed_answer: bool,
    /// Whether the game ended while the engine was still starting up.
    pub(crate) was_never_heard: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Activity {
    #[default]
    Starting,
    Idle,
    /// It is being told of a ply.
    Listening,
    Thinking,
}

impl Loss {
    pub fn in_short(&self) -> String {
        format!("{} lost game {}: {}", self.player, self.game, self.cause)
    }

    pub(crate) fn of(
        launch: &Launch,
        end: &GameEnd,
        fault: Option<&Fault>,
        progress: &Progress,
    ) -> Option<Self> {
        if end.result.winner() == Some(launch.start.seat) {
            return None;
        }
        let clock = BySeat::<Duration>::from(launch.start.clock)[launch.start.seat];
        let (cause, hint) = explain(launch, end, fault, progress, clock)?;

        let mut excerpt = launch.transcript.excerpt();
        let mut hints = Vec::from_iter(hint);
        let thought_too_long = end.reason == Reason::Timeout
            && fault.is_none()
            && progress.activity != Activity::Listening;
        if thought_too_long {
            match Overrun::of(progress, excerpt.bytes_since_request) {
                // Such an engine is not silent, so the hint about silence does not fit.
                Overrun::Flood => hints = vec![FLOOD_HINT],
                Overrun::Hang => hints.push(HANG_HINT),
                Overrun::Slow if launch.start.move_time_ms.is_some() => {
                    hints.push(move_time_hint(launch.engine.protocol));
                }
                Overrun::Slow if clock < PLATFORM_CLOCK => hints.push(SHORT_CLOCK_HINT),
                Overrun::Slow => {}
            }
        }

        if end.reason == Reason::IllegalMove {
            // Show the move itself, not any debug text that came after it.
            let answer = excerpt
                .dialogue
                .iter()
                .rev()
                .find_map(|line| line.strip_prefix("< "));
            excerpt.heard = answer.map(Into::into);
        }

        Some(Self {
            player: launch.player.clone(),
            game: end.game,
            cause,
            hints,
            excerpt,
        })
    }
}

/// The cause of a loss in words, and a hint. `None` if the game was not lost by a fault.
fn explain(
    launch: &Launch,
    end: &GameEnd,
    fault: Option<&Fault>,
    progress: &Progress,
    clock: Duration,
) -> Option<(String, Option<&'static str>)> {
    let protocol = launch.engine.protocol;
    let note = end
        .note
        .as_deref()
        .map_or_else(|| end.reason.to_string(), clean_text);

    Some(match end.reason {
        Reason::Crash => (
            note,
            fault.and_then(|fault| crash_hint(fault, progress.moves > 0)),
        ),
        Reason::IllegalMove if progress.sent_malformed_answer => {
            let answers = protocol.answers();
            (
                format!("its answer is no action; {protocol} takes {answers}"),
                None,
            )
        }
        Reason::IllegalMove => (note, Some(illegal_move_hint(launch))),
        // An engine that crashes before its game begins forfeits it if the opponent does too. Its
        // time may also run out before the server hears of the crash.
        Reason::Forfeit | Reason::Timeout if let Some(fault) = fault => {
            (fault.to_string(), crash_hint(fault, progress.moves > 0))
        }
        Reason::Forfeit => ("it never got ready".into(), Some(silence_hint(protocol))),
        Reason::Timeout if progress.activity == Activity::Listening => (
            "its time ran out while it did not answer".into(),
            Some("An engine must answer every request, those that report a ply too."),
        ),
        Reason::Timeout => {
            let allowance = allowance(&launch.start, clock);
            let cause = format!(
                "its time ran out on its move {}; it had {allowance}, and its longest move took \
                 {:.1} s",
                progress.moves + usize::from(progress.activity == Activity::Thinking),
                progress
                    .longest_move
                    .max(progress.unanswered_for)
                    .as_secs_f64(),
            );
            let hint = first_move_hint(protocol).filter(|_| progress.moves == 0);
            (cause, hint)
        }
        _ => return None,
    })
}

fn allowance(start: &GameStart, clock: Duration) -> String {
    let clock = format!("{:.1} s", clock.as_secs_f64());
    match start.move_time_ms.map(Duration::from_millis) {
        Some(limit) if start.move_time_only => format!("{} s a move", limit.as_secs_f64()),
        Some(limit) => format!("{clock} and at most {} s a move", limit.as_secs_f64()),
        None => clock,
    }
}

/// A loss prints as several lines, without its hints.
impl fmt::Display for Loss {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Excerpt {
            sent,
            heard,
            stderr,
            files,
            ..
        } = &self.excerpt;
        f.write_str(&self.in_short())?;
        if let Some(sent) = sent {
            write!(f, "\n  last sent to it: {sent}")?;
        }

        write!(
            f,
            "\n  it last wrote:   {}",
            heard.as_deref().unwrap_or("(nothing)")
        )?;
        if !stderr.is_empty() {
            write!(
                f,
                "\n  and on stderr:   {}",
                stderr.join("\n                   ")
            )?;
        }

        let files: Vec<_> = files
            .iter()
            .map(|file| file.display().to_string())
            .collect();
        if files.is_empty() {
            return write!(f, "\n  log:             (it could not be written)");
        }
        write!(f, "\n  log:             {}", files.join(", "))
    }
}

const FLOOD_HINT: &str = "The engine wrote more than 1 MiB while its answer was awaited. Turn its \
    debug output off, or look for a loop that prints without end.";

const HANG_HINT: &str = "The engine seems to have hung, since its last move took far longer than \
    any before. Look for an endless loop, or an answer that was not flushed. The log has every \
    request that led there.";

const fn move_time_hint(protocol: Protocol) -> &'static str {
    match protocol {
        Protocol::Banqi => "The bot is told its limit as `move_time`, and must answer within that.",
        Protocol::Uci => {
            "The engine is given less than its limit in `go movetime`, but overran it."
        }
        _ => {
            "This protocol has no limit for a move, so the engine is told its clock, or the limit if \
             it has no clock. Give it its time in its own way, as by an argument."
        }
    }
}

const SHORT_CLOCK_HINT: &str = "Most engines written for the Olympiad's platform search to a fixed \
    depth, or think for about 10 s a move, whatever the clock. Give such an engine a longer clock, \
    such as 15m.";

pub(crate) const fn silence_hint(protocol: Protocol) -> &'static str {
    match protocol {
        Protocol::Mgtp => {
            "An mgtp engine answers each request with a line of its own, such as `=1 MyAI`, \
             and flushes stdout. If this one speaks another protocol, name it."
        }
        Protocol::SocketNumeric | Protocol::SocketText => {
            "A socket engine connects to the host and port in its last two arguments, and answers \
             `/start` and `/turn`. If this one speaks another protocol, name it."
        }
        Protocol::Wakasagi => {
            "A wakasagi engine reads positions from stdin, and flushes stdout after each answer. \
             If this one speaks another protocol, name it."
        }
        Protocol::Banqi => {
            "A banqi bot connects to the address in BANQI_CONNECT, sends `hello` with BANQI_NAME and \
             BANQI_TOKEN, and answers `game_start` with `ready`."
        }
        Protocol::File => "A file engine reads board.txt, writes move.txt and exits.",
        Protocol::Uci => {
            "A uci engine answers `uci` with `uciok`, `isready` with `readyok` and `go` with \
             `bestmove`, and flushes stdout. If this one speaks another protocol, name it."
        }
    }
}

/// A bot that has logged in and got ready has shown that it knows banqi's protocol.
pub(crate) fn first_move_hint(protocol: Protocol) -> Option<&'static str> {
    (protocol != Protocol::Banqi).then(|| silence_hint(protocol))
}

pub(crate) fn crash_hint(fault: &Fault, has_moved: bool) -> Option<&'static str> {
    match fault {
        Fault::Start(_) => Some(
            "Check that the program was built for this system, or that its first line names an \
             interpreter that exists and has no Windows line end.",
        ),
        Fault::Io(..) | Fault::BadMessage(_) | Fault::Reported(_) => None,
        Fault::Memory(_) => Some(
            "Give the engine smaller tables, or look for a leak. The cap counts the processes that \
             it starts too, and is set by `--memory`, or by `memory` in a tournament file.",
        ),
        _ if !has_moved => Some(
            "Check the protocol, and that the engine finds its files: the log's second line says \
             where it ran, and `--dir`, or `dir` in a tournament file, names another folder.",
        ),
        _ => {
            Some("To crash it again under a debugger, give it the log's lines that are marked `>`.")
        }
    }
}

fn illegal_move_hint(launch: &Launch) -> &'static str {
    let is_socket = matches!(
        launch.engine.protocol,
        Protocol::SocketNumeric | Protocol::SocketText
    );
    if is_socket && (launch.start.start.is_some() || !launch.start.plies.is_empty()) {
        "The engine did not begin at the usual start, and some socket engines ignore the board in \
         `/start`."
    } else if launch.engine.protocol == Protocol::Banqi {
        "Send `\"legal\": true` in `hello`, and each turn lists the legal actions."
    } else if launch.engine.protocol == Protocol::Uci {
        "The engine's board may differ from the server's. A FEN begins with the top rank, and the \
         ranks in a move run from 0 to 3."
    } else {
        "The engine's board may differ from the server's. Every ply is reported to it, its own \
         too, so it must not also play a move when it chooses it."
    }
}
