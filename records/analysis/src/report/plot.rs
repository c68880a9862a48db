//! A plot as SVG, styled by class.

use maud::{Markup, html};

const WIDTH: f64 = 560.0;
const HEIGHT: f64 = 400.0;
const LEFT: f64 = 66.0;
const RIGHT: f64 = WIDTH - 14.0;
const TOP: f64 = 12.0;
const BOTTOM: f64 = HEIGHT - 48.0;

pub(super) type Points = Vec<(f64, f64)>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Scale {
    Linear,
    Log,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Mark {
    /// The shape goes with the colour, so that a print in grey still tells the series apart.
    Points,
    Dots,
    Line,
    Dashes,
    /// Of this many hundredths in width.
    Bars(u16),
}

pub(super) struct Plot {
    x: (&'static str, Scale),
    y: (&'static str, Scale),
    series: Vec<Series>,
    pub(super) has_legend_on_the_left: bool,
}

struct Series {
    label: String,
    mark: Mark,
    color: usize,
    points: Points,
}

struct Axis {
    scale: Scale,
    low: f64,
    high: f64,
    step: f64,
    pixels: (f64, f64),
}

impl Axis {
    fn new(scale: Scale, values: impl Iterator<Item = f64>, pixels: (f64, f64)) -> Self {
        let extend = |(low, high): (f64, f64), value: f64| (low.min(value), high.max(value));
        if scale == Scale::Log {
            let (low, high) = values.map(f64::log10).fold((f64::MAX, f64::MIN), extend);
            let (low, high) = (
                (low - 0.02).floor().max(low - 0.15),
                (high + 0.15).max(low + 1.0),
            );
            return Self {
                scale,
                low,
                high,
                step: ((high - low) / 8.0).ceil(),
                pixels,
            };
        }
        let (low, high) = values.fold((0.0, f64::MIN_POSITIVE), extend);
        let rough = (high - low).max(1e-9) / 7.0;
        let power = 10_f64.powf(rough.log10().floor());
        let step = [1.0, 2.0, 5.0]
            .into_iter()
            .find(|times| times * power >= rough)
            .unwrap_or(10.0)
            * power;
        Self {
            scale,
            low: (low / step).floor() * step,
            high: high + 0.03 * (high - low).max(step),
            step,
            pixels,
        }
    }

    fn place(&self, value: f64) -> f64 {
        self.pixel(if self.scale == Scale::Log {
            value.log10()
        } else {
            value
        })
    }

    fn pixel(&self, scaled: f64) -> f64 {
        let pixel = self.pixels.0
            + (scaled - self.low) / (self.high - self.low) * (self.pixels.1 - self.pixels.0);
        (pixel * 10.0).round() / 10.0
    }

    fn ticks(&self) -> impl Iterator<Item = (f64, Markup)> {
        let first = (self.low / self.step).ceil();
        let values = (0..)
            .map(move |count| (first + f64::from(count)) * self.step + 0.0)
            .take_while(|&value| value <= self.high);
        values.map(|value| {
            let text = format!("{}", (value * 1e6).round() / 1e6).replace('-', "−");
            (self.pixel(value), html! { @if self.scale == Scale::Log { "10" tspan dy="-6" font-size="10" { (text) } } @else { (text) } })
        })
    }

    /// The multiples from 2 to 9 of each power of ten, where there is room for them.
    fn minor_ticks(&self) -> Vec<f64> {
        let decades = (0..10).map(|count| self.low.floor() + f64::from(count));
        let values =
            decades.flat_map(|decade| (2..10).map(move |times| decade + f64::from(times).log10()));
        let is_shown = |value: &f64| {
            self.scale == Scale::Log && self.step < 2.0 && (self.low..self.high).contains(value)
        };
        values
            .filter(is_shown)
            .map(|value| self.pixel(value))
            .collect()
    }
}

impl Plot {
    pub(super) const fn new(x: (&'static str, Scale), y: (&'static str, Scale)) -> Self {
        Self {
            x,
            y,
            series: Vec::new(),
            has_legend_on_the_left: false,
        }
    }

    /// A series without a label is left out of the legend.
    pub(super) fn add(
        &mut self,
        label: impl Into<String>,
        mark: Mark,
        color: usize,
        mut points: Points,
    ) {
        let fits = |value: f64, scale| value.is_finite() && (scale == Scale::Linear || value > 0.0);
        points.retain(|&(x, y)| fits(x, self.x.1) && fits(y, self.y.1));
        if !points.is_empty() {
            self.series.push(Series {
                label: label.into(),
                mark,
                color,
                points,
            });
        }
    }

    /// `None` without data: curves alone would show nothing that was measured.
    pub(super) fn draw(&self, title: &str) -> Option<Markup> {
        let is_data = |series: &&Series| !matches!(series.mark, Mark::Line | Mark::Dashes);
        let data = || {
            self.series
                .iter()
                .filter(is_data)
                .flat_map(|series| &series.points)
        };
        data().next()?;
        let bar = self.series.iter().find_map(|series| {
            if let Mark::Bars(width) = series.mark {
                Some(f64::from(width) / 200.0)
            } else {
                None
            }
        });
        let x = Axis::new(
            self.x.1,
            data().map(|point| point.0 + bar.unwrap_or(0.0)),
            (LEFT, RIGHT),
        );
        // The upper part stays free for the legend.
        let headroom = if self.y.1 == Scale::Linear { 1.25 } else { 1.0 };
        let y = Axis::new(
            self.y.1,
            data().map(|point| point.1 * headroom),
            (BOTTOM, TOP),
        );
        let labelled = self.series.iter().filter(|series| !series.label.is_empty());
        let widest = labelled
            .clone()
            .map(|series| series.label.chars().count())
            .max()
            .unwrap_or(0);
        let legend = if self.has_legend_on_the_left {
            LEFT + 14.0
        } else {
            RIGHT - 40.0 - 6.3 * widest as f64
        };
        Some(html! {
            svg .plot xmlns="http://www.w3.org/2000/svg" viewBox={ "0 0 " (WIDTH) " " (HEIGHT) } role="img" aria-label=(title) {
                (self.frame(&x, &y))
                // An inner picture clips what runs over the frame.
                svg x=(LEFT) y=(TOP) width=(RIGHT - LEFT) height=(BOTTOM - TOP) viewBox={ (LEFT) " " (TOP) " " (RIGHT - LEFT) " " (BOTTOM - TOP) } {
                    @for series in &self.series { (series.draw(&series.points.iter().map(|point| (x.place(point.0), y.place(point.1))).collect::<Points>(), x.pixel(bar.unwrap_or(0.0)) - x.pixel(0.0), BOTTOM)) }
                }
                @for (series, row) in labelled.zip(1..) {
                    @let height = TOP + 17.0 * f64::from(row);
                    @let sample = if is_data(&series) { vec![(legend + 11.0, height - 4.0)] } else { vec![(legend, height), (legend + 22.0, height)] };
                    g transform=[is_data(&series).then_some("translate(0 4)")] { (series.draw(&sample, 6.0, height + 1.0)) }
                    text .legend x=(legend + 28.0) y=(height + 4.0) { (series.label) }
                }
            }
        })
    }

    fn frame(&self, x: &Axis, y: &Axis) -> Markup {
        html! {
            @for (at, label) in x.ticks() {
                path .grid d={ "M" (at) " " (TOP) "V" (BOTTOM) } {}
                text x=(at) y=(BOTTOM + 19.0) text-anchor="middle" { (label) }
            }
            @for (at, label) in y.ticks() {
                path .grid d={ "M" (LEFT) " " (at) "H" (RIGHT) } {}
                text x=(LEFT - 7.0) y=(at + 4.0) text-anchor="end" { (label) }
            }
            path .frame d={
                "M" (LEFT) " " (TOP) "H" (RIGHT) "V" (BOTTOM) "H" (LEFT) "Z"
                @for at in x.minor_ticks() { "M" (at) " " (BOTTOM) "v-4" }
                @for at in y.minor_ticks() { "M" (LEFT) " " (at) "h4" }
            } {}
            text x=(LEFT.midpoint(RIGHT)) y=(HEIGHT - 8.0) text-anchor="middle" { (self.x.0) }
            text transform={ "translate(15 " (TOP.midpoint(BOTTOM)) ") rotate(-90)" } text-anchor="middle" { (self.y.0) }
        }
    }
}

impl Series {
    fn draw(&self, pixels: &[(f64, f64)], half_bar: f64, floor: f64) -> Markup {
        const SHAPES: [&str; 5] = [
            "m-3.5 0a3.5 3.5 0 1 0 7 0a3.5 3.5 0 1 0-7 0",
            "m-3-3h6v6h-6z",
            "m0-4.5l4 7h-8z",
            "m0-4.5l4.5 4.5-4.5 4.5-4.5-4.5z",
            "m0 4.5l4-7h-8z",
        ];
        let mut pixels = pixels.to_vec();
        pixels.dedup_by(|a, b| {
            self.mark == Mark::Dots && (a.0 - b.0).abs() + (a.1 - b.1).abs() < 1.0
        });
        let class = match self.mark {
            Mark::Points | Mark::Dots => "marks",
            Mark::Line => "line",
            Mark::Dashes => "line dashed",
            Mark::Bars(_) => "bars",
        };
        html! {
            path class={ (class) " c" (self.color) } d={
                @for (place, (x, y)) in pixels.iter().enumerate() {
                    @match self.mark {
                        Mark::Points => { "M" (x) " " (y) (SHAPES[self.color % SHAPES.len()]) }
                        Mark::Dots => { "M" (x) " " (y) "m-1.5 0a1.5 1.5 0 1 0 3 0a1.5 1.5 0 1 0-3 0" }
                        Mark::Line | Mark::Dashes => { (if place == 0 { "M" } else { "L" }) (x) " " (y) }
                        Mark::Bars(_) => { "M" (format!("{:.1}", x - half_bar)) " " (floor) "V" (y) "h" (format!("{:.1}", 2.0 * half_bar)) "V" (floor) "z" }
                    }
                }
            } {}
        }
    }
}
