//! Games as arrays: the numbers of the actions, and the planes of an observation.
//!
//! `docs/python.md` describes both, and networks are trained on them, so neither may change.

use std::sync::LazyLock;

use banqi_rules::{Action, Color, Game, Kind, Piece, Square, Squares};

/// A square's flip, its three moves along the rank, and its seven along the file.
const ACTIONS_OF_A_SQUARE: usize = 11;
pub(crate) const ACTIONS: usize = 32 * ACTIONS_OF_A_SQUARE;

const FACE_DOWN: usize = 14;
const POOL: usize = 15;
const PLIES_LEFT: usize = 29;
const REPETITIONS: usize = 30;
const PLANES: usize = 31;

/// Planes, ranks and files.
pub(crate) const SHAPE: (usize, usize, usize) = (PLANES, 8, 4);
pub(crate) const OBSERVATION_BYTES: usize = PLANES * 32;

/// Returns `None` for a move that is along neither a rank nor a file.
pub(crate) fn number_of(action: Action) -> Option<usize> {
    let place_among_others = |to: u8, from: u8| usize::from(to - u8::from(to > from));
    let (from, offset) = match action {
        Action::Flip(square) => (square, 0),
        Action::Move(from, to) if from == to => return None,
        Action::Move(from, to) if from.rank() == to.rank() => {
            (from, 1 + place_among_others(to.file(), from.file()))
        }
        Action::Move(from, to) if from.file() == to.file() => {
            (from, 4 + place_among_others(to.rank(), from.rank()))
        }
        Action::Move(..) => return None,
    };
    Some(ACTIONS_OF_A_SQUARE * from.index() + offset)
}

/// Every action that has a number, in that order.
pub(crate) fn actions() -> impl Iterator<Item = Action> {
    let mut actions: Vec<_> = Square::all().map(Action::Flip).collect();
    for from in Square::all() {
        actions.extend(Square::all().map(|to| Action::Move(from, to)));
    }
    actions.retain(|&action| number_of(action).is_some());
    actions.sort_by_key(|&action| number_of(action));
    actions.into_iter()
}

/// The number of each action by its squares. To look it up is quicker than to work it out.
static NUMBERS: LazyLock<[[u16; 32]; 32]> = LazyLock::new(|| {
    let mut numbers = [[0; 32]; 32];
    for (number, (from, to)) in (0..).zip(actions().map(squares_of)) {
        numbers[from.index()][to.index()] = number;
    }
    numbers
});

const fn squares_of(action: Action) -> (Square, Square) {
    match action {
        Action::Flip(square) => (square, square),
        Action::Move(from, to) => (from, to),
    }
}

/// Marks the legal actions in `mask`, which must be all zeros. A game that is over has none.
pub(crate) fn write_mask(game: &Game, mask: &mut [i8]) {
    if game.outcome().is_none() {
        let numbers = &*NUMBERS;
        for &action in &*game.position().legal_actions() {
            let (from, to) = squares_of(action);
            mask[usize::from(numbers[from.index()][to.index()])] = 1;
        }
    }
}

/// Writes what the player of the colour `own` sees into `bytes`, which must be all zeros. Before
/// the first flip there is no colour, and both look the same.
pub(crate) fn write_observation(game: &Game, own: Option<Color>, bytes: &mut [u8]) {
    let position = game.position();
    let own = own.unwrap_or(Color::Red);
    let (planes, _) = bytes.as_chunks_mut::<32>();

    let of_color = |color| Kind::ALL.map(|kind| Piece::new(color, kind));
    for (plane, &piece) in [of_color(own), of_color(!own)]
        .as_flattened()
        .iter()
        .enumerate()
    {
        mark(position.squares_of(piece), &mut planes[plane]);
        planes[POOL + plane].fill(position.pool().count(piece));
    }
    mark(position.face_down(), &mut planes[FACE_DOWN]);

    let limit = game
        .no_progress()
        .map_or(usize::MAX, |plies| plies as usize);
    planes[PLIES_LEFT].fill(capped(limit.saturating_sub(game.quiet_plies())));

    let same_side = game.quiet_history().iter().rev().skip(1).step_by(2);
    let repetitions = same_side.filter(|&earlier| earlier == position).count();
    planes[REPETITIONS].fill(capped(repetitions));
}

fn mark(squares: Squares, plane: &mut [u8; 32]) {
    for square in squares {
        plane[square.index()] = 1;
    }
}

fn capped(count: usize) -> u8 {
    count.try_into().unwrap_or(u8::MAX)
}
