//! A plot as SVG, styled by class.

use maud::{Markup, html};

use super::axis::{Axis, Scale};

const WIDTH: f64 = 440.0;
const HEIGHT: f64 = 320.0;
const LEFT: f64 = 76.0;
const RIGHT: f64 = WIDTH - 14.0;
const TOP: f64 = 12.0;
const BOTTOM: f64 = HEIGHT - 48.0;

pub(super) type Points = Vec<(f64, f64)>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Mark {
    /// The shape goes with the colour, so that a print in grey still tells the series apart.
    Points,
    Dots,
    Line,
    Dashes,
    /// Bars whose width is this many hundredths of a unit.
    Bars(u16),
}

pub(super) struct Plot {
    x_label: &'static str,
    x_scale: Scale,
    y_label: &'static str,
    y_scale: Scale,
    series: Vec<Series>,
}

struct Series {
    label: String,
    mark: Mark,
    color: usize,
    points: Points,
}

impl Plot {
    pub(super) const fn new(
        (x_label, x_scale): (&'static str, Scale),
        (y_label, y_scale): (&'static str, Scale),
    ) -> Self {
        Self {
            x_label,
            x_scale,
            y_label,
            y_scale,
            series: Vec::new(),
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
        let fits = |value: f64, scale| value.is_finite() && (scale != Scale::Log || value > 0.0);
        points.retain(|&(x, y)| fits(x, self.x_scale) && fits(y, self.y_scale));
        if !points.is_empty() {
            self.series.push(Series {
                label: label.into(),
                mark,
                color,
                points,
            });
        }
    }

    /// Returns `None` without data, since curves alone would show nothing that was measured.
    pub(super) fn draw(&self, title: &str) -> Option<Markup> {
        let data: Points = self
            .series
            .iter()
            .filter(|series| series.is_data())
            .flat_map(|series| series.points.iter().copied())
            .collect();
        if data.is_empty() {
            return None;
        }

        let half_bar = self.series.iter().find_map(Series::half_bar).unwrap_or(0.0);
        let x_values = data.iter().map(|(x, _)| x + half_bar);
        let x_axis = Axis::new(self.x_scale, x_values, (LEFT, RIGHT));

        let y_values = data.iter().map(|&(_, y)| y);
        let y_axis = Axis::new(self.y_scale, y_values, (BOTTOM, TOP));

        let half_bar_pixels = x_axis.pixel(half_bar) - x_axis.pixel(0.0);
        let to_pixels = |&(x, y): &(f64, f64)| (x_axis.place(x), y_axis.place(y));
        Some(html! {
            svg .plot xmlns="http://www.w3.org/2000/svg" viewBox={ "0 0 " (WIDTH) " " (HEIGHT) }
                role="img" aria-label=(title) {
                (self.frame(&x_axis, &y_axis))
                // An inner picture clips what runs over the frame.
                svg x=(LEFT) y=(TOP) width=(RIGHT - LEFT) height=(BOTTOM - TOP)
                    viewBox={ (LEFT) " " (TOP) " " (RIGHT - LEFT) " " (BOTTOM - TOP) } {
                    @for series in &self.series {
                        @let pixels: Points = series.points.iter().map(to_pixels).collect();
                        (series.draw(&pixels, half_bar_pixels, BOTTOM))
                    }
                }
            }
            (self.legend())
        })
    }

    /// The legend is text below the plot, where it covers no point and wraps on a narrow screen.
    fn legend(&self) -> Markup {
        let labelled = self.series.iter().filter(|series| !series.label.is_empty());
        let sample = |series: &Series| {
            if series.is_data() {
                series.draw(&[(11.0, 5.0)], 6.0, 10.0)
            } else {
                series.draw(&[(0.0, 5.0), (22.0, 5.0)], 0.0, 0.0)
            }
        };
        html! {
            p .plot-legend {
                @for series in labelled {
                    span {
                        svg .plot viewBox="0 0 22 10" aria-hidden="true" { (sample(series)) }
                        (series.label)
                    }
                }
            }
        }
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
            text x=(LEFT.midpoint(RIGHT)) y=(HEIGHT - 8.0) text-anchor="middle" { (self.x_label) }
            text transform={ "translate(15 " (TOP.midpoint(BOTTOM)) ") rotate(-90)" }
                text-anchor="middle" { (self.y_label) }
        }
    }
}

impl Series {
    /// Whether the series shows measurements, and not a fitted or simulated curve.
    const fn is_data(&self) -> bool {
        !matches!(self.mark, Mark::Line | Mark::Dashes)
    }

    fn half_bar(&self) -> Option<f64> {
        match self.mark {
            Mark::Bars(width) => Some(f64::from(width) / 200.0),
            _ => None,
        }
    }

    fn draw(&self, pixels: &[(f64, f64)], half_bar: f64, floor: f64) -> Markup {
        const DOT: &str = "m-1.5 0a1.5 1.5 0 1 0 3 0a1.5 1.5 0 1 0-3 0";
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
                        Mark::Dots => { "M" (x) " " (y) (DOT) }
                        Mark::Line | Mark::Dashes => {
                            (if place == 0 { "M" } else { "L" }) (x) " " (y)
                        }
                        Mark::Bars(_) => {
                            "M" (format!("{:.1}", x - half_bar)) " " (floor) "V" (y)
                            "h" (format!("{:.1}", 2.0 * half_bar)) "V" (floor) "z"
                        }
                    }
                }
            } {}
        }
    }
}
