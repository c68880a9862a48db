//! What Xu, Li and Zhou do to Go games before growing their tree.

use super::OtherGame;

const FEWEST_MOVES: usize = 30;
const PASS: [u8; 2] = *b"tt";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GoExclusion {
    Handicap,
    OtherBoard,
    Short,
}

/// Why the paper would leave a game out, apart from its being a duplicate.
pub fn go_exclusion(game: &OtherGame) -> Option<GoExclusion> {
    match game {
        OtherGame {
            board_size: Some(size),
            ..
        } if size != "19" => Some(GoExclusion::OtherBoard),
        OtherGame {
            has_setup: true, ..
        } => Some(GoExclusion::Handicap),
        _ => (game.count < FEWEST_MOVES).then_some(GoExclusion::Short),
    }
}

/// The least of a game's eight images on 19 by 19, or why it has none.
pub fn least_image<'a>(moves: impl Iterator<Item = &'a [u8]>) -> Result<Vec<[u8; 2]>, String> {
    let point = |(before, word): (usize, &[u8])| match *word {
        [x @ b'a'..=b's', y @ b'a'..=b's'] | [x @ b't', y @ b't'] => Ok([x, y]),
        _ => Err(format!(
            "move {}: `{}` is not a point from aa to ss, or the pass tt",
            before + 1,
            word[..word.len().min(20)].escape_ascii()
        )),
    };
    let points = moves
        .enumerate()
        .map(point)
        .collect::<Result<Vec<_>, _>>()?;
    let image = |symmetry: u8| {
        points.iter().map(move |&point| {
            let mirror = |axis: u8, bit: u8| {
                if symmetry & bit == 0 || point == PASS {
                    axis
                } else {
                    b'a' + b's' - axis
                }
            };
            let [x, y] = [mirror(point[0], 1), mirror(point[1], 2)];
            if symmetry & 4 == 0 { [x, y] } else { [y, x] }
        })
    };
    Ok(image((0..8).min_by(|&a, &b| image(a).cmp(image(b))).unwrap_or(0)).collect())
}
