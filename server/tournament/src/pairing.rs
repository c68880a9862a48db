use banqi_rules::BySeat;

use crate::definition::PlayerId;

/// One game of a schedule.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pairing {
    /// From 1.
    pub round: u32,
    pub players: BySeat<PlayerId>,
    /// A number that this game shares only with its return game, in which the seats are swapped.
    pub pair: usize,
}

/// The games of `cycles` double round-robins, in order.
///
/// A cycle has two halves, and the second repeats the first with the seats swapped. In a round
/// each player has one game; in an odd field one has a bye.
pub fn double_round_robin(players: usize, cycles: u32) -> Vec<Pairing> {
    let half = berger_rounds(players);
    let games_a_half: usize = half.iter().map(Vec::len).sum();
    let mut schedule = Vec::new();
    let mut round = 0;
    for cycle in 0..cycles as usize {
        for swapped in [false, true] {
            let mut pair = cycle * games_a_half;
            for games in &half {
                round += 1;
                for &(first, second) in games {
                    let (first, second) = if swapped { (second, first) } else { (first, second) };
                    schedule.push(Pairing {
                        round,
                        players: BySeat::new(first, second).map(PlayerId),
                        pair,
                    });
                    pair += 1;
                }
            }
        }
    }
    schedule
}

/// A single round-robin by Berger's tables, in which seats alternate as far as they can.
fn berger_rounds(players: usize) -> Vec<Vec<(usize, usize)>> {
    if players < 2 {
        return Vec::new();
    }
    // All but the pivot sit on a circle. In an odd field the pivot is the bye.
    let circle = players.next_multiple_of(2) - 1;
    let pivot = circle;
    let games_of = |round: usize| {
        let top = round * circle.div_ceil(2) % circle;
        let with_pivot = if round.is_multiple_of(2) { (top, pivot) } else { (pivot, top) };
        let across = (1..=circle / 2)
            .map(move |step| ((top + step) % circle, (top + circle - step) % circle));
        (pivot < players).then_some(with_pivot).into_iter().chain(across).collect()
    };
    (0..circle).map(games_of).collect()
}
