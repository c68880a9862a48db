use std::collections::{BTreeMap, BTreeSet};

use crate::PlayerId;
use crate::formats::double_round_robin;

#[test]
fn every_field_from_2_to_20_gets_a_fair_schedule() {
    for (players, cycles) in (2..=20).flat_map(|players| [(players, 1), (players, 3)]) {
        let field: Vec<_> = (0..players).map(PlayerId).collect();
        let schedule = double_round_robin(&field, cycles);
        assert_eq!(schedule.len(), players * (players - 1) * cycles as usize);

        for cycle in schedule.chunks(players * (players - 1)) {
            let ordered: BTreeSet<_> = cycle.iter().map(|game| game.players).collect();
            assert_eq!(
                ordered.len(),
                cycle.len(),
                "an ordered pair plays twice in a cycle"
            );
            let first_half = &cycle[..cycle.len() / 2];
            for player in 0..players {
                let firsts = first_half
                    .iter()
                    .filter(|game| game.players.first.0 == player)
                    .count();
                assert!(
                    (2 * firsts).abs_diff(players - 1) <= 1,
                    "seats are uneven at half time"
                );
            }
        }

        for (round, number) in schedule.chunk_by(|a, b| a.round == b.round).zip(1..) {
            assert_eq!(round[0].round, number);
            let seated: BTreeSet<_> = round
                .iter()
                .flat_map(|game| [game.players.first, game.players.second])
                .collect();
            assert_eq!((round.len(), seated.len()), (players / 2, players / 2 * 2));
            assert!(seated.iter().all(|player| player.0 < players));
        }

        let mut pairs: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for game in &schedule {
            pairs.entry(game.pair).or_default().push(game.players);
        }
        for games in pairs.values() {
            assert!(matches!(games[..], [a, b] if (a.first, a.second) == (b.second, b.first)));
        }
    }
}
