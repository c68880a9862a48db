//! The papers' plots.

use std::f64::consts::FRAC_2_PI;

use super::plot::Mark::{Bars, Dashes, Dots, Line as Solid, Points as Marks};
use super::plot::Scale::{Linear, Log};
use super::plot::{Plot, Points};
use crate::openings::{Depth, Line, Statistics, forks};

/// The colour of random play, and of reference lines.
const GREY: usize = 6;
const RANDOM: &str = "random play";
const MOST_RATIOS: usize = 3000;

pub(super) struct Figure {
    pub(super) title: &'static str,
    pub(super) reading: &'static str,
    pub(super) plot: Plot,
}

pub(super) fn all(data: &Statistics, random: Option<&Statistics>) -> Vec<Figure> {
    let figures = [
        by_depth,
        pooled,
        exponents,
        cumulative,
        concentration,
        uniqueness,
        degrees,
        ratios,
        ratio_density,
    ];
    figures.iter().map(|figure| figure(data, random)).collect()
}

/// The least-squares power law over the span of `points`, and its exponent.
fn fitted(points: &Points) -> Option<(f64, Points)> {
    let line = Line::through_logs(points)?;
    let on_line = |&(x, _): &(f64, f64)| (x, (line.intercept + line.slope * x.ln()).exp());
    Some((
        -line.slope,
        [points.first()?, points.last()?].map(on_line).to_vec(),
    ))
}

fn over_depth(data: &Statistics, value: impl Fn(&Depth) -> Option<f64>) -> Points {
    data.layers
        .iter()
        .filter_map(|depth| Some((depth.depth as f64, value(depth)?)))
        .collect()
}

fn by_depth(data: &Statistics, _: Option<&Statistics>) -> Figure {
    let mut plot = Plot::new(("popularity n (games)", Log), ("openings S(n)", Log));
    let fit: Vec<_> = data
        .layers
        .iter()
        .filter(|depth| depth.alpha_ols_full.is_some())
        .collect();
    let mut chosen = [8, 3, 2, 1]
        .map(|part| fit.len().div_ceil(part).max(1) - 1)
        .to_vec();
    chosen.dedup();
    for (color, depth) in chosen
        .into_iter()
        .filter_map(|place| fit.get(place))
        .enumerate()
    {
        let points = depth.weights_full.density(1);
        let Some((alpha, line)) = fitted(&points) else {
            continue;
        };
        plot.add("", Solid, color, line);
        plot.add(
            format!("depth {}, α = {alpha:.2}", depth.depth),
            Marks,
            color,
            points,
        );
    }
    let reading = "How many openings of one depth were each played n times. Points on a straight line follow a \
        power law, and a steeper line means that more of the games have gone their own way.";
    Figure {
        title: "Popularity by depth",
        reading,
        plot,
    }
}

fn pooled(data: &Statistics, random: Option<&Statistics>) -> Figure {
    let mut plot = Plot::new(
        ("popularity n (games)", Log),
        ("openings S(n), all depths", Log),
    );
    let points = data.pooled_full.density(2);
    let fit = fitted(&points);
    plot.add("these games", Marks, 0, points);
    if let Some((alpha, line)) = fit {
        plot.add(format!("least squares, α = {alpha:.2}"), Solid, 0, line);
    }
    let model = &data.model;
    for (name, simulation, color) in [
        ("measured", model.measured.as_ref(), 1),
        ("arcsine", Some(&model.arcsine), 2),
        ("uniform", Some(&model.uniform), 3),
    ] {
        plot.add(
            format!("model, {name} q(r)"),
            Dashes,
            color,
            simulation
                .map(|run| run.density.clone())
                .unwrap_or_default(),
        );
    }
    plot.add(
        RANDOM,
        Marks,
        GREY,
        random
            .map(|random| random.pooled_full.density(2))
            .unwrap_or_default(),
    );
    let reading = "The same over all depths. Zipf's law is α = 2, which nearly any branching process gives, so \
        it is no sign of skill. The height tells more: it is N / μ, and rises as players agree.";
    Figure {
        title: "Popularity over all depths",
        reading,
        plot,
    }
}

fn exponents(data: &Statistics, _: Option<&Statistics>) -> Figure {
    let mut plot = Plot::new(("depth d (plies)", Linear), ("exponent α", Linear));
    plot.has_legend_on_the_left = true;
    let deepest = data.layers.len() as f64;
    plot.add("", Dashes, GREY, vec![(0.0, 2.0), (deepest, 2.0)]);
    plot.add(
        "least squares",
        Marks,
        0,
        over_depth(data, |depth| depth.alpha_ols_full),
    );
    plot.add(
        "maximum likelihood",
        Marks,
        1,
        over_depth(data, |depth| Some(depth.fits?.layer_mle?.alpha)),
    );
    if let Some(Line {
        slope, intercept, ..
    }) = data.alpha_trend
    {
        plot.add(
            format!("{intercept:.2} + {slope:.3} d"),
            Solid,
            0,
            [0.0, deepest].map(|d| (d, intercept + slope * d)).to_vec(),
        );
    }
    let simulated = data
        .model
        .measured
        .iter()
        .flat_map(|run| (1..).zip(&run.alpha_by_depth));
    plot.add(
        "model, measured q(r)",
        Dashes,
        2,
        simulated
            .filter_map(|(depth, alpha)| Some((f64::from(depth), (*alpha)?)))
            .collect(),
    );
    let reading = "The slope of the first plot at each depth. Where it passes 2 is the critical depth: before it \
        most games are in a few popular openings, and after it in rare ones.";
    Figure {
        title: "The exponent by depth",
        reading,
        plot,
    }
}

fn cumulative(data: &Statistics, _: Option<&Statistics>) -> Figure {
    let mut plot = Plot::new(("weight n (games)", Log), ("Pr(weight ≥ n)", Log));
    let total = data.pooled_pruned.total() as f64;
    let points: Points = data
        .pooled_pruned
        .tails()
        .into_iter()
        .map(|(weight, tail)| (weight, tail / total))
        .collect();
    plot.add("these games", Dots, 0, points.clone());
    if let Some((beta, line)) = fitted(&points) {
        plot.add(format!("least squares, β = {beta:.2}"), Dashes, 2, line);
    }
    if let Some(fit) = data.pooled_mle {
        let tail = points.iter().filter(|point| point.0 >= fit.xmin.into());
        let curve =
            tail.map(|&(weight, _)| (weight, fit.survival(weight) * fit.tail as f64 / total));
        plot.add(
            format!(
                "likelihood, β = {:.2} from n = {}",
                fit.alpha - 1.0,
                fit.xmin
            ),
            Solid,
            1,
            curve.collect(),
        );
    }
    let reading = "The share of the pruned tree's vertices that at least n games pass. It needs no bins, so a bend \
        here is a real departure from the power law. β is α − 1.";
    Figure {
        title: "Cumulative popularity",
        reading,
        plot,
    }
}

fn concentration(data: &Statistics, random: Option<&Statistics>) -> Figure {
    let mut plot = Plot::new(
        ("depth d (plies)", Linear),
        ("% of openings that hold 80% of games", Linear),
    );
    plot.has_legend_on_the_left = true;
    let shares = |data| over_depth(data, |depth| Some(100.0 * depth.concentration_80.share));
    plot.add(RANDOM, Dashes, GREY, random.map(shares).unwrap_or_default());
    plot.add("these games", Marks, 0, shares(data));
    let reading = "The least share of a depth's openings that covers four games in five. Low means that play is \
        concentrated; 80% means that every game is alone.";
    Figure {
        title: "Concentration",
        reading,
        plot,
    }
}

fn uniqueness(data: &Statistics, random: Option<&Statistics>) -> Figure {
    let mut plot = Plot::new(
        ("uniqueness score L (plies)", Linear),
        ("% of games", Linear),
    );
    let shares = |data: &Statistics| {
        data.uniqueness
            .counts
            .iter()
            .map(|&(depth, count)| (depth as f64, 100.0 * count as f64 / data.games as f64))
            .collect::<Points>()
    };
    plot.add("these games", Bars(85), 0, shares(data));
    plot.add(RANDOM, Marks, GREY, random.map(shares).unwrap_or_default());
    let reading = "The ply at which a game first differs from every other. It grows with the number of games, so \
        compare only samples of one size.";
    Figure {
        title: "Uniqueness",
        reading,
        plot,
    }
}

fn degrees(data: &Statistics, _: Option<&Statistics>) -> Figure {
    let mut plot = Plot::new(("continuations k", Log), ("vertices", Log));
    let points = forks(&data.degrees);
    let fit = fitted(&points);
    plot.add("these games", Marks, 0, points);
    if let Some((gamma, line)) = fit {
        plot.add(format!("least squares, γ = {gamma:.2}"), Solid, 1, line);
    }
    let reading = "How many vertices were continued in k different ways. A few early ones fork widely, and most \
        fork in two.";
    Figure {
        title: "Out-degrees",
        reading,
        plot,
    }
}

fn ratios(data: &Statistics, _: Option<&Statistics>) -> Figure {
    let mut plot = Plot::new(("branching ratio r", Linear), ("occurrences O(r)", Log));
    let commonest = data.branching.occurrences.iter().take(MOST_RATIOS);
    plot.add(
        "",
        Dots,
        0,
        commonest
            .map(|&(ratio, count)| (ratio.value(), count as f64))
            .collect(),
    );
    for (side, (name, envelope)) in ["1/b", "(b−1)/b"]
        .into_iter()
        .zip(&data.branching.envelopes)
        .enumerate()
    {
        let Some(line) = Line::through_logs(envelope) else {
            continue;
        };
        let point = |&(b, _): &(f64, f64)| {
            (
                if side == 0 { 1.0 / b } else { 1.0 - 1.0 / b },
                (line.intercept + line.slope * b.ln()).exp(),
            )
        };
        plot.add(
            format!("{name}: {:.2}", -line.slope),
            Solid,
            side + 1,
            envelope.iter().map(point).collect(),
        );
    }
    let reading = "How often a continuation takes exactly the share r of its parent's games. Simple fractions \
        stand out, since most parents are small. Each envelope falls as a power of b, whose exponent is given.";
    Figure {
        title: "Branching ratios",
        reading,
        plot,
    }
}

fn ratio_density(data: &Statistics, random: Option<&Statistics>) -> Figure {
    let mut plot = Plot::new(("branching ratio r", Linear), ("density q(r)", Linear));
    let bins = |data: &Statistics| {
        (0..)
            .zip(data.branching.q_density.iter().flatten())
            .map(|(bin, &density)| ((f64::from(bin) + 0.5) / 20.0, density))
            .collect::<Points>()
    };
    plot.add(
        data.branching
            .q_mu
            .map_or_else(String::new, |mu| format!("these games, μ = {mu:.2}")),
        Bars(5),
        0,
        bins(data),
    );
    let arcsine = (0..200)
        .map(|step| f64::from(step) / 200.0)
        .map(|r| (r, FRAC_2_PI / (1.0 - r * r).sqrt()));
    plot.add("2 / (π √(1 − r²)), μ = 0.69", Solid, 1, arcsine.collect());
    if let Some((random, mu)) = random.and_then(|random| Some((random, random.branching.q_mu?))) {
        plot.add(format!("{RANDOM}, μ = {mu:.2}"), Marks, GREY, bins(random));
    }
    let reading = "The chance that a game in a popular opening takes a continuation with the share r. Mass on the \
        right means main lines that nearly all follow. μ, the mean of −ln r, is how fast games scatter.";
    Figure {
        title: "The density of branching ratios",
        reading,
        plot,
    }
}
