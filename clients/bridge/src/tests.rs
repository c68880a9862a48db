use std::time::Duration;

use banqi_rules::{Action, BySeat, Deal, Game, GameId, Nonce, Rules, Seat, Secret};
use jiff::Timestamp;

use crate::check::opponent;
use crate::check::steps::{Checklist, Step};
use crate::dialects::file::BoardFile;
use crate::dialects::socket_messages::Notation;
use crate::dialects::{Answer, View, file, mgtp, uci, wakasagi};
use crate::file_limit::games_within;
use crate::logs::{CappedFile, KEPT_AT_EACH_END};
use crate::transcript::{Transcript, quote};
use crate::{Logs, Protocol};
#[cfg(unix)]
use crate::{fault::Fault, grace};

/// A black cannon has taken the red guard on c1, and red is to move.
fn game() -> Game {
    let mut game = Game::new(Rules::default());
    for ply in ["a1(c)", "c1(G)", "a1-c1", "d8(M)", "a3(p)"] {
        game.play(ply.parse().unwrap()).unwrap();
    }
    game
}

fn view(game: &Game) -> View<'_> {
    View {
        game,
        seat: Seat::Second,
        clocks: BySeat::new(1000, 2000).map(Duration::from_millis),
    }
}

fn action(text: &str) -> Action {
    text.parse().unwrap()
}

#[test]
fn mgtp_replies_are_told_from_debug_text() {
    for (line, id) in [("=12 a1 a1", 12), ("?12", 12), ("=1", 1), ("=120", 120)] {
        assert_eq!(mgtp::replies_to(line.as_bytes()), Some(id), "{line}");
    }
    for line in ["=====", "=12x", "= 12", "12 genmove", "="] {
        assert_eq!(mgtp::replies_to(line.as_bytes()), None, "{line}");
    }
    assert_eq!(
        mgtp::parse_answer(b"=12 A1  a2 0.53"),
        Some(Answer::Action(action("a1-a2")))
    );
    assert_eq!(mgtp::parse_answer(b"=12 a1"), None);
}

#[test]
fn a_uci_position_is_that_of_the_last_flip_or_capture_with_the_moves_since() {
    assert_eq!(
        uci::position_command(&Game::new(Rules::default())),
        "position fen XXXXXXXX/XXXXXXXX/XXXXXXXX/XXXXXXXX - G1A2E2R2H2C2S5g1a2e2r2h2c2s5 0 1"
    );

    let mut game = game();
    for ply in ["b1(P)", "d1(k)", "b1-a1", "c1-b1"] {
        game.play(ply.parse().unwrap()).unwrap();
    }
    assert_eq!(
        uci::position_command(&game),
        "position fen gXXXXXXE/cXXXXXXX/SXXXXXXX/1XsXXXXX r G1A1E1R2H2C2S4a2e2r2h2c1s4 0 4 \
         moves a1a0 a2a1"
    );

    assert_eq!(uci::parse_action(b"bestmove d1d1"), Some(action("b4")));
    assert_eq!(
        uci::parse_action(b"bestmove h3g3 ponder a0a0"),
        Some(action("d8-d7"))
    );
    assert_eq!(uci::parse_action(b"bestmove a4a4"), None);
    assert_eq!(uci::parse_action(b"bestmove"), None);
}

#[test]
fn a_uci_engine_gets_a_share_of_its_clock_and_never_all_or_none() {
    for (left, increment, expected) in [
        (60_000, 0, 1000),
        (6000, 100, 175),
        (100, 1000, 50),
        (5, 0, 1),
    ] {
        let [left, increment] = [left, increment].map(Duration::from_millis);
        assert_eq!(uci::move_time(left, increment).as_millis(), expected);
    }
}

#[test]
fn a_wakasagi_board_lies_on_its_side_with_red_in_lower_case() {
    assert_eq!(
        wakasagi::board(game().position()),
        "1?P?????/????????/C???????/???????e r"
    );
    assert_eq!(wakasagi::parse_action(b"FLIP D2"), Some(action("b4")));
    assert_eq!(wakasagi::parse_action(b"MOVE H4 G4"), Some(action("d8-d7")));
    assert_eq!(wakasagi::parse_action(b"FLIP A5"), None);
}

#[test]
fn socket_messages_describe_a_game_in_progress() {
    let game = game();
    let counts = "1,1,2,2,2,2,5,1,2,2,2,2,2,5";
    let numeric = Notation::Numeric;
    let text = Notation::Text;
    assert_eq!(
        numeric.start(view(&game)),
        format!(
            "/start 0,8,14,8,8,8,8,8,15,{}3,{counts},5,00:14,02:02,00-02,31:03,08:15,2000",
            "8,".repeat(22)
        )
    );

    assert!(text.start(view(&game)).starts_with("/start -,X,c,X,"));
    assert!(
        text.start(view(&game))
            .ends_with(",5,a1(c),c1(G),a1-c1,d8(M),a3(p),2000")
    );
    assert_eq!(Notation::turn(view(&game)), "/turn 1 0");
    assert_eq!(
        numeric.ply(game.plies()[4], view(&game)),
        "/flip 0 2 15 2000"
    );
    assert_eq!(text.ply(game.plies()[2], view(&game)), "/move a1-c1 2000 0");
    assert_eq!(
        numeric.parse_answer(b"/move 3 7 3 6\0"),
        Some(Answer::Action(action("d8-d7")))
    );
    assert_eq!(numeric.parse_answer(b"/flip 4 0"), None);
}

#[test]
fn board_txt_has_the_platforms_lines() {
    let game = game();
    let players = BySeat::new("A".into(), "B".into());
    let times = vec![Timestamp::from_second(1_452_703_841).unwrap()];
    let text = BoardFile {
        players,
        seconds: 900,
        times,
    }
    .board(view(&game));

    assert!(text.starts_with("* 4:50pm January 13, 2016\n* Player1(A) vs Player2(B)\n* 1 2 "));
    assert!(text.ends_with(
        "X\n* first 1\n* time 900\n* 1. a1(c) c1(G)\n* 2. a1-c1 d8(M)\n* 3. a3(p)\n\
         * Comment 0 0\n0. 1452703841000\n"
    ));
}

#[test]
fn a_log_keeps_both_ends_of_a_long_stream() {
    let folder = tempfile::tempdir().unwrap();
    let stream: Vec<u8> = (0..=250).cycle().take(3 * KEPT_AT_EACH_END + 5).collect();
    for (length, chunk) in [
        (10, 3),
        (KEPT_AT_EACH_END + 9, 1000),
        (2 * KEPT_AT_EACH_END, 7777),
        (stream.len(), 1 << 22),
    ] {
        let path = folder.path().join(length.to_string());
        let mut file = CappedFile::new(path.clone());
        for chunk in stream[..length].chunks(chunk) {
            file.write(chunk);
        }
        drop(file);
        let mut expected = stream[..length].to_vec();
        if length > 2 * KEPT_AT_EACH_END {
            let notice = format!("\n[{} bytes are left out here]\n", KEPT_AT_EACH_END + 5);
            expected.splice(
                KEPT_AT_EACH_END..length - KEPT_AT_EACH_END,
                notice.into_bytes(),
            );
        }
        assert!(std::fs::read(path).unwrap() == expected, "{length}");
    }
}

#[test]
fn a_log_keeps_every_request_and_answer_amid_endless_chatter() {
    let root = tempfile::tempdir().unwrap();
    let logs = Logs::create(root.path(), "event", "player").unwrap();
    let transcript = Transcript::new(logs.open(GameId(1)));
    let mut expected = Vec::new();
    for turn in 0..40 {
        transcript.sent(&format!("request {turn}"));
        (0..100).for_each(|_| transcript.chatter(&[b'x'; 1000]));
        transcript.answered(format!("answer {turn}").as_bytes());
        expected.extend([format!("> request {turn}"), format!("< answer {turn}")]);
    }
    transcript.sent("last request");
    (0..100_000).for_each(|_| transcript.answered(b"answer without end"));
    transcript.chatter(b"last words");

    let log = std::fs::read_to_string(transcript.close().dialogue).unwrap();
    let dialogue: Vec<_> = log
        .lines()
        .filter(|line| line.contains("request") || line.contains("answer"))
        .filter_map(|line| Some(line.trim_start().split_once(' ')?.1))
        .collect();
    assert_eq!(dialogue[..80], expected);
    assert_eq!(dialogue[80], "> last request");
    assert!(log.ends_with("< last words\n"));
    assert!(log.len() < 2 * KEPT_AT_EACH_END + 10_000, "{}", log.len());
}

#[test]
fn a_name_cannot_lead_out_of_the_log_folder_and_no_log_is_overwritten() {
    let root = tempfile::tempdir().unwrap();
    let logs = Logs::create(root.path(), "..", "../暗棋: x").unwrap();
    for name in ["_/7-暗棋-x.log", "_/7-暗棋-x-2.log"] {
        assert_eq!(logs.open(GameId(7)).dialogue.path(), root.path().join(name));
    }
}

#[test]
fn the_games_that_fit_depend_on_the_files_the_dialects_and_the_threads() {
    assert_eq!(games_within(1024, &[Protocol::Mgtp], 2), 124);
    assert_eq!(games_within(1024, &[Protocol::SocketText], 2), 99);
    assert_eq!(games_within(1024, &[Protocol::Mgtp, Protocol::File], 2), 58);
    assert_eq!(games_within(256, &[Protocol::Mgtp], 128), 18);
    assert_eq!(games_within(32, &[Protocol::Mgtp], 2), 0);
    assert_eq!(games_within(32, &[], 2), u32::MAX);
}

#[test]
fn a_quote_is_short_and_cannot_steer_a_terminal() {
    assert_eq!(quote(b" \x1b[2J\xff\xe5\xb8\xa5\r\n"), "\\u{1b}[2J\\xff帥");
    assert_eq!(quote(&[b'x'; 5000]).chars().count(), 201);
}

#[test]
fn a_quote_shows_what_a_terminal_would_hide() {
    let quoted = quote("\u{200b}=1\u{a0}Zoé \u{feff}".as_bytes());
    assert_eq!(quoted, r"\u{200b}=1\u{a0}Zoé \u{feff}");
}

#[test]
fn move_txt_may_be_saved_as_windows_saves_text() {
    let text = "\u{feff}0\r\na1\r\na2\r\n";
    let utf16: Vec<_> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [text.as_bytes(), &utf16] {
        assert_eq!(
            file::parse_answer(bytes),
            Some(Answer::Action(action("a1-a2")))
        );
    }
}

#[cfg(unix)]
#[test]
fn a_crash_is_held_back_longest_after_a_stop_signal_and_never_until_the_flag_falls() {
    use std::os::unix::process::ExitStatusExt;
    use std::process::ExitStatus;

    let by_signal = |signal| Fault::Ended(ExitStatus::from_raw(signal));
    let with_code = |code: i32| Fault::Ended(ExitStatus::from_raw(code << 8));
    for (fault, seconds_left, milliseconds) in [
        (by_signal(15), 900, 2000),
        (by_signal(2), 900, 2000),
        (with_code(143), 900, 2000),
        (by_signal(11), 900, 500),
        (with_code(15), 900, 500),
        (with_code(0), 900, 500),
        (by_signal(15), 3, 1500),
        (by_signal(11), 0, 0),
    ] {
        let grace = grace::before_reporting(&fault, Duration::from_secs(seconds_left));
        assert_eq!(grace.as_millis(), milliseconds, "{fault}");
    }
}

#[test]
fn the_checkers_opponent_finds_a_cannon_jump_in_most_games() {
    let has_jump = |&seed: &u8| {
        let deal = Deal::derive(&Secret::from_bytes([seed; 32]), &BySeat::<Nonce>::default());
        let mut game = Game::new(Rules::default());
        let mut checklist = Checklist::default();
        while game.outcome().is_none() && checklist.wants(Step::CannonJump) {
            let position = *game.position();
            let mut ply = deal.resolve(position.legal_actions()[0]);
            if game.seat_to_move() == Seat::Second {
                ply = opponent::choose(&position, &deal, &checklist).unwrap();
                checklist.told(ply, &position);
            }
            game.play(ply).unwrap();
        }
        !checklist.wants(Step::CannonJump)
    };
    assert!((0..100).filter(has_jump).count() >= 90);
}
