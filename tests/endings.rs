//! Each way in which a game ends, over real sockets.

use std::time::{Duration, Instant};

use banqi_bots::LoadedBot;
use banqi_rules::{Action, BySeat, Game, Outcome, Ply, Reason, Repetition, Rules, Seat};
use serde_json::json;

use crate::support::{Duel, Json, Peer, Sandbox, first_deal};

type Policy = fn(&Game, u64) -> Action;

fn random(game: &Game, seed: u64) -> Action {
    "random"
        .parse::<LoadedBot>()
        .unwrap()
        .choose(game, banqi_bots::Clock::ENDLESS, seed)
        .unwrap()
        .action
}

fn greedy(game: &Game, seed: u64) -> Action {
    "greedy"
        .parse::<LoadedBot>()
        .unwrap()
        .choose(game, banqi_bots::Clock::ENDLESS, seed)
        .unwrap()
        .action
}

/// Takes its own last move back whenever it can.
fn shuffle(game: &Game, seed: u64) -> Action {
    match game.plies() {
        &[.., Ply::Move(from, to), _] if game.position().check(Action::Move(to, from)).is_ok() => {
            Action::Move(to, from)
        }
        _ => random(game, seed),
    }
}

/// Finds a game that these players end by `reason`, and plays it on a server.
fn play_out(players: BySeat<Policy>, repetition: Repetition, reason: Reason) -> Game {
    let deal = first_deal(1);
    let play = |seed: u64| {
        let mut game = Game::new(Rules::new(180, repetition));
        while game.outcome().is_none() {
            game.play(deal.resolve(players[game.seat_to_move()](&game, seed << 32)))
                .unwrap();
        }
        game
    };
    let game = (0..5000)
        .map(play)
        .find(|game| game.outcome().unwrap().reason == reason)
        .unwrap();

    let mut duel = Duel::begin(&format!("seed = 1\n[rules]\nrepetition = '{repetition}'"));
    let (last, earlier) = game.plies().split_last().unwrap();
    for ply in earlier {
        assert!(duel.turn["legal"].items().contains(&json!(ply.action())));
        assert_eq!(duel.play(&ply.action().to_string())["move"], json!(ply));
    }
    duel.play_last(&last.action().to_string());
    let Outcome { result, reason } = game.outcome().unwrap();
    assert_eq!(
        duel.assert_ends(result.as_str(), reason.as_str())["deal"],
        deal.reveal()
    );
    game
}

#[test]
fn no_pieces() {
    let game = play_out(
        BySeat::new(greedy, random),
        Repetition::Position,
        Reason::NoPieces,
    );
    assert!(
        !game
            .position()
            .has_pieces(game.position().side_to_move().unwrap())
    );
}

#[test]
fn no_moves() {
    let game = play_out(
        BySeat::new(random, greedy),
        Repetition::Position,
        Reason::NoMoves,
    );
    assert!(
        game.position()
            .has_pieces(game.position().side_to_move().unwrap())
    );
}

#[test]
fn no_progress_on_the_180th_ply() {
    let game = play_out(
        BySeat::new(random, random),
        Repetition::Cycle,
        Reason::NoProgress,
    );
    assert_eq!(game.quiet_plies(), 180);
}

#[test]
fn repetition_by_either_rule() {
    let [position, cycle] = [Repetition::Position, Repetition::Cycle]
        .map(|rule| play_out(BySeat::new(shuffle, shuffle), rule, Reason::Repetition));
    assert!(cycle.plies().starts_with(position.plies()));
    assert!(cycle.plies().len() > position.plies().len());
}

#[test]
fn timeout_of_a_silent_player_whose_late_move_enters_no_game() {
    let mut duel = Duel::begin("clock = '50ms'");
    duel.assert_ends("0-1", "timeout");
    duel.both_expect_next_game();
    duel.send_move("a1");
    assert_eq!(duel.peers.first.expect_error("not_your_turn")["game"], 1);
}

#[test]
fn time_within_the_lag_is_free() {
    let mut duel = Duel::begin("clock = '1ms'\nlag = '1h'");
    std::thread::sleep(Duration::from_millis(50));

    let untouched = json!({"first_ms": 1, "second_ms": 1});
    assert_eq!(duel.come_back(Seat::First)["clock"], untouched);
    assert_eq!(duel.play("a1")["clock"], untouched);
}

#[test]
fn timeout_once_the_lag_has_passed() {
    let duel = Duel::gather("clock = '1ms'\nlag = '200ms'");
    let started = Instant::now();
    assert_eq!(duel.ready().both_expect("game_end")["reason"], "timeout");
    assert!(started.elapsed() >= Duration::from_millis(200));
}

#[test]
fn illegal_move() {
    let mut duel = Duel::begin("");
    duel.play("a1");
    duel.send_move("a1");
    let error = duel.peers.second.expect_error("illegal_move");
    assert_eq!(error.get("retry"), None);
    assert_eq!(
        duel.assert_ends("1-0", "illegal_move")["note"],
        "a1 is illegal: a1 holds no face-down piece"
    );
}

#[test]
fn resignation_off_turn() {
    let mut duel = Duel::begin("");
    duel.peers
        .second
        .send(&json!({"type": "resign", "game": 1}));
    assert_eq!(
        duel.assert_ends("1-0", "resignation")["nonces"],
        json!(["first", "second"])
    );
}

#[test]
fn resignation_before_ready() {
    let sandbox = Sandbox::with_tournament(
        "name = 'T'\nplayer = [{name = 'bot', bot = 'random'}, {name = 'quitter'}]",
    );
    let server = sandbox.serve();
    Peer::login(&server.address, "quitter").resign_the_rest();
    assert!(server.table().ends_with("quitter 0"));
    assert_eq!(sandbox.reasons(), ["resignation"; 2]);
}

#[test]
fn crash_before_ready_with_a_note_that_is_cleaned() {
    let mut duel = Duel::gather("");
    duel.peers.second.say_ready(1);
    duel.peers
        .first
        .send(&json!({"type": "resign", "game": 1, "crashed": true, "note": "signal\u{0}11"}));
    assert_eq!(duel.assert_ends("0-1", "crash")["note"], "signal 11");
}

#[test]
fn forfeit_by_not_being_ready() {
    let mut duel = Duel::gather_in_a_pause("", "50ms");
    duel.peers.second.say_ready(1);
    duel.admin("resume").ok();

    duel.assert_ends("0-1", "forfeit");
    duel.both_expect_next_game();
    assert_eq!(duel.both_expect("game_end")["result"], "0-0");
}
