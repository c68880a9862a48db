//! A game after each of its plies, as the script of the replay page needs it.

use std::time::Duration;

use banqi_bots::Annotation;
use banqi_formats::Record;
use banqi_rules::{BySeat, Game, Info, Ply, Position};
use serde::Serialize;

use super::commentary;
use super::frame::Frame;

/// This is the type `Moment` of `banqi.js`.
#[derive(Serialize)]
pub(super) struct Moment<'a> {
    plies: usize,
    #[serde(rename = "move")]
    pub(super) last_ply: Option<Ply>,
    pub(super) position: Position,
    quiet_plies: usize,
    clock: Clocks,
    info: Option<&'a Info>,
    remark: Option<String>,
}

/// The clocks, where the record has them.
#[derive(Serialize)]
struct Clocks {
    first_ms: Option<f64>,
    second_ms: Option<f64>,
}

impl Clocks {
    fn new(clocks: &BySeat<Option<Duration>>) -> Self {
        let milliseconds = |clock: Duration| clock.as_secs_f64() * 1000.0;
        Self {
            first_ms: clocks.first.map(milliseconds),
            second_ms: clocks.second.map(milliseconds),
        }
    }
}

/// Lists the start, and the moment after each ply up to the first that is illegal.
pub(super) fn replay<'a>(
    frame: &Frame,
    record: &'a Record,
    annotation: Option<&Annotation>,
) -> Vec<Moment<'a>> {
    let moment = |game: &Game, clocks: &BySeat<_>, info: Option<&'a Info>| {
        let plies = game.plies().len();
        let comment = commentary::find(annotation, plies);
        Moment {
            plies,
            last_ply: game.plies().last().copied(),
            position: *game.position(),
            quiet_plies: game.quiet_plies(),
            clock: Clocks::new(clocks),
            info,
            remark: comment.map(|comment| commentary::remark(frame, comment)),
        }
    };

    let mut game = Game::with_draws(None, None);
    let mut clocks = record.clocks_after(0);
    let mut moments = vec![moment(&game, &clocks, None)];
    for recorded in &record.plies {
        clocks[game.seat_to_move()] = recorded.clock;
        if game.play(recorded.ply).is_err() {
            break;
        }
        moments.push(moment(&game, &clocks, recorded.info.as_deref()));
    }
    moments
}
