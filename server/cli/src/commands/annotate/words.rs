//! Commentary as text.

use anyhow::{Context, Result};
use banqi_bots::{Annotation, Comment, percent, points};
use banqi_formats::Record;
use banqi_rules::{GameId, Ply, Seat};
use console::style;

use crate::draw::{counted, printable};

const BARS: [char; 8] = ['▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];
/// The most bars in the chart of the win rate.
const MOST_BARS: usize = 72;
const FLIPS_SHOWN: usize = 3;
/// A flip that matters less gets no words.
const NOTABLE_LUCK: f64 = 0.03;

fn name(record: &Record, seat: Seat) -> String {
    record.players[seat]
        .as_deref()
        .map_or_else(|| seat.to_string(), printable)
}

fn title(id: GameId, record: &Record) -> String {
    let [first, second] = Seat::ALL.map(|seat| name(record, seat));
    let ending = record
        .outcome()
        .map_or_else(|| record.result.to_string(), |outcome| outcome.to_string());
    let plies = counted(record.plies.len(), "ply");

    let title = format!("Game {id}: {first} against {second}, {ending}, {plies}");
    style(title).bold().to_string()
}

fn face_down(comment: &Comment) -> u8 {
    comment.outcomes.iter().map(|outcome| outcome.count).sum()
}

/// Says what is worth saying of a ply, from its mover's side.
pub(super) fn remark(comment: &Comment) -> Option<String> {
    let mut parts = Vec::new();
    if comment.is_forced {
        parts.push("forced".to_owned());
    }
    if comment.allows_draw {
        parts.push("allows the draw".to_owned());
    }
    parts.extend(remark_on_error(comment));
    parts.extend(remark_on_luck(comment));
    (!parts.is_empty()).then(|| parts.join("; "))
}

fn remark_on_error(comment: &Comment) -> Option<String> {
    if !comment.is_mistake() && !comment.allows_draw {
        return None;
    }
    Some(format!(
        "error {}: {} gives {}, this {}",
        points(-comment.error),
        comment.better?,
        percent(comment.expected + comment.error),
        percent(comment.expected)
    ))
}

fn remark_on_luck(comment: &Comment) -> Option<String> {
    let Ply::Flip(_, piece) = comment.played else {
        return None;
    };
    if comment.luck.abs() < NOTABLE_LUCK {
        return None;
    }

    let revealed = comment
        .outcomes
        .iter()
        .find(|outcome| outcome.piece == piece.letter())?;
    Some(format!(
        "luck {}: {} expected, and {} in {} to get {}",
        points(comment.luck),
        percent(comment.expected),
        revealed.count,
        face_down(comment),
        percent(revealed.win_rate)
    ))
}

fn line(record: &Record, comment: &Comment) -> String {
    format!(
        "  ply {:>3}  {}  {}  {}",
        comment.ply,
        comment.played,
        name(record, comment.seat()),
        remark(comment).unwrap_or_default()
    )
}

pub(super) fn summary(id: GameId, record: &Record, annotation: &Annotation) -> String {
    let plies = &annotation.plies;
    let mut lines = vec![title(id, record)];

    let plies_per_bar = plies.len().div_ceil(MOST_BARS).max(1);
    let first = name(record, Seat::First);
    lines.push(format!(
        "{first}'s win rate, {} a bar:",
        counted(plies_per_bar, "ply")
    ));
    let chart: String = plies
        .chunks(plies_per_bar)
        .filter_map(<[_]>::last)
        .map(bar)
        .collect();
    lines.push(format!("  {chart}"));

    lines.push("In points of win rate, over the whole game:".into());
    for seat in Seat::ALL {
        let totals = annotation.totals()[seat];
        lines.push(format!(
            "  luck {:>4}  error {:>4}  {}",
            points(totals.luck),
            points(-totals.error),
            name(record, seat)
        ));
    }

    let mut add_section = |heading: &str, comments: Vec<&Comment>| {
        if !comments.is_empty() {
            lines.push(heading.into());
            lines.extend(comments.into_iter().map(|comment| line(record, comment)));
        }
    };
    let worst = annotation.worst.iter().map(|&ply| &plies[ply - 1]);
    add_section("The worst plies:", worst.collect());
    add_section("The flips that mattered most:", weightiest_flips(plies));
    if let Some(loser) = record.result.winner().map(|winner| !winner) {
        let turns = annotation.turning_points().into_iter();
        let turns = turns.filter(|turn| turn.against == loser);
        let mut comments: Vec<_> = turns.map(|turn| &plies[turn.ply - 1]).collect();
        comments.dedup();
        add_section(&format!("Where {} lost it:", name(record, loser)), comments);
    }
    let last_chance = plies.iter().rfind(|comment| comment.allows_draw);
    add_section(
        "The last chance to avoid a draw by rule:",
        Vec::from_iter(last_chance),
    );

    lines.join("\n")
}

fn bar(comment: &Comment) -> char {
    let eighths_reached = (1..8).filter(|&eighths| comment.win_rate >= f64::from(eighths) / 8.0);
    BARS[eighths_reached.count()]
}

fn weightiest_flips(plies: &[Comment]) -> Vec<&Comment> {
    let mut flips: Vec<_> = plies
        .iter()
        .filter(|comment| comment.luck.abs() >= NOTABLE_LUCK)
        .collect();
    flips.sort_by(|a, b| b.luck.abs().total_cmp(&a.luck.abs()));
    flips.truncate(FLIPS_SHOWN);
    flips
}

pub(super) fn one_ply(
    id: GameId,
    record: &Record,
    annotation: &Annotation,
    ply: usize,
) -> Result<String> {
    let comment = ply
        .checked_sub(1)
        .and_then(|before| annotation.plies.get(before));
    let comment = comment
        .with_context(|| format!("give --ply from 1 to {} for game {id}", record.plies.len()))?;
    let mut lines = vec![title(id, record), line(record, comment).trim_end().into()];

    let mut outcomes = comment.outcomes.clone();
    outcomes.sort_by(|a, b| a.win_rate.total_cmp(&b.win_rate));
    let hidden = face_down(comment);
    if hidden > 0 {
        lines.push(format!(
            "  Piece   Odds  Or worse  Mover's win rate ({} on the mean)",
            percent(comment.expected)
        ));
    }
    let mut so_far = 0;
    for outcome in outcomes {
        so_far += outcome.count;
        lines.push(format!(
            "  {:5}  {:2}/{hidden:<2}     {so_far:2}/{hidden:<2}  {:>4}",
            outcome.piece,
            outcome.count,
            percent(outcome.win_rate)
        ));
    }

    lines.push(format!(
        "{}'s win rate after it: {}",
        name(record, Seat::First),
        percent(comment.win_rate)
    ));
    Ok(lines.join("\n"))
}

/// Puts the commentary into the record. What an engine said stays, and earlier commentary is replaced.
pub(super) fn commented(mut record: Record, annotation: &Annotation) -> Record {
    const MARK: &str = "banqi: ";

    for (recorded, comment) in record.plies.iter_mut().zip(&annotation.plies) {
        let mut parts = vec![format!("{MARK}first {}", percent(comment.win_rate))];
        parts.extend(remark(comment));

        let info = recorded.info.get_or_insert_default();
        let earlier = info.comment.as_deref().unwrap_or_default();
        let by_engine = earlier.split(MARK).next().unwrap_or_default();
        let text = format!("{} {}", by_engine.trim_end(), parts.join("; "));
        info.comment = Some(text.trim_start().into());
    }

    for (seat, tag) in [(Seat::First, "First"), (Seat::Second, "Second")] {
        let totals = annotation.totals()[seat];
        record.tags.extend([
            (format!("{tag}Luck"), points(totals.luck)),
            (format!("{tag}Error"), points(-totals.error)),
        ]);
    }
    record
}
