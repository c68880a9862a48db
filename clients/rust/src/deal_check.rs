use banqi_protocol::{GameEnd, GameStart};
use banqi_rules::{Deal, DealMode, Nonce, Ply, Reason, Secret};

/// Whether a finished game was dealt as the server promised.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DealCheck {
    /// The secret matches the commitment, and every flip matches the deal that it gives.
    Passed,
    /// There is nothing to check: the game never began or was aborted, or the other game of its
    /// pair has not ended yet.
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
            return if is_due && seen.len() > start.opening_plies {
                Self::Failed("the secret was not revealed")
            } else {
                Self::Withheld
            };
        };
        let secret = match secret.parse::<Secret>() {
            Ok(secret) if secret.commitment() == start.commitment => secret,
            _ => return Self::Failed("the secret does not match the commitment"),
        };

        if let Some(announced) = &start.nonces
            && announced != nonces
        {
            return Self::Failed("the nonces changed during the game");
        }

        let forced = &seen[..start.opening_plies.min(seen.len())];
        let deal = Deal::for_opening(&secret, nonces, &start.start.unwrap_or_default(), forced);
        let mut plies = seen.iter().chain(&end.plies);
        if plies.any(|&ply| deal.resolve(ply.action()) != ply) {
            return Self::Failed("a flip does not match the deal");
        }
        if let Some(stated) = &end.deal
            && *stated != deal.reveal()
        {
            return Self::Failed("the stated deal does not follow from the secret");
        }

        // Only independent deals use the players' nonces.
        if start.deals == DealMode::Independent
            && let Some(sent) = sent
            && *sent != nonces[start.seat]
        {
            return Self::Failed(
                "this client's nonce was not used, which is right only if an earlier login sent one",
            );
        }
        Self::Passed
    }
}
