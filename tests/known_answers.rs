//! Counts from an independent referee, and real games. The data lies beside the repository.

use std::collections::BTreeMap;

use banqi_rules::{Game, Reason, Repetition, Rules};

use crate::support::{Process, Sandbox, repository};

fn data(path: &str) -> Vec<u8> {
    let path = repository("../shared/data").join(path);
    std::fs::read(&path).unwrap_or_else(|cause| panic!("{}: {cause}", path.display()))
}

fn rows(table: &str) -> impl Iterator<Item = Vec<&str>> {
    table.lines().skip(1).map(|line| line.split('\t').collect())
}

#[test]
#[ignore = "needs ../shared"]
fn every_perft_count_matches() {
    let (sandbox, mut checked) = (Sandbox::new(), 0);
    for row in rows(&String::from_utf8(data("rules/perft.tsv")).unwrap()) {
        for (depth, count) in (1..).zip(&row[1..]).filter(|(_, count)| **count != "-") {
            let counted =
                Process::spawn(sandbox.command(&format!("perft {depth} --position")).arg(row[0]));
            assert_eq!(counted.wait().ok().trim(), *count, "{} at depth {depth}", row[0]);
            checked += 1;
        }
    }
    assert_eq!(checked, 54);
}

#[test]
#[ignore = "needs ../shared"]
fn the_olympiad_games_end_as_published() {
    let sandbox = Sandbox::new();
    sandbox.write("games.txt", data("olympiad-2022/games.txt"));
    let lines = "games.txt:1: game 1: 1-0 (no_pieces), 245 plies\ngames.txt:5: game 2: 1/2-1/2 (repetition), 381 plies\n";
    assert!(sandbox.run("verify --verbose games.txt").ok().starts_with(lines));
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
    let mut table = Vec::new();
    lzma_rs::xz_decompress(&mut data("platform/games.tsv.xz").as_slice(), &mut table).unwrap();
    let mut counts = BTreeMap::new();
    for row in rows(&String::from_utf8(table).unwrap()) {
        let [_, _, result, reason, third_occurrence, plies] = row[..] else { panic!("{row:?}") };
        let by_cycle = play(plies, Repetition::Cycle);
        assert_eq!(by_cycle.plies().len(), plies.split(' ').count(), "{plies}");
        let ending =
            by_cycle.outcome().map(|outcome| (outcome.result.as_str(), outcome.reason.as_str()));
        assert_eq!(ending, (reason != "timeout").then_some((result, reason)), "{plies}");
        *counts.entry(if ending.is_some() { "ended" } else { "open" }).or_insert(0) += 1;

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
            assert_eq!(
                (by_position.plies(), by_position.outcome()),
                (by_cycle.plies(), by_cycle.outcome())
            );
        }
    }
    assert_eq!(counts, [("ended", 2140), ("open", 11), ("cut short by position", 1074)].into());
}
