use banqi_protocol::{GameEnd, GameStart};
use banqi_rules::{Deal, DealMode, Nonce, Ply, Reason, Secret};

/// Whether a finished game was dealt as the server promised.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DealCheck {
    /// The secret matches the commitment, and every flip matches the deal that it gives.
    Passed,
    /// There is nothing to check yet: the game never began or was aborted, or its pair is still to end.
    Withheld,
    /// The server broke its promise, in this way.
    Failed(&'static str),
}

impl DealCheck {
    /// `start` holds the nonces that were announced, `sent` is this client's own if it sent one,
    /// and `seen` are the plies that it was told during the game.
    pub(crate) fn of(start: &GameStart, sent: Option<&Nonce>, seen: &[Ply], end: &GameEnd) -> Self {
        let (Some(secret), Some(nonces)) = (&end.secret, &end.nonces) else {
            let is_due = start.deals == DealMode::Independent && end.reason != Reason::Aborted;
            return if is_due && !seen.is_empty() {
                Self::Failed("the secret was not revealed")
            } else {
                Self::Withheld
            };
        };
        let Some(secret) = secret
            .parse::<Secret>()
            .ok()
            .filter(|secret| secret.commitment() == start.commitment)
        else {
            return Self::Failed("the secret does not match the commitment");
        };
        let deal = Deal::derive(&secret, nonces);
        let own = sent.filter(|_| start.deals == DealMode::Independent);
        if start
            .nonces
            .as_ref()
            .is_some_and(|announced| announced != nonces)
        {
            Self::Failed("the nonces changed during the game")
        } else if seen
            .iter()
            .chain(&end.plies)
            .any(|&ply| deal.resolve(ply.action()) != ply)
        {
            Self::Failed("a flip does not match the deal")
        } else if end
            .deal
            .as_ref()
            .is_some_and(|stated| *stated != deal.reveal())
        {
            Self::Failed("the stated deal does not follow from the secret")
        } else if own.is_some_and(|own| *own != nonces[start.seat]) {
            Self::Failed(
                "this client's nonce was not used, which is right only if an earlier login sent one",
            )
        } else {
            Self::Passed
        }
    }
}
