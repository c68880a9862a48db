use banqi_formats::Reader;
use banqi_rules::GameResult;
use rand::SeedableRng;

use crate::openings::power_law::zeta;
use crate::openings::{
    Branch, Corpus, Growth, Histogram, Lens, PowerLaw, Statistics, View, random_play,
};
use crate::report::Report;
use crate::{Language, Tally};

const GAMES: &str = "1. b2(K) b3(p) 2. b2-b1 1-0
    1. c7(k) c6(g) 2. a1(P) 1/2-1/2
    1. c2(P) 0-1
    1. d1(g) d2(K) 0-1
    1. a4(P) *
    [Reason \"forfeit\"] 1-0
    [SupersededBy \"9\"] 1. a4(P) 1-0";

fn outline(branches: &[Branch]) -> String {
    let one = |branch: &Branch| match &branch.children[..] {
        [] => format!("{}:{}", branch.name, branch.tally.games),
        children => format!(
            "{}:{}[{}]",
            branch.name,
            branch.tally.games,
            outline(children)
        ),
    };
    branches.iter().map(one).collect::<Vec<_>>().join(" ")
}

fn corpus(games: &str, view: View, folds_symmetry: bool) -> Corpus {
    let mut corpus = Corpus::new(40);
    let mut lens = Lens::new(view, folds_symmetry);
    for record in Reader::new(games.as_bytes()) {
        lens.add(&mut corpus, &record.unwrap());
    }
    corpus
}

fn of_letters(games: &[&str]) -> Corpus {
    let mut corpus = Corpus::new(40);
    for game in games {
        corpus.add(game.as_bytes().chunks(1), GameResult::Unfinished);
    }
    corpus
}

#[test]
fn mirrored_games_share_a_line_and_lone_games_end_it() {
    let corpus = corpus(GAMES, View::Decisions, true);
    let tree = corpus.tree(&[], 40, Growth::Pruned);
    assert_eq!(outline(&tree.branches), "b2:3[b3:2[b2-b1:1 d8:1]] a1:1");
    assert_eq!(
        tree.tally,
        Tally {
            games: 4,
            wins: 1,
            draws: 1,
            losses: 2
        }
    );
    assert_eq!(tree.branches[0].children[0].score, Some(0.75));

    let line = Lens::new(View::Decisions, true).line(&["c7".into(), "c6".into()]);
    assert_eq!(
        outline(&corpus.tree(&line, 1, Growth::Pruned).branches),
        "b2-b1:1 d8:1"
    );
}

#[test]
fn each_view_names_its_plies() {
    let top = |games, view, folds, levels| {
        outline(
            &corpus(games, view, folds)
                .tree(&[], levels, Growth::Full)
                .branches,
        )
    };
    assert_eq!(
        top(GAMES, View::Outcomes, true, 2),
        "b2(K):2[b3(G):1 b3(p):1] a1(G):1[a2(k):1] b2(P):1"
    );
    assert_eq!(
        top(GAMES, View::Outcomes, false, 1),
        "b2(K):1 c2(P):1 c7(k):1 d1(g):1"
    );

    let habits = top(
        "1. a1(k) a2(R) 2. a1-a2 a4(p) 3. a2-a1 b2(P) 1-0",
        View::Habits,
        true,
        9,
    );
    assert_eq!(
        habits,
        "flip:1[beside-own:1[capture:1[two-away-enemy:1[step:1[elsewhere-own:1]]]]]"
    );
}

#[test]
fn the_worked_example_of_the_go_paper_has_its_scores() {
    let games = [
        "achm", "adin", "adjo", "bekp", "bekq", "bflr", "bgst", "bguv", "bguw",
    ];
    let statistics = Statistics::of(&of_letters(&games), 2);
    assert_eq!(statistics.uniqueness.counts, [(2, 2), (3, 3), (4, 4)]);
    assert_eq!(
        (statistics.vertices_pruned, statistics.vertices_full),
        (17, 24)
    );
    assert_eq!(statistics.branching.commonest[0], ("1/2".into(), 7));
    assert_eq!(
        of_letters(&games)
            .sample(3)
            .tree(&[], 1, Growth::Full)
            .branches[0]
            .tally
            .games,
        2
    );
}

#[test]
fn no_games_one_game_and_identical_games_give_no_nan() {
    for games in [&[][..], &[""], &["abc"], &["abc"; 200], &["", "a", "ab"]] {
        let corpus = of_letters(games);
        let statistics = Statistics::of(&corpus, 100);
        let tree = corpus.tree(&[], 4, Growth::Pruned);
        let report = Report {
            statistics: &statistics,
            random: Some(&statistics),
            language: Language::English,
        };
        let text = format!("{statistics:?} {}", report.page("<b>", &tree));

        assert!(
            !text.contains("NaN") && !text.contains("inf") && !text.contains("<b>"),
            "{games:?}"
        );
        assert!(text.contains("too few, or too alike"));
    }
}

#[test]
fn zeta_has_its_known_values() {
    let pi = std::f64::consts::PI;
    assert!((zeta(2.0, 1.0) - pi.powi(2) / 6.0).abs() < 1e-12);
    assert!((zeta(10.0, 2.0) - (pi.powi(10) / 93_555.0 - 1.0)).abs() < 1e-12);
}

#[test]
fn the_bootstrap_accepts_a_power_law_and_rejects_another_shape() {
    let law = PowerLaw {
        alpha: 2.2,
        xmin: 1,
        ks: 0.0,
        tail: 50_000,
    };
    let drawn = law.sample(
        &[(1, 50_000)].into_iter().collect(),
        &mut rand::rngs::StdRng::seed_from_u64(100),
    );
    let fit = PowerLaw::fit(&drawn).unwrap();

    assert!(
        (fit.alpha - 2.2).abs() < 0.03 && drawn.total() == 50_000,
        "{fit:?}"
    );
    assert!(fit.bootstrap(&drawn, 40, &|| {}).p >= 0.1);
    let flat: Histogram = (1..30).map(|value| (value, 1000)).collect();
    assert!(PowerLaw::fit(&flat).unwrap().bootstrap(&flat, 40, &|| {}).p < 0.1);
}

#[test]
fn random_play_scatters_fast_and_the_model_tends_to_its_limit() {
    let statistics = Statistics::of(
        &random_play(20_000, 20, Lens::new(View::Decisions, true)),
        100,
    );
    assert!((2.7..3.6).contains(&statistics.branching.q_mu.unwrap()));
    for simulation in [&statistics.model.uniform, &statistics.model.arcsine] {
        let (weight, openings) = simulation.density[6];
        assert!(
            (openings * simulation.mu * weight * weight / 20_000.0 - 1.0).abs() < 0.05,
            "{simulation:?}"
        );
    }
}
