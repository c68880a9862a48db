//! Commentary as text.

use anyhow::{Context, Result};
use banqi_bots::{Annotation, Comment};
use banqi_formats::Record;
use banqi_rules::{GameId, Ply, Seat};
use console::style;

use crate::draw::{counted, printable};

const BARS: [char; 8] = ['▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];
const WIDTH: usize = 72;
const FLIPS_SHOWN: usize = 3;
/// A flip that matters less gets no words.
const NOTABLE_LUCK: f64 = 0.03;

fn percent(rate: f64) -> String {
    format!("{:.0}%", 100.0 * rate)
}

fn points(change: f64) -> String {
    format!("{:+.0}", (100.0 * change).round() + 0.0)
}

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
    style(format!(
        "Game {id}: {first} against {second}, {ending}, {}",
        counted(record.plies.len(), "ply")
    ))
    .bold()
    .to_string()
}

/// What is worth saying of a ply, from its mover's side.
fn remark(comment: &Comment) -> Option<String> {
    let better = comment
        .better
        .filter(|_| comment.is_mistake() || comment.allows_draw);
    let hidden: u8 = comment.outcomes.iter().map(|outcome| outcome.count).sum();
    let shown = comment.outcomes.iter().find(
        |outcome| matches!(comment.played, Ply::Flip(_, piece) if piece.letter() == outcome.piece),
    );
    let parts = [
        comment.allows_draw.then(|| "allows the draw".to_owned()),
        better.map(|better| {
            format!(
                "error {}: {better} gives {}, this {}",
                points(-comment.error),
                percent(comment.expected + comment.error),
                percent(comment.expected)
            )
        }),
        shown
            .filter(|_| comment.luck.abs() >= NOTABLE_LUCK)
            .map(|shown| {
                format!(
                    "luck {}: {} expected, and {} in {hidden} to get {}",
                    points(comment.luck),
                    percent(comment.expected),
                    shown.count,
                    percent(shown.win_rate)
                )
            }),
    ];
    Some(parts.into_iter().flatten().collect::<Vec<_>>().join("; ")).filter(|text| !text.is_empty())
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
    let (plies, mut lines) = (&annotation.plies, vec![title(id, record)]);
    let stride = plies.len().div_ceil(WIDTH).max(1);
    let bar = |comment: &Comment| {
        BARS[(1..8)
            .filter(|&level| comment.win_rate >= f64::from(level) / 8.0)
            .count()]
    };
    lines.push(format!(
        "{}'s win rate, {} a bar:",
        name(record, Seat::First),
        counted(stride, "ply")
    ));
    lines.push(format!(
        "  {}",
        plies
            .chunks(stride)
            .filter_map(<[_]>::last)
            .map(bar)
            .collect::<String>()
    ));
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
    let mut flips: Vec<_> = plies
        .iter()
        .filter(|comment| comment.luck.abs() >= NOTABLE_LUCK)
        .collect();
    flips.sort_by(|a, b| b.luck.abs().total_cmp(&a.luck.abs()));
    flips.truncate(FLIPS_SHOWN);
    let sections = [
        (
            "The worst plies:",
            annotation
                .worst
                .iter()
                .map(|&ply| &plies[ply - 1])
                .collect(),
        ),
        ("The flips that mattered most:", flips),
        (
            "The last chance to avoid a draw by rule:",
            plies
                .iter()
                .rfind(|comment| comment.allows_draw)
                .into_iter()
                .collect(),
        ),
    ];
    for (heading, comments) in sections
        .into_iter()
        .filter(|(_, comments)| !comments.is_empty())
    {
        lines.push(heading.into());
        lines.extend(comments.into_iter().map(|comment| line(record, comment)));
    }
    lines.join("\n")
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
    let (mut outcomes, mut so_far) = (comment.outcomes.clone(), 0);
    outcomes.sort_by(|a, b| a.win_rate.total_cmp(&b.win_rate));
    let hidden: u8 = outcomes.iter().map(|outcome| outcome.count).sum();
    if hidden > 0 {
        lines.push(format!(
            "  Piece   Odds  Or worse  Mover's win rate ({} on the mean)",
            percent(comment.expected)
        ));
    }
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

/// What an engine said stays, and earlier commentary is replaced.
pub(super) fn commented(mut record: Record, annotation: &Annotation) -> Record {
    const MARK: &str = "banqi: ";
    for (recorded, comment) in record.plies.iter_mut().zip(&annotation.plies) {
        let own = format!(
            "{MARK}first {}{}",
            percent(comment.win_rate),
            remark(comment)
                .map(|text| format!("; {text}"))
                .unwrap_or_default()
        );
        let text = recorded
            .info
            .get_or_insert_default()
            .comment
            .get_or_insert_default();
        *text = format!(
            "{} {own}",
            text.split(MARK).next().unwrap_or_default().trim_end()
        )
        .trim_start()
        .into();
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
