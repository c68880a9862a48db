//! How a tournament's task lets players in, and sends them away.

use std::sync::Arc;

use banqi_protocol::{ErrorCode, clean_text};
use banqi_tournament::{Applicant, Command, Farewell, PlayerId, Refusal, Wishes};

use super::TournamentTask;
use crate::error::HostError;
use crate::mailbox::Login;
use crate::tournament::commit::Commit;
use crate::tournament::event::Event;
use crate::wire;

impl TournamentTask {
    pub(super) async fn log_in(&mut self, login: Login) -> Result<(), HostError> {
        let session = Arc::clone(&login.session);
        let player = session.player;
        let command = Command::Login {
            player,
            token: login.token.clone(),
            max_games: session.max_games,
            wishes: self.wishes_of(&login),
        };
        let change = match self.tournament.decide(&command, self.now()) {
            Ok(change) => change,
            Err(refusal) => {
                let refusal = wire::error(ErrorCode::Unauthorized, refusal.to_string());
                session.outbox.close_with(&refusal);
                return Ok(());
            }
        };

        let doubt = self.doubt_about(player, &login.wishes);
        let name = self.tournament.stored().definition.name_of(player);
        self.sessions.welcome(login, name, &self.games).await;
        if let Some(doubt) = doubt {
            session
                .outbox
                .send(&wire::error(ErrorCode::BadMessage, doubt));
        }
        tracing::info!(player = name, address = %session.address, "connected");
        self.tell_of_remote(player, Event::Connected);
        self.commit_and_apply(change, Commit::default()).await
    }

    /// The listed games that have ended meanwhile count toward those that the client wants.
    fn wishes_of(&self, login: &Login) -> Wishes {
        let listed = &login.listed;
        let still_open = self.games.seats_of(login.session.player);
        let still_open = still_open.filter(|(game, _)| listed.open.contains(game));
        let ended = listed.ended + listed.open.len() - still_open.count();

        // A visitor has its seat for one game at a time, and then others may take it.
        let entrant = &self.tournament.stored().definition[login.session.player];
        let most = (self.context.is_for_visitors && entrant.kind.is_remote()).then_some(1);
        let wanted = login.wishes.games.into_iter().chain(most).min();
        Wishes {
            games: wanted.map(|games| games.saturating_sub(ended)),
            opponent: login.wishes.opponent.clone(),
        }
    }

    /// What to tell a player whose wishes may not come true.
    fn doubt_about(&self, player: PlayerId, wishes: &Wishes) -> Option<String> {
        if !self.context.terms.format.is_endless() {
            let message =
                "this tournament has a schedule, so `opponent` and `stop_after` are ignored";
            return (*wishes != Wishes::default()).then(|| message.into());
        }

        let typed = wishes.opponent.as_ref()?;
        let Some(opponent) = self.tournament.player_like(typed) else {
            let typed = clean_text(typed);
            return Some(format!(
                "the ladder has no player {typed:?}; waiting until one comes"
            ));
        };
        let entrant = &self.tournament.stored().definition[opponent];
        let obstacle = if opponent == player {
            "is yourself, so no game can start; ask for another opponent"
        } else if entrant.is_withdrawn {
            "has been removed from the ladder; ask for another opponent"
        } else if entrant.kind.is_remote() && !self.tournament.scheduler().is_connected(opponent) {
            "is away; waiting until it comes"
        } else {
            return None;
        };
        Some(format!("{} {obstacle}", entrant.name))
    }

    /// Returns the name under which the applicant may log in. It fails only if the tournament cannot
    /// go on.
    pub(super) async fn register(
        &mut self,
        applicant: Applicant,
    ) -> Result<Result<String, Refusal>, HostError> {
        let answer = match self.decide(&Command::Register(applicant)).await {
            Ok(change) => {
                let player = change
                    .registered()
                    .expect("a registration names its player");
                let commit = self.prepare(&change).await?;
                self.commit_and_apply(change, commit).await?;
                Ok(self.name_of(player).into())
            }
            Err(HostError::Refused(refusal)) => Err(refusal),
            Err(error) => return Err(error),
        };
        self.games.release_halted();
        Ok(answer)
    }

    pub(super) fn send_away(&mut self, player: PlayerId, farewell: Farewell) {
        let name = self.tournament.stored().definition.name_of(player);
        self.ranking = self.ranking.take().or_else(|| self.tournament.ranking());
        if let Some(ranking) = &self.ranking {
            let last_line = wire::line(&wire::farewell(farewell, ranking, name));
            self.sessions.close(player, &last_line);
        }
        tracing::info!(player = name, "sent away: {farewell}");
        self.tell_of_remote(player, Event::Disconnected);
    }

    pub(super) fn admit(&mut self, player: PlayerId) {
        let stored = self.tournament.stored();
        let entrant = &stored.definition[player];
        if let Some(credential) = stored.hosting.credentials.get(&entrant.name) {
            self.logins
                .admit(self.handle.admission(player, entrant, credential.clone()));
        }
        self.sessions
            .close(player, &wire::line(&wire::token_changed()));
    }
}
