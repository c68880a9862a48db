use banqi_formats::Reader;

use crate::{Branch, Growth, Openings, Tally, View};

const GAMES: &str = "1. b2(K) b3(p) 2. b2-b1 1-0
    1. c7(k) c6(g) 2. a1(P) 1/2-1/2
    1. c2(P) 0-1
    1. d1(g) d2(K) 0-1
    1. a4(P) *
    [Reason \"forfeit\"] 1-0
    [SupersededBy \"9\"] 1. a4(P) 1-0";

fn outline(branches: &[Branch]) -> String {
    let one = |branch: &Branch| match &branch.children[..] {
        [] => format!("{}:{}", branch.token, branch.tally.games),
        children => format!("{}:{}[{}]", branch.token, branch.tally.games, outline(children)),
    };
    branches.iter().map(one).collect::<Vec<_>>().join(" ")
}

fn grow(mut openings: Openings, growth: Growth) -> crate::OpeningTree {
    Reader::new(GAMES.as_bytes()).for_each(|record| openings.add(&record.unwrap()));
    openings.grow(growth)
}

#[test]
fn mirrored_games_share_a_line_and_lone_games_end_it() {
    let tree = grow(Openings::new(View::Decisions, true, 40), Growth::Pruned);
    assert_eq!(outline(&tree.branches), "b2:3[b3:2[d8:1 b2-b1:1]] a1:1");
    assert_eq!(tree.tally, Tally { games: 4, wins: 1, draws: 1, losses: 2 });
    assert_eq!(tree.branches[0].score, Some(0.5));
    assert_eq!(tree.branches[0].children[0].score, Some(0.75));
}

#[test]
fn outcomes_name_colours_by_seat() {
    let tree = grow(Openings::new(View::Outcomes, true, 2), Growth::Full);
    assert_eq!(outline(&tree.branches), "b2(K):2[b3(G):1 b3(p):1] a1(G):1[a2(k):1] b2(P):1");
}

#[test]
fn symmetry_can_be_turned_off() {
    let tree = grow(Openings::new(View::Outcomes, false, 1), Growth::Full);
    assert_eq!(outline(&tree.branches), "d1(g):1 b2(K):1 c2(P):1 c7(k):1");
}

#[test]
fn no_games_give_no_score() {
    let tree = Openings::new(View::Decisions, true, 3).grow(Growth::Pruned);
    assert_eq!((tree.tally.score(), tree.branches), (None, vec![]));
}

fn ratings(
    meetings: &[(&str, &str, [usize; 3])],
) -> std::collections::BTreeMap<String, crate::Rating> {
    let mut ratings = crate::Ratings::default();
    for &(first, second, counts) in meetings {
        let mut record = banqi_formats::Record::default();
        record.players = banqi_rules::BySeat::new(Some(first.into()), Some(second.into()));
        for (result, count) in ["1-0", "1/2-1/2", "0-1"].into_iter().zip(counts) {
            record.result = result.parse().unwrap();
            (0..count).for_each(|_| ratings.add(&record));
        }
    }
    ratings.fit()
}

#[test]
fn four_players_get_the_ratings_that_ordo_gives() {
    let fitted = ratings(&[
        ("A", "B", [9, 8, 3]),
        ("A", "C", [11, 7, 2]),
        ("D", "A", [1, 4, 15]),
        ("B", "C", [7, 9, 4]),
        ("B", "D", [10, 7, 3]),
        ("C", "D", [8, 8, 4]),
    ]);
    let elos: Vec<_> = fitted.values().map(|rating| format!("{:.2}", rating.elo)).collect();
    assert_eq!(elos, ["140.81", "18.01", "-38.05", "-120.77"]);
    assert!(
        fitted.values().all(|rating| (48.0..62.0).contains(&rating.error.unwrap())),
        "{fitted:?}"
    );
}

#[test]
fn no_rating_is_infinite() {
    let fitted = ratings(&[("A", "B", [5, 0, 0]), ("B", "C", [9999, 1, 0]), ("C", "D", [1, 0, 0])]);
    assert_eq!(fitted.keys().collect::<Vec<_>>(), ["B", "C"]);
    assert_eq!(format!("{:.1}", fitted["B"].elo - fitted["C"].elo), "1720.4");
    assert_eq!(ratings(&[("A", "B", [0, 4, 0])])["A"], crate::Rating { elo: 0.0, error: None });
    assert!(ratings(&[("A", "B", [1, 0, 0])]).is_empty());
}
