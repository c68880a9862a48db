//! How many deals and positions there are.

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
    counts()
        .fold((1, SQUARES), |(ways, free), count| {
            (ways * choose(free, count), free - count)
        })
        .0
}

/// Every placement of face-up and face-down pieces with every face-down set, reachable or not, and
/// without the side to move.
pub(super) fn positions() -> u128 {
    // For each number face up and face down: the orders of the former, times the sets of the latter.
    let mut ways = vec![(0, 0, 1)];
    for count in counts() {
        let mut next = std::collections::BTreeMap::<_, u128>::new();
        for (up, down, so_far) in ways {
            for (more_up, more_down) in
                (0..=count).flat_map(|up| (0..=count - up).map(move |down| (up, down)))
            {
                *next.entry((up + more_up, down + more_down)).or_default() +=
                    so_far * choose(up + more_up, more_up);
            }
        }
        ways = next
            .into_iter()
            .map(|((up, down), count)| (up, down, count))
            .collect();
    }
    ways.into_iter()
        .map(|(up, down, count)| count * choose(SQUARES, up) * choose(SQUARES - up, down))
        .sum()
}
