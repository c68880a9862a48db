use std::time::{Duration, Instant};

use banqi_rules::{BySeat, Nonce, Seat, Secret};

use crate::{Effect, Input, Progress, Referee, ResumeError, Terms, parse_clock};

const NO_SHOW_MS: u64 = 300_000;

/// A referee and its time, in milliseconds since the game was made.
struct Table {
    referee: Referee,
    zero: Instant,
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

impl Table {
    const SECRET: Secret = Secret::from_bytes([0; 32]);

    fn new(terms: &Terms) -> Self {
        let zero = Instant::now();
        Self {
            referee: Referee::new(
                terms,
                Self::SECRET,
                zero + Duration::from_millis(NO_SHOW_MS),
            ),
            zero,
        }
    }

    /// The first turn opens at 0.
    fn begun(terms: &Terms) -> Self {
        let mut table = Self::new(terms);
        table.send(Input::Ready(Seat::First, nonce("a")), 0);
        table.send(Input::Ready(Seat::Second, nonce("b")), 0);
        table.open(0);
        table
    }

    fn resumed(progress: &Progress) -> Result<Self, ResumeError> {
        let zero = Instant::now();
        let deadline = zero + Duration::from_millis(NO_SHOW_MS);
        Ok(Self {
            referee: Referee::resume(&Terms::default(), &Self::SECRET, progress, deadline)?,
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
            Effect::None => String::new(),
            Effect::NotYourTurn(why) => why,
            Effect::Begun(nonces) => format!("begun {}:{}", nonces.first, nonces.second),
            Effect::Played { ply, clock, .. } => format!("{ply} {}", clock.as_millis()),
            Effect::Ended(end) => end.note.map_or(end.outcome.to_string(), |note| {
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

#[test]
fn a_move_1_ms_before_the_flag_counts_and_one_at_it_does_not() {
    let table = || Table::begun(&Terms::default());
    assert_eq!(table().play(Seat::First, 1, "a1", 899_999), "a1(M) 1");
    for late in [900_000, 900_001] {
        let mut table = table();
        assert_eq!(table.play(Seat::First, 1, "a1", late), "0-1 by timeout");
        assert_eq!(table.referee.game().plies(), []);
    }
}

#[test]
fn a_silent_flag_falls_at_the_deadline() {
    let mut table = Table::begun(&Terms::default());
    assert_eq!(table.referee.deadline(), Some(table.at(900_000)));
    assert_eq!(table.send(Input::Tick, 899_999), "");
    assert_eq!(table.clocks(2_000_000), [0, 900_000]);
    assert_eq!(table.send(Input::Tick, 900_000), "0-1 by timeout");
    assert_eq!(
        table.play(Seat::First, 1, "a1", 900_001),
        "the game is over"
    );
    assert_eq!(
        table.send(
            Input::Resign {
                seat: Seat::Second,
                crashed: false,
                note: None
            },
            900_002
        ),
        ""
    );
}

#[test]
fn lag_is_free_and_the_increment_follows_the_move() {
    let clock = parse_clock("1s+500ms").unwrap();
    let mut table = Table::begun(&Terms {
        clock,
        lag: Duration::from_millis(100),
        ..Terms::default()
    });
    assert_eq!(table.play(Seat::First, 1, "a1", 40), "a1(M) 1500");
    table.open(50);
    assert_eq!(table.play(Seat::Second, 2, "b1", 1149), "b1(p) 501");
    table.open(2000);
    assert_eq!(table.play(Seat::First, 3, "c1", 3600), "0-1 by timeout");
}

#[test]
fn storing_a_ply_is_charged_to_no_one() {
    let mut table = Table::begun(&Terms::default());
    table.play(Seat::First, 1, "a1", 1000);
    assert_eq!(
        (table.referee.deadline(), table.clocks(5_000_000)),
        (None, [899_000, 900_000])
    );
    table.open(5_000_000);
    assert_eq!(table.play(Seat::Second, 2, "b1", 5_000_010), "b1(p) 899990");
}

#[test]
fn a_move_out_of_turn_changes_nothing() {
    let not_open = "your turn is not open; wait for your_turn";
    assert_eq!(
        Table::new(&Terms::default()).play(Seat::First, 1, "a1", 0),
        not_open
    );
    let mut table = Table::begun(&Terms::default());
    assert_eq!(table.play(Seat::Second, 1, "zz", 1), not_open);
    assert_eq!(
        table.play(Seat::First, 2, "zz", 1),
        "the ply to play is 1, not 2"
    );
    assert_eq!(table.play(Seat::First, 1, "a1", 2), "a1(M) 899998");
    table.open(10);
    assert_eq!(table.play(Seat::Second, 2, "b1", 9), not_open);
    assert_eq!(table.play(Seat::Second, 2, "b1", 10), "b1(p) 900000");
}

#[test]
fn only_the_exact_text_of_a_legal_action_is_legal() {
    for action in ["A1", "a1 ", "a1(M)", "", "a1-a2"] {
        let ending = Table::begun(&Terms::default()).play(Seat::First, 1, action, 0);
        assert!(
            ending.starts_with("0-1 by illegal_move") && ending.contains(action),
            "{ending}"
        );
    }
}

#[test]
fn a_slow_start_is_free_and_the_first_nonce_stands() {
    let mut table = Table::new(&Terms::default());
    assert_eq!(table.send(Input::Ready(Seat::Second, nonce("b")), 0), "");
    assert_eq!(table.send(Input::Ready(Seat::Second, nonce("c")), 1), "");
    assert_eq!(
        table.send(Input::Ready(Seat::First, nonce("a")), 20_000),
        "begun a:b"
    );
    table.open(20_000);
    assert_eq!(
        table.send(Input::Ready(Seat::First, nonce("d")), 20_000),
        ""
    );
    assert_eq!(table.play(Seat::First, 1, "a1", 20_000), "a1(M) 900000");
}

#[test]
fn paired_and_seeded_deals_take_the_nonces_as_empty() {
    for terms in [
        Terms {
            paired: true,
            ..Terms::default()
        },
        Terms {
            seed: Some(1),
            ..Terms::default()
        },
    ] {
        let mut table = Table::new(&terms);
        table.send(Input::Ready(Seat::First, nonce("a")), 0);
        assert_eq!(
            table.send(Input::Ready(Seat::Second, nonce("b")), 0),
            "begun :"
        );
    }
}

#[test]
fn who_is_not_ready_in_time_forfeits() {
    assert_eq!(
        Table::new(&Terms::default()).send(Input::Tick, NO_SHOW_MS),
        "0-0 by forfeit"
    );
    let mut table = Table::new(&Terms::default());
    table.send(Input::Ready(Seat::Second, nonce("b")), 0);
    assert_eq!(
        table.send(Input::Ready(Seat::First, nonce("a")), NO_SHOW_MS),
        "0-1 by forfeit"
    );
}

#[test]
fn after_a_restart_the_clock_runs_from_ready_or_login_or_no_show() {
    let table = || {
        Table::resumed(&progress(&[
            ("a1(M)", 7000),
            ("b1(p)", 5000),
            ("c1(g)", 6000),
        ]))
        .unwrap()
    };

    let mut ready = table();
    ready.send(Input::Ready(Seat::First, nonce("x")), 1);
    assert_eq!(
        (ready.referee.on_turn(), ready.clocks(60_000)),
        (None, [6000, 5000])
    );
    ready.send(Input::Ready(Seat::Second, nonce("x")), 60_000);
    assert_eq!(ready.play(Seat::Second, 4, "d1", 61_000), "d1(C) 4000");

    let mut slow = table();
    slow.send(Input::Login(Seat::Second), 1000);
    slow.send(Input::Login(Seat::Second), 20_000);
    assert_eq!(slow.play(Seat::Second, 4, "d1", 32_000), "d1(C) 4000");

    let mut absent = table();
    absent.send(Input::Login(Seat::First), 0);
    assert_eq!(absent.send(Input::Tick, NO_SHOW_MS + 4999), "");
    assert_eq!(
        absent.send(Input::Tick, NO_SHOW_MS + 5000),
        "1-0 by timeout"
    );
}

#[test]
fn damaged_progress_is_refused() {
    assert_eq!(
        Table::resumed(&progress(&[("a1(K)", 1)])).err(),
        Some(ResumeError::WrongFlip(1))
    );
    assert!(matches!(
        Table::resumed(&progress(&[("a1-a2", 1)])),
        Err(ResumeError::Illegal(1, _))
    ));
}
