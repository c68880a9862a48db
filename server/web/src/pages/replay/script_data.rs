//! A game as the script of the replay page needs it.

use std::collections::BTreeMap;
use std::fmt::Write;

use banqi_bots::{Annotation, TurningPoint, percent};
use banqi_rules::{BySeat, Info, Position, Seat};
use serde::Serialize;

use super::{Replay, commentary};
use crate::pages::frame::Frame;

/// This is the type `GameData` of `course.js`.
#[derive(Serialize)]
pub(super) struct ScriptData<'a> {
    start: Position,
    /// They are one text with spaces, since an attribute would spell out each quote of a list.
    plies: String,
    /// What each clock started with.
    base_ms: BySeat<Option<u128>>,
    opening_plies: usize,
    /// The mover's clock after each ply.
    clocks_ms: Vec<Option<u128>>,
    /// What the engines said, by the ply's number.
    info: BTreeMap<usize, &'a Info>,
    /// It has an entry for each ply, or none.
    comments: Vec<CommentData>,
    turning_points: Vec<TurningPoint>,
}

#[derive(Serialize)]
struct CommentData {
    /// Each seat's win rate after the ply, in words.
    first: String,
    second: String,
    remark: String,
    is_mistake: bool,
}

impl<'a> ScriptData<'a> {
    pub(super) fn of(frame: &Frame, replay: &'a Replay) -> Self {
        let record = replay.record;
        let mut plies = String::new();
        for ply in replay.plies() {
            let _ = write!(plies, "{ply} ");
        }
        let recorded = record.plies.iter();
        let info = (1..)
            .zip(recorded.clone())
            .filter_map(|(number, ply)| Some((number, ply.info.as_deref()?)));

        let annotation = replay.annotation();
        let win_rate = |seat, rate| {
            let name = replay.name(frame, seat);
            format!(
                "{name}{}{}",
                frame.t("’s win rate ", " 的勝率 "),
                percent(rate)
            )
        };
        let comments = annotation.iter().flat_map(|annotation| &annotation.plies);
        let comments = comments.map(|comment| CommentData {
            first: win_rate(Seat::First, comment.win_rate),
            second: win_rate(Seat::Second, 1.0 - comment.win_rate),
            remark: commentary::remark(frame, replay, comment),
            is_mistake: comment.is_mistake(),
        });

        Self {
            start: record.start.unwrap_or_default(),
            plies,
            base_ms: record.clocks_after(0).map(|clock| Some(clock?.as_millis())),
            opening_plies: record.opening_plies,
            clocks_ms: recorded.map(|ply| Some(ply.clock?.as_millis())).collect(),
            info: info.collect(),
            comments: comments.collect(),
            turning_points: annotation
                .map(Annotation::turning_points)
                .unwrap_or_default(),
        }
    }
}
