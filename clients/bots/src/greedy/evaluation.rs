use banqi_rules::{Color, Kind, Piece, Ply, Position, Square, Squares};

/// A win scores more than any material balance.
pub(crate) const WIN: i32 = 1_000_000;

/// The worth of each kind while every enemy that can capture it is alive.
const BASE_WORTH: [i32; 7] = [2800, 2200, 1100, 560, 300, 1500, 260];
/// A piece gains this once no enemy outranks it.
const UNCHALLENGED_BONUS: i32 = 1200;
/// A pawn gains this while the enemy king is alive.
const KING_HUNTER_BONUS: i32 = 300;
/// Once no more than this many pieces are face down, the score rewards chasing the enemy.
const ENDGAME: usize = 6;
/// The distance that stands in for a hunter which is missing.
const FAR: i32 = 11;

/// Scores positions near one root. Worths are fixed at the root: if they moved with each capture,
/// taking a piece could lower the worth of the piece that took it.
pub(crate) struct Evaluation {
    worth: [i32; 14],
    is_endgame: bool,
}

impl Evaluation {
    pub(crate) fn new(root: &Position) -> Self {
        let mut worth = [0; 14];
        for piece in Piece::all() {
            let is_alive = |kind| root.alive(Piece::new(!piece.color, kind)) > 0;
            let base = BASE_WORTH[piece.kind as usize];
            let has_predator = Kind::ALL
                .into_iter()
                .any(|kind| is_alive(kind) && outranks(kind, piece.kind));
            let guards_against_king = piece.kind == Kind::Pawn && is_alive(Kind::King);

            let mut value = base;
            if !has_predator {
                value += UNCHALLENGED_BONUS;
            }
            if guards_against_king {
                value += KING_HUNTER_BONUS;
            }
            worth[piece.index()] = value;
        }

        Self {
            worth,
            is_endgame: root.face_down().len() <= ENDGAME,
        }
    }

    /// The worth of the face-up piece on `square`, or 0.
    pub(crate) fn worth_at(&self, position: &Position, square: Square) -> i32 {
        position
            .piece_at(square)
            .map_or(0, |piece| self.worth[piece.index()])
    }

    /// How much better `side` stands than its enemy.
    pub(crate) fn score(&self, position: &Position, side: Color) -> i32 {
        let mut score = 0;
        for piece in Piece::all() {
            let worth =
                self.worth[piece.index()] * i32::try_from(position.alive(piece)).unwrap_or(0);
            score += if piece.color == side { worth } else { -worth };
        }
        if self.is_endgame {
            score += distance_to_prey(position, !side) - distance_to_prey(position, side);
        }
        score
    }
}

/// Whether `hunter` can take `prey` without standing in danger of it.
const fn outranks(hunter: Kind, prey: Kind) -> bool {
    hunter.captures_by_step(prey) && !prey.captures_by_step(hunter)
}

/// How far `side`'s hunters are from their prey. It takes two to corner a piece, and the nearest
/// prey counts most, so that they agree on one.
fn distance_to_prey(position: &Position, side: Color) -> i32 {
    let mut total = 0;
    let mut nearest = 2 * FAR;
    for prey in Kind::ALL {
        let targets = position.squares_of(Piece::new(!side, prey));
        if targets.is_empty() {
            continue;
        }

        let hunters = Kind::ALL
            .into_iter()
            .filter(|&hunter| hunter.captures_by_step(prey))
            .fold(Squares::EMPTY, |all, hunter| {
                all | position.squares_of(Piece::new(side, hunter))
            });

        for target in targets {
            let mut first = FAR;
            let mut second = FAR;
            for distance in hunters.map(|hunter| i32::from(hunter.distance(target))) {
                second = second.min(first.max(distance));
                first = first.min(distance);
            }
            total += first + second;
            nearest = nearest.min(first + second);
        }
    }
    total + 3 * nearest
}

/// The mean of `score` over the positions that flipping `square` may give.
pub(crate) fn expected_flip(
    position: &Position,
    square: Square,
    mut score: impl FnMut(&Position) -> i32,
) -> i32 {
    let mut sum = 0;
    let mut pieces = 0;
    for (piece, count) in position.pool().counts() {
        if let Ok(next) = position.play(Ply::Flip(square, piece)) {
            sum += i32::from(count) * score(&next);
            pieces += i32::from(count);
        }
    }
    sum / pieces.max(1)
}
