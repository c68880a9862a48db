use banqi_formats::{Reader, Record};
use banqi_rules::{BySeat, Deal, Ply, Secret, Square};

use crate::stats::{Counter, Stats};

fn stats(records: impl Iterator<Item = Record>) -> Stats {
    let mut counter = Counter::default();
    counter.add_all(&records.collect::<Vec<_>>());
    counter.finish()
}

#[test]
fn the_size_of_the_game_is_computed() {
    let size = stats(std::iter::empty()).size;
    assert_eq!(size.deals, "17844701940490283892633600000");
    assert_eq!(size.positions, "1031116776056960890681906504070480962");
    assert!(size.branching.is_none() && size.log10_tree.is_none());
}

#[test]
fn habits_and_times_are_counted_for_each_player() {
    let games = "[First \"A\"][Second \"B\"][TimeControl \"10+1\"]
        1. d8(G) {[%clk 0:00:09]} d7(r) {[%clk 0:00:10]} 2. d8-d7 {[%clk 0:00:06]} 1-0
        [First \"A\"][Second \"B\"] 1. a1(G) a2(r) 2. c4(P) c5(p) 1/2-1/2";
    let stats = stats(Reader::new(games.as_bytes()).map(Result::unwrap));
    let a = &stats.players[0].value;
    let b = &stats.players[1].value;
    assert_eq!(
        (a.takes_free_capture.count, a.takes_free_capture.of),
        (1, 2)
    );
    assert_eq!(
        (b.saves_threatened_piece.count, b.saves_threatened_piece.of),
        (0, 1)
    );
    assert_eq!(a.seconds_a_move.map(|time| time.mean), Some(3.0));
    assert_eq!(a.share_of_clock_used.map(|used| used.mean), Some(0.5));

    assert_eq!(stats.by_first_square[0].name, "a1");
    assert_eq!(stats.by_first_square[0].value.score, Some(0.75));
    assert_eq!(stats.by_first_piece[0].name, "guard");
    assert_eq!(stats.length.unwrap().quartiles, [3, 3, 3, 4, 4]);
    assert_eq!(stats.flips.p, None);
}

#[test]
fn the_flip_test_is_calibrated_and_catches_a_rigged_deal() {
    let game = |seed: u32, is_rigged: bool| {
        let mut bytes = [0; 32];
        bytes[..4].copy_from_slice(&seed.to_le_bytes());
        let deal = Deal::derive(&Secret::from_bytes(bytes), &BySeat::default());
        let mut plies: Vec<_> = Square::all()
            .map(|square| (deal.piece_at(square), square))
            .collect();
        if is_rigged {
            plies.sort_by_key(|(piece, _)| piece.letter() != 'K');
        }
        let mut record = Record::default();
        record.plies = plies
            .into_iter()
            .map(|(piece, square)| Ply::Flip(square, piece).into())
            .collect();
        record
    };

    let p = |pile: u32, is_rigged| {
        stats((0..40).map(|seed| game(pile * 40 + seed, is_rigged)))
            .flips
            .p
            .unwrap()
    };
    let below_half = (0..100).filter(|&pile| p(pile, false) < 0.5).count();
    assert!((35..=65).contains(&below_half), "{below_half}");
    assert!(p(0, true) < 1e-9);
}
