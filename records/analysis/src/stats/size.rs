//! How many deals and positions there are.

use std::collections::BTreeMap;

use banqi_rules::Piece;

const SQUARES: usize = 32;

fn choose(of: usize, taken: usize) -> u128 {
    (0..taken).fold(1, |ways, before| {
        ways * (of - before) as u128 / (before as u128 + 1)
    })
}

fn counts() -> impl Iterator<Item = usize> {
    Piece::all().map(|piece| piece.kind.starting_count().into())
}

pub(super) fn deals() -> u128 {
    let mut ways = 1;
    let mut free = SQUARES;
    for count in counts() {
        ways *= choose(free, count);
        free -= count;
    }
    ways
}

/// Every placement of face-up and face-down pieces with every face-down set, reachable or not, and
/// without the side to move.
pub(super) fn positions() -> u128 {
    // For each number of pieces face up and face down, `ways` holds the orders of the face-up
    // pieces times the sets of face-down pieces. The kinds of piece are added one by one.
    let mut ways = BTreeMap::from([((0, 0), 1)]);
    for count in counts() {
        let mut next = BTreeMap::<_, u128>::new();
        for ((up, down), so_far) in ways {
            for more_up in 0..=count {
                let orders = so_far * choose(up + more_up, more_up);
                for more_down in 0..=count - more_up {
                    *next.entry((up + more_up, down + more_down)).or_default() += orders;
                }
            }
        }
        ways = next;
    }

    ways.into_iter()
        .map(|((up, down), count)| count * choose(SQUARES, up) * choose(SQUARES - up, down))
        .sum()
}
