//! When play begins, which game starts next, and who forfeits.

use std::time::Duration;

use banqi_rules::{GameResult, Reason};
use proptest::prelude::*;

use super::fake_host::{FakeHost, NO_SHOW, alphabet_wins, file};
use super::seeded;
use crate::{Deals, Format, PlayerId, PlayerKind, ScheduledGame, Wait};

const SECOND: Duration = Duration::from_secs(1);

fn round_robin(names: &str) -> FakeHost {
    FakeHost::new(file(Format::DoubleRoundRobin, names))
}

#[test]
fn play_starts_when_every_player_has_connected() {
    let mut host = round_robin("ABC");
    host.log_in("AB");
    assert_eq!(
        host.tournament.wait(),
        Some(Wait::Players(vec![host.id("C")]))
    );
    host.log_in("C");
    assert_eq!(host.open_games()[0].place, 0);
}

#[test]
fn a_tournament_to_which_nobody_has_come_waits() {
    let mut host = round_robin("AB");
    host.wait(100 * NO_SHOW);
    assert_eq!(host.tournament.deadline(host.now), None);

    host.log_in("B");
    assert_eq!(host.tournament.deadline(host.now), Some(host.now + NO_SHOW));
    host.wait(NO_SHOW);
    assert!(host.is_finished());
    assert_eq!(host.table(), "B 2, A 0");
}

#[test]
fn those_present_play_first_and_then_no_show_runs() {
    let mut host = round_robin("ABCD");
    host.log_in("AB");
    host.wait(NO_SHOW);
    for _ in 0..2 {
        host.wait(10 * NO_SHOW);
        assert_eq!(host.tournament.deadline(host.now), None);
        assert!(host.play_one(alphabet_wins));
    }

    host.wait(NO_SHOW.checked_sub(SECOND).unwrap());
    assert_eq!(host.tournament.games_left(), 10);
    host.wait(SECOND);
    assert_eq!(host.table(), "A 6 gold, B 4 silver, C 0, D 0");
}

#[test]
fn a_short_drop_does_not_turn_a_walkover_into_a_double_forfeit() {
    let mut host = round_robin("AB");
    host.log_in("A");
    host.wait(SECOND);
    host.log_out(host.id("A"));
    host.wait(NO_SHOW.checked_sub(SECOND).unwrap());
    assert_eq!(host.tournament.deadline(host.now), Some(host.now + SECOND));
    host.log_in("A");
    assert_eq!(host.table(), "A 2, B 0");
}

#[test]
fn secrets_are_shared_only_by_a_pair_and_repeat_only_with_a_seed() {
    for (deals, seed) in [
        (Deals::Independent, None),
        (Deals::Paired, None),
        (Deals::Independent, Some(1)),
        (Deals::Paired, Some(1)),
    ] {
        let mut file = file(Format::DoubleRoundRobin, "ABCD");
        file.definition.terms.deals = deals;
        file.definition.terms.seed = seed;
        let mut host = FakeHost::new(file);
        let games = host.database.schedule();
        for (place, game) in games.iter().enumerate() {
            for earlier in &games[..place] {
                let is_return_game = game.players.first == earlier.players.second
                    && game.players.second == earlier.players.first;
                assert_eq!(
                    game.secret == earlier.secret,
                    deals == Deals::Paired && is_return_game
                );
            }
        }

        host.database.tournament.hosting.is_copy = true;
        host.restart().unwrap();
        for (restored, original) in host.database.schedule().iter().zip(&games) {
            assert_eq!(restored.secret == original.secret, seed.is_some());
        }
    }
}

proptest! {
    #![proptest_config(seeded(60))]

    /// The model searches the whole schedule for the games that may start.
    #[test]
    fn the_earliest_game_whose_players_are_free_starts(
        players in prop::collection::vec((any::<bool>(), 1..3_usize), 2..=12),
        concurrency in prop::option::of(1..12_usize),
        picks in prop::collection::vec(any::<usize>(), 132),
    ) {
        let mut file = file(Format::DoubleRoundRobin, &"ABCDEFGHIJKL"[..players.len()]);
        file.hosting.concurrency = concurrency;
        for (entrant, &(is_local, _)) in file.definition.entrants.iter_mut().zip(&players) {
            if is_local {
                entrant.kind = PlayerKind::Bot("random".into());
            }
        }
        let limit = file.hosting.concurrency_on(2);
        let mut host = FakeHost::new(file);
        let mut waiting = host.database.schedule();
        for (player, &(_, max_games)) in players.iter().enumerate() {
            host.log_in_with(PlayerId(player), max_games);
        }

        let seats = |game: &ScheduledGame| [game.players.first.0, game.players.second.0];
        let is_local = |game: &&ScheduledGame| seats(game).iter().any(|&player| players[player].0);
        let may_start = |game: &ScheduledGame, running: &[ScheduledGame]| {
            let is_free = |player: usize| {
                let own = running.iter().filter(|game| seats(game).contains(&player));
                own.count() < players[player].1
            };
            running.len() < limit.all
                && seats(game).into_iter().all(is_free)
                && (!is_local(&game) || running.iter().filter(is_local).count() < limit.local)
        };
        let mut running = Vec::new();
        for pick in picks.into_iter().take(waiting.len()) {
            while let Some(index) = waiting.iter().position(|game| may_start(game, &running)) {
                running.push(waiting.remove(index));
            }
            running.sort_by_key(|game| game.place);
            let started = host.open_games();
            prop_assert!(started.iter().map(|game| game.id).eq(running.iter().map(|game| game.id)));

            let ended = running.remove(pick % running.len());
            host.end_game(ended.id, GameResult::Draw, Reason::Repetition);
        }
        prop_assert!(host.is_finished());
    }
}
