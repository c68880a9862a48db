use std::time::Duration;

use banqi_rules::{BySeat, Deal, Game, GameResult, Reason, Repetition, Rules, Seat, Secret};

use crate::alphabeta::{Analysis, MOST_DEPTH};
use crate::board::{Board, Move};
use crate::budget::Budget;
use crate::task::Task;
use crate::{BotSpec, Clock, Comment, LoadedBot, SelfPlay};

const CLOCK: Clock = Clock::ENDLESS;
const SEARCHERS: [&str; 4] = [
    "alphabeta:nodes=10000",
    "mcts:nodes=10000",
    "nnue:nodes=10000",
    "zero:nodes=3000",
];
const NON_RANDOM: [&str; 5] = [
    "greedy",
    SEARCHERS[0],
    SEARCHERS[1],
    SEARCHERS[2],
    SEARCHERS[3],
];

fn spec(text: &str) -> BotSpec {
    text.parse().unwrap()
}

fn loaded(text: &str) -> LoadedBot {
    text.parse().unwrap()
}

fn game(position: &str) -> Game {
    Game::from_position(position.parse().unwrap(), Rules::default())
}

/// What `bot` chooses in `position` under twenty seeds.
fn choices(bot: &str, position: &str) -> Vec<String> {
    let choose = |seed| {
        loaded(bot)
            .choose(&game(position), CLOCK, seed)
            .unwrap()
            .action
            .to_string()
    };
    let mut choices: Vec<_> = (0..20).map(choose).collect();
    choices.sort();
    choices.dedup();
    choices
}

fn play_out(mut game: Game, bots: BySeat<&str>, seed: u8) -> Game {
    let deal = Deal::derive(&Secret::from_bytes([seed; 32]), &BySeat::default());
    while game.outcome().is_none() {
        let choice = loaded(bots[game.seat_to_move()])
            .choose(&game, CLOCK, u64::from(seed) << 32)
            .unwrap();
        game.play(deal.resolve(choice.action)).unwrap();
    }
    game
}

/// How many of `games` games `bot` wins and loses, with the seats alternating.
fn score(bot: &str, opponent: &str, games: u8) -> (u8, u8) {
    let mut wins = 0;
    let mut losses = 0;
    for seed in 0..games {
        let seat = Seat::after(seed.into());
        let bots = BySeat::from_fn(|other| if other == seat { bot } else { opponent });
        let winner = play_out(Game::new(Rules::default()), bots, seed)
            .outcome()
            .unwrap()
            .result
            .winner();
        wins += u8::from(winner == Some(seat));
        losses += u8::from(winner == Some(!seat));
    }
    (wins, losses)
}

#[test]
fn the_best_safe_capture_is_taken() {
    for bot in NON_RANDOM {
        assert_eq!(choices(bot, "3m/4/4/4/4/4/g3/Kn1M r -"), ["a1-a2"], "{bot}");
    }
    // The rook on a2 is worth more than the knight on b1, unless a guard protects it.
    assert_eq!(choices("greedy", "3X/4/4/4/4/g3/r3/Mn2 r K"), ["a1-b1"]);
    assert_eq!(choices("greedy", "g2X/4/4/4/4/4/r3/Mn2 r K"), ["a1-a2"]);
}

#[test]
fn a_threatened_piece_flees() {
    for bot in NON_RANDOM {
        assert_eq!(choices(bot, "P2X/4/4/4/4/4/g3/M3 r P"), ["a1-b1"], "{bot}");
    }
}

#[test]
fn two_hunters_run_down_a_random_mover() {
    for bot in NON_RANDOM {
        for seed in 0..5 {
            let start = game("3r/4/4/4/4/4/4/GG2 r -");
            let end = play_out(start, BySeat::new(bot, "random"), seed);
            assert_eq!(
                end.outcome().unwrap().result,
                GameResult::FirstWins,
                "{bot}"
            );
        }
    }
}

#[test]
fn each_bot_beats_the_one_below() {
    let (wins, losses) = score("greedy", "random", 20);
    assert!(wins >= 17 && losses == 0, "{wins} to {losses}");
    for bot in [
        "alphabeta:weak",
        "mcts:nodes=3000",
        "nnue:weak",
        "zero:nodes=300",
    ] {
        let (wins, losses) = score(bot, "greedy", 10);
        assert!(wins >= 7 && losses <= 1, "{bot}: {wins} to {losses}");
    }
}

#[test]
fn won_endgames_are_won_against_a_good_defence() {
    let endgames = [
        "3r/4/4/4/4/4/4/GG2 r -",
        "3g/4/4/4/4/4/4/KGG1 r -",
        "2mr/3p/4/4/4/4/4/GM1G r -",
        "3k/4/4/4/4/4/4/PP2 r -",
        "3c/4/4/4/4/4/4/NN2 r -",
    ];

    for bot in SEARCHERS {
        for position in endgames {
            let start = Game::from_position(
                position.parse().unwrap(),
                Rules::new(60, Repetition::Position),
            );
            let end = play_out(start, BySeat::new(bot, "alphabeta:nodes=3000"), 0);
            assert_eq!(
                end.outcome().unwrap().result,
                GameResult::FirstWins,
                "{bot} in {position}"
            );
        }
    }
}

#[test]
fn a_draw_by_the_rule_in_force_is_sought_when_behind_and_shunned_when_ahead() {
    let shuffled = |position: &str, rules, plies| {
        let mut game = Game::from_position(position.parse().unwrap(), rules);
        let shuffle = ["a1-a2", "d8-d7", "a2-a1", "d7-d8"];
        for ply in shuffle.iter().cycle().take(plies) {
            game.play(ply.parse().unwrap()).unwrap();
        }
        game
    };
    let behind = "3r/4/4/4/4/4/4/GG2 r -";
    let ahead = "1m1g/g3/4/4/4/4/4/R3 r -";

    for name in SEARCHERS {
        let bot = loaded(name);
        for (rule, plies) in [(Repetition::Position, 7), (Repetition::Cycle, 11)] {
            let choose = |position, plies| {
                bot.choose(&shuffled(position, Rules::new(180, rule), plies), CLOCK, 0)
                    .unwrap()
            };
            assert_eq!(
                choose(behind, plies).action.to_string(),
                "d7-d8",
                "{name} by {rule}"
            );

            assert_ne!(
                choose(ahead, plies).action.to_string(),
                "d7-d8",
                "{name} by {rule}"
            );
        }

        // One quiet ply is left, and only a flip starts the count anew.
        let last_turn = |position| {
            bot.choose(
                &shuffled(position, Rules::new(5, Repetition::Cycle), 4),
                CLOCK,
                0,
            )
            .unwrap()
            .action
            .to_string()
        };
        assert_eq!(last_turn("X2r/4/4/4/4/4/4/GG2 r p"), "a8", "{name}");
        assert_ne!(last_turn("X2g/2g1/4/4/4/4/4/R3 r P"), "a8", "{name}");
    }
}

#[test]
fn the_searches_board_agrees_with_the_rules() {
    let mut lost = 0;
    for seed in 0..60 {
        let end = play_out(
            Game::new(Rules::default()),
            BySeat::new("random", "greedy"),
            seed,
        );
        let mut game = Game::new(Rules::default());
        let mut board = Board::of(&game);

        for &ply in end.plies() {
            let mut moves = board
                .moves()
                .into_iter()
                .map(Move::action)
                .collect::<Vec<_>>();
            let mut legal = game.position().legal_actions();
            moves.sort();
            legal.sort();
            assert!(moves == *legal && !board.is_lost(), "{}", game.position());

            let step = Move::from(ply.action());
            board = if let banqi_rules::Ply::Flip(_, piece) = ply {
                board.flipped(step.to, piece.index())
            } else {
                board.moved(step)
            };
            game.play(ply).unwrap();
            assert_eq!(board, Board::of(&game));
        }

        assert_eq!(
            board.is_lost(),
            matches!(
                end.outcome().unwrap().reason,
                Reason::NoPieces | Reason::NoMoves
            )
        );
        lost += u32::from(board.is_lost());
    }
    assert!(lost > 30);
}

#[test]
fn an_error_is_told_from_bad_luck() {
    let comment =
        |position, ply: &str| Comment::on(&game(position), ply.parse().unwrap(), 5000).unwrap();
    let blunder = comment("m3/4/4/4/4/4/1g2/G2M r -", "a1-a2");
    assert!(
        blunder.is_mistake() && blunder.better.is_some() && blunder.luck == 0.0,
        "{blunder:?}"
    );

    // The flip is beside the king. A pawn there captures the king, and the king captures a rook.
    let [unlucky, lucky] = ["a2(p)", "a2(r)"].map(|ply| comment("G2g/4/4/4/4/4/X3/K2X r rp", ply));
    assert!(
        unlucky.luck < -0.05
            && lucky.luck > 0.05
            && (unlucky.expected - lucky.expected).abs() < 1e-9,
        "{unlucky:?}"
    );
}

#[test]
fn exact_scores_keep_to_their_budget_however_deep_the_search_got() {
    let game = game("3n/PG2/4/m3/P2M/K3/PG2/M2R b -");
    let actions = game.position().legal_actions();
    let task = Task {
        game: &game,
        actions: &actions,
        most_depth: 1,
        budget: Budget::new(None, CLOCK),
        threads: 1,
    };
    let mut analysis = Analysis::run(&task, None);
    analysis.depth = MOST_DEPTH;
    let scores = analysis.exact_scores_within([actions[0], actions[1]], 1000);
    assert!(scores.iter().all(|scores| scores[0] < 0), "{scores:?}");
    assert!(analysis.nodes() < 20_000, "{}", analysis.nodes());
}

#[test]
fn several_threads_share_the_nodes_and_find_the_capture() {
    let position = "3m/4/4/4/4/4/g3/Kn1M r -";
    for bot in ["alphabeta", "nnue", "zero"].map(|bot| format!("{bot}:nodes=9000,threads=3")) {
        assert_eq!(choices(&bot, position), ["a1-a2"], "{bot}");
        let choice = loaded(&bot).choose(&game(position), CLOCK, 0).unwrap();
        let nodes = choice.info.nodes.unwrap();
        assert!((3000..10_000).contains(&nodes), "{bot}: {nodes}");
    }
}

#[test]
fn self_play_repeats_with_its_seed_and_tells_each_side_its_result() {
    let rules = Rules::new(50, Repetition::Position);
    for bot in ["random", "greedy", "nnue:strong", "zero:strong,depth=3"] {
        assert!(SelfPlay::new(loaded(bot), rules).is_none(), "{bot}");
    }

    let player = SelfPlay::new(loaded("zero:nodes=50"), rules).unwrap();
    assert_eq!(player.play(1, 2), player.play(1, 2));
    assert_ne!(player.play(1, 2), player.play(2, 1));

    let games: Vec<_> = (0..8).map(|number| player.play(1, number)).collect();
    assert!(games.iter().any(|game| game[0].result != 0));
    for game in games {
        assert_eq!(game[0].board, [14; 32]);
        assert!(
            game.last().unwrap().result >= 0,
            "the last mover cannot have lost"
        );
        assert!(
            game.windows(2)
                .all(|pair| pair[0].result == -pair[1].result)
        );
        for sample in game {
            let face_down = sample.board.into_iter().filter(|&cell| cell == 14).count();
            assert_eq!(usize::from(sample.pool.iter().sum::<u8>()), face_down);
            let mut values = sample.action_values.iter();
            let (_, value) = values.find(|(action, _)| *action == sample.action).unwrap();
            assert!((value - sample.value).abs() < 1e-3);
        }
    }
}

#[test]
fn a_seed_repeats_a_game() {
    let play = |seed| {
        play_out(
            Game::new(Rules::default()),
            BySeat::new("mcts:weak", "alphabeta:depth=2"),
            seed,
        )
    };
    assert_eq!(play(1), play(1));
    assert_ne!(play(1), play(2));
}

#[test]
fn an_empty_clock_still_gives_a_legal_action() {
    let game = game("nXPX/XXM1/XPX1/ncX1/X1gk/X1X1/XXXX/pXg1 b KGRRNNCPmmrcppp");
    let clock = Clock {
        left: Duration::ZERO,
        increment: Duration::from_secs(9),
        move_time: None,
    };
    for bot in [
        "alphabeta:strong",
        "mcts:strong",
        "nnue:strong",
        "zero:strong,threads=2",
    ] {
        let choice = loaded(bot).choose(&game, clock, 0).unwrap();
        assert!(
            game.position().check(choice.action).is_ok() && choice.info.nodes < Some(1000),
            "{choice:?}"
        );
    }
}

#[test]
fn a_clock_lasts_for_any_number_of_turns() {
    for increment in [0, 100].map(Duration::from_millis) {
        let mut clock = Clock {
            left: Duration::from_secs(2),
            increment,
            move_time: None,
        };
        for _ in 0..1000 {
            clock.left = clock.left.checked_sub(clock.share()).unwrap() + increment;
        }
        assert!((400..800).contains(&clock.left.as_millis()), "{clock:?}");
    }
}

#[test]
fn the_time_of_several_turns_stays_within_the_clock_and_the_limit_for_a_move() {
    let clock = |left, increment, move_time: Option<u64>| Clock {
        left: Duration::from_millis(left),
        increment: Duration::from_millis(increment),
        move_time: move_time.map(Duration::from_millis),
    };
    assert_eq!(clock(27_400, 60, None).shares(4).as_millis(), 4 * 660);
    assert_eq!(clock(1000, 5000, None).shares(4).as_millis(), 200);
    assert_eq!(clock(27_400, 60, Some(1050)).shares(4).as_millis(), 900);
    assert_eq!(clock(400, 5000, None).shares(4).as_millis(), 0);
}

#[test]
fn a_hurried_clock_saves_time_but_has_no_use_for_what_a_move_leaves() {
    let clock = Clock {
        left: Duration::from_millis(27_400),
        increment: Duration::from_millis(60),
        move_time: None,
    };
    assert_eq!(clock.share(), Duration::from_millis(660));
    assert_eq!(clock.hurried(6).share(), Duration::from_millis(110));

    let for_each_move = Clock {
        move_time: Some(Duration::from_secs(1)),
        ..CLOCK
    };
    assert_eq!(for_each_move.hurried(6).share(), for_each_move.share());
}

#[test]
fn specs_are_read_and_their_faults_named() {
    for text in [
        "mcts",
        "alphabeta:depth=3",
        "alphabeta:depth=3,level=normal",
        "mcts:level=strong,progressive_bias=off",
        "mcts:depth=2,nodes=7",
        "nnue:level=strong,threads=4",
        r"zero:nodes=400,net=C:\my nets\a=b.safetensors",
    ] {
        assert_eq!(spec(text).to_string(), text);
    }

    assert_eq!(spec("alphabeta: normal"), spec("alphabeta"));
    for (text, fault) in [
        (
            "gready",
            "use random, greedy, alphabeta, mcts, nnue or zero",
        ),
        ("alphabeta:net=a", "no option"),
        ("mcts:threads=2", "no option"),
        ("nnue:threads=0", "from 1 to 256"),
        ("zero:net=", "the path of a network"),
        ("alphabeta:implicit_minimax=off", "no option"),
        ("mcts:implicit_minimax=0", "on or off"),
        ("mcts:level=9", "weak, normal or strong"),
        ("greedy:depth=2", "takes no options"),
        ("alphabeta:deep=2", "no option \"deep=2\""),
        ("alphabeta:depth=0", "from 1 to 60"),
    ] {
        assert!(
            text.parse::<BotSpec>()
                .unwrap_err()
                .to_string()
                .contains(fault),
            "{text}"
        );
    }
}
