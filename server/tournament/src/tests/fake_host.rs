//! A host with no socket, database or clock, which does what the real one does: it decides,
//! commits, applies, and carries out the effects.

use std::collections::{BTreeMap, BTreeSet};
use std::time::{Duration, Instant};

use banqi_rules::{BySeat, GameId, GameResult, Outcome, Reason, Secret};

use super::fake_database::FakeDatabase;
use crate::{
    Act, Command, Concern, Credential, Definition, Effect, Entrant, Environment, Format, Hosting,
    LARGEST_SCHEDULE, Ledger, PastGame, PlayerId, Profile, Refusal, Row, ScheduledGame, Standings,
    StoredTournament, Terms, TokenHash, Tournament, TournamentId, TournamentState, Wishes, Write,
};

pub(super) const NO_SHOW: Duration = Duration::from_mins(5);

pub(super) struct FakeHost {
    pub(super) tournament: Tournament,
    pub(super) database: FakeDatabase,
    pub(super) now: Instant,
    /// Each connected player, with the number of games that it plays at once.
    pub(super) sessions: BTreeMap<PlayerId, usize>,
    /// Every effect so far.
    pub(super) effects: Vec<Effect>,
    /// What the tournament's file says.
    pub(super) file: StoredTournament,
    pub(super) has_logged_in: BTreeSet<PlayerId>,
    starts: u8,
}

/// A tournament of remote players whose names are single letters.
pub(super) fn file(format: Format, names: &str) -> StoredTournament {
    let mut hosting = Hosting {
        no_show: NO_SHOW,
        is_trusted: true,
        ..Hosting::default()
    };
    let mut entrants = Vec::new();
    for name in names.chars().map(String::from) {
        hosting
            .credentials
            .insert(name.clone(), Credential::new(None));
        entrants.push(Entrant {
            name,
            ..Entrant::default()
        });
    }
    let terms = Terms {
        format,
        ..Terms::default()
    };
    StoredTournament {
        id: TournamentId(1),
        definition: Definition {
            name: "T".into(),
            terms,
            entrants,
        },
        state: TournamentState::default(),
        hosting,
    }
}

pub(super) fn environment(start: u8) -> Environment {
    Environment {
        address: "127.0.0.1:7733".parse().unwrap(),
        cores: 2,
        largest_schedule: LARGEST_SCHEDULE,
        entropy: Secret::from_bytes([start; 32]),
    }
}

/// A game that was won on the board, by the player whose name comes first in the alphabet.
pub(super) fn alphabet_wins(players: BySeat<&str>) -> GameResult {
    if players.first < players.second {
        GameResult::FirstWins
    } else {
        GameResult::SecondWins
    }
}

pub(super) fn add(player: &str, token: &str) -> Act {
    Act::Add {
        player: player.into(),
        token_sha256: TokenHash::of(token),
        profile: Profile::default(),
    }
}

pub(super) fn withdraw(player: &str) -> Act {
    Act::Withdraw {
        player: player.into(),
    }
}

impl FakeHost {
    pub(super) fn new(file: StoredTournament) -> Self {
        Self::with_largest_schedule(file, LARGEST_SCHEDULE)
    }

    pub(super) fn with_largest_schedule(file: StoredTournament, largest_schedule: usize) -> Self {
        let now = Instant::now();
        let environment = Environment {
            largest_schedule,
            ..environment(0)
        };
        let mut host = Self {
            tournament: Tournament::load(file.clone(), Vec::new(), environment, now),
            database: FakeDatabase::new(file.clone()),
            sessions: BTreeMap::new(),
            effects: Vec::new(),
            has_logged_in: BTreeSet::new(),
            starts: 0,
            now,
            file,
        };
        host.send(&Command::Create).unwrap();
        host
    }

    /// Forgets all that is not stored, and takes the tournament up with its file.
    pub(super) fn restart(&mut self) -> Result<(), Refusal> {
        self.starts = self.starts.wrapping_add(1);
        self.sessions.clear();
        self.tournament = self.load();
        let take_up = Command::TakeUp {
            definition: Box::new(self.file.definition.clone()),
            hosting: self.file.hosting.clone(),
        };
        self.execute(&take_up)?;
        self.tournament.replace_ledger(self.recount());
        self.send(&Command::Advance).map(|_| ())
    }

    pub(super) fn recount(&self) -> Ledger {
        let mut ledger = Ledger::new(&self.database.tournament);
        for game in self.database.schedule().iter().filter_map(PastGame::of) {
            ledger.add(game, self.tournament.schedule().first_place());
        }
        ledger
    }

    pub(super) fn load(&self) -> Tournament {
        let stored = self.database.tournament.clone();
        let mut games = self.database.schedule();
        if stored.definition.terms.format.is_endless() {
            games.retain(|game| game.outcome().is_none());
        }
        let environment = environment(self.starts);
        if stored.state.backlog.is_none() {
            return Tournament::load(stored, games, environment, self.now);
        }

        let unended = games.iter().filter(|game| game.outcome().is_none());
        let in_use = unended.map(|game| game.secret.clone()).collect();
        let mut tournament = Tournament::load(stored, Vec::new(), environment, self.now);
        for game in games {
            tournament.load_game(game, &in_use, self.now);
        }
        tournament
    }

    /// Reminds a large round-robin of as little as the act asks for.
    fn recall(&mut self, act: &Act) {
        let games = self.database.schedule();
        let definition = &self.database.tournament.definition;
        let players: Vec<_> = match act.concern() {
            Concern::All => definition.players().collect(),
            Concern::GamesOf(name) => definition.id_of(name).into_iter().collect(),
            Concern::Games(ids) => {
                let is_missing =
                    |id| ids.contains(&id) && self.tournament.schedule().get(id).is_none();
                let missing = games.iter().filter(|game| is_missing(game.id));
                missing.map(|game| game.players.first).collect()
            }
        };
        for game in games {
            if players.iter().any(|&player| game.seat_of(player).is_some()) {
                self.tournament.recall(game);
            }
        }
    }

    pub(super) fn standings(&self) -> Standings {
        if self.tournament.forgets() {
            return Standings::of_schedule(&self.database.tournament, &self.database.schedule());
        }
        self.tournament.standings()
    }

    /// Carries out one command and all that follows from it. Returns the command's own writes.
    pub(super) fn send(&mut self, command: &Command) -> Result<Vec<Write>, Refusal> {
        let writes = self.execute(command)?.unwrap_or_default();
        let mut steps = 0;
        while self.execute(&Command::Advance).unwrap().is_some() {
            steps += 1;
            assert!(steps < 10_000, "the tournament never comes to rest");
        }
        Ok(writes)
    }

    /// Carries out one command alone. Returns its writes, or `None` if it changed nothing.
    pub(super) fn execute(&mut self, command: &Command) -> Result<Option<Vec<Write>>, Refusal> {
        if let Command::Act { act, .. } = command
            && self.tournament.forgets()
        {
            self.recall(act);
        }
        let executed = self.decide_and_apply(command);
        self.tournament.forget_all_that_it_can();
        executed
    }

    fn decide_and_apply(&mut self, command: &Command) -> Result<Option<Vec<Write>>, Refusal> {
        let change = match self.tournament.decide(command, self.now) {
            Err(Refusal::NeedsIds(count)) => {
                let ids = self.database.reserve_ids(count);
                self.decide_and_apply(&Command::SupplyIds(ids))?;
                self.tournament.decide(command, self.now)?
            }
            decided => decided?,
        };
        if change.is_empty() {
            return Ok(None);
        }

        let writes = change.writes().to_vec();
        self.database.commit(&writes);
        for effect in self.tournament.apply(change) {
            self.carry_out(&effect);
            self.effects.push(effect);
        }
        Ok(Some(writes))
    }

    fn carry_out(&mut self, effect: &Effect) {
        match effect {
            Effect::StartGame(game) => {
                self.check_may_start(game);
                self.database.open(game.id);
            }
            Effect::Admit(player) | Effect::SendAway(player, _) => {
                self.sessions.remove(player);
            }
            Effect::Dismiss(players) => self.sessions.retain(|player, _| !players.contains(player)),
            _ => {}
        }
    }

    fn check_may_start(&self, game: &ScheduledGame) {
        let stored = &self.database.tournament;
        assert!(stored.state.is_started && !stored.state.is_paused);
        let schedule = self.tournament.schedule();
        assert!(schedule.open().len() <= stored.hosting.concurrency.unwrap_or(usize::MAX));
        for player in [game.players.first, game.players.second] {
            let open = schedule
                .open()
                .filter(|open| open.seat_of(player).is_some());
            assert!(open.count() <= self.sessions[&player]);
            assert!(!stored.definition[player].is_withdrawn);
        }
    }

    pub(super) fn id(&self, name: &str) -> PlayerId {
        self.database.tournament.definition.id_of(name).unwrap()
    }

    /// The login of a player that knows its token.
    pub(super) fn login_command(&self, player: PlayerId, max_games: usize) -> Command {
        let stored = &self.database.tournament;
        let credential = stored
            .hosting
            .credentials
            .get(stored.definition.name_of(player));
        let token = credential.and_then(|credential| credential.token.clone());
        Command::Login {
            player,
            token,
            max_games,
            wishes: Wishes::default(),
        }
    }

    pub(super) fn log_in_with(&mut self, player: PlayerId, max_games: usize) {
        self.sessions.insert(player, max_games);
        self.has_logged_in.insert(player);
        self.send(&self.login_command(player, max_games)).unwrap();
    }

    pub(super) fn log_in_wishing(
        &mut self,
        name: &str,
        opponent: Option<&str>,
        games: Option<usize>,
    ) {
        let player = self.id(name);
        let mut login = self.login_command(player, 1);
        if let Command::Login { wishes, .. } = &mut login {
            wishes.opponent = opponent.map(String::from);
            wishes.games = games;
        }
        self.sessions.insert(player, 1);
        self.send(&login).unwrap();
    }

    /// Logs in the players whose names are these letters, each for one game at a time.
    pub(super) fn log_in(&mut self, names: &str) {
        for name in names.chars() {
            self.log_in_with(self.id(&name.to_string()), 1);
        }
    }

    pub(super) fn log_out(&mut self, player: PlayerId) {
        self.sessions.remove(&player);
        self.send(&Command::Logout(player)).unwrap();
    }

    pub(super) fn wait(&mut self, time: Duration) {
        self.now += time;
        self.send(&Command::Advance).unwrap();
    }

    /// Returns the act's summary, or why it was refused.
    pub(super) fn act(&mut self, act: Act) -> Result<String, String> {
        let writes = self.send(&Command::Act { act, reason: None });
        match writes.map_err(|refusal| refusal.to_string())?.pop() {
            Some(Write::LogAct { summary, .. }) => Ok(summary),
            other => panic!("the act was not logged: {other:?}"),
        }
    }

    pub(super) fn open_games(&self) -> Vec<ScheduledGame> {
        self.tournament.schedule().open().cloned().collect()
    }

    pub(super) fn end_game(&mut self, game: GameId, result: GameResult, reason: Reason) {
        let outcome = Outcome { result, reason };
        self.database.end(game, outcome);
        self.send(&Command::GameEnded {
            game,
            outcome,
            has_plies: reason != Reason::Forfeit,
        })
        .unwrap();
    }

    /// Plays the earliest open game, and returns whether there was one.
    pub(super) fn play_one(&mut self, result: impl Fn(BySeat<&str>) -> GameResult) -> bool {
        let Some(game) = self.open_games().into_iter().next() else {
            return false;
        };
        let definition = &self.database.tournament.definition;
        let result = result(game.players.map(|player| definition.name_of(player)));
        self.end_game(game.id, result, Reason::NoPieces);
        true
    }

    /// Plays every game that can be played, and lets `no_show` pass for the others.
    pub(super) fn play_out(&mut self, result: impl Fn(BySeat<&str>) -> GameResult) {
        while !self.is_finished() {
            if !self.play_one(&result) {
                let deadline = self.tournament.deadline(self.now).expect("play is stuck");
                self.wait(deadline - self.now);
            }
        }
    }

    pub(super) const fn is_finished(&self) -> bool {
        self.database.tournament.state.is_finished
    }

    /// The table, written like `A 4 gold, B 2 silver, C 0`.
    pub(super) fn table(&self) -> String {
        let line = |row: &Row| match row.medal {
            Some(medal) => format!("{} {} {}", row.name, row.points, medal.as_str()),
            None => format!("{} {}", row.name, row.points),
        };
        let lines: Vec<_> = self.standings().rows().iter().map(line).collect();
        lines.join(", ")
    }
}
