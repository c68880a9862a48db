//! Who meets whom, among the players who are free.
//!
//! Whoever has waited longest chooses first. It takes the opponent of the least misfit: the gap
//! between their ratings, and a penalty for each recent game between them. All that is in Elo.

use std::collections::{BTreeSet, HashMap, VecDeque};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::time::Duration;

use banqi_rules::BySeat;

use crate::definition::PlayerId;

/// A player aims up to this far beside its own rating, so that no group keeps to itself.
const SCATTER: i32 = 150;
const PENALTY_PER_MEETING: i32 = 250;
/// This much misfit is accepted at once.
const FIRST_TOLERANCE: f64 = 300.0;
/// This much more is accepted each time that a player's patience has passed.
const TOLERANCE_PER_PATIENCE: f64 = 1000.0;
/// This many players on each side of the aim are considered.
const NEIGHBOURS: usize = 8;

/// A player who has room for a game.
#[derive(Clone, Debug)]
pub(super) struct Candidate {
    pub(super) player: PlayerId,
    pub(super) rating: i32,
    pub(super) first_seat_lead: i32,
    /// How many more games it may start.
    pub(super) room: usize,
    pub(super) is_local: bool,
    /// Whether it looks for a game itself, and is not only there to be chosen.
    pub(super) is_seeking: bool,
    /// The only player that it is to meet.
    pub(super) wish: Option<PlayerId>,
    pub(super) waited: Duration,
    pub(super) patience: Duration,
    pub(super) recent_opponents: VecDeque<PlayerId>,
}

/// How many games may start, and on what terms.
#[derive(Clone, Copy, Debug)]
pub(super) struct Conditions {
    pub(super) room: usize,
    /// The room for games that have a local player.
    pub(super) local_room: usize,
    /// How much of that is kept from the games between two local players.
    pub(super) kept_for_remote: usize,
    /// Whether each game must have exactly one of the people.
    pub(super) is_casual: bool,
    /// Whether a game is open, whose players are worth waiting for.
    pub(super) are_more_coming: bool,
    /// It differs from round to round, and varies the aims.
    pub(super) seed: usize,
}

pub(super) fn pair(
    candidates: Vec<Candidate>,
    conditions: Conditions,
    is_person: impl Fn(PlayerId) -> bool,
) -> Vec<BySeat<PlayerId>> {
    let mut queue: Vec<_> = candidates.iter().filter(|own| own.is_seeking).collect();
    queue.sort_by_key(|own| (own.is_local, std::cmp::Reverse(own.waited)));
    let mut queue: VecDeque<_> = queue.into_iter().map(|own| own.player).collect();

    let mut pool = Pool::new(candidates, conditions, is_person);
    let mut games = Vec::new();
    while let Some(seeker) = queue.pop_front() {
        if let Some(opponent) = pool.opponent_for(seeker) {
            games.push(pool.seat(seeker, opponent));
            queue.push_back(seeker);
        }
    }
    games
}

struct Pool<F> {
    candidates: HashMap<PlayerId, Candidate>,
    /// The remote players who have room and take any opponent, by rating.
    remote: BTreeSet<(i32, PlayerId)>,
    /// The local players who have room. They are few, and are always considered.
    local: BTreeSet<(i32, PlayerId)>,
    conditions: Conditions,
    is_person: F,
}

impl<F: Fn(PlayerId) -> bool> Pool<F> {
    fn new(candidates: Vec<Candidate>, conditions: Conditions, is_person: F) -> Self {
        let by_rating = |is_local: bool| {
            let open = candidates
                .iter()
                .filter(|own| own.wish.is_none() && own.is_local == is_local);
            open.map(|own| (own.rating, own.player)).collect()
        };
        Self {
            remote: by_rating(false),
            local: by_rating(true),
            candidates: candidates
                .into_iter()
                .map(|own| (own.player, own))
                .collect(),
            conditions,
            is_person,
        }
    }

    fn opponent_for(&self, seeker: PlayerId) -> Option<PlayerId> {
        let seeker = self.candidates.get(&seeker)?;
        if let Some(wish) = seeker.wish {
            let wished = self.candidates.get(&wish)?;
            // One who has not asked for it must not be kept from all other opponents.
            let is_glad = wished.is_local || wished.wish.is_some();
            let misfit = if is_glad { 0 } else { penalty(wished, seeker) };
            return (self.may_meet(seeker, wished) && self.tolerates(seeker, misfit))
                .then_some(wish);
        }

        let aim = seeker.rating + self.scatter(seeker.player);
        let below = self.remote.range(..(aim, PlayerId(0))).rev();
        let above = self.remote.range((aim, PlayerId(0))..);
        let near = below.take(NEIGHBOURS).chain(above.take(NEIGHBOURS));

        let misfit =
            |other: &Candidate, aim: i32| (other.rating - aim).abs() + penalty(seeker, other);
        near.chain(&self.local)
            .map(|(_, player)| &self.candidates[player])
            .filter(|other| self.may_meet(seeker, other))
            .filter(|other| self.tolerates(seeker, misfit(other, seeker.rating)))
            .min_by_key(|other| misfit(other, aim))
            .map(|other| other.player)
    }

    fn may_meet(&self, seeker: &Candidate, other: &Candidate) -> bool {
        let conditions = &self.conditions;
        let local_room_needed = match (seeker.is_local, other.is_local) {
            (false, false) => 0,
            (true, true) => 1 + conditions.kept_for_remote,
            _ => 1,
        };
        let is_one_a_person = (self.is_person)(seeker.player) != (self.is_person)(other.player);

        seeker.player != other.player
            && other.wish.is_none_or(|wish| wish == seeker.player)
            // A remote player has had its choice, and is not made to take what it has declined.
            && (other.is_local || !seeker.is_local)
            && conditions.room > 0
            && conditions.local_room >= local_room_needed
            && (is_one_a_person || !conditions.is_casual)
    }

    fn tolerates(&self, seeker: &Candidate, misfit: i32) -> bool {
        let impatience = seeker.waited.div_duration_f64(seeker.patience);
        let tolerance = FIRST_TOLERANCE + TOLERANCE_PER_PATIENCE * impatience;
        let conditions = &self.conditions;
        f64::from(misfit) <= tolerance || conditions.is_casual || !conditions.are_more_coming
    }

    fn scatter(&self, player: PlayerId) -> i32 {
        let mut hasher = DefaultHasher::new();
        (self.conditions.seed, player).hash(&mut hasher);
        let [low, high, ..] = hasher.finish().to_le_bytes();
        i32::from(u16::from_le_bytes([low, high])) % (2 * SCATTER + 1) - SCATTER
    }

    /// Gives the first seat to whoever has had it less. Against a local player, which meets so many
    /// others, only the other one's balance counts.
    fn seat(&mut self, seeker: PlayerId, opponent: PlayerId) -> BySeat<PlayerId> {
        let own = &self.candidates[&seeker];
        let other = &self.candidates[&opponent];
        let is_lopsided = own.is_local != other.is_local || self.conditions.is_casual;
        let other_lead = if is_lopsided {
            0
        } else {
            other.first_seat_lead
        };
        let players = if own.first_seat_lead <= other_lead {
            BySeat::new(seeker, opponent)
        } else {
            BySeat::new(opponent, seeker)
        };

        self.conditions.room -= 1;
        self.conditions.local_room -= usize::from(own.is_local || other.is_local);
        self.conditions.seed += 1;
        self.take_room(players.first, players.second, 1);
        self.take_room(players.second, players.first, -1);
        players
    }

    fn take_room(&mut self, player: PlayerId, opponent: PlayerId, lead: i32) {
        let Some(own) = self.candidates.get_mut(&player) else {
            return;
        };
        own.room -= 1;
        own.first_seat_lead += lead;
        own.waited = Duration::ZERO;
        own.recent_opponents.push_front(opponent);
        if own.room == 0 {
            self.remote.remove(&(own.rating, player));
            self.local.remove(&(own.rating, player));
            self.candidates.remove(&player);
        }
    }
}

/// What it counts against `other` that `own` has met it lately.
fn penalty(own: &Candidate, other: &Candidate) -> i32 {
    let meetings = own.recent_opponents.iter();
    meetings
        .filter(|&&opponent| opponent == other.player)
        .map(|_| PENALTY_PER_MEETING)
        .sum()
}
