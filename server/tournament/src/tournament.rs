//! The tournament as a state machine.

use std::collections::HashSet;
use std::net::SocketAddr;
use std::ops::Range;
use std::time::Instant;

use banqi_rules::{GameId, Secret};

use crate::backlog::Backlog;
use crate::change::{Change, Effect, Farewell, Note, Write};
use crate::command::{Command, Refusal};
use crate::dealer::Dealer;
use crate::definition::PlayerId;
use crate::draft::Draft;
use crate::formats::{self, FormatRules};
use crate::hosting::Concurrency;
use crate::ladder::{self, Ladder, Ledger, PastGame, Ranking};
use crate::schedule::{GameState, Schedule, ScheduledGame};
use crate::scheduler::Scheduler;
use crate::standings::Standings;
use crate::state::StoredTournament;
use crate::token::TokenHash;
use crate::view::View;
use crate::{absence, acts, advance, take_up, update};

/// What a tournament needs to know of the server that hosts it.
#[derive(Clone, Debug)]
pub struct Environment {
    /// Where players connect.
    pub address: SocketAddr,
    pub cores: usize,
    /// A new round-robin with more games gets a [`Backlog`].
    pub largest_schedule: usize,
    /// Bytes from a cryptographic generator, from which new games are dealt.
    pub entropy: Secret,
}

/// Why nothing is being played.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Wait {
    /// The organizer has yet to say `start`.
    Start,
    /// The organizer has yet to say `resume`.
    Resume,
    /// These remote players are absent.
    Players(Vec<PlayerId>),
}

/// One tournament, with no socket, database or clock of its own.
///
/// Its host hands each [`Command`] to [`Tournament::decide`], commits the [`Change`] that comes
/// back, hands that to [`Tournament::apply`], and carries out the [`Effect`]s. Nothing else may be
/// applied between the deciding of a change and its applying.
#[derive(Debug)]
pub struct Tournament {
    stored: StoredTournament,
    schedule: Schedule,
    scheduler: Scheduler,
    /// Only a format without a schedule has it.
    ladder: Option<Ladder>,
    format: Box<dyn FormatRules>,
    dealer: Dealer,
    environment: Environment,
    spare_ids: Range<u64>,
}

impl Tournament {
    /// The tournament as it is stored, with every player absent. The first command must be
    /// [`Command::TakeUp`], or for one that is not stored yet [`Command::Create`].
    ///
    /// Of a ladder, `games` has only those that have not ended. The others come with
    /// [`Tournament::replace_ledger`].
    pub fn load(
        stored: StoredTournament,
        games: Vec<ScheduledGame>,
        environment: Environment,
        now: Instant,
    ) -> Self {
        let terms = &stored.definition.terms;
        let mut tournament = Self {
            schedule: Schedule::default(),
            scheduler: Scheduler::default(),
            ladder: terms.format.is_endless().then(|| Ladder::new(&stored, now)),
            format: formats::rules_of(terms.format),
            dealer: Dealer::new(terms, &environment.entropy),
            spare_ids: 0..0,
            environment,
            stored,
        };
        let definition = &tournament.stored.definition;
        tournament.scheduler.set_players(definition, now);
        for game in games {
            tournament.add_game(game, now);
        }

        // Version 0.1 could open the first game just before it stored that play had begun.
        tournament.stored.state.is_started |= !tournament.scheduler.is_idle();
        if tournament.stored.state.is_started {
            tournament.scheduler.restart_wait(now);
        }
        tournament
    }

    /// Works out what `command` would change at the tournament's time `now`. It changes nothing.
    pub fn decide(&self, command: &Command, now: Instant) -> Result<Change, Refusal> {
        let spare_ids = self.spare_ids.clone();
        let mut draft = Draft::new(self.view(), &*self.format, &self.dealer, spare_ids, now);
        let address = self.environment.address;
        match command {
            Command::Create => {
                self.stored.definition.check_new_names()?;
                self.stored.hosting.check_tokens(address)?;
                let largest = self.environment.largest_schedule;
                draft.stored_mut().state.backlog =
                    Backlog::if_large(&self.stored.definition, largest);
                draft.redraw();
            }
            Command::TakeUp {
                definition,
                hosting,
            } => {
                take_up::take_up(&mut draft, definition, hosting)?;
                draft.view().stored.hosting.check_tokens(address)?;
            }
            Command::Update(step) => update::decide(&mut draft, step)?,
            Command::Login {
                player,
                token,
                max_games,
                wishes,
            } => {
                self.check_login(*player, token.as_ref())?;
                draft.note(Note::Connected {
                    player: *player,
                    max_games: *max_games,
                    wishes: wishes.clone(),
                });
            }
            Command::Register(applicant) => ladder::register(&mut draft, applicant)?,
            Command::Logout(player) => draft.note(Note::Disconnected(*player)),
            &Command::GameEnded {
                game,
                outcome,
                has_plies,
            } => draft.note(Note::GameEnded {
                game,
                outcome,
                has_plies,
            }),
            Command::Advance => advance::advance(&mut draft, self.concurrency()),
            Command::Act { act, reason } => acts::decide(&mut draft, act, reason.as_deref())?,
            Command::SupplyIds(ids) => draft.note(Note::SpareIds(ids.clone())),
        }
        draft.finish()
    }

    /// Takes over a change that has been committed, and returns what the host must now do.
    #[must_use]
    pub fn apply(&mut self, change: Change) -> Vec<Effect> {
        let mut effects = Vec::new();
        for write in change.writes {
            self.apply_write(write, change.now, &mut effects);
        }
        for note in change.notes {
            self.apply_note(note, change.now, &mut effects);
        }
        effects
    }

    pub const fn stored(&self) -> &StoredTournament {
        &self.stored
    }

    pub const fn schedule(&self) -> &Schedule {
        &self.schedule
    }

    pub const fn scheduler(&self) -> &Scheduler {
        &self.scheduler
    }

    /// How many games may run at once on this server.
    pub fn concurrency(&self) -> Concurrency {
        self.stored.hosting.concurrency_on(self.environment.cores)
    }

    /// The table of the games in memory, which are all unless it [forgets](Tournament::forgets).
    pub fn standings(&self) -> Standings {
        Standings::of_schedule(&self.stored, self.schedule.games())
    }

    /// The ranking, if this is a ladder.
    pub fn ranking(&self) -> Option<Ranking> {
        self.ladder.as_ref().map(Ladder::ranking)
    }

    /// The player of a ladder who has this name, in whichever case, width or Unicode form.
    pub fn player_like(&self, name: &str) -> Option<PlayerId> {
        self.ladder.as_ref()?.find_player(name)
    }

    /// Whether this is a large round-robin, whose host must [`Tournament::recall`] the games that an
    /// act concerns.
    pub const fn forgets(&self) -> bool {
        self.stored.state.backlog.is_some()
    }

    /// Gives a large round-robin its stored games one by one, after it was loaded without any.
    /// `in_use` has the secrets of those that have not ended.
    pub fn load_game(&mut self, game: ScheduledGame, in_use: &HashSet<Secret>, now: Instant) {
        if game.can_be_forgotten(in_use) {
            self.schedule.insert_forgotten(&game);
        } else {
            self.add_game(game, now);
        }
    }

    /// Lets a large round-robin forget the games that have ended, if there are enough to be worth
    /// the search.
    pub fn forget_ended_games(&mut self) {
        let Some(backlog) = &self.stored.state.backlog else {
            return;
        };
        // Each game that is left may keep one that has ended.
        if self.schedule.ended_in_memory() >= self.schedule.games_left() + backlog.batch_size() {
            self.schedule.forget_ended();
        }
    }

    #[cfg(test)]
    pub(crate) fn forget_all_that_it_can(&mut self) {
        if self.forgets() {
            self.schedule.forget_ended();
        }
    }

    /// Reminds it of a game that has ended, so that an act can correct it. A ladder's games must be
    /// counted anew afterwards.
    pub fn recall(&mut self, game: ScheduledGame) {
        if self.forgets() {
            self.schedule.recall(game);
        } else {
            self.schedule.insert(game);
        }
    }

    /// Gives a ladder a fresh count of its games, apart from those that are open or still to start.
    pub fn replace_ledger(&mut self, ledger: Ledger) {
        if let Some(ladder) = &mut self.ladder {
            ladder.replace_ledger(ledger);
        }
    }

    /// Undoes [`Tournament::recall`] on a ladder, unless an act has superseded that game.
    pub fn forget(&mut self, game: GameId) {
        self.schedule.remove(game);
    }

    pub fn games_ended(&self) -> usize {
        match &self.ladder {
            Some(ladder) => ladder.ledger().games(),
            None => self.schedule.games_ended(),
        }
    }

    /// The games that are open or still to start, with those of rounds that are yet to be paired.
    pub fn games_left(&self) -> usize {
        if self.stored.state.is_cancelled {
            return 0;
        }
        let to_come = formats::games_to_come(&self.stored, self.schedule.last_round());
        self.schedule.games_left() + to_come
    }

    /// When [`Command::Advance`] is next due if nothing else happens. Deadlines up to `now` are
    /// taken to have been dealt with, so `now` must not be later than the last such command.
    pub fn deadline(&self, now: Instant) -> Option<Instant> {
        let Some(ladder) = &self.ladder else {
            return self.no_show_deadline(now);
        };
        let has_rounds = !self.stored.is_held() && !self.stored.state.is_cancelled;
        ladder.next_round().filter(|_| has_rounds)
    }

    /// When an absent player next forfeits, or play starts without it.
    pub fn no_show_deadline(&self, now: Instant) -> Option<Instant> {
        absence::next_deadline(self.view(), &*self.format, now)
    }

    /// What play is waiting for, if anything.
    pub fn wait(&self) -> Option<Wait> {
        let state = &self.stored.state;
        if state.is_paused {
            return Some(Wait::Resume);
        }
        if state.is_finished || !self.scheduler.is_idle() {
            return None;
        }
        if state.is_draining {
            return Some(Wait::Resume);
        }
        if self.stored.is_held() {
            return Some(Wait::Start);
        }
        let mut absent = absence::awaited_players(self.view());
        absent.retain(|&player| self.stored.definition[player].kind.is_remote());
        (!absent.is_empty()).then_some(Wait::Players(absent))
    }

    const fn view(&self) -> View<'_> {
        View {
            stored: &self.stored,
            schedule: &self.schedule,
            scheduler: &self.scheduler,
            ladder: self.ladder.as_ref(),
        }
    }

    /// A player that the server starts has no stored token, since it gets a new one at each start.
    fn check_login(&self, player: PlayerId, offered: Option<&TokenHash>) -> Result<(), Refusal> {
        let entrant = &self.stored.definition[player];
        let is_removed = self.ladder.is_some() && entrant.is_withdrawn;
        match self.stored.hosting.credentials.get(&entrant.name) {
            Some(credential) if !credential.admits(offered) => Err(Refusal::TokenChanged),
            Some(_) if is_removed => Err(Farewell::Removed.into()),
            _ => Ok(()),
        }
    }

    fn apply_write(&mut self, write: Write, now: Instant, effects: &mut Vec<Effect>) {
        match write {
            Write::Tournament(stored) => self.replace_stored(*stored, now, effects),
            Write::Schedule(game) => self.add_game(game, now),
            Write::Cancel(game) => self.remove_game(game, now),
            Write::Redeal { game, secret } => self.update_game(game, now, |game| {
                game.secret = secret;
            }),
            Write::End { game, outcome, .. } => {
                self.update_game(game.id, now, |game| game.state = GameState::Ended(outcome));
                effects.push(Effect::AnnounceEnd {
                    game: game.id,
                    place: game.place,
                });
            }
            Write::Supersede {
                game, successor, ..
            } => {
                self.remove_game(game.id, now);
                self.add_game(*successor, now);
                if game.state == GameState::Open {
                    effects.push(Effect::AnnounceEnd {
                        game: game.id,
                        place: game.place,
                    });
                }
            }
            Write::LogAct { .. } => {}
        }
    }

    fn apply_note(&mut self, note: Note, now: Instant, effects: &mut Vec<Effect>) {
        let state = &self.stored.state;
        match note {
            Note::Connected { player, .. } if state.is_finished => {
                effects.push(Effect::Dismiss(vec![player]));
            }
            Note::Connected {
                player,
                max_games,
                wishes,
            } => {
                self.scheduler.connect(player, max_games);
                if let Some(ladder) = &mut self.ladder {
                    ladder.log_in(player, &wishes, self.scheduler.games_open(player), now);
                }
                let is_first = !state.is_started && self.scheduler.idle_since().is_none();
                if is_first && !self.stored.is_held() {
                    self.scheduler.restart_wait(now);
                }
            }
            Note::Disconnected(player) => self.disconnect(player, now),
            Note::GivenUp(player) => self.scheduler.give_up_on(player),
            Note::SentAway(player, farewell) => {
                self.disconnect(player, now);
                effects.push(Effect::SendAway(player, farewell));
            }
            Note::GameStarted(game) => {
                self.update_game(game, now, |game| game.state = GameState::Open);
                if let Some(game) = self.schedule.get(game) {
                    if let Some(ladder) = &mut self.ladder {
                        ladder.start_game(game, now);
                    }
                    effects.push(Effect::StartGame(game.clone()));
                }
            }
            Note::GameEnded {
                game,
                outcome,
                has_plies,
            } => {
                if let Some((ladder, game)) = self.ladder.as_mut().zip(self.schedule.get(game)) {
                    ladder.note_readiness(game, outcome, has_plies);
                }
                self.update_game(game, now, |game| game.state = GameState::Ended(outcome));
            }
            Note::Registered(player) if let Some(ladder) = &mut self.ladder => {
                ladder.reserve_seat(player, now);
            }
            Note::RoundEnded { is_anyone_there } if let Some(ladder) = &mut self.ladder => {
                ladder.end_round(is_anyone_there, now);
            }
            Note::Registered(_) | Note::RoundEnded { .. } => {}
            Note::WaitRestarted => self.scheduler.restart_wait(now),
            Note::SpareIds(ids) => self.spare_ids = ids,
            Note::Rematch { round, players } => {
                effects.push(Effect::AnnounceRematch { round, players });
            }
        }
    }

    /// Takes over the tournament's new row. What differs from the old row gives the effects.
    fn replace_stored(&mut self, new: StoredTournament, now: Instant, effects: &mut Vec<Effect>) {
        let old = std::mem::replace(&mut self.stored, new);
        let new = &self.stored;
        self.scheduler.set_players(&new.definition, now);
        if let Some(ladder) = &mut self.ladder {
            ladder.set_players(new, now);
        }

        for player in new.definition.players() {
            let name = new.definition.name_of(player);
            if new.hosting.credentials.get(name) != old.hosting.credentials.get(name) {
                self.scheduler.disconnect(player, now);
                effects.push(Effect::Admit(player));
            }
        }
        if new.state.is_paused != old.state.is_paused {
            effects.push(Effect::SetPaused(new.state.is_paused));
        }
        if new.state.is_finished && !old.state.is_finished {
            let mut connected: Vec<_> = new.definition.players().collect();
            connected.retain(|&player| self.scheduler.is_connected(player));
            for &player in &connected {
                self.scheduler.disconnect(player, now);
            }
            effects.extend([Effect::Finished, Effect::Dismiss(connected)]);
        }
        if old.state.is_finished && !new.state.is_finished {
            self.scheduler.stop_waiting();
            effects.push(Effect::Reopened);
        }
    }

    fn disconnect(&mut self, player: PlayerId, now: Instant) {
        self.scheduler.disconnect(player, now);
        if let Some(ladder) = &mut self.ladder {
            ladder.log_out(player, now);
        }
    }

    fn add_game(&mut self, game: ScheduledGame, now: Instant) {
        if let Some((ladder, past)) = self.ladder.as_mut().zip(PastGame::of(&game)) {
            return ladder.count(past, &self.schedule, now);
        }
        self.format.count_game(&game);
        self.scheduler.add_game(&game);
        self.schedule.insert(game);
    }

    fn remove_game(&mut self, id: GameId, now: Instant) {
        if let Some(game) = self.schedule.remove(id) {
            self.scheduler.remove_game(&game, now);
        }
    }

    fn update_game(&mut self, id: GameId, now: Instant, change: impl FnOnce(&mut ScheduledGame)) {
        if let Some(mut game) = self.schedule.get(id).cloned() {
            self.remove_game(id, now);
            change(&mut game);
            self.add_game(game, now);
        }
    }
}
