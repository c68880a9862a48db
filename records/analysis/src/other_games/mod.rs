//! Chess and Go, on which the papers' figures can be checked, and any game as lines of tokens.

mod game;
mod go;
mod limits;
mod lines;
mod pgn;
mod sgf;
mod token_lines;

use std::io::{self, Read};

use banqi_formats::{Decoder, Format};

pub use game::{Damage, OtherGame};
pub use go::{GoExclusion, go_exclusion, least_image};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OtherFormat {
    Sgf,
    Pgn,
    /// One game a line: its tokens, then its result.
    Lines,
}

/// Whether a file whose text begins with `head` holds another game than dark chess.
pub fn looks_like_another_game(head: &[u8]) -> bool {
    match OtherFormat::detect(head) {
        Some(OtherFormat::Sgf) => true,
        // A record of dark chess can look like PGN or like lines of tokens, so it goes first.
        Some(_) => Format::detect(head).is_none(),
        None => false,
    }
}

impl OtherFormat {
    /// The format of a file whose text begins with `head`. Records of dark chess can look like PGN or
    /// like lines of tokens, so test for those first.
    pub fn detect(head: &[u8]) -> Option<Self> {
        let head = &*String::from_utf8_lossy(head);
        if sgf::recognizes(head) {
            Some(Self::Sgf)
        } else if pgn::recognizes(head) {
            Some(Self::Pgn)
        } else if token_lines::recognizes(head) {
            Some(Self::Lines)
        } else {
            None
        }
    }

    /// Calls `each` with every game, or with what is wrong with it.
    pub fn read(
        self,
        input: &mut Decoder<impl Read>,
        mut each: impl FnMut(Result<&OtherGame, Damage>),
    ) -> io::Result<()> {
        match self {
            Self::Sgf => sgf::read(input, &mut each),
            Self::Pgn => pgn::read(input, &mut each),
            Self::Lines => token_lines::read(input, &mut each),
        }
    }
}
