//! The graph of a rating over a player's games, within its 95% range.

use banqi_tournament::Milestone;
use maud::{Markup, html};

use crate::pages::frame::Frame;

/// The scale has a line at each multiple of the first of these that gives few enough lines.
const STEPS: [i32; 7] = [50, 100, 200, 500, 1000, 2000, 5000];
const MOST_LINES: i32 = 6;

/// Where ratings and games lie in the graph, in percent of its sides.
struct Scale {
    bottom: i32,
    top: i32,
    step: i32,
    games: u32,
}

impl Scale {
    #[expect(
        clippy::cast_possible_truncation,
        reason = "a whole Elo is exact enough"
    )]
    fn around(history: &[Milestone]) -> Self {
        let ratings = history.iter().map(|point| point.strength.rating());
        // The first errors are huge, so the room is made for the last one.
        let margin = history.last().map_or(0.0, |last| last.strength.error());
        let low = (ratings.clone().fold(f64::INFINITY, f64::min) - margin).floor() as i32;
        let high = (ratings.fold(f64::NEG_INFINITY, f64::max) + margin).ceil() as i32;

        let fitting = STEPS
            .into_iter()
            .find(|step| (high - low) / step < MOST_LINES - 1);
        let step = fitting.unwrap_or(high - low);
        Self {
            bottom: low.div_euclid(step) * step,
            top: (high.div_euclid(step) + 1) * step,
            step,
            games: history.last().map_or(1, |last| last.games),
        }
    }

    fn y(&self, rating: f64) -> f64 {
        100.0 * (f64::from(self.top) - rating) / f64::from(self.top - self.bottom)
    }

    fn point(&self, games: u32, rating: f64) -> String {
        let x = 100.0 * f64::from(games) / f64::from(self.games);
        format!("{x:.2},{:.2} ", self.y(rating))
    }

    fn lines(&self) -> impl Iterator<Item = i32> {
        std::iter::successors(Some(self.top), |rating| Some(rating - self.step))
            .take_while(|&rating| rating >= self.bottom)
    }
}

pub(super) fn graph(frame: &Frame, history: &[Milestone]) -> Markup {
    if history.len() < 2 {
        return html! {};
    }
    let scale = Scale::around(history);
    let at = |errors: f64| {
        let scale = &scale;
        move |point: &Milestone| {
            scale.point(
                point.games,
                point.strength.rating() + errors * point.strength.error(),
            )
        }
    };
    let line: String = history.iter().map(at(0.0)).collect();
    let upper_edge = history.iter().map(at(1.0));
    let band: String = upper_edge
        .chain(history.iter().rev().map(at(-1.0)))
        .collect();

    let caption = frame.t(
        "The rating over its games, with its 95% range",
        "等級分隨局數的變化，以及 95% 區間",
    );
    html! {
        figure #history {
            div .ratings aria-hidden="true" { @for rating in scale.lines() { span { (rating) } } }
            svg viewBox="0 0 100 100" preserveAspectRatio="none" role="img" aria-label=(caption) {
                polygon points=(band) {}
                @for rating in scale.lines() { path d=(format!("M0 {:.2}h100", scale.y(rating.into()))) {} }
                polyline points=(line) {}
            }
            figcaption .scale { span { "0" } span { (caption) } span { (scale.games) } }
        }
    }
}
