//! What Xu, Li and Zhou do to Go games before growing their tree.

use super::game::{OtherGame, shown};

const FEWEST_MOVES: usize = 30;
const PASS: [u8; 2] = *b"tt";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GoExclusion {
    Handicap,
    OtherBoard,
    OutOfTurn,
    Short,
}

/// Why the paper would leave a game out, apart from its being a duplicate.
pub fn go_exclusion(game: &OtherGame) -> Option<GoExclusion> {
    if game.board_size.as_ref().is_some_and(|size| size != "19") {
        Some(GoExclusion::OtherBoard)
    } else if game.has_setup {
        Some(GoExclusion::Handicap)
    } else if game.has_move_out_of_turn {
        Some(GoExclusion::OutOfTurn)
    } else if game.count < FEWEST_MOVES {
        Some(GoExclusion::Short)
    } else {
        None
    }
}

/// The least of a game's eight images on 19 by 19, or why it has none.
pub fn least_image<'a>(moves: impl Iterator<Item = &'a [u8]>) -> Result<Vec<[u8; 2]>, String> {
    let point = |(index, word): (usize, &[u8])| match *word {
        [x @ b'a'..=b's', y @ b'a'..=b's'] | [x @ b't', y @ b't'] => Ok([x, y]),
        _ => Err(format!(
            "move {}: `{}` is not a point from aa to ss, or the pass tt",
            index + 1,
            shown(&String::from_utf8_lossy(word))
        )),
    };
    let points = moves
        .enumerate()
        .map(point)
        .collect::<Result<Vec<_>, _>>()?;

    let image = |symmetry| points.iter().map(move |&point| transform(point, symmetry));
    let least = (0..8).min_by(|&a, &b| image(a).cmp(image(b))).unwrap_or(0);
    Ok(image(least).collect())
}

/// The three bits of `symmetry` mirror x, mirror y, and swap the two.
fn transform(point: [u8; 2], symmetry: u8) -> [u8; 2] {
    if point == PASS {
        return point;
    }
    let mirror = |coordinate: u8| b'a' + b's' - coordinate;

    let [mut x, mut y] = point;
    if symmetry & 1 != 0 {
        x = mirror(x);
    }
    if symmetry & 2 != 0 {
        y = mirror(y);
    }
    if symmetry & 4 == 0 { [x, y] } else { [y, x] }
}
