//! Putting a change together.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::time::Instant;

use banqi_rules::{BySeat, GameId, Outcome, Secret};

use crate::change::{Change, Note, Write};
use crate::command::Refusal;
use crate::cycles::Cycles;
use crate::dealer::Dealer;
use crate::definition::{Definition, PlayerId};
use crate::formats::{Batch, FormatRules, Pairing};
use crate::info::TournamentInfo;
use crate::schedule::{GameState, ScheduledGame};
use crate::state::{Bye, StoredTournament};
use crate::terms::Deals;
use crate::view::View;

/// A change that is being decided. It borrows the tournament, and alters nothing in it.
pub(crate) struct Draft<'a> {
    /// The tournament as it is before this change.
    pub(crate) before: View<'a>,
    pub(crate) format: &'a dyn FormatRules,
    pub(crate) now: Instant,
    dealer: &'a Dealer,
    /// The tournament's own row, as it will be once this change is committed.
    stored: Cow<'a, StoredTournament>,
    writes: Vec<Write>,
    notes: Vec<Note>,
    spare_ids: Range<u64>,
    ids_taken: usize,
    next_place: usize,
    last_round: u32,
}

impl<'a> Draft<'a> {
    pub(crate) fn new(
        before: View<'a>,
        format: &'a dyn FormatRules,
        dealer: &'a Dealer,
        spare_ids: Range<u64>,
        now: Instant,
    ) -> Self {
        Self {
            before,
            format,
            now,
            dealer,
            stored: Cow::Borrowed(before.stored),
            writes: Vec::new(),
            notes: Vec::new(),
            spare_ids,
            ids_taken: 0,
            next_place: before.next_place(),
            last_round: before.schedule.last_round(),
        }
    }

    /// The tournament with its own row as it will be, and its games as they were.
    pub(crate) fn view(&self) -> View<'_> {
        View {
            stored: &self.stored,
            ..self.before
        }
    }

    /// The tournament's own row, which from now on is written with this change.
    pub(crate) fn stored_mut(&mut self) -> &mut StoredTournament {
        self.stored.to_mut()
    }

    pub(crate) fn write(&mut self, write: Write) {
        self.writes.push(write);
    }

    pub(crate) fn note(&mut self, note: Note) {
        self.notes.push(note);
    }

    /// Puts a format's batch at the end of the schedule.
    pub(crate) fn schedule_batch(&mut self, batch: Batch) {
        let round = self.last_round + 1;
        let bye = batch.bye.map(|player| Bye {
            round,
            player: self.stored.definition.name_of(player).into(),
        });
        if bye != self.stored.state.unclaimed_bye {
            self.stored_mut().state.unclaimed_bye = bye;
        }
        for players in batch.rematches {
            self.note(Note::Rematch { round, players });
        }
        self.schedule(&batch.pairings, 0);
    }

    /// Puts games at the end of the schedule. `playoff` is the number of their play-off, or 0 for
    /// ordinary games.
    pub(crate) fn schedule(&mut self, pairings: &[Pairing], playoff: u32) {
        let rounds_before = self.last_round;
        let pairs_before = self.next_place / 2;
        debug_assert!(
            pairings
                .iter()
                .all(|pairing| pairing.pair < pairings.len() / 2),
            "every game needs its return game in the same batch, or a later batch repeats a deal"
        );

        // After a redraw, none of the earlier games is left.
        let first_place = self.next_place;
        let earlier = self.before.schedule.games();
        let earlier = earlier.take_while(|game| game.place < first_place);
        let terms = &self.before.stored.definition.terms;
        let mut cycles = Cycles::after(terms.format, earlier);
        let shared_secrets = self.shared_secrets().filter(|_| playoff == 0);

        for pairing in pairings {
            let place = self.next_place;
            self.next_place += 1;
            self.last_round = rounds_before + pairing.round;
            let mut game = ScheduledGame {
                id: self.take_id(),
                cycle: 0,
                place,
                round: self.last_round,
                playoff,
                players: pairing.players,
                secret: self.dealer.secret(place, pairs_before + pairing.pair),
                state: GameState::Waiting,
            };
            game.cycle =
                cycles.count(&game) + self.before.schedule.forgotten_meetings_of(game.players);
            if let Some(secrets) = &shared_secrets {
                let known = secrets.get(&game.cycle).map(|&secret| secret.clone());
                game.secret = known.unwrap_or_else(|| self.dealer.secret_of_cycle(game.cycle));
            }
            self.write(Write::Schedule(game));
        }
        if !pairings.is_empty() {
            self.expect_more_play();
        }
    }

    /// Starts a game that no schedule has foreseen. It is a round of its own, so that its record tells
    /// its place.
    pub(crate) fn start_at_once(&mut self, players: BySeat<PlayerId>) {
        let place = self.next_place;
        self.next_place += 1;
        let mut game = ScheduledGame {
            id: self.take_id(),
            cycle: 0,
            place,
            round: self.next_place.try_into().unwrap_or(u32::MAX),
            playoff: 0,
            players,
            secret: self.dealer.secret(place, place),
            state: GameState::Waiting,
        };
        game.cycle = Cycles::new(self.stored.definition.terms.format).count(&game);
        let id = game.id;
        self.write(Write::Schedule(game));
        self.note(Note::GameStarted(id));
    }

    /// The secret of each cycle so far, if deals are shared. The dealer cannot give them again, since
    /// its key is new at each start.
    fn shared_secrets(&self) -> Option<HashMap<u32, &'a Secret>> {
        let is_shared = self.before.stored.definition.terms.deals == Deals::Shared;
        let games = self.before.schedule.games();
        let games = games.filter(|game| game.playoff == 0);
        is_shared.then(|| games.map(|game| (game.cycle, &game.secret)).collect())
    }

    /// Replaces the whole schedule of a tournament in which play has not begun.
    pub(crate) fn redraw(&mut self) {
        for game in self.before.schedule.games() {
            self.write(Write::Cancel(game.id));
        }
        self.next_place = 0;
        self.last_round = 0;
        self.stored_mut().state.byes.clear();
        if let Some(backlog) = &mut self.stored_mut().state.backlog {
            backlog.clear();
        }
        self.add_cycles(&self.stored.definition.clone());
    }

    /// Whether a change of the field must [`Draft::redraw`].
    pub(crate) fn needs_redraw(&self) -> bool {
        let is_drawn_for_the_field =
            self.format.redraws_for_new_field() || self.stored.state.backlog.is_some();
        is_drawn_for_the_field && self.before.is_before_play()
    }

    /// Adds the games that a tournament of this `definition` starts with, and returns their number.
    pub(crate) fn add_cycles(&mut self, definition: &Definition) -> usize {
        if let Some(backlog) = &mut self.stored_mut().state.backlog {
            backlog.add(definition);
            self.schedule_from_backlog();
            return self.format.planned_games(definition);
        }
        let batch = self.format.first_games(definition);
        let games = batch.pairings.len();
        self.schedule_batch(batch);
        games
    }

    pub(crate) fn schedule_from_backlog(&mut self) {
        if let Some(backlog) = &mut self.stored_mut().state.backlog {
            let pairings = backlog.take_batch();
            self.schedule(&pairings, 0);
        }
    }

    /// Ends a game that is open or still to start.
    pub(crate) fn end(&mut self, game: &ScheduledGame, outcome: Outcome, note: Option<String>) {
        self.write(Write::End {
            game: game.clone(),
            outcome,
            note,
        });
    }

    /// Gives a game that has ended another outcome, and returns the id of the corrected record.
    pub(crate) fn overrule(
        &mut self,
        game: &ScheduledGame,
        outcome: Outcome,
        note: Option<String>,
    ) -> GameId {
        self.supersede(game, game.secret.clone(), GameState::Ended(outcome), note)
    }

    /// Has games dealt anew, and returns the ids under which those that had started will be played
    /// again.
    ///
    /// A pair stays a pair. If the other game of a pair is still to start, it gets the new deal
    /// too. If it has started and is not among `games`, the pair keeps its deal. Shared deals are
    /// always kept.
    pub(crate) fn deal_anew(&mut self, games: &[&ScheduledGame]) -> Vec<GameId> {
        if self.before.stored.definition.terms.deals == Deals::Shared {
            return self.replay_on_same_deals(games);
        }
        let chosen: HashSet<_> = games.iter().map(|game| game.id).collect();
        let mut renewed: HashMap<_, _> = games
            .iter()
            .map(|game| (&game.secret, self.dealer.renew(&game.secret)))
            .collect();
        for game in self.before.schedule.games() {
            if game.state != GameState::Waiting && !chosen.contains(&game.id) {
                renewed.remove(&game.secret);
            }
        }

        for game in self.before.schedule.waiting() {
            if let Some(secret) = renewed.get(&game.secret) {
                self.write(Write::Redeal {
                    game: game.id,
                    secret: secret.clone(),
                });
            }
        }

        self.replay(games, &renewed)
    }

    /// Has those of the games that have started played again, and returns their new ids.
    pub(crate) fn replay_on_same_deals(&mut self, games: &[&ScheduledGame]) -> Vec<GameId> {
        self.replay(games, &HashMap::new())
    }

    fn replay(
        &mut self,
        games: &[&ScheduledGame],
        renewed: &HashMap<&Secret, Secret>,
    ) -> Vec<GameId> {
        let mut successors = Vec::new();
        for game in games.iter().filter(|game| game.state != GameState::Waiting) {
            let secret = renewed.get(&game.secret).unwrap_or(&game.secret);
            successors.push(self.supersede(game, secret.clone(), GameState::Waiting, None));
        }
        if !successors.is_empty() {
            self.expect_more_play();
        }
        successors
    }

    /// Whether this change gives a finished tournament more to play.
    pub(crate) fn reopens(&self) -> bool {
        self.before.stored.state.is_finished && !self.stored.state.is_finished
    }

    pub(crate) fn finish(mut self) -> Result<Change, Refusal> {
        if self.ids_taken > 0 {
            let first_unused = self.spare_ids.start + self.ids_taken as u64;
            if first_unused > self.spare_ids.end {
                return Err(Refusal::NeedsIds(self.ids_taken));
            }
            self.note(Note::SpareIds(first_unused..self.spare_ids.end));
        }
        if let Cow::Owned(mut stored) = self.stored {
            if TournamentInfo::of(&stored) != TournamentInfo::of(self.before.stored) {
                stored.state.revision += 1;
            }
            self.writes.insert(0, Write::Tournament(Box::new(stored)));
        }
        Ok(Change {
            now: self.now,
            writes: self.writes,
            notes: self.notes,
        })
    }

    fn supersede(
        &mut self,
        game: &ScheduledGame,
        secret: Secret,
        state: GameState,
        note: Option<String>,
    ) -> GameId {
        let id = self.take_id();
        let successor = ScheduledGame {
            id,
            secret,
            state,
            ..*game
        };
        self.write(Write::Supersede {
            game: Box::new(game.clone()),
            successor: Box::new(successor),
            note,
        });
        id
    }

    /// The ids may run past those that are spare. [`Draft::finish`] then refuses the change.
    fn take_id(&mut self) -> GameId {
        let id = GameId(self.spare_ids.start + self.ids_taken as u64);
        self.ids_taken += 1;
        id
    }

    /// Makes sure that the players of new games are waited for.
    pub(crate) fn expect_more_play(&mut self) {
        if self.stored.state.is_finished {
            // Its players have left, so it waits for them as a new tournament does.
            let state = &mut self.stored_mut().state;
            state.is_finished = false;
            state.is_started = false;
        } else if self.stored.state.is_started {
            // A player who had no game to come to must not be out of time already.
            self.note(Note::WaitRestarted);
        }
    }
}
