//! How good a position is, without looking ahead but for captures.
//!
//! A piece's worth rises as its enemies fall, so a capture never lowers the worth of one's own. It
//! sinks as hunters come near and its ways out close, which is what runs the last pieces down.

use banqi_rules::Position;

use crate::board::{Board, CANNON, KING, Moves, PAWN, mix, neighbors, squares};
use crate::weights::Weights;

/// The expected result for the side to move, from `-WIN` to `WIN`, so that a flip's is a mean.
pub(crate) type Score = i32;

pub(crate) const WIN: Score = 1 << 20;
/// No estimate reaches this; above it are proven wins, the sooner the higher.
pub(crate) const PROVEN: Score = WIN - 1000;
/// By steps to go. Beside its prey a hunter does no more than diagonally, where it bars two ways.
const NEARNESS: [f32; 12] = [
    1.0, 1.0, 0.72, 0.56, 0.44, 0.35, 0.28, 0.22, 0.17, 0.13, 0.09, 0.05,
];
/// The share of a lead that is gone by the no-progress limit.
const FADING: f32 = 0.5;
/// Of its worth, by a piece that is still on the board; or else taking it would gain nothing.
const MOST_LOST: f32 = 0.8;
const CACHED: usize = 128;

/// From a lead, which has no bounds, to an expected result between -1 and 1. It nears them slowly,
/// so that progress still shows in a won game.
pub(crate) fn squash(lead: f32) -> f32 {
    lead / (1.0 + lead * lead).sqrt()
}

pub(crate) fn unsquash(result: f32) -> f32 {
    result / (1.0 - result * result).max(1e-6).sqrt()
}

/// What follows from which pieces are alive.
#[derive(Clone, Copy, Default)]
struct Material {
    census: u64,
    worth: [f32; 14],
    total: [f32; 2],
    /// What is left of each colour's lead.
    winnable: [f32; 2],
}

impl Material {
    fn new(census: u64, weights: &Weights) -> Self {
        let alive = |color: usize| {
            std::array::from_fn::<_, 7, _>(|kind| (census >> (28 * color + 4 * kind) & 15) as f32)
        };
        let mut material = Self {
            census,
            winnable: [1.0; 2],
            ..Self::default()
        };
        for color in 0..2 {
            let (own, enemy, [superior, equal, cannon, pawn]) =
                (alive(color), alive(color ^ 1), weights.danger);
            for kind in (0..7).filter(|&kind| own[kind] > 0.0) {
                let (superiors, equals) = match kind {
                    KING => (enemy[PAWN], enemy[KING]),
                    CANNON => (enemy[..CANNON].iter().sum(), 0.0),
                    PAWN => (enemy[1..CANNON].iter().sum(), enemy[PAWN]),
                    _ => (enemy[..kind].iter().sum(), enemy[kind]),
                };
                let danger = superiors * if kind == KING { pawn } else { superior }
                    + equals * equal
                    + enemy[CANNON] * cannon;
                let worth = weights.base[kind] + weights.supremacy[kind] / (1.0 + danger);
                material.worth[7 * color + kind] = worth;
                material.total[color] += worth * own[kind];
                let left = match superiors + equals {
                    0.0 => weights.drawish[usize::from(enemy[CANNON] > 0.0)],
                    _ if superiors == 0.0 && equals <= own[kind] => weights.drawish[2],
                    1.0 => weights.drawish[3],
                    _ => 1.0,
                };
                material.winnable[color ^ 1] = material.winnable[color ^ 1].min(left);
            }
        }
        material
    }

    /// For the side to move.
    fn lead(&self, board: &Board, weights: &Weights) -> f32 {
        let [own, enemy] =
            [board.side, board.side ^ 1].map(|color| self.strength(board, color, weights));
        let lead = weights.lead[0] * (own - enemy) / (own + enemy + weights.lead[1]);
        lead * self.winnable[board.side ^ usize::from(lead < 0.0)]
    }

    fn strength(&self, board: &Board, color: usize, weights: &Weights) -> f32 {
        let (empty, enemies, hunters) = (
            !board.occupied(),
            board.colors[color ^ 1],
            board.hunters(color ^ 1),
        );
        let shelled = squares(enemies & board.kinds[CANNON])
            .fold(0, |all, from| all | board.cannon_targets(from, color ^ 1));
        let mut strength = self.total[color];
        for square in squares(board.colors[color]) {
            let (piece, place) = (board.piece_at(square as u8), 1 << square);
            let kind = piece - 7 * color;
            let covered = neighbors(hunters[kind]);
            let ways_out = neighbors(place) & empty & !covered;
            let [nearest, second] = nearness(place, hunters[kind], empty | enemies);
            let mut share =
                weights.face_up[kind] - weights.hunted[0] * nearest - weights.hunted[1] * second;
            let ways = ways_out.count_ones() as usize;
            if ways < 3 {
                share -= weights.cramped[ways] + weights.cornered[ways] * nearest;
            }
            if place & (covered | shelled) != 0 {
                share -= weights.attacked[color ^ board.side];
            }
            strength += share.max(-MOST_LOST) * self.worth[piece];
        }
        strength
    }
}

/// Of the two hunters with the shortest ways to `place`.
fn nearness(place: u32, hunters: u32, passable: u32) -> [f32; 2] {
    let (mut reach, mut nearest) = (place, 0.0);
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
        if found & found.wrapping_sub(1) != 0 {
            return [nearest, near];
        }
    }
    [nearest, 0.0]
}

impl Weights {
    /// The expected result for the side to move, from -1 to 1, by any weights.
    pub fn expectation(position: &Position) -> impl Fn(&Self) -> f32 + use<> {
        let board = Board::at(position);
        move |weights| squash(Material::new(board.census, weights).lead(&board, weights))
    }
}

pub(crate) struct Evaluator {
    cache: Box<[Material; CACHED]>,
    no_progress: f32,
    /// How many positions it has judged.
    pub(crate) nodes: u64,
}

impl Evaluator {
    pub(crate) fn new(no_progress: u32) -> Self {
        Self {
            cache: Box::new([Material::default(); CACHED]),
            no_progress: no_progress as f32,
            nodes: 0,
        }
    }

    fn material(&mut self, census: u64) -> &Material {
        let material = &mut self.cache[mix(census) as usize % CACHED];
        if material.census != census {
            *material = Material::new(census, &Weights::FITTED);
        }
        material
    }

    /// Of each piece that is alive.
    pub(crate) fn worth(&mut self, board: &Board) -> [f32; 14] {
        self.material(board.census).worth
    }

    pub(crate) fn score(&mut self, board: &Board) -> Score {
        let spent = (board.quiet as f32 / self.no_progress).min(1.0);
        let lead = self.material(board.census).lead(board, &Weights::FITTED);
        (squash(lead * (1.0 - FADING * spent * spent)) * PROVEN as f32) as Score
    }

    /// The score once the captures are played out, `ply` plies below the root.
    pub(crate) fn settle(
        &mut self,
        board: &Board,
        ply: i32,
        mut alpha: Score,
        beta: Score,
    ) -> Score {
        self.nodes += 1;
        if board.is_lost() {
            return ply - WIN;
        }
        let mut best = self.score(board);
        if best >= beta {
            return best;
        }
        let mut captures = Moves::new();
        board.add_captures(&mut captures);
        for &capture in &captures {
            alpha = alpha.max(best);
            best = best.max(-self.settle(&board.moved(capture), ply + 1, -beta, -alpha));
            if best >= beta {
                break;
            }
        }
        best
    }
}
