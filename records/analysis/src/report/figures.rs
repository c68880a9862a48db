//! The papers' plots.

use std::f64::consts::FRAC_2_PI;

use super::axis::Scale::{Linear, Log};
use super::plot::Mark::{Bars, Dashes, Dots, Line as Solid, Points as Marks};
use super::plot::{Plot, Points};
use crate::openings::{Depth, Line, Simulation, Statistics, forks};

/// The colour of random play, and of reference lines.
const GREY: usize = 6;
const RANDOM: &str = "random play";
const MOST_RATIOS: usize = 3000;

pub(super) struct Figure {
    pub(super) title: &'static str,
    pub(super) caption: &'static str,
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

    // Show the depths at an eighth, a third, a half and the end of those that have a fit.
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

    let caption = "\
        How many openings of one depth were each played n times. Points on a straight line \
        follow a power law, and a steeper line means that more of the games have gone their own \
        way.";
    Figure {
        title: "Popularity by depth",
        caption,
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
    let mut add_model = |name: &str, color, simulation: &Simulation| {
        let label = format!("model, {name} q(r)");
        plot.add(label, Dashes, color, simulation.density.clone());
    };
    if let Some(measured) = &model.measured {
        add_model("measured", 1, measured);
    }
    add_model("arcsine", 2, &model.arcsine);
    add_model("uniform", 3, &model.uniform);

    if let Some(random) = random {
        plot.add(RANDOM, Marks, GREY, random.pooled_full.density(2));
    }
    let caption = "\
        The same over all depths. Zipf's law is α = 2, which nearly any branching process gives, \
        so it is no sign of skill. The height tells more: it is N / μ, and rises as players \
        agree.";

    Figure {
        title: "Popularity over all depths",
        caption,
        plot,
    }
}

fn exponents(data: &Statistics, _: Option<&Statistics>) -> Figure {
    let mut plot = Plot::new(("depth d (plies)", Linear), ("exponent α", Linear));
    plot.has_legend_on_the_left = true;
    let deepest = data.layers.len() as f64;
    plot.add("", Dashes, GREY, vec![(0.0, 2.0), (deepest, 2.0)]);

    let least_squares = over_depth(data, |depth| depth.alpha_ols_full);
    plot.add("least squares", Marks, 0, least_squares);
    let likelihood = over_depth(data, |depth| Some(depth.fits?.layer_mle?.alpha));
    plot.add("maximum likelihood", Marks, 1, likelihood);

    if let Some(trend) = data.alpha_trend {
        let label = format!("{:.2} + {:.3} d", trend.intercept, trend.slope);
        let ends = [0.0, deepest].map(|d| (d, trend.intercept + trend.slope * d));
        plot.add(label, Solid, 0, ends.to_vec());
    }
    if let Some(simulation) = &data.model.measured {
        let alphas = (1..).zip(&simulation.alpha_by_depth);
        let points = alphas.filter_map(|(depth, &alpha)| Some((f64::from(depth), alpha?)));
        plot.add("model, measured q(r)", Dashes, 2, points.collect());
    }

    let caption = "\
        The slope of the first plot at each depth. Where it passes 2 is the critical depth: \
        before it most games are in a few popular openings, and after it in rare ones.";
    Figure {
        title: "The exponent by depth",
        caption,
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

    let caption = "\
        The share of the pruned tree's vertices that at least n games pass. It needs no bins, so \
        a bend here is a real departure from the power law. β is α − 1.";
    Figure {
        title: "Cumulative popularity",
        caption,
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
    let caption = "\
        The least share of a depth's openings that covers four games in five. Low means that \
        play is concentrated; 80% means that every game is alone.";

    Figure {
        title: "Concentration",
        caption,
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
    let caption = "\
        The ply at which a game first differs from every other. It grows with the number of \
        games, so compare only samples of one size.";
    Figure {
        title: "Uniqueness",
        caption,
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

    let caption = "\
        How many vertices were continued in k different ways. A few early ones fork widely, and \
        most fork in two.";
    Figure {
        title: "Out-degrees",
        caption,
        plot,
    }
}

fn ratios(data: &Statistics, _: Option<&Statistics>) -> Figure {
    let mut plot = Plot::new(("branching ratio r", Linear), ("occurrences O(r)", Log));
    let commonest = data.branching.occurrences.iter().take(MOST_RATIOS);
    let points = commonest.map(|&(ratio, count)| (ratio.value(), count as f64));
    plot.add("", Dots, 0, points.collect());

    add_envelope(&mut plot, "1/b", 1, &data.branching.left_envelope, |b| {
        1.0 / b
    });
    add_envelope(
        &mut plot,
        "(b−1)/b",
        2,
        &data.branching.right_envelope,
        |b| 1.0 - 1.0 / b,
    );

    let caption = "\
        How often a continuation takes exactly the share r of its parent's games. Simple \
        fractions stand out, since most parents are small. Each envelope falls as a power of b, \
        whose exponent is given.";
    Figure {
        title: "Branching ratios",
        caption,
        plot,
    }
}

/// Adds the power law through `envelope`. `ratio` gives the ratio for each denominator.
fn add_envelope(
    plot: &mut Plot,
    name: &str,
    color: usize,
    envelope: &Points,
    ratio: fn(f64) -> f64,
) {
    let Some(line) = Line::through_logs(envelope) else {
        return;
    };
    let point = |&(b, _): &(f64, f64)| (ratio(b), (line.intercept + line.slope * b.ln()).exp());
    let label = format!("{name}: {:.2}", -line.slope);
    plot.add(label, Solid, color, envelope.iter().map(point).collect());
}

fn ratio_density(data: &Statistics, random: Option<&Statistics>) -> Figure {
    let mut plot = Plot::new(("branching ratio r", Linear), ("density q(r)", Linear));
    let bins = |data: &Statistics| {
        (0..)
            .zip(data.branching.q_density.iter().flatten())
            .map(|(bin, &density)| ((f64::from(bin) + 0.5) / 20.0, density))
            .collect::<Points>()
    };
    if let Some(mu) = data.branching.q_mu {
        plot.add(format!("these games, μ = {mu:.2}"), Bars(5), 0, bins(data));
    }

    let arcsine = (0..200)
        .map(|step| f64::from(step) / 200.0)
        .map(|r| (r, FRAC_2_PI / (1.0 - r * r).sqrt()));
    plot.add("2 / (π √(1 − r²)), μ = 0.69", Solid, 1, arcsine.collect());
    if let Some(random) = random
        && let Some(mu) = random.branching.q_mu
    {
        plot.add(format!("{RANDOM}, μ = {mu:.2}"), Marks, GREY, bins(random));
    }

    let caption = "\
        The chance that a game in a popular opening takes a continuation with the share r. Mass \
        on the right means main lines that nearly all follow. μ, the mean of −ln r, is how fast \
        games scatter.";
    Figure {
        title: "The density of branching ratios",
        caption,
        plot,
    }
}
