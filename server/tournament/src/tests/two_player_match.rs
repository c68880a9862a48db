//! The match.

use banqi_rules::GameResult::{BothLose, Draw, FirstWins, SecondWins};
use banqi_rules::{Outcome, Reason};

use super::fake_host::{FakeHost, NO_SHOW, alphabet_wins, file};
use crate::{Deals, Durability, Format, MatchScore};

fn match_of(games: u32) -> FakeHost {
    let mut file = file(Format::Match, "AB");
    file.definition.terms.cycles = games / 2;
    file.definition.terms.deals = Deals::Paired;
    file.definition.terms.durability = Durability::Game;
    FakeHost::new(file)
}

fn play(host: &mut FakeHost, games: usize) {
    host.log_in("AB");
    for _ in 0..games {
        assert!(host.play_one(alphabet_wins));
    }
}

#[test]
fn games_count_from_the_first_entrants_side_and_pairs_only_when_both_were_played() {
    let mut score = MatchScore::default();
    let played = [
        SecondWins, FirstWins, FirstWins, FirstWins, Draw, SecondWins, FirstWins, Draw,
    ];
    for (place, result) in [1, 2, 0, 3, 5, 4, 6, 9].into_iter().zip(played) {
        score.add(
            place,
            Outcome {
                result,
                reason: Reason::NoPieces,
            },
        );
    }
    for (place, result) in [(8, BothLose), (7, SecondWins)] {
        score.add(
            place,
            Outcome {
                result,
                reason: Reason::Forfeit,
            },
        );
    }
    assert_eq!(
        [score.wins, score.draws, score.losses, score.unplayed],
        [5, 2, 2, 1]
    );
    assert_eq!(score.pairs(), [0, 1, 1, 0, 1]);
}

#[test]
fn a_test_ends_the_match_once_it_is_past_its_bound() {
    let mut file = file(Format::Match, "AB");
    file.definition.terms.cycles = 500;
    file.definition.terms.sprt = Some("0,10".parse().unwrap());
    let mut host = FakeHost::new(file);
    host.log_in("AB");
    host.play_out(alphabet_wins);
    assert!((100..=160).contains(&host.database.games.len()));
}

#[test]
fn a_match_waits_for_a_player_who_has_dropped_out() {
    let mut host = match_of(10);
    play(&mut host, 3);
    host.log_out(host.id("B"));
    host.play_one(alphabet_wins);
    host.wait(100 * NO_SHOW);
    assert_eq!(host.tournament.deadline(host.now), None);
    assert_eq!(host.table(), "A 4, B 0");
}

#[test]
fn a_match_is_not_resumed_with_its_players_swapped() {
    let mut host = match_of(10);
    host.file.definition.entrants.reverse();
    let refusal = host.restart().unwrap_err().to_string();
    assert!(refusal.contains("it now measures B against A"), "{refusal}");
}

#[test]
fn a_resumed_match_is_as_long_as_it_says() {
    for (asked, played) in [(40, 40), (300, 300), (2, 6)] {
        let mut host = match_of(200);
        play(&mut host, 5);
        host.file.definition.terms.cycles = asked / 2;
        host.restart().unwrap();
        assert_eq!(2 * host.database.tournament.definition.terms.cycles, played);

        host.log_in("AB");
        host.play_out(alphabet_wins);
        assert_eq!(host.table(), format!("A {played}, B 0"));
    }
}

#[test]
fn a_pair_that_is_interrupted_keeps_one_deal() {
    for games_ended in 0..2 {
        let mut host = match_of(2);
        play(&mut host, games_ended);
        let before = host.database.schedule();
        host.restart().unwrap();
        let after = host.database.schedule();
        assert_eq!(after[0].secret, after[1].secret);
        assert_eq!(after[0].secret == before[0].secret, games_ended == 1);
    }
}
