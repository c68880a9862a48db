//! A tournament's task. For each message it decides, commits, applies, and carries out the effects.

mod acts;
mod arrivals;

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Instant;

use banqi_formats::Record;
use banqi_rules::{GameId, Reason};
use banqi_store::{Counter, StoreError, TournamentWriter};
use banqi_tournament::{
    ABORTED, Change, Command, Effect, Farewell, PauseCause, PlayerId, Ranking, Refusal,
    ScheduledGame, Tournament, Wait, game_terms, heading_with_opening,
};
use tokio::sync::mpsc;
use tokio::task::coop::consume_budget;

use super::commit::{Commit, reserve, supply_ids};
use super::event::Event;
use super::forgotten;
use super::games::{EndedGame, GameTasks};
use super::handle::TournamentHandle;
use super::ladder::LadderStatus;
use super::sessions::Sessions;
use super::status;
use crate::clock::time_of_day;
use crate::context::Context;
use crate::error::HostError;
use crate::mailbox::Message;
use crate::net::logins::Logins;
use crate::wire;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AtTheEnd {
    Stop,
    /// Go on telling latecomers the table, and taking the organizer's acts.
    Stay,
}

pub(super) struct TournamentTask {
    tournament: Tournament,
    context: Arc<Context>,
    handle: TournamentHandle,
    logins: Arc<Logins>,
    games: GameTasks,
    sessions: Sessions,
    events: mpsc::UnboundedSender<Event>,
    /// The line `tournament_end`, from when it is first needed until the next change is stored.
    tournament_end: Option<Vec<u8>>,
    /// A ladder's ranking, from when it is first needed until the next change is applied.
    ranking: Option<Ranking>,
    /// What the organizer was last told that play waits for, and whether it did so with a limit.
    reported_wait: Option<(Wait, bool)>,
}

impl TournamentTask {
    pub(super) fn new(
        tournament: Tournament,
        handle: TournamentHandle,
        logins: Arc<Logins>,
        events: mpsc::UnboundedSender<Event>,
    ) -> Self {
        let context = Arc::clone(&handle.context);
        Self {
            games: GameTasks::new(Arc::clone(&context)),
            sessions: Sessions::default(),
            tournament_end: None,
            ranking: None,
            reported_wait: None,
            tournament,
            context,
            handle,
            logins,
            events,
        }
    }

    pub(super) async fn run(
        mut self,
        mut messages: mpsc::UnboundedReceiver<Message>,
        at_the_end: AtTheEnd,
    ) -> Result<(), HostError> {
        let mut pauses = self.context.clock.watch_pauses();
        self.resume_open_games().await?;
        if !self.is_finished() {
            self.tell(Event::Opened);
        }

        loop {
            // The time is read first, so that a deadline which passes during `advance` is not lost.
            let before_advance = self.now();
            self.advance().await?;
            if self.is_finished() && at_the_end == AtTheEnd::Stop {
                break;
            }
            self.report_wait();
            self.tournament.forget_ended_games();

            let clock = &self.context.clock;
            let deadline = self
                .tournament
                .deadline(before_advance)
                .filter(|_| !clock.is_paused());
            tokio::select! {
                Some(message) = messages.recv() => self.receive(message).await?,
                ended = self.games.next_ended() => self.count_ended(ended?)?,
                Ok(()) = pauses.changed() => {}
                () = clock.sleep_until(deadline) => {}
            }
        }

        // Those who were just logging in are still told the table.
        messages.close();
        while let Some(message) = messages.recv().await {
            if !matches!(message, Message::Act { .. }) {
                self.receive(message).await?;
            }
        }
        Ok(())
    }

    async fn resume_open_games(&mut self) -> Result<(), HostError> {
        let open: Vec<_> = self.tournament.schedule().open().cloned().collect();
        let ids: Vec<_> = open.iter().map(|game| game.id).collect();
        let store = &self.context.store;
        let records = store.retry(|| store.games().private_records(&ids)).await?;
        for (game, record) in open.iter().zip(records) {
            self.start_game(game, record, false)?;
        }
        Ok(())
    }

    /// Does all that the tournament can do without waiting for anybody.
    async fn advance(&mut self) -> Result<(), HostError> {
        while !self.context.clock.is_paused() {
            let change = self.decide(&Command::Advance).await?;
            if change.is_empty() {
                break;
            }
            let commit = self.prepare(&change).await?;
            self.commit_and_apply(change, commit).await?;
        }
        Ok(())
    }

    async fn receive(&mut self, message: Message) -> Result<(), HostError> {
        match message {
            Message::Login(login) if login.replaced.is_cancelled() => {}
            Message::Login(login) => self.log_in(login).await?,
            Message::Logout(session) => {
                if self.sessions.remove(&session) {
                    self.apply_unstored(&Command::Logout(session.player))?;
                    tracing::info!(player = self.name_of(session.player), "disconnected");
                    self.tell_of_remote(session.player, Event::Disconnected);
                }
            }
            Message::Register(_, reply) if reply.is_closed() => {}
            Message::Register(applicant, reply) => {
                let _ = reply.send(self.register(*applicant).await?);
            }
            Message::LadderStatus(reply) => {
                let _ = reply.send(LadderStatus::of(&self.tournament, &self.context));
            }
            Message::Status(reply) => {
                let _ = reply.send(status::status(
                    &self.tournament,
                    &self.sessions,
                    &self.context,
                ));
            }
            // The organizer's request has timed out. It is skipped, since it may have been sent again.
            Message::Act { reply, .. } if reply.is_closed() => {}
            Message::Act { act, reason, reply } => self.answer_act(*act, reason, reply).await?,
        }
        Ok(())
    }

    /// Decides a command, and halts the open games that its change ends. If a game ends by itself
    /// first, the command is decided anew.
    async fn decide(&mut self, command: &Command) -> Result<Change, HostError> {
        loop {
            let change = match self.tournament.decide(command, self.now()) {
                Err(Refusal::NeedsIds(count)) => {
                    let ids = reserve(&self.context.store, Counter::Games, count).await?;
                    supply_ids(&mut self.tournament, ids, self.context.clock.now())?;
                    continue;
                }
                decided => decided?,
            };

            let ended_first = self.games.halt(change.open_games_ended()).await?;
            if ended_first.is_empty() {
                return Ok(change);
            }
            for ended in ended_first {
                self.count_ended(ended)?;
            }
        }
    }

    async fn prepare(&mut self, change: &Change) -> Result<Commit, StoreError> {
        let halted = self.games.records_of_halted();
        Commit::prepare(
            &self.context.store,
            self.tournament.stored(),
            change,
            halted,
        )
        .await
    }

    async fn commit_and_apply(&mut self, change: Change, commit: Commit) -> Result<(), HostError> {
        let Commit {
            entry, mut endings, ..
        } = commit;
        if !change.writes().is_empty() {
            let writer = TournamentWriter::new(&self.context.journal, &self.context.name);
            writer.commit(entry).await?;
            self.tournament_end = None;
        }
        for effect in self.apply(change) {
            self.carry_out(effect, &mut endings).await?;
            consume_budget().await;
        }
        Ok(())
    }

    /// Applies a command that stores nothing and has no effect.
    fn apply_unstored(&mut self, command: &Command) -> Result<(), Refusal> {
        let change = self.tournament.decide(command, self.now())?;
        let _no_effects = self.apply(change);
        Ok(())
    }

    fn apply(&mut self, change: Change) -> Vec<Effect> {
        self.context.changes.fetch_add(1, Ordering::Release);
        self.ranking = None;
        self.tournament.apply(change)
    }

    fn count_ended(&mut self, EndedGame { id, record }: EndedGame) -> Result<(), Refusal> {
        let outcome = record.outcome().unwrap_or(ABORTED);
        let place = self.tournament.schedule().get(id).map(|game| game.place);
        self.apply_unstored(&Command::GameEnded {
            game: id,
            outcome,
            has_plies: record.plies.len() > record.opening_plies,
        })?;
        if let Some(place) = place {
            self.report_end(place, record);
        }
        Ok(())
    }

    async fn carry_out(
        &mut self,
        effect: Effect,
        endings: &mut HashMap<GameId, Record>,
    ) -> Result<(), HostError> {
        match effect {
            Effect::StartGame(game) => {
                let record = heading_with_opening(self.tournament.stored(), &game, time_of_day());
                self.start_game(&game, record, true)?;
            }
            Effect::AnnounceEnd { game, place } => {
                let record = endings.remove(&game).unwrap_or_default();
                let public = self.games.announce_end(game, record).await;
                self.report_end(place, Box::new(public));
            }
            Effect::SetPaused(is_paused) => self
                .context
                .clock
                .set_paused(PauseCause::Organizer, is_paused),
            Effect::Admit(player) => self.admit(player),
            Effect::SendAway(player, farewell) => self.send_away(player, farewell),
            Effect::Dismiss(players) if self.context.terms.format.is_endless() => {
                for player in players {
                    self.send_away(player, Farewell::Done);
                }
            }
            Effect::Dismiss(players) => {
                let line = match self.tournament_end.take() {
                    Some(line) => line,
                    None => self.last_line().await.map_err(HostError::Game)?,
                };
                for player in players {
                    self.sessions.close(player, &line);
                }
                self.tournament_end = Some(line);
            }
            Effect::Finished => {
                self.context.is_finished.store(true, Ordering::Relaxed);
                tracing::info!("finished");
            }
            Effect::Reopened => {
                self.context.is_finished.store(false, Ordering::Relaxed);
                self.tell(Event::Opened);
            }
            Effect::AnnounceRematch { round, players } => {
                let players = players.map(|player| self.name_of(player).into());
                self.tell(Event::Rematch { round, players });
            }
        }
        Ok(())
    }

    async fn last_line(&self) -> Result<Vec<u8>, StoreError> {
        if !self.tournament.forgets() {
            return Ok(wire::line(&wire::tournament_end(
                &self.tournament.standings().rows(),
            )));
        }

        // A thousand players would each be sent a million scores.
        let standings = forgotten::standings(&self.context.store, self.tournament.stored());
        let mut rows = standings.await?.rows();
        for row in &mut rows {
            row.against.clear();
        }
        Ok(wire::line(&wire::tournament_end(&rows)))
    }

    fn start_game(
        &mut self,
        game: &ScheduledGame,
        record: Record,
        is_new: bool,
    ) -> Result<(), HostError> {
        let terms = game_terms(self.tournament.stored(), game);
        self.games
            .start(game, terms, record, is_new, &self.sessions)
    }

    fn report_end(&self, place: usize, record: Box<Record>) {
        let reason = record.reason.map_or("", Reason::as_str);
        self.context
            .metrics
            .games_ended
            .get_or_create(&[("reason", reason)])
            .inc();
        self.tell(Event::GameEnded { place, record });
    }

    /// Tells the organizer what play waits for, if that has changed.
    fn report_wait(&mut self) {
        let now = self.now();
        let has_limit = self.tournament.no_show_deadline(now).is_some();
        let wait = self.tournament.wait().map(|wait| (wait, has_limit));
        if wait != self.reported_wait
            && let Some((wait, _)) = &wait
        {
            self.tell(status::event_for_wait(&self.tournament, wait, now));
        }
        self.reported_wait = wait;
    }

    fn tell_of_remote(&self, player: PlayerId, event: fn(String) -> Event) {
        let entrant = &self.tournament.stored().definition[player];
        if entrant.kind.is_remote() {
            self.tell(event(entrant.name.clone()));
        }
    }

    fn tell(&self, event: Event) {
        let _ = self.events.send(event);
    }

    fn name_of(&self, player: PlayerId) -> &str {
        self.tournament.stored().definition.name_of(player)
    }

    const fn is_finished(&self) -> bool {
        self.tournament.stored().state.is_finished
    }

    fn now(&self) -> Instant {
        self.context.clock.now()
    }
}
