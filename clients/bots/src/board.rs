//! The board that the searches play on. Unlike a `Position` it trusts its moves, and keeps its
//! hash and its counts as it goes.

use arrayvec::ArrayVec;
use banqi_rules::{Action, Color, Game, Kind, Piece, Square};

pub(crate) const KING: usize = Kind::King as usize;
pub(crate) const CANNON: usize = Kind::Cannon as usize;
pub(crate) const PAWN: usize = Kind::Pawn as usize;
const FILE_A: u32 = 0x1111_1111;
const FILE_D: u32 = 0x8888_8888;
/// What `cells` holds for a square without a face-up piece. The pieces are 0 to 13.
const NO_PIECE: u8 = 14;
/// The occupant of a square whose piece is face down.
pub(crate) const FACE_DOWN: usize = NO_PIECE as usize;
/// Where the bits of each piece begin in each half of the census.
const CENSUS_PLACES: [u8; 14] = [0, 1, 3, 5, 7, 9, 11, 16, 17, 19, 21, 23, 25, 27];

/// A step or a capture; or from a square to itself, a flip.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Move {
    pub(crate) from: u8,
    pub(crate) to: u8,
}

pub(crate) type Moves = ArrayVec<Move, 104>;

impl Move {
    const fn new(from: usize, to: usize) -> Self {
        Self {
            from: from as u8,
            to: to as u8,
        }
    }

    pub(crate) const fn flip(square: usize) -> Self {
        Self::new(square, square)
    }

    pub(crate) const fn is_flip(self) -> bool {
        self.from == self.to
    }

    pub(crate) fn action(self) -> Action {
        let [from, to] = [self.from, self.to]
            .map(|index| Square::new(index % 4, index / 4).expect("a move is on the board"));
        if self.is_flip() {
            Action::Flip(from)
        } else {
            Action::Move(from, to)
        }
    }
}

impl From<Action> for Move {
    fn from(action: Action) -> Self {
        match action {
            Action::Flip(square) => Self::flip(square.index()),
            Action::Move(from, to) => Self::new(from.index(), to.index()),
        }
    }
}

/// Squares are bits, colours 0 and 1, and a piece is seven times its colour plus its kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Board {
    pub(crate) colors: [u32; 2],
    pub(crate) kinds: [u32; 7],
    pub(crate) face_down: u32,
    cells: [u8; 32],
    pub(crate) pool: [u8; 14],
    pub(crate) side: usize,
    /// How many of each piece are alive, in four bits for each.
    pub(crate) material_key: u64,
    /// The low half has a bit for each piece that is alive, and the high half for each that is face
    /// down. Pieces that are alike fill their bits from the lowest.
    pub(crate) census: u64,
    /// A Zobrist hash of the face-up pieces and the side to move.
    pub(crate) key: u64,
    /// The plies toward the no-progress draw.
    pub(crate) quiet: u32,
    /// How many plies back a position may lie that can recur.
    pub(crate) reversible: u32,
}

impl Board {
    pub(crate) const EMPTY: Self = Self {
        colors: [0; 2],
        kinds: [0; 7],
        face_down: 0,
        cells: [NO_PIECE; 32],
        pool: [0; 14],
        side: 0,
        material_key: 0,
        census: 0,
        key: 0,
        quiet: 0,
        reversible: 0,
    };

    pub(crate) fn of(game: &Game) -> Self {
        let quiet = game.quiet_plies() as u32;
        Self {
            quiet,
            reversible: quiet,
            ..Self::at(game.position())
        }
    }

    pub(crate) fn at(position: &banqi_rules::Position) -> Self {
        let side = usize::from(position.side_to_move() == Some(Color::Black));
        let mut board = Self {
            face_down: position.face_down().bits(),
            side,
            key: side as u64,
            ..Self::EMPTY
        };

        for piece in Piece::all() {
            board.pool[piece.index()] = position.pool().count(piece);
            board.material_key += (position.alive(piece) as u64) << (4 * piece.index());
            let alive = (1 << position.alive(piece)) - 1;
            let face_down = (1 << position.pool().count(piece)) - 1;
            board.census |= (alive | face_down << 32) << CENSUS_PLACES[piece.index()];
            for square in position.squares_of(piece) {
                board.toggle(square.index(), piece.index());
            }
        }
        board
    }

    pub(crate) const fn occupied(&self) -> u32 {
        self.colors[0] | self.colors[1] | self.face_down
    }

    pub(crate) const fn is_capture(&self, step: Move) -> bool {
        self.cells[step.to as usize] != NO_PIECE
    }

    /// The face-up piece on a square that has one.
    pub(crate) const fn piece_at(&self, square: u8) -> usize {
        self.cells[square as usize] as usize
    }

    /// The piece on an occupied square, or [`FACE_DOWN`].
    pub(crate) const fn occupant(&self, square: usize) -> usize {
        self.cells[square % 32] as usize
    }

    /// The squares that do not show the same on both boards.
    pub(crate) fn differences(&self, other: &Self) -> u32 {
        let kinds = self.kinds.iter().zip(other.kinds);
        kinds.fold(0, |all, (own, other)| all | (own ^ other))
            | (self.colors[0] ^ other.colors[0])
            | (self.face_down ^ other.face_down)
    }

    /// Each piece that a flip may show, with its count.
    pub(crate) fn outcomes(&self) -> impl Iterator<Item = (usize, u8)> + use<> {
        self.pool
            .into_iter()
            .enumerate()
            .filter(|&(_, count)| count > 0)
    }

    /// The piece at index `place`, when the face-down pieces are listed in order.
    pub(crate) fn face_down_piece(&self, mut place: u32) -> usize {
        for (piece, count) in self.pool.into_iter().enumerate() {
            if place < u32::from(count) {
                return piece;
            }
            place -= u32::from(count);
        }
        0
    }

    /// For each kind, the face-up pieces of `color` that capture it by a step.
    pub(crate) fn hunters(&self, color: usize) -> [u32; 7] {
        let [king, guards, ministers, rooks, knights, _, pawns] =
            self.kinds.map(|kind| kind & self.colors[color]);
        let officers = guards | ministers | rooks | knights;
        [
            king | pawns,
            king | guards,
            king | guards | ministers,
            king | guards | ministers | rooks,
            king | officers,
            king | officers,
            officers | pawns,
        ]
    }

    /// The enemies that the cannon on `from` attacks.
    pub(crate) fn cannon_targets(&self, from: usize, color: usize) -> u32 {
        let highest = |bits: u32| bits.checked_ilog2().map_or(0, |place| 1 << place);
        let below = (1_u32 << from) - 1;
        let mut landings = 0;
        let above = !below << 1;
        let file = FILE_A << (from % 4);
        let rank = 0xf << (from & !3);

        // In each direction the nearest piece is the screen, and the next one is the landing.
        for line in [file, rank] {
            let ahead = self.occupied() & line & above;
            let behind = self.occupied() & line & below;
            let past_screen = ahead & ahead.wrapping_sub(1);
            landings |= past_screen & past_screen.wrapping_neg();
            landings |= highest(behind ^ highest(behind));
        }
        landings & self.colors[color ^ 1]
    }

    /// Adds the cannons' captures, and then the others with the highest-ranking victims first.
    pub(crate) fn add_captures(&self, moves: &mut Moves) {
        let own = self.colors[self.side];
        let enemies = self.colors[self.side ^ 1];
        for from in squares(own & self.kinds[CANNON]) {
            moves.extend(
                squares(self.cannon_targets(from, self.side)).map(|to| Move::new(from, to)),
            );
        }

        let adjacent_enemies = neighbors(own) & enemies;
        if adjacent_enemies == 0 {
            return;
        }
        for (kind, hunters) in self.kinds.into_iter().zip(self.hunters(self.side)) {
            for to in squares(adjacent_enemies & kind & neighbors(hunters)) {
                moves.extend(squares(neighbors(1 << to) & hunters).map(|from| Move::new(from, to)));
            }
        }
    }

    pub(crate) fn add_steps(&self, moves: &mut Moves) {
        let empty = !self.occupied();
        for from in squares(self.colors[self.side] & neighbors(empty)) {
            moves.extend(squares(neighbors(1 << from) & empty).map(|to| Move::new(from, to)));
        }
    }

    /// Captures, steps and flips, in a game that is not lost.
    pub(crate) fn moves(&self) -> Moves {
        let mut moves = Moves::new();
        self.add_captures(&mut moves);
        self.add_steps(&mut moves);
        moves.extend(squares(self.face_down).map(Move::flip));
        moves
    }

    /// Whether the side to move has no piece or no move.
    pub(crate) fn is_lost(&self) -> bool {
        // Each colour's seven counts take 28 bits of the key.
        let own_counts = self.material_key & (0xfff_ffff << (28 * self.side));
        if own_counts == 0 {
            return true;
        }
        self.face_down == 0
            && neighbors(self.colors[self.side]) & !self.occupied() == 0
            && self.moves().is_empty()
    }

    pub(crate) fn moved(mut self, step: Move) -> Self {
        self.quiet += 1;
        self.reversible += 1;
        if self.is_capture(step) {
            let victim = self.piece_at(step.to);
            self.toggle(step.to.into(), victim);
            self.material_key -= 1 << (4 * victim);
            let survivors = (self.material_key >> (4 * victim) & 15) as u8;
            self.census ^= 1 << (CENSUS_PLACES[victim] + survivors);
            self.quiet = 0;
            self.reversible = 0;
        }

        let piece = self.piece_at(step.from);
        self.toggle(step.from.into(), piece);
        self.toggle(step.to.into(), piece);
        self.with_other_side()
    }

    pub(crate) fn flipped(mut self, square: u8, piece: usize) -> Self {
        // The first flip gives its colour to the mover.
        if self.face_down == u32::MAX && self.side != piece / 7 {
            self = self.with_other_side();
        }
        self.pool[piece] -= 1;
        self.census ^= 1 << (32 + CENSUS_PLACES[piece] + self.pool[piece]);
        self.face_down ^= 1 << square;
        self.toggle(square.into(), piece);
        Self { quiet: 0, ..self }.passed()
    }

    /// A pass, which stands for a flip that changes nothing. It does not reset `quiet`, or it would
    /// be worth more than any real flip.
    pub(crate) const fn passed(self) -> Self {
        Self {
            reversible: 0,
            ..self
        }
        .with_other_side()
    }

    /// A hash of everything but the counts of plies. The pool follows from the material key.
    pub(crate) const fn hash(&self) -> u64 {
        self.key ^ mix(self.material_key ^ mix(self.face_down as u64))
    }

    const fn with_other_side(self) -> Self {
        Self {
            side: self.side ^ 1,
            key: self.key ^ 1,
            ..self
        }
    }

    const fn toggle(&mut self, square: usize, piece: usize) {
        self.colors[piece / 7] ^= 1 << square;
        self.kinds[piece % 7] ^= 1 << square;
        self.cells[square] ^= piece as u8 ^ NO_PIECE;
        self.key ^= mix((32 * piece + square + 1) as u64);
    }
}

/// Scatters the bits of `number`, for use as a hash.
pub(crate) const fn mix(number: u64) -> u64 {
    let number = number.wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let number = (number ^ number >> 32).wrapping_mul(0xd6e8_feb8_6659_fd93);
    number ^ number >> 32
}

pub(crate) const fn neighbors(set: u32) -> u32 {
    let up = set << 4;
    let down = set >> 4;
    let right = (set & !FILE_D) << 1;
    let left = (set & !FILE_A) >> 1;
    up | down | right | left
}

pub(crate) fn squares(mut set: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (set != 0).then(|| set.trailing_zeros() as usize)?;
        set &= set - 1;
        Some(lowest)
    })
}
