use proptest::prelude::*;

use super::seeded;
use crate::{Action, Color, Game, IllegalPly, Ply, Repetition, Rules, Seat};

const SHUFFLE: [&str; 4] = ["a1-a2", "d8-d7", "a2-a1", "d7-d8"];

fn game(position: &str, no_progress: u32, repetition: Repetition) -> Game {
    Game::from_position(
        position.parse().unwrap(),
        Rules::new(no_progress, repetition),
    )
}

/// Plays `plies` round and round, and says on which one the game ends, and how.
fn ending(mut game: Game, plies: &[&str]) -> (usize, String) {
    for ply in plies.iter().cycle() {
        game.play(ply.parse().unwrap()).unwrap();
        if let Some(outcome) = game.outcome() {
            return (game.plies().len(), outcome.to_string());
        }
    }
    unreachable!("the plies repeat for ever")
}

#[test]
fn a_shuffle_ends_on_ply_8_by_position_and_12_by_cycle() {
    let start = "3g/4/4/4/4/4/4/G3 r -";
    let drawn = "1/2-1/2 by repetition".to_owned();
    assert_eq!(
        ending(game(start, 180, Repetition::Position), &SHUFFLE),
        (8, drawn.clone())
    );
    assert_eq!(
        ending(game(start, 180, Repetition::Cycle), &SHUFFLE),
        (12, drawn)
    );
}

#[test]
fn the_180th_quiet_ply_draws() {
    // Laps of 8 and of 18 squares make a block of 144 plies, too long to be played three times.
    let red = ["a1", "b1", "c1", "d1", "d2", "c2", "b2", "a2"];
    let black = "a3 b3 c3 d3 d4 d5 d6 d7 d8 c8 b8 a8 a7 b7 b6 a6 a5 a4"
        .split(' ')
        .collect::<Vec<_>>();
    let step =
        |lap: &[&str], n: usize| format!("{}-{}", lap[n % lap.len()], lap[(n + 1) % lap.len()]);
    let plies: Vec<_> = (0..72)
        .flat_map(|n| [step(&red, n), step(&black, n)])
        .collect();
    let plies: Vec<_> = plies.iter().map(String::as_str).collect();
    let start = Game::from_position("4/4/4/4/4/g3/4/G3 r -".parse().unwrap(), Rules::default());

    assert_eq!(
        ending(start, &plies),
        (180, "1/2-1/2 by no_progress".into())
    );
}

#[test]
fn a_flip_or_a_capture_restarts_the_count() {
    let mut game = game("3g/4/4/X3/4/p3/4/G3 r P", 4, Repetition::Position);
    for (ply, quiet) in [
        ("a1-a2", 1),
        ("a5(P)", 0),
        ("a5-a6", 1),
        ("d8-d7", 2),
        ("a2-a3", 0),
    ] {
        game.play(ply.parse().unwrap()).unwrap();
        assert_eq!((game.quiet_plies(), game.outcome()), (quiet, None));
    }
}

#[test]
fn the_last_piece_loses_though_enemies_are_face_down() {
    let mut game = game("X3/4/4/4/4/4/p3/G3 r K", 180, Repetition::Position);
    assert_eq!(
        ending(game.clone(), &["a1-a2"]),
        (1, "1-0 by no_pieces".into())
    );
    game.play("a1-a2".parse().unwrap()).unwrap();
    assert_eq!(
        game.play("a8(K)".parse().unwrap()),
        Err(IllegalPly::GameOver)
    );
}

#[test]
fn a_face_down_piece_keeps_its_side_alive() {
    let mut game = game("X3/4/4/4/4/4/p3/G3 r k", 180, Repetition::Position);
    game.play("a1-a2".parse().unwrap()).unwrap();
    assert_eq!(game.outcome(), None);
}

#[test]
fn endings_that_coincide_follow_the_written_order() {
    let boxed_in = |limit| game("4/4/4/4/4/4/G3/p1G1 r -", limit, Repetition::Position);
    assert_eq!(
        ending(boxed_in(180), &["c1-b1"]),
        (1, "1-0 by no_moves".into())
    );
    assert_eq!(
        ending(boxed_in(1), &["c1-b1"]),
        (1, "1/2-1/2 by no_progress".into())
    );
    let both = game("3g/4/4/4/4/4/4/G3 r -", 8, Repetition::Position);
    assert_eq!(ending(both, &SHUFFLE), (8, "1/2-1/2 by no_progress".into()));
}

#[test]
fn the_first_flip_gives_the_first_seat_its_colour() {
    let mut game = Game::new(Rules::default());
    assert_eq!(game.color_of(Seat::First), None);
    for ply in ["a1(p)", "b1(p)", "c1(K)"] {
        game.play(ply.parse().unwrap()).unwrap();
        assert_eq!(game.color_of(Seat::First), Some(Color::Black));
        assert_eq!(game.color_of(Seat::Second), Some(Color::Red));
    }
}

fn as_step(action: Action) -> Option<Ply> {
    match action {
        Action::Move(from, to) => Some(Ply::Move(from, to)),
        Action::Flip(_) => None,
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    /// Two pieces penned in by face-down ones, so that repetitions are common.
    #[test]
    fn repetition_agrees_with_a_naive_count(
        picks in prop::collection::vec(any::<usize>(), 1..120),
        rule in prop_oneof![Just(Repetition::Position), Just(Repetition::Cycle)],
    ) {
        let mut game = game("Xg2/1XXX/4/4/4/4/XXX1/G2X r PPPPpppp", 1000, rule);
        let mut positions = vec![game.position().to_string()];
        for pick in picks {
            let actions = game.position().legal_actions();
            let steps: Vec<_> = actions.iter().copied().filter_map(as_step).collect();
            game.play(steps[pick % steps.len()]).unwrap();
            let now = game.position().to_string();
            positions.push(now.clone());
            let plies = game.plies();
            let expected = match rule {
                Repetition::Position => positions.iter().filter(|&seen| *seen == now).count() >= 3,
                Repetition::Cycle => (1..=plies.len() / 3).any(|length| {
                    let block = &plies[plies.len() - length..];
                    length % 2 == 0 && plies.ends_with(&block.repeat(3))
                }),
            };

            prop_assert_eq!(game.outcome().is_some(), expected);
            if expected {
                break;
            }
        }
    }
}
