//! From pairings to games with their places and secrets.

use banqi_rules::{BySeat, GameId};
use banqi_store::{GameState, Planned, Scheduled, StoredTournament};
use banqi_tournament::{
    Course, Definition, Fixture, Format, History, MatchScore, Pairing, PlayerId, Scoreboard,
    Secrets, both_ways, double_round_robin, gauntlet, match_pair,
};

/// A game that is still to end.
#[derive(Debug)]
pub(crate) struct Pending {
    pub(crate) fixture: Fixture,
    pub(crate) plan: Planned,
}

impl Pending {
    /// `None` if one of its players is not entered.
    pub(crate) fn new(definition: &Definition, id: GameId, plan: Planned) -> Option<Self> {
        let BySeat { first, second } = plan.players.as_ref().map(|name| definition.id_of(name));
        let fixture = Fixture {
            number: plan.place,
            id,
            players: BySeat::new(first?, second?),
        };
        Some(Self { fixture, plan })
    }
}

/// How far a schedule reaches, and how much of it has ended.
#[derive(Clone, Debug, Default)]
pub(crate) struct Tally {
    pub(crate) places: usize,
    pub(crate) rounds: u32,
    pub(crate) ended: usize,
    /// Kept in a match only.
    pub(crate) score: MatchScore,
}

impl Tally {
    pub(crate) fn add_planned(&mut self, plan: &Planned) {
        self.places = self.places.max(plan.place + 1);
        self.rounds = self.rounds.max(plan.round);
    }

    pub(crate) fn unpaired_games(&self, definition: &Definition) -> usize {
        let Format::Swiss { rounds } = definition.terms.format else {
            return 0;
        };
        rounds.saturating_sub(self.rounds) as usize * (definition.active(|_| true).len() / 2 * 2)
    }

    /// Puts `pairings`, whose rounds and pairs count from their own start, after the schedule.
    pub(crate) fn plan(
        &self,
        definition: &Definition,
        pairings: Vec<Pairing>,
        playoff: u32,
    ) -> Vec<Planned> {
        let mut secrets = Secrets::new(&definition.terms, rand::random);
        let plan = |(place, mut pairing): (usize, Pairing)| {
            pairing.pair += self.places / 2;
            Planned {
                place,
                round: self.rounds + pairing.round,
                playoff,
                players: pairing
                    .players
                    .map(|player| definition.name_of(player).to_owned()),
                secret: secrets.for_game(place, &pairing),
            }
        };
        (self.places..).zip(pairings).map(plan).collect()
    }
}

/// The games that a tournament starts with.
pub(crate) fn first_pairings(definition: &Definition, course: &mut Course) -> Vec<Pairing> {
    let cycles = definition.terms.cycles;
    match definition.terms.format {
        Format::DoubleRoundRobin => double_round_robin(definition.entrants.len(), cycles),
        Format::Gauntlet => {
            let side = |is_anchor| definition.active(|entrant| entrant.is_anchor == is_anchor);
            gauntlet(&side(true), &side(false), cycles)
        }
        Format::Swiss { .. } => swiss_round(definition, course, &[], 1),
        Format::Match => match_pair(0).into(),
    }
}

/// The games that a player who is added, or taken back, owes. In a Swiss it joins the next round.
pub(crate) fn owed_pairings(
    definition: &Definition,
    player: PlayerId,
    has_met: impl Fn(&str) -> bool,
) -> Vec<Pairing> {
    let own = &definition.entrants[player.0];
    let opponents = definition.active(|other| {
        let is_due = match definition.terms.format {
            Format::DoubleRoundRobin => other.name != own.name,
            Format::Gauntlet => other.is_anchor != own.is_anchor,
            Format::Swiss { .. } | Format::Match => false,
        };
        is_due && !has_met(&other.name)
    });
    gauntlet(&[player], &opponents, definition.terms.cycles)
}

/// Pairs `round` by the results in `schedule`, and notes its bye in `course`.
pub(crate) fn swiss_round(
    definition: &Definition,
    course: &mut Course,
    schedule: &[Scheduled],
    round: u32,
) -> Vec<Pairing> {
    let mut history = History::default();
    for game in schedule {
        let BySeat { first, second } = game
            .plan
            .players
            .as_ref()
            .map(|name| definition.id_of(name));
        if let Some((first, second)) = first.zip(second) {
            history.add_meeting(first, second);
        }
    }
    course
        .byes
        .iter()
        .filter_map(|(_, name)| definition.id_of(name))
        .for_each(|bye| history.add_bye(bye));
    let rows = scoreboard(definition, course, schedule).ranked(&[]);
    let mut ranking = definition.active(|_| true);
    ranking.sort_by_cached_key(|&player| {
        rows.iter()
            .find(|row| row.name == definition.name_of(player))
            .map(|row| row.rank)
    });
    let paired = history.pair(&ranking);
    if let Some(bye) = paired.bye.filter(|_| !paired.meetings.is_empty()) {
        course.byes.insert((round, definition.name_of(bye).into()));
    }
    both_ways(&paired.meetings)
}

pub(crate) fn table_of(tournament: &StoredTournament, schedule: &[Scheduled]) -> Scoreboard {
    scoreboard(&tournament.definition, &tournament.course, schedule)
}

fn scoreboard(definition: &Definition, course: &Course, schedule: &[Scheduled]) -> Scoreboard {
    let mut board = Scoreboard::of(definition, course);
    for Scheduled { plan, state, .. } in schedule {
        if let GameState::Ended(outcome) = state {
            board.add_in(
                plan.playoff,
                plan.players.as_ref().map(String::as_str),
                outcome.result,
            );
        }
    }
    board
}
