//! Round-robins that are scheduled a few rounds at a time.

use std::collections::HashSet;

use super::fake_host::{FakeHost, NO_SHOW, alphabet_wins, file};
use crate::{Command, Format, PlayerId, PlayerKind, StoredTournament, UpdateStep};

/// A batch then has about 40 games.
const LARGEST_SCHEDULE: usize = 1000;

fn field_of(players: u32) -> StoredTournament {
    let names: String = (0..players)
        .filter_map(|number| char::from_u32(0x4e00 + number))
        .collect();
    file(Format::DoubleRoundRobin, &names)
}

fn large(players: u32, present: usize) -> FakeHost {
    let mut host = FakeHost::with_largest_schedule(field_of(players), LARGEST_SCHEDULE);
    for player in host.file.definition.players().take(present) {
        host.log_in_with(player, 1);
    }
    host
}

#[test]
fn a_field_of_a_thousand_starts_with_a_few_rounds() {
    let host = FakeHost::new(field_of(1000));
    assert_eq!(host.database.games.len(), 4000);
    assert_eq!(host.tournament.games_left(), 999_000);
}

#[test]
fn it_holds_few_games_and_ends_with_the_table_of_a_whole_schedule() {
    let mut host = large(33, 33);
    while host.play_one(alphabet_wins) {
        assert!(host.tournament.schedule().games().len() < 200);
        let tournament = &host.tournament;
        assert_eq!(tournament.games_ended() + tournament.games_left(), 33 * 32);
    }
    assert!(host.is_finished());

    let mut whole = FakeHost::new(field_of(33));
    for player in whole.file.definition.players() {
        whole.log_in_with(player, 1);
    }
    whole.play_out(alphabet_wins);
    assert_eq!(host.table(), whole.table());
}

#[test]
fn a_few_absent_players_hold_nobody_up() {
    let mut host = large(34, 31);
    host.wait(NO_SHOW);
    while host.play_one(alphabet_wins) {}
    assert_eq!(host.tournament.games_ended(), 31 * 30);
}

#[test]
fn play_waits_only_once_for_a_crowd_of_absent_players() {
    let mut host = large(50, 2);
    // The first wait is the one before the start.
    for _ in 0..2 {
        host.wait(NO_SHOW);
        while host.play_one(alphabet_wins) {}
    }
    assert!(host.is_finished());
    assert_eq!(host.tournament.games_ended(), 50 * 49);
}

#[test]
fn a_restart_schedules_nothing_for_the_local_players_who_are_yet_to_log_in() {
    let mut field = field_of(50);
    for entrant in &mut field.definition.entrants {
        entrant.kind = PlayerKind::Bot("random".into());
    }
    let mut host = FakeHost::with_largest_schedule(field, LARGEST_SCHEDULE);
    for player in host.file.definition.players() {
        host.log_in_with(player, 1);
    }
    let scheduled = host.database.games.len();

    host.restart().unwrap();
    host.log_in_with(PlayerId(0), 1);
    assert_eq!(host.database.games.len(), scheduled);
}

#[test]
fn raising_the_cycles_adds_to_the_backlog() {
    let mut host = large(33, 33);
    host.send(&Command::Update(UpdateStep::RaiseCycles(2)))
        .unwrap();
    host.play_out(alphabet_wins);

    let games = host.database.schedule();
    let meetings: HashSet<_> = games
        .iter()
        .map(|game| (game.players, game.cycle))
        .collect();
    assert_eq!((games.len(), meetings.len()), (2 * 33 * 32, 2 * 33 * 32));
}
