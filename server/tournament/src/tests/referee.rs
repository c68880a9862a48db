use std::time::{Duration, Instant};

use banqi_rules::{BySeat, DealMode, Nonce, Reason, Rules, Seat, Secret};

use crate::{GameTerms, Input, Progress, Referee, ResumeError, Ruling, TimeLimits, parse_clock};

const NO_SHOW_MS: u64 = 300_000;

/// A referee and its time, in milliseconds since the game was made.
struct Judged {
    referee: Referee,
    zero: Instant,
}

fn usual_terms() -> GameTerms {
    GameTerms {
        rules: Rules::default(),
        opening: None,
        time: BySeat::default(),
        lag: Duration::ZERO,
        deals: DealMode::Independent,
        no_show: Duration::from_millis(NO_SHOW_MS),
        waits_for_absent_players: false,
    }
}

fn crash(seat: Seat, note: &str) -> Input<'static> {
    let note = Some(note.into());
    Input::Resign {
        seat,
        reason: Reason::Crash,
        note,
    }
}

fn nonce(text: &str) -> Nonce {
    text.parse().unwrap()
}

fn progress(plies: &[(&str, u64)]) -> Progress {
    let plies = plies
        .iter()
        .map(|&(ply, ms)| (ply.parse().unwrap(), Duration::from_millis(ms)));
    Progress {
        nonces: BySeat::new(nonce("a"), nonce("b")),
        plies: plies.collect(),
    }
}

impl Judged {
    const SECRET: Secret = Secret::from_bytes([0; 32]);

    fn new(terms: &GameTerms) -> Self {
        let zero = Instant::now();
        Self {
            referee: Referee::new(terms.clone(), Self::SECRET, zero),
            zero,
        }
    }

    /// The first turn opens at 0.
    fn begun(terms: &GameTerms) -> Self {
        let mut game = Self::new(terms);
        for seat in Seat::ALL {
            game.send(Input::Login(seat), 0);
        }
        game.send(Input::Ready(Seat::First, nonce("a")), 0);
        game.send(Input::Ready(Seat::Second, nonce("b")), 0);
        game.open(0);
        game
    }

    fn resumed(progress: &Progress) -> Result<Self, ResumeError> {
        let zero = Instant::now();
        Ok(Self {
            referee: Referee::resume(usual_terms(), &Self::SECRET, progress, zero)?,
            zero,
        })
    }

    fn at(&self, ms: u64) -> Instant {
        self.zero + Duration::from_millis(ms)
    }

    fn open(&mut self, ms: u64) {
        self.referee.open_turn(self.at(ms));
    }

    fn send(&mut self, input: Input, ms: u64) -> String {
        match self.referee.handle(input, self.at(ms)) {
            Ruling::Nothing => String::new(),
            Ruling::NotYourTurn(why) => why,
            Ruling::Begun(nonces) => format!("begun {}:{}", nonces.first, nonces.second),
            Ruling::Played { ply, clock, .. } => format!("{ply} {}", clock.as_millis()),
            Ruling::Ended(end) => end.note.map_or(end.outcome.to_string(), |note| {
                format!("{}: {note}", end.outcome)
            }),
        }
    }

    fn play(&mut self, seat: Seat, ply: usize, action: &str, ms: u64) -> String {
        self.send(Input::Move { seat, ply, action }, ms)
    }

    fn clocks(&self, ms: u64) -> [u128; 2] {
        Seat::ALL.map(|seat| self.referee.clocks(self.at(ms))[seat].as_millis())
    }
}

const FIRST_FLAG: &str = "0-1 by timeout: the first player had 900.000 s left when ply 1 began";

#[test]
fn a_move_1_ms_before_the_flag_counts_and_one_at_it_does_not() {
    let game = || Judged::begun(&usual_terms());
    assert_eq!(game().play(Seat::First, 1, "a1", 899_999), "a1(M) 1");
    for late in [900_000, 900_001] {
        let mut game = game();
        assert_eq!(game.play(Seat::First, 1, "a1", late), FIRST_FLAG);
        assert_eq!(game.referee.game().plies(), []);
    }
}

#[test]
fn a_silent_flag_falls_at_the_deadline() {
    let mut game = Judged::begun(&usual_terms());
    assert_eq!(game.referee.deadline(), Some(game.at(900_000)));
    assert_eq!(game.send(Input::Tick, 899_999), "");
    assert_eq!(game.clocks(2_000_000), [0, 900_000]);
    assert_eq!(game.send(Input::Tick, 900_000), FIRST_FLAG);
    assert_eq!(game.play(Seat::First, 1, "a1", 900_001), "the game is over");
    assert_eq!(
        game.send(
            Input::Resign {
                seat: Seat::Second,
                reason: Reason::Resignation,
                note: None
            },
            900_002
        ),
        ""
    );
}

#[test]
fn lag_is_free_and_the_increment_follows_the_move() {
    let clock = TimeLimits::Clock(parse_clock("1s+500ms").unwrap());
    let mut game = Judged::begun(&GameTerms {
        time: BySeat::new(clock, clock),
        lag: Duration::from_millis(100),
        ..usual_terms()
    });
    assert_eq!(game.play(Seat::First, 1, "a1", 40), "a1(M) 1500");
    game.open(50);
    assert_eq!(game.play(Seat::Second, 2, "b1", 1149), "b1(p) 501");
    game.open(2000);
    assert_eq!(
        game.play(Seat::First, 3, "c1", 3600),
        "0-1 by timeout: the first player had 1.500 s left when ply 3 began"
    );
}

#[test]
fn storing_a_ply_is_charged_to_no_one() {
    let mut game = Judged::begun(&usual_terms());
    game.play(Seat::First, 1, "a1", 1000);
    assert_eq!(
        (game.referee.deadline(), game.clocks(5_000_000)),
        (None, [899_000, 900_000])
    );
    game.open(5_000_000);
    assert_eq!(game.play(Seat::Second, 2, "b1", 5_000_010), "b1(p) 899990");
}

#[test]
fn a_move_out_of_turn_changes_nothing() {
    let not_open = "your turn is not open; wait for your_turn";
    assert_eq!(
        Judged::new(&usual_terms()).play(Seat::First, 1, "a1", 0),
        not_open
    );
    let mut game = Judged::begun(&usual_terms());
    assert_eq!(game.play(Seat::Second, 1, "zz", 1), not_open);
    assert_eq!(
        game.play(Seat::First, 2, "zz", 1),
        "the ply to play is 1, not 2"
    );
    assert_eq!(game.play(Seat::First, 1, "a1", 2), "a1(M) 899998");
    game.open(10);
    assert_eq!(game.play(Seat::Second, 2, "b1", 9), not_open);
    assert_eq!(game.play(Seat::Second, 2, "b1", 10), "b1(p) 900000");
}

#[test]
fn only_the_exact_text_of_a_legal_action_is_legal() {
    for action in ["A1", "a1 ", "a1(M)", "", "a1-a2"] {
        let ending = Judged::begun(&usual_terms()).play(Seat::First, 1, action, 0);
        assert!(
            ending.starts_with("0-1 by illegal_move") && ending.contains(action),
            "{ending}"
        );
    }
}

#[test]
fn a_slow_start_is_free_and_the_first_nonce_stands() {
    let mut game = Judged::new(&usual_terms());
    assert_eq!(game.send(Input::Ready(Seat::Second, nonce("b")), 0), "");
    assert_eq!(game.send(Input::Ready(Seat::Second, nonce("c")), 1), "");
    assert_eq!(
        game.send(Input::Ready(Seat::First, nonce("a")), 20_000),
        "begun a:b"
    );
    game.open(20_000);
    assert_eq!(game.send(Input::Ready(Seat::First, nonce("d")), 20_000), "");
    assert_eq!(game.play(Seat::First, 1, "a1", 20_000), "a1(M) 900000");
}

#[test]
fn paired_and_seeded_deals_take_the_nonces_as_empty() {
    for terms in [
        GameTerms {
            deals: DealMode::Paired,
            ..usual_terms()
        },
        GameTerms {
            deals: DealMode::Seeded,
            ..usual_terms()
        },
    ] {
        let mut game = Judged::new(&terms);
        game.send(Input::Ready(Seat::First, nonce("a")), 0);
        assert_eq!(
            game.send(Input::Ready(Seat::Second, nonce("b")), 0),
            "begun :"
        );
    }
}

#[test]
fn who_is_not_ready_in_time_forfeits() {
    let mut game = Judged::new(&usual_terms());
    game.send(Input::Login(Seat::Second), 0);
    assert_eq!(
        game.send(Input::Tick, NO_SHOW_MS),
        "0-0 by forfeit: the first player was disconnected before the game began; \
         the second player came, but never got ready"
    );

    let mut game = Judged::new(&usual_terms());
    game.send(Input::Login(Seat::First), 0);
    game.send(Input::Ready(Seat::Second, nonce("b")), 0);
    assert_eq!(
        game.send(Input::Ready(Seat::First, nonce("a")), NO_SHOW_MS),
        "0-1 by forfeit: the first player came, but never got ready"
    );
}

#[test]
fn after_a_restart_the_clock_runs_from_ready_or_login_or_no_show() {
    let game = || {
        Judged::resumed(&progress(&[
            ("a1(M)", 7000),
            ("b1(p)", 5000),
            ("c1(g)", 6000),
        ]))
        .unwrap()
    };

    let mut ready = game();
    ready.send(Input::Ready(Seat::First, nonce("x")), 1);
    assert_eq!(
        (ready.referee.on_turn(), ready.clocks(60_000)),
        (None, [6000, 5000])
    );
    ready.send(Input::Ready(Seat::Second, nonce("x")), 60_000);
    assert_eq!(ready.play(Seat::Second, 4, "d1", 61_000), "d1(C) 4000");

    let mut slow = game();
    slow.send(Input::Login(Seat::Second), 1000);
    slow.send(Input::Login(Seat::Second), 20_000);
    assert_eq!(slow.play(Seat::Second, 4, "d1", 32_000), "d1(C) 4000");

    let mut absent = game();
    absent.send(Input::Login(Seat::First), 0);
    assert_eq!(absent.send(Input::Tick, NO_SHOW_MS + 4999), "");
    assert_eq!(
        absent.send(Input::Tick, NO_SHOW_MS + 5000),
        "1-0 by timeout: the second player had 5.000 s left when ply 4 began, \
         and was disconnected when that ran out"
    );
}

#[test]
fn damaged_progress_is_refused() {
    assert_eq!(
        Judged::resumed(&progress(&[("a1(K)", 1)])).err(),
        Some(ResumeError::WrongFlip(1))
    );
    assert!(matches!(
        Judged::resumed(&progress(&[("a1-a2", 1)])),
        Err(ResumeError::Illegal(1, _))
    ));
}

#[test]
fn a_win_needs_the_winner_to_have_been_ready() {
    let after_a_crash = || {
        let mut game = Judged::new(&usual_terms());
        assert_eq!(game.send(crash(Seat::First, "no file"), 0), "");
        game
    };
    let ready = Input::Ready(Seat::Second, nonce("b"));
    assert_eq!(after_a_crash().send(ready, 9), "0-1 by crash: no file");
    assert_eq!(
        after_a_crash().send(crash(Seat::Second, "no memory"), 9),
        "0-0 by forfeit: no file; no memory"
    );
    assert_eq!(
        after_a_crash().send(Input::Tick, NO_SHOW_MS),
        "0-0 by forfeit: no file; the second player was disconnected before the game began"
    );

    let mut game = after_a_crash();
    assert_eq!(game.send(Input::Ready(Seat::First, nonce("a")), 1), "");
    assert_eq!(
        game.send(Input::Ready(Seat::Second, nonce("b")), 2),
        "0-1 by crash: no file"
    );
}

#[test]
fn after_a_restart_both_lose_if_neither_comes_back() {
    let mut game = Judged::resumed(&progress(&[("a1(M)", 7000)])).unwrap();
    assert_eq!(game.send(Input::Tick, NO_SHOW_MS - 1), "");
    assert!(
        game.send(Input::Tick, NO_SHOW_MS)
            .starts_with("0-0 by forfeit")
    );
}

#[test]
fn in_a_match_no_time_runs_for_a_player_who_is_away() {
    const DAY_MS: u64 = 86_400_000;
    let mut game = Judged::new(&GameTerms {
        waits_for_absent_players: true,
        ..usual_terms()
    });
    game.send(Input::Login(Seat::First), 0);
    game.send(Input::Login(Seat::Second), 0);
    game.send(Input::Ready(Seat::First, nonce("a")), 0);
    game.send(Input::Logout(Seat::Second), 1);
    assert_eq!(game.send(Input::Tick, DAY_MS), "");
    game.send(Input::Login(Seat::Second), DAY_MS);
    assert_eq!(game.referee.deadline(), Some(game.at(DAY_MS + NO_SHOW_MS)));
    assert_eq!(
        game.send(Input::Ready(Seat::Second, nonce("b")), DAY_MS),
        "begun a:b"
    );

    // The first player leaves on its turn, and the second before its turn.
    game.open(DAY_MS);
    game.send(Input::Logout(Seat::First), DAY_MS + 1000);
    game.send(Input::Logout(Seat::Second), DAY_MS + 1000);
    assert_eq!(game.referee.deadline(), None);
    game.send(Input::Login(Seat::First), 2 * DAY_MS);
    game.send(Input::Ready(Seat::First, nonce("a")), 2 * DAY_MS);
    assert_eq!(
        game.play(Seat::First, 1, "a1", 2 * DAY_MS + 500),
        "a1(M) 898500"
    );
    game.open(2 * DAY_MS + 500);
    assert_eq!(game.referee.deadline(), None);
    assert_eq!(game.clocks(3 * DAY_MS), [898_500, 900_000]);
}

fn timed(first: TimeLimits, second: TimeLimits) -> GameTerms {
    GameTerms {
        time: BySeat::new(first, second),
        ..usual_terms()
    }
}

const ONE_SECOND: Duration = Duration::from_secs(1);

#[test]
fn a_limit_for_a_move_starts_anew_on_each_turn_and_only_for_its_seat() {
    let mut game = Judged::begun(&timed(
        TimeLimits::MoveTime(ONE_SECOND),
        TimeLimits::default(),
    ));
    assert_eq!(game.play(Seat::First, 1, "a1", 999), "a1(M) 1");
    game.open(1000);
    assert_eq!(game.play(Seat::Second, 2, "b1", 61_000), "b1(p) 840000");
    game.open(61_000);
    assert_eq!(game.clocks(61_000), [1000, 840_000]);
    assert_eq!(
        game.play(Seat::First, 3, "c1", 62_000),
        "0-1 by timeout: the first player took more than its 1s for ply 3"
    );
}

#[test]
fn with_a_clock_and_a_limit_the_nearer_one_falls_and_is_named() {
    let both = TimeLimits::Both(parse_clock("1500ms").unwrap(), ONE_SECOND);
    let mut game = Judged::begun(&timed(both, both));
    assert_eq!(game.referee.deadline(), Some(game.at(1000)));
    assert_eq!(game.play(Seat::First, 1, "a1", 900), "a1(M) 600");
    game.open(900);
    game.play(Seat::Second, 2, "b1", 900);
    game.open(900);
    assert_eq!(
        game.send(Input::Tick, 1500),
        "0-1 by timeout: the first player had 0.600 s left when ply 3 began"
    );
}

#[test]
fn leaving_a_match_and_coming_back_does_not_renew_the_limit_for_a_move() {
    let both = TimeLimits::Both(parse_clock("1m").unwrap(), ONE_SECOND);
    let mut game = Judged::begun(&GameTerms {
        waits_for_absent_players: true,
        ..timed(both, both)
    });
    game.send(Input::Logout(Seat::First), 700);
    game.send(Input::Login(Seat::First), 5000);
    game.send(Input::Ready(Seat::First, nonce("a")), 5000);
    assert_eq!(game.referee.deadline(), Some(game.at(5300)));
}

#[test]
fn forced_plies_are_free_and_play_goes_on_after_them() {
    for opening in ["a1 b1 c1", "a1(K) b1(k) c1(P)"] {
        let mut game = Judged::begun(&GameTerms {
            opening: Some(opening.parse().unwrap()),
            ..usual_terms()
        });
        assert_eq!(game.clocks(10), [900_000, 899_990]);
        assert_eq!(
            game.play(Seat::Second, 1, "d1", 10),
            "the ply to play is 4, not 1"
        );
        assert!(game.play(Seat::Second, 4, "d1", 10).ends_with(") 899990"));
    }
}

#[test]
fn a_set_position_is_dealt_from_its_pool() {
    let mut game = Judged::begun(&GameTerms {
        opening: Some("4/4/4/4/4/4/4/XX1g b Kp".parse().unwrap()),
        ..usual_terms()
    });
    let first = game.play(Seat::First, 1, "a1", 0);
    game.open(0);
    let mut shown = [&first[3..4], &game.play(Seat::Second, 2, "b1", 0)[3..4]].map(str::to_owned);
    shown.sort();
    assert_eq!(shown, ["K", "p"]);
}
