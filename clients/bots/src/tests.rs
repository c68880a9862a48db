use std::time::Duration;

use banqi_rules::{BySeat, Deal, Game, GameResult, Rules, Seat, Secret};

use crate::BotSpec;

const CLOCK: Duration = Duration::from_hours(24);
const THINKERS: [BotSpec; 2] = [BotSpec::Greedy, BotSpec::AlphaBeta { depth: 4 }];

fn game(position: &str) -> Game {
    Game::from_position(position.parse().unwrap(), Rules::default())
}

/// What `bot` chooses in `position` under twenty seeds.
fn choices(bot: BotSpec, position: &str) -> Vec<String> {
    let choose = |seed| bot.choose(&game(position), CLOCK, seed).unwrap().action.to_string();
    let mut choices: Vec<_> = (0..20).map(choose).collect();
    choices.sort();
    choices.dedup();
    choices
}

fn play_out(mut game: Game, bots: BySeat<BotSpec>, seed: u8) -> Game {
    let deal = Deal::derive(&Secret::from_bytes([seed; 32]), &BySeat::default());
    while game.outcome().is_none() {
        let choice = bots[game.seat_to_move()].choose(&game, CLOCK, u64::from(seed) << 32).unwrap();
        game.play(deal.resolve(choice.action)).unwrap();
    }
    game
}

/// How many of `games` games `bot` wins and loses, with the seats alternating.
fn score(bot: BotSpec, opponent: BotSpec, games: u8) -> (u8, u8) {
    let (mut wins, mut losses) = (0, 0);
    for seed in 0..games {
        let seat = Seat::after(seed.into());
        let bots = BySeat::from_fn(|sitter| if sitter == seat { bot } else { opponent });
        let winner =
            play_out(Game::new(Rules::default()), bots, seed).outcome().unwrap().result.winner();
        wins += u8::from(winner == Some(seat));
        losses += u8::from(winner == Some(!seat));
    }
    (wins, losses)
}

#[test]
fn the_best_safe_capture_is_taken() {
    for bot in THINKERS {
        // The rook on a2 is worth more than the knight on b1, but the guard on a3 protects it.
        assert_eq!(choices(bot, "3X/4/4/4/4/g3/r3/Mn2 r K"), ["a1-b1"], "{bot}");
        assert_eq!(choices(bot, "g2X/4/4/4/4/4/r3/Mn2 r K"), ["a1-a2"], "{bot}");
    }
}

#[test]
fn a_threatened_piece_flees() {
    for bot in THINKERS {
        assert_eq!(choices(bot, "P2X/4/4/4/4/4/g3/M3 r P"), ["a1-b1"], "{bot}");
    }
}

#[test]
fn two_hunters_run_down_a_random_mover() {
    for (bot, seed) in THINKERS.into_iter().flat_map(|bot| (0..5).map(move |seed| (bot, seed))) {
        let end = play_out(game("3r/4/4/4/4/4/4/GG2 r -"), BySeat::new(bot, BotSpec::Random), seed);
        assert_eq!(end.outcome().unwrap().result, GameResult::FirstWins, "{bot}");
    }
}

#[test]
fn each_bot_beats_the_one_below() {
    let (wins, losses) = score(BotSpec::Greedy, BotSpec::Random, 20);
    assert!(wins >= 17 && losses == 0, "{wins} to {losses}");
    let (wins, losses) = score(BotSpec::AlphaBeta { depth: 4 }, BotSpec::Greedy, 20);
    assert!(wins >= 12 && losses <= 3, "{wins} to {losses}");
}

#[test]
fn a_seed_repeats_a_game() {
    let play =
        |seed| play_out(Game::new(Rules::default()), BySeat::new(THINKERS[0], THINKERS[1]), seed);
    assert_eq!(play(1), play(1));
    assert_ne!(play(1), play(2));
}

#[test]
fn an_empty_clock_still_gives_a_legal_action() {
    let game = game("nXPX/XXM1/XPX1/ncX1/X1gk/X1X1/XXXX/pXg1 b KGRRNNCPmmrcppp");
    let choice = BotSpec::AlphaBeta { depth: 40 }.choose(&game, Duration::ZERO, 0).unwrap();
    assert_eq!(game.position().check(choice.action), Ok(()));
}

#[test]
fn specs_are_read_and_their_faults_named() {
    assert_eq!("alphabeta:depth=3".parse(), Ok(BotSpec::AlphaBeta { depth: 3 }));
    for (text, fault) in [
        ("gready", "use random, greedy or alphabeta"),
        ("greedy:depth=2", "takes no options"),
        ("alphabeta:deep=2", "no option \"deep=2\""),
        ("alphabeta:depth=0", "from 1 to 40"),
    ] {
        assert!(text.parse::<BotSpec>().unwrap_err().to_string().contains(fault), "{text}");
    }
}
