//! The evaluation that needs no network.
//!
//! A piece's worth rises as its enemies fall, so a capture never lowers the worth of one's own. It
//! sinks as hunters come near and its ways out close, which is what runs the last pieces down.

use banqi_rules::Position;

use crate::board::{Board, CANNON, KING, PAWN, mix, neighbors, squares};
use crate::evaluation::squash;
use crate::weights::Weights;

/// How near a hunter counts as, by its steps to go. A hunter beside its prey counts no more than
/// one that stands diagonally to it, where it bars two ways out.
const NEARNESS: [f32; 12] = [
    1.0, 1.0, 0.72, 0.56, 0.44, 0.35, 0.28, 0.22, 0.17, 0.13, 0.09, 0.05,
];
/// The largest share of its worth that a piece on the board can lose. Without this limit, capturing
/// it could gain nothing.
const MOST_LOST: f32 = 0.8;
const CACHED: usize = 128;

/// What follows from which pieces are alive.
#[derive(Clone, Copy, Default)]
struct Material {
    key: u64,
    worth: [f32; 14],
    total: [f32; 2],
    /// What is left of each colour's lead.
    winnable: [f32; 2],
}

impl Material {
    fn new(material_key: u64, weights: &Weights) -> Self {
        let alive = |color: usize| {
            std::array::from_fn::<_, 7, _>(|kind| {
                (material_key >> (28 * color + 4 * kind) & 15) as f32
            })
        };
        let mut material = Self {
            key: material_key,
            winnable: [1.0; 2],
            ..Self::default()
        };

        for color in 0..2 {
            let own = alive(color);
            let enemy = alive(color ^ 1);
            for kind in (0..7).filter(|&kind| own[kind] > 0.0) {
                let (superiors, equals) = match kind {
                    KING => (enemy[PAWN], enemy[KING]),
                    CANNON => (enemy[..CANNON].iter().sum(), 0.0),
                    PAWN => (enemy[1..CANNON].iter().sum(), enemy[PAWN]),
                    _ => (enemy[..kind].iter().sum(), enemy[kind]),
                };
                let per_superior = if kind == KING {
                    weights.danger.pawn_to_king
                } else {
                    weights.danger.superior
                };
                let danger = superiors * per_superior
                    + equals * weights.danger.equal
                    + enemy[CANNON] * weights.danger.cannon;
                let worth = weights.base[kind] + weights.supremacy[kind] / (1.0 + danger);
                material.worth[7 * color + kind] = worth;
                material.total[color] += worth * own[kind];

                let left = match superiors + equals {
                    0.0 if enemy[CANNON] > 0.0 => weights.drawish.only_a_cannon,
                    0.0 => weights.drawish.nothing,
                    _ if superiors == 0.0 && equals <= own[kind] => {
                        weights.drawish.only_an_exchange
                    }
                    1.0 => weights.drawish.only_one_piece,
                    _ => 1.0,
                };
                material.winnable[color ^ 1] = material.winnable[color ^ 1].min(left);
            }
        }
        material
    }

    /// How far the side to move is ahead.
    fn lead(&self, board: &Board, weights: &Weights) -> f32 {
        let own = self.strength(board, board.side, weights);
        let enemy = self.strength(board, board.side ^ 1, weights);
        let lead = weights.lead.scale * (own - enemy) / (own + enemy + weights.lead.damping);

        let leader = if lead < 0.0 {
            board.side ^ 1
        } else {
            board.side
        };
        lead * self.winnable[leader]
    }

    /// The total worth of `color`'s pieces, adjusted for how safely each face-up one stands.
    fn strength(&self, board: &Board, color: usize, weights: &Weights) -> f32 {
        let empty = !board.occupied();
        let enemies = board.colors[color ^ 1];
        let hunters = board.hunters(color ^ 1);
        let under_cannon_fire = squares(enemies & board.kinds[CANNON])
            .fold(0, |all, from| all | board.cannon_targets(from, color ^ 1));
        let attack_penalty = if color == board.side {
            weights.attacked.on_turn
        } else {
            weights.attacked.off_turn
        };

        let mut strength = self.total[color];
        for square in squares(board.colors[color]) {
            let piece = board.piece_at(square as u8);
            let place = 1 << square;
            let kind = piece - 7 * color;
            let covered = neighbors(hunters[kind]);
            let safe_steps = neighbors(place) & empty & !covered;
            let [nearest, second] = nearness(place, hunters[kind], empty | enemies);
            let mut share = weights.face_up[kind]
                - weights.hunted.nearest * nearest
                - weights.hunted.second * second;
            let ways = safe_steps.count_ones() as usize;

            if ways < 3 {
                share -= weights.cramped[ways] + weights.cornered[ways] * nearest;
            }
            if place & (covered | under_cannon_fire) != 0 {
                share -= attack_penalty;
            }
            strength += share.max(-MOST_LOST) * self.worth[piece];
        }
        strength
    }
}

/// The [`NEARNESS`] of the two hunters with the shortest ways to `place`, or 0 for a missing one.
fn nearness(place: u32, hunters: u32, passable: u32) -> [f32; 2] {
    let mut reach = place;
    let mut nearest = 0.0;
    for near in NEARNESS {
        let wider = reach | neighbors(reach) & passable;
        if wider == reach || hunters & !reach == 0 {
            break;
        }

        reach = wider;
        let found = reach & hunters;
        if found != 0 && nearest == 0.0 {
            nearest = near;
        }
        let has_found_two = found & found.wrapping_sub(1) != 0;
        if has_found_two {
            return [nearest, near];
        }
    }
    [nearest, 0.0]
}

/// The expected result for the side to move, from -1 to 1, as a function of the weights.
pub fn expectation(position: &Position) -> impl Fn(&Weights) -> f32 + use<> {
    let board = Board::at(position);
    move |weights| squash(Material::new(board.material_key, weights).lead(&board, weights))
}

/// The formula with the fitted weights, and a cache of what depends on the material alone.
pub(crate) struct Formula(Box<[Material; CACHED]>);

impl Formula {
    pub(crate) fn new() -> Self {
        Self(Box::new([Material::default(); CACHED]))
    }

    /// How far the side to move is ahead.
    pub(crate) fn lead(&mut self, board: &Board) -> f32 {
        let material = &mut self.0[mix(board.material_key) as usize % CACHED];
        if material.key != board.material_key {
            *material = Material::new(board.material_key, &Weights::FITTED);
        }
        material.lead(board, &Weights::FITTED)
    }
}
