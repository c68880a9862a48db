//! The explorer's table of continuations.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use banqi_analysis::Tally;
use banqi_analysis::openings::{Opening, Selection};
use banqi_formats::normal_name;
use banqi_rules::{Piece, Ply, Position, Seat};
use maud::{Markup, html};

use super::board;
use super::explorer::Step;
use super::frame::{Frame, scrollable};
use super::tally::{self, percent};
use crate::explorer::{Explorer, Majority};

/// With fewer games, a row's wide range is caution enough.
const FEWEST_FOR_A_CAUTION: u32 = 10;

/// A row of the table.
pub(super) struct Choice<'a> {
    pub(super) name: String,
    pub(super) link: String,
    pub(super) tally: Tally,
    /// Present if the row is an outcome of the chosen flip.
    outcome: Option<FlipOutcome>,
    /// The players who had one seat in most of its games.
    majorities: Vec<Majority<'a>>,
}

#[derive(Clone, Copy)]
struct FlipOutcome {
    piece: Piece,
    /// The chance that the face-down pieces give it.
    chance: f64,
}

/// Lists the continuations, the most played first. In a tree of whole plies, a flip takes two steps:
/// first its square is chosen, and then one of its outcomes.
pub(super) fn choices<'a>(
    frame: &Frame,
    step: &Step,
    explorer: &'a Explorer,
    games: &Selection,
) -> Vec<Choice<'a>> {
    let here = &step.place.opening;
    // Whoever has asked for a player's games knows that they are that player's.
    let asked_for = [&step.games.player, &step.games.opponent].map(|name| normal_name(name));
    let choice = |name: String, opening: Opening, outcome| {
        let games = explorer.index.select(&opening);
        let tally = games.tally();
        let majorities = Seat::ALL
            .into_iter()
            .filter(|_| tally.games >= FEWEST_FOR_A_CAUTION)
            .filter_map(|seat| explorer.majority(&games, seat))
            .filter(|majority| !asked_for.contains(&normal_name(majority.name)));
        Choice {
            name,
            link: step.link_to(frame, &opening),
            tally,
            outcome,
            majorities: majorities.collect(),
        }
    };

    let mut choices = Vec::new();
    let mut flipped = BTreeSet::new();
    for branch in games.branches() {
        let mut opening = Opening {
            line: here.line.clone(),
            flip: None,
        };
        let outcome = match branch.name.parse() {
            Ok(Ply::Flip(square, _)) if here.flip.is_none() => {
                opening.flip = Some(square);
                if flipped.insert(square) {
                    choices.push(choice(square.to_string(), opening, None));
                }
                continue;
            }
            Ok(Ply::Flip(_, piece)) => flip_outcome(&here.line, piece),
            _ => None,
        };
        opening.line.push(branch.name.clone());
        choices.push(choice(branch.name, opening, outcome));
    }
    choices.sort_by_key(|choice| (Reverse(choice.tally.games), choice.name.clone()));
    choices
}

fn flip_outcome(line: &[String], piece: Piece) -> Option<FlipOutcome> {
    let play = |position: Position, ply: &String| position.play(ply.parse().ok()?).ok();
    let position = line.iter().try_fold(Position::START, play)?;
    let pool = position.pool();
    let face_down = u8::try_from(pool.len()).ok()?;
    // The first player is always shown as red, so the first flip stands for both colours.
    let colors = if line.is_empty() { 2.0 } else { 1.0 };
    Some(FlipOutcome {
        piece,
        chance: colors * f64::from(pool.count(piece)) / f64::from(face_down),
    })
}

pub(super) fn draw(
    frame: &Frame,
    opening: &Opening,
    choices: &[Choice],
    whole_line: Tally,
) -> Markup {
    let has_chosen_flip = opening.flip.is_some();
    let heading = match Seat::after(opening.line.len()) {
        _ if has_chosen_flip => frame.t("It shows", "翻出"),
        Seat::First => frame.t("First plays", "先手下"),
        Seat::Second => frame.t("Second plays", "後手下"),
    };
    let caption = frame.t(
        "Scores and results are the first player’s.",
        "得分率與勝負均以先手計。",
    );
    let table = html! {
        table #choices {
            caption { (caption) }
            tr {
                th .text { (heading) }
                (tally::headings(frame))
                th { (frame.t("Share", "比例")) }
                @if has_chosen_flip { th { (frame.t("Expected", "理論機率")) } }
            }
            tr #this-line { th .text { (frame.t("This line", "此開局")) } (tally::cells(frame, whole_line, None)) td {} @if has_chosen_flip { td {} } }
            @for choice in choices { (row(frame, choice, whole_line)) }
        }
    };
    scrollable(frame.t("Continuations", "後續著法"), &table)
}

fn row(frame: &Frame, choice: &Choice, whole_line: Tally) -> Markup {
    html! {
        tr .choice data-key=(choice.name) {
            td .text {
                a href=(choice.link) data-step {
                    @if let Some(outcome) = choice.outcome { (board::piece(outcome.piece.letter())) " " }
                    (choice.name)
                }
            }
            (tally::cells(frame, choice.tally, None))
            td { (percent(f64::from(choice.tally.games) / f64::from(whole_line.games))) }
            @if let Some(outcome) = choice.outcome { td { (percent(outcome.chance)) } }
        }
        @for majority in &choice.majorities {
            tr .caution { td .text colspan=(7 + usize::from(choice.outcome.is_some())) { "⚠ " (caution(frame, majority)) } }
        }
    }
}

fn caution(frame: &Frame, &Majority { name, seat, games }: &Majority) -> String {
    match seat {
        Seat::First => frame.t(
            format!("{name} moved first in {games} of these"),
            format!("其中 {games} 局由 {name} 執先手"),
        ),
        Seat::Second => frame.t(
            format!("{name} moved second in {games} of these"),
            format!("其中 {games} 局由 {name} 執後手"),
        ),
    }
}

pub(super) fn legend(frame: &Frame) -> Markup {
    html! {
        p .legend {
            (frame.t(
                "Two lines whose ranges overlap may be equally good. ⚠ marks a row in which one player had most of the games, so that its score tells of that player more than of the opening. ",
                "兩個開局的區間若重疊，就可能一樣好。⚠ 表示該列多數棋局出自同一位參賽者，其得分率反映的主要是棋力，而非開局。",
            ))
            (frame.t(
                "Each game is mirrored so that its first flip lies in a1 to b4, and the first player is shown as red. ",
                "每局都經過鏡射，使第一手落在 a1 至 b4，並以紅方表示先手。",
            ))
            (frame.t(
                "In the table, the keys ↑ and ↓ choose, → goes on and ← goes back.",
                "在表格中可用 ↑ ↓ 選擇，→ 前進，← 返回。",
            ))
        }
    }
}
