//! The platform's protocol since 2021: numbered requests on stdin, replies on stdout.

use banqi_protocol::GameEnd;
use banqi_rules::{Action, Color, Ply, Seat};

use super::dialect::{Answer, Dialect, Launch, View, words};
use crate::fault::Fault;
use crate::process::Process;
use crate::protocol::Protocol;
use crate::transcript::quote;

/// Engines dispatch on a request's fixed number, and some crash on those that are not here.
#[derive(Clone, Copy, Debug)]
enum Request {
    Name = 1,
    Version = 2,
    Quit = 5,
    ResetBoard = 7,
    Move = 10,
    Flip = 11,
    Genmove = 12,
    Ready = 14,
    TimeSetting = 15,
    TimeLeft = 16,
}

#[derive(Debug)]
pub(crate) struct Mgtp {
    process: Process,
    knows_its_clock: bool,
}

impl Mgtp {
    /// Sends a request, and returns its reply or refusal. Debug text and stale replies are skipped.
    async fn ask(&mut self, request: Request, text: &str) -> Result<Vec<u8>, Fault> {
        self.process
            .send(&format!("{} {text}", request as u8))
            .await?;
        loop {
            let line = self.process.answer().await?;
            if replies_to(&line) == Some(request as u8) {
                return Ok(line);
            }
        }
    }

    async fn tell_ply(&mut self, ply: Ply) -> Result<(), Fault> {
        let (request, text) = match ply {
            Ply::Flip(square, piece) => {
                (Request::Flip, format!("flip {square} {}", piece.letter()))
            }
            Ply::Move(from, to) => (Request::Move, format!("move {from} {to}")),
        };
        self.ask(request, &text).await?;
        Ok(())
    }

    async fn tell_clock(&mut self, seat: Seat, view: View<'_>) -> Result<(), Fault> {
        let Some(color) = view.game.color_of(seat) else {
            return Ok(());
        };
        self.knows_its_clock |= seat == view.seat;
        let text = format!(
            "time_left {} {}",
            color_name(Some(color)),
            view.milliseconds(seat)
        );
        self.ask(Request::TimeLeft, &text).await?;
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
        let time_setting = format!("time_setting {}", view.milliseconds(view.seat));
        self.ask(Request::Name, "name").await?;
        self.ask(Request::Version, "version").await?;
        self.ask(Request::ResetBoard, "reset_board").await?;
        self.ask(Request::TimeSetting, &time_setting).await?;
        self.ask(Request::Ready, "ready").await?;

        let start = view.game.start();
        Protocol::Mgtp
            .check_reaches(start)
            .map_err(Fault::Reported)?;
        for flip in start.flips_from_start().unwrap_or_default() {
            self.tell_ply(flip).await?;
        }
        Ok(())
    }

    async fn report(&mut self, ply: Ply, view: View<'_>) -> Result<(), Fault> {
        self.tell_ply(ply).await?;
        self.tell_clock(!view.game.seat_to_move(), view).await
    }

    async fn choose(&mut self, view: View<'_>) -> Result<Answer, Fault> {
        // The platform leaves this out, and so the second player overruns a short clock.
        if !self.knows_its_clock {
            self.tell_clock(view.seat, view).await?;
        }
        let text = format!("genmove {}", color_name(view.color()));
        let reply = self.ask(Request::Genmove, &text).await?;
        if reply.starts_with(b"?") {
            return Err(Fault::Refused(quote(&reply)));
        }
        Ok(parse_answer(&reply).unwrap_or_else(|| Answer::Malformed(quote(&reply))))
    }

    async fn quit(&mut self, _: Option<GameEnd>) {
        let _ = self.ask(Request::Quit, "quit").await;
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
