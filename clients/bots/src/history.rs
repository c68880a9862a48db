//! The draw rules, along a game and on into a search.

use banqi_rules::{Game, Repetition};

use crate::board::{Board, Move};

#[derive(Clone)]
pub(crate) struct History {
    /// Each position's key, with the move that led to it.
    line: Vec<(u64, Move)>,
    root: usize,
    repetition: Option<Repetition>,
    pub(crate) no_progress: u32,
}

impl History {
    pub(crate) fn of(game: &Game) -> Self {
        let keys = game
            .quiet_history()
            .iter()
            .chain([game.position()])
            .map(|position| Board::at(position).key);
        let quiet = &game.plies()[game.plies().len() - game.quiet_plies()..];
        let moves = [Move::default()]
            .into_iter()
            .chain(quiet.iter().map(|ply| ply.action().into()));
        Self {
            line: keys.zip(moves).collect(),
            root: game.quiet_plies(),
            repetition: game.repetition(),
            no_progress: game.no_progress().unwrap_or(u32::MAX),
        }
    }

    /// The plies below the root.
    pub(crate) const fn ply(&self) -> i32 {
        (self.line.len() - 1 - self.root) as i32
    }

    pub(crate) fn push(&mut self, board: &Board, last: Move) {
        self.line.push((board.key, last));
    }

    pub(crate) fn pop(&mut self) {
        self.line.pop();
    }

    pub(crate) fn return_to_root(&mut self) {
        self.line.truncate(self.root + 1);
    }

    /// Where `board`, which was pushed last, has stood before, latest first.
    pub(crate) fn visits(&self, board: &Board) -> impl Iterator<Item = usize> {
        let (last, key) = (self.line.len() - 1, board.key);
        (4..=board.reversible as usize)
            .step_by(2)
            .map(move |back| last - back)
            .filter(move |&place| self.line[place].0 == key)
    }

    /// Whether the rules call a draw at `board`, which was pushed last. So does a repetition within
    /// the search, since what suits both sides once suits them again.
    pub(crate) fn is_drawn(&self, board: &Board) -> bool {
        if board.quiet >= self.no_progress {
            return true;
        }
        let mut visits = self.visits(board).peekable();
        let Some(&latest) = visits.peek() else {
            return false;
        };
        let is_cycle = |start: usize| {
            let (end, block) = (self.line.len(), self.line.len() - 1 - start);
            3 * block <= board.reversible as usize
                && (end - 2 * block..end)
                    .all(|place| self.line[place].1 == self.line[place - block].1)
        };
        latest >= self.root
            || match self.repetition {
                Some(Repetition::Cycle) => visits.any(is_cycle),
                Some(_) => visits.count() >= 2,
                None => false,
            }
    }
}
