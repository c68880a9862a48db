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
    repeat(&berger_rounds(players), cycles)
}

fn repeat(half: &[Vec<(PlayerId, PlayerId)>], cycles: u32) -> Vec<Pairing> {
    let games_a_half: usize = half.iter().map(Vec::len).sum();
    let mut schedule = Vec::new();
    let mut round = 0;
    for cycle in 0..cycles as usize {
        for swapped in [false, true] {
            let mut pair = cycle * games_a_half;
            for games in half {
                round += 1;
                for &(first, second) in games {
                    let (first, second) = if swapped {
                        (second, first)
                    } else {
                        (first, second)
                    };
                    schedule.push(Pairing {
                        round,
                        players: BySeat::new(first, second),
                        pair,
                    });
                    pair += 1;
                }
            }
        }
    }
    schedule
}

/// The games of `cycles` gauntlets, in which each anchor meets each of the others twice.
pub fn gauntlet(anchors: &[PlayerId], others: &[PlayerId], cycles: u32) -> Vec<Pairing> {
    let round = |round: usize| {
        let opponents = others.iter().cycle().skip(round);
        anchors.iter().copied().zip(opponents.copied()).collect()
    };
    repeat(&(0..others.len()).map(round).collect::<Vec<_>>(), cycles)
}

/// One round of meetings, each as two games with the seats swapped.
pub fn both_ways(meetings: &[(PlayerId, PlayerId)]) -> Vec<Pairing> {
    let games = |(pair, &(a, b))| {
        [BySeat::new(a, b), BySeat::new(b, a)].map(|players| Pairing {
            round: 1,
            players,
            pair,
        })
    };
    meetings.iter().enumerate().flat_map(games).collect()
}

/// A single round-robin by Berger's tables, in which seats alternate as far as they can.
fn berger_rounds(players: usize) -> Vec<Vec<(PlayerId, PlayerId)>> {
    if players < 2 {
        return Vec::new();
    }
    // All but the pivot sit on a circle. In an odd field the pivot is the bye.
    let circle = players.next_multiple_of(2) - 1;
    let pivot = circle;
    let games_of = |round: usize| {
        let top = round * circle.div_ceil(2) % circle;
        let with_pivot = if round.is_multiple_of(2) {
            (top, pivot)
        } else {
            (pivot, top)
        };
        let across = (1..=circle / 2)
            .map(move |step| ((top + step) % circle, (top + circle - step) % circle));
        let games = (pivot < players)
            .then_some(with_pivot)
            .into_iter()
            .chain(across);
        games
            .map(|(first, second)| (PlayerId(first), PlayerId(second)))
            .collect()
    };
    (0..circle).map(games_of).collect()
}
