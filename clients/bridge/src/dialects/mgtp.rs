//! The platform's protocol since 2021: numbered requests on stdin, replies on stdout.

use std::fmt;

use banqi_protocol::GameEnd;
use banqi_rules::{Action, Color, Ply, Seat};

use super::dialect::{Answer, Dialect, Launch, View, words};
use crate::fault::Fault;
use crate::process::Process;
use crate::protocol::Protocol;
use crate::transcript::quote;

/// Times are in milliseconds.
#[derive(Clone, Copy, Debug)]
enum Request {
    Name,
    Version,
    Quit,
    ResetBoard,
    Ply(Ply),
    Genmove(Option<Color>),
    Ready,
    TimeSetting(u128),
    TimeLeft(Color, u128),
}

impl Request {
    /// Engines dispatch on a request's fixed number, and some crash on those that are not here.
    const fn number(self) -> u8 {
        match self {
            Self::Name => 1,
            Self::Version => 2,
            Self::Quit => 5,
            Self::ResetBoard => 7,
            Self::Ply(Ply::Move(..)) => 10,
            Self::Ply(Ply::Flip(..)) => 11,
            Self::Genmove(_) => 12,
            Self::Ready => 14,
            Self::TimeSetting(_) => 15,
            Self::TimeLeft(..) => 16,
        }
    }
}

impl fmt::Display for Request {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ", self.number())?;
        match *self {
            Self::Name => f.write_str("name"),
            Self::Version => f.write_str("version"),
            Self::Quit => f.write_str("quit"),
            Self::ResetBoard => f.write_str("reset_board"),
            Self::Ply(Ply::Move(from, to)) => write!(f, "move {from} {to}"),
            Self::Ply(Ply::Flip(square, piece)) => write!(f, "flip {square} {piece}"),
            Self::Genmove(color) => write!(f, "genmove {}", color_name(color)),
            Self::Ready => f.write_str("ready"),
            Self::TimeSetting(time) => write!(f, "time_setting {time}"),
            Self::TimeLeft(color, time) => {
                write!(f, "time_left {} {time}", color_name(Some(color)))
            }
        }
    }
}

#[derive(Debug)]
pub(crate) struct Mgtp {
    process: Process,
    knows_its_clock: bool,
}

impl Mgtp {
    /// Sends a request, and returns its reply or refusal. Debug text and stale replies are skipped.
    async fn ask(&mut self, request: Request) -> Result<Vec<u8>, Fault> {
        self.process.send(request).await?;
        loop {
            let line = self.process.answer().await?;
            if replies_to(&line) == Some(request.number()) {
                return Ok(line);
            }
        }
    }

    async fn tell_clock(&mut self, seat: Seat, view: View<'_>) -> Result<(), Fault> {
        let Some(color) = view.game.color_of(seat) else {
            return Ok(());
        };
        self.knows_its_clock |= seat == view.seat;
        self.ask(Request::TimeLeft(color, view.milliseconds(seat)))
            .await?;
        Ok(())
    }
}

impl Dialect for Mgtp {
    const NEEDS_HISTORY: bool = true;

    fn spawn(launch: &Launch) -> Result<Self, Fault> {
        let is_answer = |line: &[u8]| replies_to(line).is_some();
        let process = Process::spawn(&launch.engine, &[], is_answer, &launch.transcript)?;
        Ok(Self {
            process,
            knows_its_clock: false,
        })
    }

    async fn handshake(&mut self, view: View<'_>) -> Result<(), Fault> {
        self.ask(Request::Name).await?;
        self.ask(Request::Version).await?;
        self.ask(Request::ResetBoard).await?;
        self.ask(Request::TimeSetting(view.milliseconds(view.seat)))
            .await?;
        self.ask(Request::Ready).await?;

        let start = view.game.start();
        Protocol::Mgtp
            .check_reaches(start)
            .map_err(Fault::Reported)?;
        for flip in start.flips_from_start().unwrap_or_default() {
            self.ask(Request::Ply(flip)).await?;
        }
        Ok(())
    }

    async fn report(&mut self, ply: Ply, view: View<'_>) -> Result<(), Fault> {
        self.ask(Request::Ply(ply)).await?;
        self.tell_clock(!view.game.seat_to_move(), view).await
    }

    async fn choose(&mut self, view: View<'_>) -> Result<Answer, Fault> {
        // The platform leaves this out, and so the second player overruns a short clock.
        if !self.knows_its_clock {
            self.tell_clock(view.seat, view).await?;
        }
        let reply = self.ask(Request::Genmove(view.color())).await?;
        if reply.starts_with(b"?") {
            return Err(Fault::Refused(quote(&reply)));
        }
        Ok(parse_answer(&reply).unwrap_or_else(|| Answer::Malformed(quote(&reply))))
    }

    async fn quit(&mut self, _: Option<GameEnd>) {
        let _ = self.ask(Request::Quit).await;
    }

    async fn stop(&mut self) {
        self.process.stop().await;
    }
}

const fn color_name(color: Option<Color>) -> &'static str {
    match color {
        Some(Color::Red) => "red",
        Some(Color::Black) => "black",
        None => "unknown",
    }
}

/// The number in `=12 …` or `?12 …`.
pub(crate) fn replies_to(line: &[u8]) -> Option<u8> {
    let [b'=' | b'?', rest @ ..] = line else {
        return None;
    };
    let number = rest.split(u8::is_ascii_whitespace).next()?;
    str::from_utf8(number).ok()?.parse().ok()
}

pub(crate) fn parse_answer(reply: &[u8]) -> Option<Answer> {
    let [_, from, to, ..] = &words(reply)[..] else {
        return None;
    };
    if from == "a0" && to == "a0" {
        return Some(Answer::Resign);
    }

    let from = from.parse().ok()?;
    let to = to.parse().ok()?;
    Some(Answer::Action(if from == to {
        Action::Flip(from)
    } else {
        Action::Move(from, to)
    }))
}
