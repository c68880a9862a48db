use banqi_rules::GameResult::{self, BothLose, Draw};
use banqi_rules::Seat;

use crate::MatchScore;

const FIRST: GameResult = GameResult::win_for(Seat::First);
const SECOND: GameResult = GameResult::win_for(Seat::Second);

#[test]
fn games_count_from_the_first_entrants_side_and_pairs_only_when_whole() {
    let mut score = MatchScore::default();
    let ended = [
        (1, SECOND),
        (2, FIRST),
        (0, FIRST),
        (3, FIRST),
        (5, Draw),
        (4, SECOND),
        (6, FIRST),
    ];
    for (place, result) in ended.into_iter().chain([(8, BothLose), (9, Draw)]) {
        score.add(place, result);
    }
    assert_eq!(
        (score.wins, score.draws, score.losses, score.unplayed),
        (4, 2, 2, 1)
    );
    assert_eq!(score.pairs(), [0, 1, 1, 0, 1]);
}

#[test]
fn a_test_asks_for_pairs_only_while_it_is_within_its_bounds() {
    let (mut score, sprt) = (MatchScore::default(), Some("0,10".parse().unwrap()));
    assert_eq!(score.next_pairs(1, 50, None), 1..50);
    assert_eq!(score.next_pairs(60, 50, None), 60..60);
    assert_eq!(score.next_pairs(1, 500, sprt), 1..2);
    (0..160).for_each(|place| score.add(place, GameResult::win_for(Seat::after(place))));
    assert_eq!(score.next_pairs(80, 500, sprt), 80..80);
    (160..200).for_each(|place| score.add(place, GameResult::win_for(!Seat::after(place))));
    assert_eq!(score.next_pairs(100, 500, sprt), 100..101);
}
