//! Nobody gets points or a medal for nothing.

use banqi_rules::{GameResult, Reason};

use super::fake_host::{FakeHost, NO_SHOW, add, alphabet_wins, file, withdraw};
use crate::{Act, Effect, Format, Standings};

fn swiss(rounds: u32, names: &str) -> FakeHost {
    FakeHost::new(file(Format::Swiss { rounds }, names))
}

#[test]
fn there_is_no_medal_without_a_game_played() {
    let mut host = FakeHost::new(file(Format::DoubleRoundRobin, "ABC"));
    host.log_in("A");
    host.log_out(host.id("A"));
    host.wait(NO_SHOW);
    assert!(host.is_finished());
    assert_eq!(host.table(), "A 0, B 0, C 0");
}

#[test]
fn an_engine_that_only_crashes_gets_no_medal() {
    let mut host = FakeHost::new(file(Format::DoubleRoundRobin, "AB"));
    host.log_in("AB");
    for result in [GameResult::FirstWins, GameResult::SecondWins] {
        host.end_game(host.open_games()[0].id, result, Reason::Crash);
    }
    assert_eq!(host.table(), "A 2 gold, B 0");
}

#[test]
fn medals_move_up_when_the_leader_is_withdrawn() {
    let mut host = FakeHost::new(file(Format::DoubleRoundRobin, "ABCD"));
    host.log_in("ABCD");
    host.play_out(alphabet_wins);
    host.act(withdraw("A")).unwrap();
    assert_eq!(host.table(), "A 6, B 4 gold, C 2 silver, D 0 bronze");
}

#[test]
fn a_swiss_is_paired_anew_when_its_field_changes_before_the_start() {
    let mut host = swiss(1, "ABX");
    host.act(withdraw("X")).unwrap();
    host.act(add("C", "c")).unwrap();
    host.act(add("D", "d")).unwrap();
    host.log_in("ABCD");
    host.play_out(alphabet_wins);
    assert_eq!(
        host.table(),
        "A 2 gold, C 2 gold, B 0 bronze, D 0 bronze, X 0"
    );
}

#[test]
fn a_bye_scores_only_for_a_player_who_has_shown_up() {
    let mut never_comes = swiss(1, "ABC");
    never_comes.log_in("AB");
    never_comes.play_out(alphabet_wins);
    assert_eq!(never_comes.table(), "A 2 gold, B 0 silver, C 0");

    let mut comes_late = swiss(1, "ABC");
    comes_late.log_in("AB");
    comes_late.act(Act::Start).unwrap();
    comes_late.log_in("C");
    comes_late.play_out(alphabet_wins);
    assert_eq!(comes_late.table(), "A 2 gold, C 2, B 0 silver");
}

#[test]
fn a_rematch_that_cannot_be_avoided_is_announced() {
    let mut host = swiss(2, "ABCD");
    host.log_in("ABCD");
    for name in ["C", "D"] {
        host.act(withdraw(name)).unwrap();
    }
    host.play_out(alphabet_wins);
    let is_announcement =
        |effect: &&Effect| matches!(effect, Effect::AnnounceRematch { round: 2, .. });
    assert_eq!(host.effects.iter().filter(is_announcement).count(), 1);
}

#[test]
fn a_table_of_some_games_has_no_medals_no_byes_and_no_empty_rows() {
    let mut host = swiss(3, "ABCDE");
    host.log_in("ABCDE");
    host.play_out(alphabet_wins);

    let mut part = Standings::for_tournament(&host.database.tournament).for_part();
    part.add_record(host.database.records().next().unwrap());
    let rows = part.rows();
    assert_eq!(
        rows.iter().map(|row| &row.name).collect::<Vec<_>>(),
        ["A", "B"]
    );
    assert!(
        rows.iter()
            .all(|row| row.medal.is_none() && row.byes.is_empty())
    );
}
