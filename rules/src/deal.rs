use std::fmt;
use std::str::FromStr;

use sha2::{Digest, Sha256};

use crate::layout::Layout;
use crate::notation::ParseError;
use crate::piece::Piece;
use crate::ply::{Action, Ply};
use crate::pool::Pool;
use crate::position::Position;
use crate::seat::BySeat;
use crate::secret::{Nonce, Secret};
use crate::square::Square;

/// Where every piece starts. It does not print or serialize; [`Deal::reveal`] is the one way to
/// its text.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Deal(Box<[Piece]>);

impl Deal {
    /// The deal that a secret and two nonces give: the 32 pieces, numbered in the order
    /// `KGGMMRRNNCCPPPPPkggmmrrnnccppppp`, sorted by the SHA-256 of
    /// `{secret}:{first's nonce}:{second's nonce}:{number}`.
    ///
    /// ```
    /// use banqi_rules::{BySeat, Deal, Secret};
    ///
    /// let nonces = BySeat::new("a".parse()?, "b".parse()?);
    /// let deal = Deal::derive(&Secret::from_bytes([0; 32]), &nonces);
    /// assert_eq!(deal.reveal(), "MpgCkNPrpgKCcpPcnnpPPGRpRPmMGrNm");
    /// # Ok::<(), banqi_rules::ParseError>(())
    /// ```
    pub fn derive(secret: &Secret, nonces: &BySeat<Nonce>) -> Self {
        Self(shuffled(Pool::FULL, &key_prefix(secret, nonces)).collect())
    }

    /// The deal of a game that starts from `start`, and whose first plies are `forced`.
    ///
    /// It is that of [`Deal::derive`] if that fits. Otherwise each piece that the opening shows
    /// keeps its square, the face-down pieces are sorted onto the face-down squares, and those
    /// that `start` lacks onto its empty squares.
    ///
    /// ```
    /// use banqi_rules::{BySeat, Deal, Position, Secret};
    ///
    /// let secret = Secret::from_bytes([0; 32]);
    /// let forced = ["a1(K)".parse()?];
    /// let deal = Deal::for_opening(&secret, &BySeat::default(), &Position::START, &forced);
    /// assert!(deal.reveal().starts_with('K'));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn for_opening(
        secret: &Secret,
        nonces: &BySeat<Nonce>,
        start: &Position,
        forced: &[Ply],
    ) -> Self {
        let Self(mut pieces) = Self::derive(secret, nonces);
        let layout = Layout::of(start, forced);
        if layout.fits(&pieces) {
            return Self(pieces);
        }

        for (piece, shown) in pieces.iter_mut().zip(layout.shown) {
            *piece = shown.unwrap_or(*piece);
        }
        // The layout is hashed too, so that a record whose start was altered gives another deal.
        let prefix = format!("{}{layout}:", key_prefix(secret, nonces));
        let face_down = layout.face_down.zip(shuffled(layout.pool, &prefix));
        let empty = layout.empty.zip(shuffled(layout.captured, &prefix));
        for (square, piece) in face_down.chain(empty) {
            pieces[square.index()] = piece;
        }
        Self(pieces)
    }

    /// The piece that starts on `square`.
    pub fn piece_at(&self, square: Square) -> Piece {
        self.0[square.index()]
    }

    /// Turns `action` into a ply, by adding the piece that a flip reveals under this deal.
    ///
    /// ```
    /// use banqi_rules::Deal;
    ///
    /// let deal: Deal = "MpgCkNPrpgKCcpPcnnpPPGRpRPmMGrNm".parse()?;
    /// assert_eq!(deal.resolve("b1".parse()?).to_string(), "b1(p)");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn resolve(&self, action: Action) -> Ply {
        match action {
            Action::Flip(square) => Ply::Flip(square, self.piece_at(square)),
            Action::Move(from, to) => Ply::Move(from, to),
        }
    }

    /// The deal as 32 letters: the pieces on a1, b1, c1, d1, a2, … d8.
    pub fn reveal(&self) -> String {
        self.0.iter().map(|piece| piece.letter()).collect()
    }
}

fn key_prefix(secret: &Secret, nonces: &BySeat<Nonce>) -> String {
    format!("{}:{}:{}:", secret.reveal(), nonces.first, nonces.second)
}

/// Numbers the pieces from 0, and sorts them by the SHA-256 of `prefix` and that number.
fn shuffled(pieces: Pool, prefix: &str) -> impl Iterator<Item = Piece> + use<> {
    let prefix = Sha256::new_with_prefix(prefix);

    let mut keyed: Vec<([u8; 32], Piece)> = Vec::with_capacity(32);
    for (number, piece) in pieces.pieces().enumerate() {
        let key = prefix.clone().chain_update(number.to_string()).finalize();
        keyed.push((key.into(), piece));
    }
    keyed.sort_unstable();
    keyed.into_iter().map(|(_, piece)| piece)
}

impl fmt::Debug for Deal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Deal(..)")
    }
}

impl FromStr for Deal {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let is_full_set = |pieces: &[Piece]| {
            let mut pool = Pool::EMPTY;
            for &piece in pieces {
                pool.add(piece);
            }
            pool == Pool::FULL
        };

        let pieces: Option<Box<[Piece]>> = text.chars().map(Piece::from_letter).collect();
        match pieces {
            Some(pieces) if is_full_set(&pieces) => Ok(Self(pieces)),
            _ => {
                let hint = format!("it takes the letters {}, in any order", Pool::FULL);
                Err(ParseError::new(text, "a deal", hint))
            }
        }
    }
}
