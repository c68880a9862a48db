//! Counts from an independent referee, and real games. The data lies beside the repository.

use std::collections::BTreeMap;

use banqi_ratings::{ResultCounts, Sprt};
use banqi_rules::{Game, Reason, Repetition, Rules};

use crate::support::{Process, Sandbox, shared_data};

fn rows(table: &str) -> impl Iterator<Item = Vec<&str>> {
    table.lines().skip(1).map(|line| line.split('\t').collect())
}

#[test]
#[ignore = "needs ../shared"]
fn every_perft_count_matches() {
    let sandbox = Sandbox::new();
    let table = String::from_utf8(shared_data("rules/perft.tsv")).unwrap();

    let mut checked = 0;
    for row in rows(&table) {
        let (position, counts) = row.split_first().unwrap();
        for (depth, count) in (1..).zip(counts).filter(|(_, count)| **count != "-") {
            let mut perft = sandbox.command(&format!("perft {depth} --position"));
            let counted = Process::spawn(perft.arg(position)).wait().ok();
            assert_eq!(counted.trim(), *count, "{position} at depth {depth}");
            checked += 1;
        }
    }
    assert_eq!(checked, 54);
}

#[test]
#[ignore = "needs ../shared"]
fn the_olympiad_games_end_as_published() {
    let sandbox = Sandbox::new();
    sandbox.write("games.txt", shared_data("olympiad-2022/games.txt"));
    let lines = "games.txt:1: game 1: 1-0 (no_pieces), 245 plies\ngames.txt:5: game 2: 1/2-1/2 (repetition), 381 plies\n";
    assert!(
        sandbox
            .run("verify --verbose games.txt")
            .ok()
            .starts_with(lines)
    );
}

/// Plays until the game or the plies end.
fn play(plies: &str, repetition: Repetition) -> Game {
    let mut game = Game::new(Rules::new(60, repetition));
    for ply in plies.split(' ') {
        if game.outcome().is_none() {
            game.play(ply.parse().unwrap()).unwrap();
        }
    }
    game
}

#[test]
#[ignore = "needs ../shared"]
fn the_platforms_games_end_where_each_repetition_rule_says() {
    let table = liblzma::decode_all(&shared_data("platform/games.tsv.xz")[..]).unwrap();
    let mut counts = BTreeMap::new();
    for row in rows(&String::from_utf8(table).unwrap()) {
        let [_, _, result, reason, third_occurrence, plies] = row[..] else {
            panic!("{row:?}")
        };
        let by_cycle = play(plies, Repetition::Cycle);
        assert_eq!(by_cycle.plies().len(), plies.split(' ').count(), "{plies}");
        let ending = by_cycle
            .outcome()
            .map(|outcome| (outcome.result.as_str(), outcome.reason.as_str()));
        assert_eq!(
            ending,
            (reason != "timeout").then_some((result, reason)),
            "{plies}"
        );
        *counts
            .entry(if ending.is_some() { "ended" } else { "open" })
            .or_insert(0) += 1;

        let by_position = play(plies, Repetition::Position);
        if let Ok(ply) = third_occurrence.parse::<usize>() {
            assert_eq!(by_position.plies().len(), ply, "{plies}");
            // On the 60th quiet ply no-progress is tested first.
            let reason = if by_position.quiet_plies() == 60 {
                Reason::NoProgress
            } else {
                Reason::Repetition
            };
            assert!(by_position.repeats(Repetition::Position));
            assert_eq!(by_position.outcome().unwrap().reason, reason, "{plies}");
            *counts.entry("cut short by position").or_insert(0) +=
                usize::from(ply < by_cycle.plies().len());
        } else {
            assert_eq!(by_position.plies(), by_cycle.plies());
            assert_eq!(by_position.outcome(), by_cycle.outcome());
        }
    }
    assert_eq!(
        counts,
        [
            ("ended", 2140),
            ("open", 11),
            ("cut short by position", 1074)
        ]
        .into()
    );
}

#[test]
#[ignore = "needs ../shared"]
fn ratings_agree_with_fastchess_and_fishtest() {
    let known: Vec<serde_json::Value> =
        serde_json::from_slice(&shared_data("ratings/known.json")).unwrap();
    let mut in_words = Vec::new();
    for case in &known {
        let results = match serde_json::from_value::<[u32; 3]>(case["wdl"].clone()) {
            Ok([wins, draws, losses]) => ResultCounts::Games([losses, draws, wins]),
            Err(_) => ResultCounts::Pairs(serde_json::from_value(case["ptnml"].clone()).unwrap()),
        };
        let elo0 = case["elo0"].as_f64().unwrap();
        let elo1 = case["elo1"].as_f64().unwrap();
        let llr = Sprt { elo0, elo1 }.llr(&results);
        let expected = case["fishtest"]["llr_normalized"].as_f64().unwrap();
        assert!((llr - expected).abs() < 1e-4, "{llr} for {case}");

        let estimate = results.estimate();
        for (key, figure) in [
            ("elo", estimate.elo),
            ("err95", estimate.elo_error),
            ("nelo", estimate.normalized_elo),
            ("los_pct", estimate.los.map(|los| 100.0 * los)),
        ] {
            match (figure, case["fastchess"][key].as_f64()) {
                (Some(figure), Some(expected)) => {
                    assert!(
                        (figure - expected).abs() < 0.01,
                        "{key} is {figure} for {case}"
                    );
                }
                (figure, _) => assert!(figure.is_none() && estimate.gap().is_some(), "{case}"),
            }
        }
        in_words.extend(estimate.gap().map(|_| estimate.to_string()));
    }
    assert_eq!(known.len(), 18);
    assert_eq!(
        in_words,
        [
            "won every game: no upper bound on Elo",
            "Elo +0.0; all results are alike, so its error is unknown",
            "Elo +190.8, LOS 92.1%; too few games to bound its error",
            "no Elo yet, for want of results",
            "Elo +0.0; all results are alike, so its error is unknown",
            "won every game: no upper bound on Elo",
        ]
    );
}
