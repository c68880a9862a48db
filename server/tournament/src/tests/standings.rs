use banqi_rules::{BySeat, GameResult};
use proptest::prelude::*;

use super::seeded;
use crate::formats::double_round_robin;
use crate::scoreboard::{CountedGame, Scoreboard};
use crate::{PlayerId, Row, Tiebreak};

fn count(board: &mut Scoreboard, playoff: u32, players: BySeat<&str>, result: GameResult) {
    board.add(CountedGame {
        players,
        result,
        reason: None,
        playoff,
    });
}

/// Games are written `first result second`, with commas between them.
fn table(games: &str, tiebreaks: &[Tiebreak]) -> Vec<Row> {
    let mut board = Scoreboard::default();
    for game in games.split(',') {
        let [first, result, second] = game.split_whitespace().collect::<Vec<_>>()[..] else {
            panic!("{game}");
        };
        count(
            &mut board,
            0,
            BySeat::new(first, second),
            result.replace('=', "1/2-1/2").parse().unwrap(),
        );
    }
    board.ranked(tiebreaks)
}

fn order(rows: &[Row]) -> String {
    rows.iter()
        .map(|row| format!("{}{}", row.rank, row.name))
        .collect::<Vec<_>>()
        .join(" ")
}

/// The cross-table is from "CLAP_CDC wins Chinese dark chess tournament", ICGA Journal.
#[test]
fn results_that_fit_the_2022_cross_table_give_its_points_and_ranks() {
    let games = "Yahari = Poyo, Poyo 1-0 Yahari, Yahari 0-1 DarkKnight, DarkKnight = Yahari,
        Yahari = CLAP_CDC, CLAP_CDC 1-0 Yahari, Yahari 1-0 alphacat, alphacat 1-0 Yahari,
        Poyo 1-0 DarkKnight, DarkKnight 0-1 Poyo, Poyo 0-1 CLAP_CDC, CLAP_CDC 1-0 Poyo,
        Poyo 0-1 alphacat, alphacat 1-0 Poyo, DarkKnight = CLAP_CDC, CLAP_CDC 1-0 DarkKnight,
        DarkKnight 1-0 alphacat, alphacat 1-0 DarkKnight, CLAP_CDC 1-0 alphacat, alphacat 1-0 CLAP_CDC";
    assert_eq!(games.split(',').count(), 20);
    let rows = table(games, &Tiebreak::ALL);
    let lines: Vec<_> = rows
        .iter()
        .map(|row| {
            let cells = ["Yahari", "Poyo", "DarkKnight", "CLAP_CDC", "alphacat"].map(|name| {
                row.against
                    .get(name)
                    .map_or("x".into(), ToString::to_string)
            });
            format!(
                "{} {} {}: {}",
                row.rank,
                row.name,
                row.points,
                cells.join(" ")
            )
        })
        .collect();
    assert_eq!(
        lines,
        [
            "1 CLAP_CDC 6: 1.5 2 1.5 x 1",
            "2 alphacat 5: 1 2 1 1 x",
            "3 Poyo 3.5: 1.5 x 2 0 0",
            "4 DarkKnight 3: 1.5 0 x 0.5 1",
            "5 Yahari 2.5: x 0.5 0.5 0.5 1",
        ]
    );
    let tallies: Vec<_> = rows[..3]
        .iter()
        .map(|row| (row.wins, row.draws, row.losses))
        .collect();
    assert_eq!(tallies, [(5, 2, 1), (5, 0, 3), (3, 1, 4)]);
}

#[test]
fn tie_breaks_apply_in_their_order() {
    // A and B have 2 points. B won their game, but A beat the stronger opponents.
    let games = "B 1-0 A, A 1-0 C, A 1-0 D, B 1-0 E, C 1-0 E, C = D, D 1-0 E";
    let rows = table(games, &Tiebreak::ALL);
    assert_eq!(order(&rows), "1B 2A 3C 3D 5E");
    let working = |row: &Row| {
        row.tiebreaks
            .iter()
            .map(|(_, value)| value.to_string())
            .collect::<Vec<_>>()
    };
    assert_eq!(working(&rows[0]), ["1"]);
    assert_eq!(working(&rows[2]), ["0.5", "0.75", "1"]);
    assert_eq!(
        order(&table(games, &[Tiebreak::SonnebornBerger])),
        "1A 2B 3C 3D 5E"
    );
    assert_eq!(order(&table(games, &[])), "1A 1B 3C 3D 5E");
    assert_eq!(
        order(&table("A = C, A = C, B 1-0 C, C 1-0 B", &Tiebreak::ALL)),
        "1C 2B 3A"
    );
}

#[test]
fn a_game_never_played_is_never_a_draw() {
    for (game, losses) in [("A 0-0 B", 1), ("A 0-0 B, B 0-0 A", 2)] {
        for row in table(game, &Tiebreak::ALL) {
            assert_eq!(
                (row.points.to_string().as_str(), row.draws, row.losses),
                ("0", 0, losses)
            );
        }
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn renaming_and_reordering_the_entrants_changes_no_rank(
        results in prop::collection::vec("1-0|0-1|1/2-1/2|0-0", 20),
        names in Just(vec!["A", "B", "C", "D", "E"]).prop_shuffle(),
    ) {
        let ranks = |names: &[&str]| -> Vec<usize> {
            let mut board = Scoreboard::default();
            for (game, result) in double_round_robin(&[0, 1, 2, 3, 4].map(PlayerId), 1).iter().zip(&results) {
                count(&mut board, 0, game.players.map(|id| names[id.0]), result.parse::<GameResult>().unwrap());
            }
            let rows = board.ranked(&Tiebreak::ALL);
            names.iter().map(|name| rows.iter().find(|row| row.name == *name).unwrap().rank).collect()
        };
        prop_assert_eq!(ranks(&names), ranks(&["A", "B", "C", "D", "E"]));
    }
}

#[test]
fn byes_and_forfeits_follow_the_written_rule_and_a_playoff_goes_first() {
    let mut board = Scoreboard::default();
    let game = |board: &mut Scoreboard, playoff, first, second| {
        count(
            board,
            playoff,
            BySeat::new(first, second),
            banqi_rules::GameResult::FirstWins,
        );
    };
    for loser in ["B", "B"] {
        game(&mut board, 0, "A", loser);
    }
    board.add_bye(1, "C");
    board.add_bye(1, "C");
    board.add_bye(2, "B");
    let working = |board: &Scoreboard| {
        board
            .ranked(&[Tiebreak::SonnebornBerger])
            .iter()
            .map(|row| format!("{} {}: {}", row.name, row.points, row.tiebreaks_text()))
            .collect::<Vec<_>>()
    };
    let by_tiebreak = [
        "A 2: Sonneborn-Berger 4",
        "B 2: Sonneborn-Berger 0",
        "C 2: Sonneborn-Berger 0",
    ];
    assert_eq!(working(&board), by_tiebreak);
    game(&mut board, 1, "C", "A");
    assert_eq!(working(&board), by_tiebreak, "B took no part");
    game(&mut board, 1, "C", "B");
    assert_eq!(
        working(&board)[..2],
        ["C 2: play-off 2", "A 2: play-off 0, Sonneborn-Berger 4"]
    );
}

#[test]
fn head_to_head_counts_only_where_the_missing_games_could_not_change_it() {
    let working = |games: &str| -> Vec<String> {
        let rows = table(games, &[Tiebreak::HeadToHead]);
        let line = |row: &Row| format!("{}{} {}", row.rank, row.name, row.tiebreaks_text());
        rows[..3].iter().map(line).collect()
    };
    // B and C never met, and either could have passed A by winning both games.
    let split = "A 1-0 B, B 1-0 A, A 1-0 C, C 1-0 A, B 1-0 x, C 1-0 y";
    assert_eq!(working(split), ["1A ", "1B ", "1C "]);

    // Nothing could have caught A, but the missing games leave B and C level.
    let swept = "A 1-0 B, B = A, A 1-0 C, C 0-1 A, B 1-0 x, B 1-0 x, B 1-0 x, \
                 C 1-0 y, C 1-0 y, C 1-0 y, C = y";
    assert_eq!(
        working(swept),
        [
            "1A head to head 3.5",
            "2B head to head 0.5",
            "2C head to head 0"
        ]
    );
}
