use banqi_rules::{GameResult, Reason, Repetition, Secret};

use super::{OLYMPIAD, read_all, read_one};
use crate::{Record, VerifyError};

fn olympiad(game: usize) -> Record {
    read_all(OLYMPIAD).remove(game - 1).unwrap()
}

fn ending(record: &Record) -> String {
    match record.verify() {
        Ok(verified) => verified
            .board_ending
            .map_or("open".into(), |ending| ending.to_string()),
        Err(error) => error.to_string(),
    }
}

#[test]
fn the_olympiad_games_end_as_published() {
    assert_eq!(ending(&olympiad(1)), "1-0 by no_pieces");
    assert_eq!(ending(&olympiad(2)), "1/2-1/2 by repetition");
}

#[test]
fn a_named_rule_is_applied() {
    let under = |rule| {
        ending(&Record {
            repetition: Some(rule),
            ..olympiad(2)
        })
    };
    assert_eq!(under(Repetition::Cycle), "1/2-1/2 by repetition");
    assert_eq!(
        under(Repetition::Position),
        "the game ends on ply 377, 1/2-1/2 by repetition, but the record goes on"
    );
}

#[test]
fn a_false_ending_is_caught() {
    let mut record = Record {
        result: GameResult::SecondWins,
        ..olympiad(1)
    };
    assert_eq!(
        ending(&record),
        "the board gives 1-0 by no_pieces, but the record says 0-1"
    );
    record.result = GameResult::FirstWins;
    record.reason = Some(Reason::NoMoves);

    assert!(ending(&record).ends_with("the record says 1-0 by no_moves"));
    record.plies.pop();
    assert_eq!(
        ending(&record),
        "the record says 1-0 by no_moves, which cannot follow ply 244"
    );
}

#[test]
fn only_the_side_on_turn_can_lose_on_time() {
    let timeout = |result| {
        ending(&read_one(&format!(
            "[Reason \"timeout\"] 1. a1(K) {result}"
        )))
    };
    assert_eq!(timeout("1-0"), "open");
    assert_eq!(
        timeout("0-1"),
        "the record says 0-1 by timeout, which cannot follow ply 1"
    );
}

#[test]
fn an_illegal_ply_is_named() {
    assert_eq!(
        ending(&read_one("1. a1(K) a2(K) *")),
        "ply 2, a2(K), is illegal: no K is left face down"
    );
}

#[test]
fn the_deal_is_checked_against_its_secret() {
    let secret = Secret::from_bytes([0; 32]);
    let mut sound = read_one("[FirstNonce \"a\"] [SecondNonce \"b\"] 1. a1(M) b1(p) *");
    sound.commitment = Some(secret.commitment());
    sound.reveal(secret);
    assert!(sound.verify().unwrap().deal_checked);

    let other_secret = Record {
        secret: Some(Secret::from_bytes([1; 32])),
        ..sound.clone()
    };
    assert_eq!(other_secret.verify(), Err(VerifyError::WrongSecret));
    let other_nonces = Record {
        nonces: None,
        ..sound.clone()
    };

    assert_eq!(other_nonces.verify(), Err(VerifyError::WrongDeal));
    let other_flip = Record {
        plies: read_one("1. a1(M) b1(P)").plies,
        deal: None,
        ..sound
    };
    assert_eq!(
        ending(&other_flip),
        "ply 2 is b1(P), but the deal has p on that square"
    );
}
