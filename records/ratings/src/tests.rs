use std::collections::BTreeMap;

use banqi_rules::BySeat;

use crate::{Rating, Ratings, stands_apart};

/// Each meeting gives the first player's wins, draws and losses.
fn ratings(meetings: &[(&str, &str, [usize; 3])]) -> BTreeMap<String, Rating> {
    let mut ratings = Ratings::default();
    for &(first, second, counts) in meetings {
        let players = BySeat::new(first, second);
        for (result, count) in ["1-0", "1/2-1/2", "0-1"].into_iter().zip(counts) {
            let result = result.parse().unwrap();
            for _ in 0..count {
                ratings.add(players, result, None);
            }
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
    let elos: Vec<_> = fitted
        .values()
        .map(|rating| format!("{:.2}", rating.elo))
        .collect();

    assert_eq!(elos, ["140.81", "18.01", "-38.05", "-120.77"]);
    assert!(
        fitted
            .values()
            .all(|rating| (48.0..62.0).contains(&rating.error.unwrap())),
        "{fitted:?}"
    );
}

#[test]
fn no_rating_is_infinite() {
    let fitted = ratings(&[
        ("A", "B", [5, 0, 0]),
        ("B", "C", [9999, 1, 0]),
        ("C", "D", [1, 0, 0]),
    ]);
    assert_eq!(fitted.keys().collect::<Vec<_>>(), ["B", "C"]);
    assert_eq!(
        format!("{:.1}", fitted["B"].elo - fitted["C"].elo),
        "1720.4"
    );
    assert_eq!(
        ratings(&[("A", "B", [0, 4, 0])])["A"],
        Rating {
            elo: 0.0,
            error: None
        }
    );
    assert!(ratings(&[("A", "B", [1, 0, 0])]).is_empty());
}

/// A chain is the hardest field for the solver, and its answer is known: each link stands alone.
#[test]
fn a_long_chain_of_players_gets_the_difference_of_each_link() {
    let names: Vec<_> = (0..150).map(|number| format!("{number:03}")).collect();
    let wins = |link: usize| 1 + link * 7 % 40;
    let meetings: Vec<_> = (0..names.len() - 1)
        .map(|link| (&*names[link], &*names[link + 1], [wins(link), 0, 5]))
        .collect();
    let fitted = ratings(&meetings);

    for (a, b, [wins, _, _]) in meetings {
        let odds = f64::from(u8::try_from(wins).unwrap()) / 5.0;
        let difference = fitted[a].elo - fitted[b].elo;
        assert!((difference - 400.0 * odds.log10()).abs() < 1e-4, "{a}");
    }
}

/// The example in Glickman's description of Glicko gives 1464 and 151.4 for these games as one
/// period. One at a time, and with the drift, they give nearly the same.
#[test]
fn glicko_agrees_with_the_published_example() {
    let with_deviation = crate::Strength::with_deviation;
    let mut own = with_deviation(1500.0, 200.0);
    for (score, rating, deviation) in [
        (1.0, 1400.0, 30.0),
        (0.0, 1550.0, 100.0),
        (0.0, 1700.0, 300.0),
    ] {
        own = own.after(score, with_deviation(rating, deviation));
    }
    assert!((own.rating() - 1464.0).abs() < 1.0, "{own:?}");
    assert!((own.error() / crate::Z_95 - 151.4).abs() < 1.0, "{own:?}");

    let anchor = crate::Strength::fixed(1000.0);
    assert_eq!(anchor.after(1.0, own), anchor);
}

#[test]
fn a_part_stands_apart_once_its_gap_passes_chance() {
    // All pairs together have a mean of 1/2 and a deviation of 1/2, so with 100 pairs on each side
    // the gap has a standard error of 0.0707, and must pass 0.233.
    let mirrored = |won| stands_apart([100 - won, 0, 0, 0, won], [won, 0, 0, 0, 100 - won]);
    assert!(!mirrored(61));
    assert!(mirrored(62));
    assert!(mirrored(38));

    assert!(!stands_apart([9, 0, 0, 0, 0], [0, 0, 0, 0, 500]));
    assert!(!stands_apart([0, 0, 50, 0, 0], [0, 0, 50, 0, 0]));
    assert!(!stands_apart([5, 5, 5, 5, 5], [0; 5]));
}
