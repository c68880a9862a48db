//! Playing on from a leaf, nearly at random.

use banqi_rules::Game;
use rand::RngExt;
use rand::rngs::Xoshiro256PlusPlus;

use crate::board::{Board, Moves, squares};
use crate::evaluation::{Evaluator, Score, WIN};

/// Random play that has come to nothing for this long counts as drawn, whatever the rules allow.
const MOST_QUIET: u32 = 60;

pub(super) struct Playouts {
    random: Xoshiro256PlusPlus,
    no_progress: u32,
}

impl Playouts {
    pub(super) fn new(game: &Game, random: Xoshiro256PlusPlus) -> Self {
        Self {
            random,
            no_progress: game.no_progress().unwrap_or(u32::MAX),
        }
    }

    /// The result for the side to move, or its estimate after `most_plies`.
    pub(super) fn play(
        &mut self,
        mut board: Board,
        most_plies: u32,
        evaluator: &mut Evaluator,
    ) -> Score {
        let side = board.side;
        let limit = self.no_progress.min(board.quiet + MOST_QUIET);
        for _ in 0..most_plies {
            if board.is_lost() {
                break;
            }
            board = self.ply(&board);
            evaluator.nodes += 1;
            if board.quiet >= limit {
                return 0;
            }
        }

        let score = evaluator.quiescence(&board, 0, -WIN, WIN);
        if board.side == side { score } else { -score }
    }

    /// Plays a random ply. If there is a capture, that is nearly always the ply.
    fn ply(&mut self, board: &Board) -> Board {
        let mut moves = Moves::new();
        board.add_captures(&mut moves);
        if !moves.is_empty() && self.random.random_ratio(15, 16) {
            return board.moved(moves[self.random.random_range(0..moves.len())]);
        }

        board.add_steps(&mut moves);
        let face_down = board.face_down.count_ones();
        let place = self
            .random
            .random_range(0..moves.len() + face_down as usize);
        if let Some(&step) = moves.get(place) {
            return board.moved(step);
        }

        let square = squares(board.face_down)
            .nth(place - moves.len())
            .unwrap_or(0);
        let piece = board.face_down_piece(self.random.random_range(0..face_down));
        board.flipped(square as u8, piece)
    }
}
