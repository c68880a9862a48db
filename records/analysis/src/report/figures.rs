//! The papers' plots.

use std::f64::consts::FRAC_2_PI;

use super::axis::Scale::{Linear, Log, Whole};
use super::plot::Mark::{Bars, Dashes, Dots, Line as Solid, Points as Marks};
use super::plot::{Plot, Points};
use crate::language::Language;
use crate::openings::{Depth, Line, Simulation, Statistics, forks};

/// The colour of random play, and of reference lines.
const GREY: usize = 6;
const MOST_RATIOS: usize = 3000;

pub(super) struct Figure {
    pub(super) title: &'static str,
    pub(super) caption: &'static str,
    pub(super) plot: Plot,
}

pub(super) fn all(
    data: &Statistics,
    random: Option<&Statistics>,
    language: Language,
) -> Vec<Figure> {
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
    figures
        .iter()
        .map(|figure| figure(data, random, language))
        .collect()
}

fn these_games(language: Language) -> &'static str {
    language.pick("these games", "這些棋局")
}

fn random_play(language: Language) -> &'static str {
    language.pick("random play", "隨機下棋")
}

fn least_squares(language: Language) -> &'static str {
    language.pick("least squares", "最小平方法")
}

fn likelihood(language: Language) -> &'static str {
    language.pick("maximum likelihood", "最大概似法")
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

fn by_depth(data: &Statistics, _: Option<&Statistics>, language: Language) -> Figure {
    let mut plot = Plot::new(
        (language.pick("games in an opening, n", "開局的局數 n"), Log),
        (language.pick("openings, S(n)", "開局數 S(n)"), Log),
    );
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
            format!(
                "{} {}, α = {alpha:.2}",
                language.pick("depth", "深度"),
                depth.depth
            ),
            Marks,
            color,
            points,
        );
    }

    let caption = language.pick(
        "How many openings of one depth were each played n times. Points on a straight line \
         follow a power law, and a steeper line means that more of the games have gone their own \
         way.",
        "同一深度中，恰好被下過 n \
         次的開局有多少個。點若排成直線就符合冪律；線越陡，表示越多棋局已各走各的路。",
    );
    Figure {
        title: language.pick("Popularity by depth", "各深度的熱門程度"),
        caption,
        plot,
    }
}

fn pooled(data: &Statistics, random: Option<&Statistics>, language: Language) -> Figure {
    let mut plot = Plot::new(
        (language.pick("games in an opening, n", "開局的局數 n"), Log),
        (
            language.pick("openings of all depths, S(n)", "各深度合計的開局數 S(n)"),
            Log,
        ),
    );
    let points = data.pooled_full.density(2);
    let fit = fitted(&points);
    plot.add(these_games(language), Marks, 0, points);
    if let Some((alpha, line)) = fit {
        plot.add(
            format!("{}, α = {alpha:.2}", least_squares(language)),
            Solid,
            0,
            line,
        );
    }

    let model = &data.model;
    let mut add_model = |name: &str, color, simulation: &Simulation| {
        let label = format!("{}{name} q(r)", language.pick("model, ", "模型："));
        plot.add(label, Dashes, color, simulation.density.clone());
    };
    if let Some(measured) = &model.measured {
        add_model(language.pick("measured", "實測"), 1, measured);
    }
    add_model(language.pick("arcsine", "反正弦"), 2, &model.arcsine);
    add_model(language.pick("uniform", "均勻"), 3, &model.uniform);

    if let Some(random) = random {
        plot.add(
            random_play(language),
            Marks,
            GREY,
            random.pooled_full.density(2),
        );
    }
    let caption = language.pick(
        "The same over all depths. Zipf's law is α = 2, which nearly any branching process gives, \
         so it is no sign of skill. The height tells more: it is N / μ, and rises as players \
         agree.",
        "把所有深度合在一起的同一張圖。α = 2 \
         即齊夫定律，幾乎任何分支過程都會如此，並不代表棋力。線的高度（N / \
         μ）更有意義：棋手的選擇越一致，線就越高。",
    );

    Figure {
        title: language.pick("Popularity over all depths", "所有深度的熱門程度"),
        caption,
        plot,
    }
}

fn exponents(data: &Statistics, _: Option<&Statistics>, language: Language) -> Figure {
    let mut plot = Plot::new(
        (language.pick("depth d, in plies", "深度 d（手）"), Whole),
        (language.pick("exponent α", "指數 α"), Linear),
    );
    let deepest = data.layers.len() as f64;
    plot.add("", Dashes, GREY, vec![(0.0, 2.0), (deepest, 2.0)]);

    let fitted_alphas = over_depth(data, |depth| depth.alpha_ols_full);
    plot.add(least_squares(language), Marks, 0, fitted_alphas);
    let likeliest_alphas = over_depth(data, |depth| Some(depth.fits?.layer_mle?.alpha));
    plot.add(likelihood(language), Marks, 1, likeliest_alphas);

    if let Some(trend) = data.alpha_trend {
        let label = format!("{:.2} + {:.3} d", trend.intercept, trend.slope);
        let ends = [0.0, deepest].map(|d| (d, trend.intercept + trend.slope * d));
        plot.add(label, Solid, 0, ends.to_vec());
    }
    if let Some(simulation) = &data.model.measured {
        let alphas = (1..).zip(&simulation.alpha_by_depth);
        let points = alphas.filter_map(|(depth, &alpha)| Some((f64::from(depth), alpha?)));
        plot.add(
            language.pick("model, measured q(r)", "模型：實測 q(r)"),
            Dashes,
            2,
            points.collect(),
        );
    }

    let caption = language.pick(
        "The slope of the first plot at each depth. Where it passes 2 is the critical depth: \
         before it most games are in a few popular openings, and after it in rare ones.",
        "第一張圖在各深度的斜率。超過 2 之處是臨界深度：在此之前，多數棋局集中於少數熱門開\
         局；在此之後，多數棋局屬於罕見開局。",
    );
    Figure {
        title: language.pick("The exponent by depth", "指數隨深度的變化"),
        caption,
        plot,
    }
}

fn cumulative(data: &Statistics, _: Option<&Statistics>, language: Language) -> Figure {
    let mut plot = Plot::new(
        (language.pick("games in an opening, n", "開局的局數 n"), Log),
        (
            language.pick("share of openings with n or more", "至少有 n 局的開局比例"),
            Log,
        ),
    );
    let total = data.pooled_pruned.total() as f64;
    let points: Points = data
        .pooled_pruned
        .tails()
        .into_iter()
        .map(|(weight, tail)| (weight, tail / total))
        .collect();
    plot.add(these_games(language), Dots, 0, points.clone());

    if let Some((beta, line)) = fitted(&points) {
        plot.add(
            format!("{}, β = {beta:.2}", least_squares(language)),
            Dashes,
            2,
            line,
        );
    }
    if let Some(fit) = data.pooled_mle {
        let tail = points.iter().filter(|point| point.0 >= fit.xmin.into());
        let curve =
            tail.map(|&(weight, _)| (weight, fit.survival(weight) * fit.tail as f64 / total));
        plot.add(
            format!(
                "{}, β = {:.2}, n ≥ {}",
                likelihood(language),
                fit.alpha - 1.0,
                fit.xmin
            ),
            Solid,
            1,
            curve.collect(),
        );
    }

    let caption = language.pick(
        "The share of the pruned tree's vertices that at least n games pass. It needs no bins, so \
         a bend here is a real departure from the power law. β is α − 1.",
        "在修剪後的開局樹中，至少有 n \
         局經過的節點所佔的比例。此圖不需分組，所以曲線彎折就是真的偏離冪律。β 等於 α − \
         1。",
    );
    Figure {
        title: language.pick("Cumulative popularity", "累積熱門程度"),
        caption,
        plot,
    }
}

fn concentration(data: &Statistics, random: Option<&Statistics>, language: Language) -> Figure {
    let mut plot = Plot::new(
        (language.pick("depth d, in plies", "深度 d（手）"), Whole),
        (
            language.pick(
                "% of openings with 80% of the games",
                "涵蓋八成棋局的開局（%）",
            ),
            Linear,
        ),
    );
    let shares = |data| over_depth(data, |depth| Some(100.0 * depth.concentration_80.share));
    plot.add(
        random_play(language),
        Dashes,
        GREY,
        random.map(shares).unwrap_or_default(),
    );
    plot.add(these_games(language), Marks, 0, shares(data));
    let caption = language.pick(
        "The least share of a depth's openings that covers four games in five. Low means that \
         play is concentrated; 80% means that every game is alone.",
        "在各深度，最少要多少比例的開局才能涵蓋八成棋局。數值低表示下法集中；達到 80%\
         表示每局都各不相同。",
    );

    Figure {
        title: language.pick("Concentration", "集中程度"),
        caption,
        plot,
    }
}

fn uniqueness(data: &Statistics, random: Option<&Statistics>, language: Language) -> Figure {
    let mut plot = Plot::new(
        (
            language.pick(
                "ply at which a game is alone, L",
                "棋局變得獨一無二的手數 L",
            ),
            Whole,
        ),
        (language.pick("% of games", "棋局（%）"), Linear),
    );
    let shares = |data: &Statistics| {
        data.uniqueness
            .counts
            .iter()
            .map(|&(depth, count)| (depth as f64, 100.0 * count as f64 / data.games as f64))
            .collect::<Points>()
    };

    plot.add(these_games(language), Bars(85), 0, shares(data));
    plot.add(
        random_play(language),
        Marks,
        GREY,
        random.map(shares).unwrap_or_default(),
    );
    let caption = language.pick(
        "The ply at which a game first differs from every other. It grows with the number of \
         games, so compare only samples of one size.",
        "每局棋從第幾手起與其他所有棋局不同。局數越多，這個手數就越大，所以只能比較局數相同的\
         樣本。",
    );
    Figure {
        title: language.pick("Uniqueness", "何時與眾不同"),
        caption,
        plot,
    }
}

fn degrees(data: &Statistics, _: Option<&Statistics>, language: Language) -> Figure {
    let mut plot = Plot::new(
        (language.pick("continuations, k", "後續著法數 k"), Log),
        (language.pick("openings", "開局數"), Log),
    );
    let points = forks(&data.degrees);
    let fit = fitted(&points);
    plot.add(these_games(language), Marks, 0, points);
    if let Some((gamma, line)) = fit {
        plot.add(
            format!("{}, γ = {gamma:.2}", least_squares(language)),
            Solid,
            1,
            line,
        );
    }

    let caption = language.pick(
        "How many vertices were continued in k different ways. A few early ones fork widely, and \
         most fork in two.",
        "有 k 種不同後續著法的節點有多少個。少數前期的節點分支很多，大多數只分成兩支。",
    );
    Figure {
        title: language.pick("Out-degrees", "分支數"),
        caption,
        plot,
    }
}

fn ratios(data: &Statistics, _: Option<&Statistics>, language: Language) -> Figure {
    let mut plot = Plot::new(
        (
            language.pick("share of the parent’s games, r", "佔上一手局數的比例 r"),
            Linear,
        ),
        (language.pick("continuations, O(r)", "出現次數 O(r)"), Log),
    );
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

    let caption = language.pick(
        "How often a continuation takes exactly the share r of its parent's games. Simple \
         fractions stand out, since most parents are small. Each envelope falls as a power of b, \
         whose exponent is given.",
        "後續著法恰好佔上一手局數的比例 r \
         的次數。多數節點的局數很少，所以簡單分數特別突出。每條包絡線都隨 b \
         的冪次下降，圖例列出其指數。",
    );
    Figure {
        title: language.pick("Branching ratios", "分支比例"),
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

fn ratio_density(data: &Statistics, random: Option<&Statistics>, language: Language) -> Figure {
    let mut plot = Plot::new(
        (
            language.pick("share of the parent’s games, r", "佔上一手局數的比例 r"),
            Linear,
        ),
        (language.pick("density, q(r)", "密度 q(r)"), Linear),
    );
    let bins = |data: &Statistics| {
        (0..)
            .zip(data.branching.q_density.iter().flatten())
            .map(|(bin, &density)| ((f64::from(bin) + 0.5) / 20.0, density))
            .collect::<Points>()
    };
    if let Some(mu) = data.branching.q_mu {
        plot.add(
            format!("{}, μ = {mu:.2}", these_games(language)),
            Bars(5),
            0,
            bins(data),
        );
    }

    let arcsine = (0..200)
        .map(|step| f64::from(step) / 200.0)
        .map(|r| (r, FRAC_2_PI / (1.0 - r * r).sqrt()));
    plot.add("2 / (π √(1 − r²)), μ = 0.69", Solid, 1, arcsine.collect());
    if let Some(random) = random
        && let Some(mu) = random.branching.q_mu
    {
        plot.add(
            format!("{}, μ = {mu:.2}", random_play(language)),
            Marks,
            GREY,
            bins(random),
        );
    }

    let caption = language.pick(
        "The chance that a game in a popular opening takes a continuation with the share r. Mass \
         on the right means main lines that nearly all follow. μ, the mean of −ln r, is how fast \
         games scatter.",
        "熱門開局中的一局棋，接著走到比例為 r \
         的著法的機率。越偏右，表示越有幾乎人人都走的主變。μ 是 −ln r \
         的平均，代表棋局分散的速度。",
    );
    Figure {
        title: language.pick("The density of branching ratios", "分支比例的密度"),
        caption,
        plot,
    }
}
