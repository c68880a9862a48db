//! What a client can do with openings, and so what it may be told of them.

use banqi_formats::Record;
use banqi_protocol::Hello;
use banqi_rules::{Deal, DealMode};
use banqi_tournament::{GameTerms, Terms};

/// Each level can do all that the ones before it can.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Features {
    /// It takes forced plies for those of a game in progress, and knows only the usual deal.
    None,
    StartByFlips,
    Start,
}

impl Features {
    pub(crate) fn of(hello: &Hello) -> Self {
        if hello.has_feature(Hello::START) {
            Self::Start
        } else if hello.has_feature(Hello::START_BY_FLIPS) {
            Self::StartByFlips
        } else {
            Self::None
        }
    }

    pub(crate) fn needed_for(terms: &Terms) -> Self {
        let needed = terms
            .set_positions()
            .map(|start| match start.flips_from_start() {
                Some(_) => Self::StartByFlips,
                None => Self::Start,
            });
        needed.max().unwrap_or(Self::None)
    }

    /// Why a client with these features cannot play in a tournament that needs those, if it cannot.
    pub(crate) fn lack_of(self, needed: Self) -> Option<&'static str> {
        match self {
            _ if self >= needed => None,
            Self::None => Some(
                "this tournament starts from set positions; read `game_start.start` and list \
                 \"start\" in `hello.features`, or update your client library",
            ),
            _ => Some(
                "this tournament starts from a position that flips alone do not lead to, which is \
                 the only way to tell an mgtp engine one; ask the organizer for openings as plies",
            ),
        }
    }

    /// A client that knows only the usual deal would call any other a fraud. It is told of a mode in
    /// which the secret may be withheld, and is then not given it.
    pub(crate) fn deal_mode_to_tell(self, terms: &GameTerms) -> DealMode {
        let fixes_pieces = terms.opening.is_some() && !terms.is_dealt_early();
        match terms.deals {
            DealMode::Independent if fixes_pieces && self == Self::None => DealMode::Paired,
            mode => mode,
        }
    }

    pub(crate) fn can_check_deal_of(self, record: &Record) -> bool {
        let is_usual = || {
            let known = record.secret.as_ref().zip(record.nonces.as_ref());
            known.map(|(secret, nonces)| Deal::derive(secret, nonces)) == record.deal
        };
        self > Self::None || !record.has_opening() || is_usual()
    }
}
