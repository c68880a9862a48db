use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use banqi_rules::GameId;
use proptest::prelude::*;

use super::seeded;
use crate::{Concurrency, Fixture, PlayerId, Scheduler, double_round_robin};

const NO_SHOW: Duration = Duration::from_mins(5);
const SECOND: Duration = Duration::from_secs(1);
const UNLIMITED: Concurrency = Concurrency {
    all: usize::MAX,
    local: usize::MAX,
};

fn fixtures(players: usize) -> Vec<Fixture> {
    let fixture = |(number, game): (usize, crate::Pairing)| Fixture {
        number,
        id: GameId(number as u64),
        players: game.players,
    };
    double_round_robin(players, 1)
        .into_iter()
        .enumerate()
        .map(fixture)
        .collect()
}

fn scheduler(is_local: &[bool], limit: Concurrency, now: Instant) -> Scheduler {
    let mut scheduler = Scheduler::new(is_local.iter().copied(), limit, NO_SHOW, now);
    for fixture in fixtures(is_local.len()) {
        scheduler.schedule(fixture);
    }
    scheduler
}

fn forfeits(scheduler: &mut Scheduler, now: Instant) -> BTreeSet<String> {
    assert_eq!(scheduler.start_next(now), None);
    let line = |(Fixture { players, .. }, result)| {
        format!("{} {result} {}", players.first.0, players.second.0)
    };
    scheduler.take_forfeits(now).into_iter().map(line).collect()
}

fn lines(lines: &[&str]) -> BTreeSet<String> {
    lines.iter().map(|&line| line.to_owned()).collect()
}

#[test]
fn play_starts_when_every_player_has_connected() {
    let now = Instant::now();
    let mut scheduler = scheduler(&[false; 3], UNLIMITED, now);
    scheduler.arrive(PlayerId(0), 1, now);
    scheduler.arrive(PlayerId(1), 1, now);
    assert_eq!(
        (scheduler.start_next(now), scheduler.awaited()),
        (None, vec![PlayerId(2)])
    );
    scheduler.arrive(PlayerId(2), 1, now);
    assert_eq!(scheduler.start_next(now).unwrap().number, 0);
}

#[test]
fn a_tournament_to_which_nobody_has_come_waits() {
    let now = Instant::now();
    let mut scheduler = scheduler(&[false; 2], UNLIMITED, now);
    assert_eq!(scheduler.deadline(now), None);
    let later = now + 100 * NO_SHOW;
    assert_eq!(forfeits(&mut scheduler, later), lines(&[]));
    scheduler.arrive(PlayerId(1), 1, later);
    assert_eq!(scheduler.deadline(later), Some(later + NO_SHOW));
    assert_eq!(
        forfeits(&mut scheduler, later + NO_SHOW),
        lines(&["0 0-1 1", "1 1-0 0"])
    );
    assert!(scheduler.is_done());
}

#[test]
fn those_present_play_first_and_then_no_show_runs() {
    let mut now = Instant::now();
    let mut scheduler = scheduler(&[false; 4], UNLIMITED, now);
    scheduler.arrive(PlayerId(0), 1, now);
    scheduler.arrive(PlayerId(1), 1, now);
    now += NO_SHOW;
    for _ in 0..2 {
        let fixture = scheduler.start_next(now).unwrap();
        now += 10 * NO_SHOW;
        assert_eq!(
            (forfeits(&mut scheduler, now), scheduler.deadline(now)),
            (lines(&[]), None)
        );
        scheduler.game_ended(fixture.players, now);
    }
    assert_eq!(scheduler.deadline(now), Some(now + NO_SHOW));
    assert_eq!(forfeits(&mut scheduler, now + SECOND), lines(&[]));
    let forfeited = forfeits(&mut scheduler, now + NO_SHOW);
    assert_eq!(forfeited.len(), 10);
    assert!(forfeited.is_superset(&lines(&["0 1-0 2", "3 0-1 1", "2 0-0 3", "3 0-0 2"])));
    assert!(scheduler.is_done());
}

#[test]
fn a_short_drop_does_not_turn_a_walkover_into_a_double_forfeit() {
    let now = Instant::now();
    let mut scheduler = scheduler(&[false; 2], UNLIMITED, now);
    scheduler.arrive(PlayerId(0), 1, now);
    scheduler.leave(PlayerId(0), now + SECOND);
    assert_eq!(forfeits(&mut scheduler, now + NO_SHOW), lines(&[]));
    assert_eq!(
        scheduler.deadline(now + NO_SHOW),
        Some(now + SECOND + NO_SHOW)
    );
    scheduler.arrive(PlayerId(0), 1, now + NO_SHOW);
    assert_eq!(
        forfeits(&mut scheduler, now + NO_SHOW),
        lines(&["0 1-0 1", "1 0-1 0"])
    );
}

proptest! {
    #![proptest_config(seeded(60))]

    /// The model searches the whole schedule for the first game that may start.
    #[test]
    fn the_earliest_game_whose_players_are_free_starts(
        players in prop::collection::vec((any::<bool>(), 1..3usize), 2..=20),
        (all, local) in (1..12usize, 1..4usize),
        picks in prop::collection::vec(any::<usize>(), 380),
    ) {
        let now = Instant::now();
        let is_local: Vec<_> = players.iter().map(|player| player.0).collect();
        let mut scheduler = scheduler(&is_local, Concurrency { all, local }, now);
        for (index, &(_, max_games)) in players.iter().enumerate() {
            scheduler.arrive(PlayerId(index), max_games, now);
        }
        let seats = |game: &Fixture| [game.players.first.0, game.players.second.0];
        let has_local = |game: &&Fixture| seats(game).iter().any(|&player| is_local[player]);
        let (mut waiting, mut running) = (fixtures(players.len()), Vec::new());
        for pick in picks.into_iter().take(waiting.len()) {
            loop {
                let is_free = |player| running.iter().filter(|game| seats(game).contains(&player)).count() < players[player].1;
                let expected = waiting.iter().position(|game| {
                    running.len() < all
                        && seats(game).into_iter().all(is_free)
                        && (!has_local(&game) || running.iter().filter(has_local).count() < local)
                });
                let expected = expected.map(|place| waiting.remove(place));
                prop_assert_eq!(scheduler.start_next(now), expected);
                let Some(fixture) = expected else { break };
                running.push(fixture);
            }
            prop_assert!(!scheduler.is_done());
            scheduler.game_ended(running.remove(pick % running.len()).players, now);
        }
        prop_assert!(scheduler.is_done());
    }
}
