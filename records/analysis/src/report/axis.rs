//! One axis of a plot: its range, its ticks, and where a value lies on it.

/// A logarithmic axis over fewer powers of ten than this also labels their doubles and halves.
const FEW_DECADES: f64 = 2.5;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Scale {
    Linear,
    /// As `Linear`, with ticks only at whole numbers.
    Whole,
    Log,
}

pub(super) struct Axis {
    scale: Scale,
    /// `low`, `high` and `step` are logarithms if the scale is logarithmic.
    low: f64,
    high: f64,
    step: f64,
    /// The pixels of `low` and of `high`.
    pixels: (f64, f64),
}

impl Axis {
    pub(super) fn new(scale: Scale, values: impl Iterator<Item = f64>, pixels: (f64, f64)) -> Self {
        let extend = |(low, high): (f64, f64), value: f64| (low.min(value), high.max(value));
        if scale == Scale::Log {
            let (low, high) = values.map(f64::log10).fold((f64::MAX, f64::MIN), extend);
            let high = (high + 0.15).max(low + 1.0);
            let low = (low - 0.02).floor().max(low - 0.15);
            return Self {
                scale,
                low,
                high,
                step: ((high - low) / 6.0).ceil(),
                pixels,
            };
        }
        let (low, high) = values.fold((0.0, f64::MIN_POSITIVE), extend);

        // The step is 1, 2 or 5 times a power of ten, and gives at most about seven ticks.
        let least_step = if scale == Scale::Whole { 1.0 } else { 1e-9 };
        let rough = ((high - low) / 7.0).max(least_step);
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

    pub(super) fn place(&self, value: f64) -> f64 {
        self.pixel(if self.scale == Scale::Log {
            value.log10()
        } else {
            value
        })
    }

    pub(super) fn pixel(&self, scaled: f64) -> f64 {
        let (start, end) = self.pixels;
        let pixel = start + (scaled - self.low) / (self.high - self.low) * (end - start);
        (pixel * 10.0).round() / 10.0
    }

    /// The pixel and the label of each tick.
    pub(super) fn ticks(&self) -> Vec<(f64, String)> {
        let is_log = self.scale == Scale::Log;
        let multiples: &[f64] = if is_log && self.high - self.low < FEW_DECADES {
            &[1.0, 2.0, 5.0]
        } else {
            &[1.0]
        };

        let first = (self.low / self.step).floor();
        let steps = (0..).map(|count| (first + f64::from(count)) * self.step + 0.0);
        steps
            .flat_map(|step| multiples.iter().map(move |times| step + times.log10()))
            .skip_while(|&scaled| scaled < self.low)
            .take_while(|&scaled| scaled <= self.high)
            .map(|scaled| {
                let value = if is_log { 10_f64.powf(scaled) } else { scaled };
                (self.pixel(scaled), label(value))
            })
            .collect()
    }

    /// The multiples from 2 to 9 of each power of ten, where there is room for them.
    pub(super) fn minor_ticks(&self) -> Vec<f64> {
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

/// Writes a round number plainly, since not every reader is at home with powers of ten.
fn label(value: f64) -> String {
    let rounded = (value * 1e9).round() / 1e9;
    let text = match rounded.abs() {
        size if size >= 999_999.0 => format!("{}M", value.round() / 1e6),
        size if size >= 9_999.0 => format!("{}k", value.round() / 1e3),
        _ => rounded.to_string(),
    };
    text.replace('-', "−")
}
