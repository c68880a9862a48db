//! Many cheap players on one thread. They search each line for its fields, and parse no JSON.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::io;
use std::rc::Rc;
use std::time::{Duration, Instant};

use banqi_rules::{Action, Position};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::net::TcpStream;
use tokio::net::tcp::{OwnedReadHalf, OwnedWriteHalf};
use tokio::sync::watch;
use tokio::time::sleep;

/// The fractions of its multiples are spread evenly.
const GOLDEN_RATIO: f64 = 0.618_033_988_7;

/// The settings and the counts that the players share.
#[derive(Default)]
pub(super) struct Bots {
    thinking: Duration,
    /// The relay knows no rules, so its players keep no board.
    is_refereed: bool,
    may_start: watch::Sender<bool>,
    plies: Cell<u64>,
    /// Each ending is heard by two players.
    endings_heard: Cell<u64>,
    timeouts_heard: Cell<u64>,
    pauses_heard: Cell<u64>,
    /// Milliseconds charged beyond thinking, while they are being kept.
    overcharges: RefCell<Option<Vec<f64>>>,
}

impl Bots {
    pub(super) fn new(thinking: Duration, is_refereed: bool) -> Self {
        Self {
            thinking,
            is_refereed,
            ..Self::default()
        }
    }

    /// Logs one more player in. It answers nothing until [`Bots::start`].
    pub(super) async fn connect(self: &Rc<Self>, address: &str, name: &str, max_games: usize) {
        let socket = TcpStream::connect(address).await.unwrap();
        socket.set_nodelay(true).unwrap();
        let (reader, mut writer) = socket.into_split();
        let mut reader = BufReader::with_capacity(1024, reader);

        let hello = format!(
            "{{\"type\":\"hello\",\"protocol\":1,\"name\":\"{name}\",\"max_games\":{max_games}}}\n"
        );
        writer.write_all(hello.as_bytes()).await.unwrap();
        if self.is_refereed {
            // Waiting for the welcome keeps within the limit on connections that are not logged in.
            reader.fill_buf().await.unwrap();
        }

        let player = Player {
            writer,
            bots: Rc::clone(self),
            boards: RefCell::default(),
        };
        tokio::task::spawn_local(Rc::new(player).play(reader));
    }

    pub(super) fn start(&self) {
        self.may_start.send_replace(true);
    }

    pub(super) fn plies(&self) -> u64 {
        self.plies.get()
    }

    pub(super) fn games_ended(&self) -> u64 {
        self.endings_heard.get() / 2
    }

    pub(super) fn timeouts(&self) -> u64 {
        self.timeouts_heard.get() / 2
    }

    pub(super) fn has_been_paused(&self) -> bool {
        self.pauses_heard.get() > 0
    }

    pub(super) fn keep_overcharges(&self) {
        self.overcharges.replace(Some(Vec::new()));
    }

    pub(super) fn take_overcharges(&self) -> Vec<f64> {
        self.overcharges.take().unwrap()
    }

    fn count_ply(&self, overcharge_ms: f64) {
        self.plies.update(|count| count + 1);
        if let Some(overcharges) = &mut *self.overcharges.borrow_mut() {
            overcharges.push(overcharge_ms);
        }
    }

    fn count_ending(&self, line: &str) {
        self.endings_heard.update(|count| count + 1);
        if line.contains("\"timeout\"") {
            self.timeouts_heard.update(|count| count + 1);
        }
    }
}

struct Player {
    writer: OwnedWriteHalf,
    bots: Rc<Bots>,
    /// Its open games, by number.
    boards: RefCell<HashMap<u32, Board>>,
}

struct Board {
    position: Position,
    clock_ms: f64,
    /// How long the player took for the move that it has sent, until that is announced.
    thought: Option<Duration>,
}

impl Player {
    async fn play(self: Rc<Self>, mut reader: BufReader<OwnedReadHalf>) -> io::Result<()> {
        let mut may_start = self.bots.may_start.subscribe();
        may_start.wait_for(|&may_start| may_start).await.unwrap();

        let mut line = String::new();
        while reader.read_line(&mut line).await? > 0 {
            match value_after(&line, "\"type\":\"") {
                "game_start" => self.get_ready(&line),
                "your_turn" => self.take_turn(&line),
                "moved" => self.follow_ply(&line),
                "game_end" => {
                    self.boards.borrow_mut().remove(&game_of(&line));
                    self.bots.count_ending(&line);
                }
                "paused" => self.bots.pauses_heard.update(|count| count + 1),
                "error" => panic!("{line}"),
                _ => {}
            }
            line.clear();
        }
        Ok(())
    }

    fn get_ready(self: &Rc<Self>, line: &str) {
        let game = game_of(line);
        let board = Board {
            position: Position::START,
            clock_ms: value_after(line, "\"first_ms\":").parse().unwrap(),
            thought: None,
        };
        self.boards.borrow_mut().insert(game, board);

        // The games start spread over one turn, so that their moves do not all come at once.
        let share = (f64::from(game) * GOLDEN_RATIO).fract();
        self.answer_after(self.bots.thinking.mul_f64(share), move |_| {
            format!("{{\"type\":\"ready\",\"game\":{game}}}\n")
        });
    }

    fn take_turn(self: &Rc<Self>, line: &str) {
        let started = Instant::now();
        let game = game_of(line);
        let ply: usize = value_after(line, "\"ply\":").parse().unwrap();

        self.answer_after(self.bots.thinking, move |player| {
            let mut boards = player.boards.borrow_mut();
            let board = boards.get_mut(&game).unwrap();
            let action = choose(&board.position);
            board.thought = Some(started.elapsed());
            format!("{{\"type\":\"move\",\"game\":{game},\"ply\":{ply},\"move\":\"{action}\"}}\n")
        });
    }

    /// The player goes on reading meanwhile, since it may have other games.
    fn answer_after(
        self: &Rc<Self>,
        delay: Duration,
        line: impl FnOnce(&Self) -> String + 'static,
    ) {
        // A socket has room for far more than the answers that a player can owe.
        let answer = |player: &Self| drop(player.writer.try_write(line(player).as_bytes()));
        if delay.is_zero() {
            return answer(self);
        }
        let player = Rc::clone(self);
        tokio::task::spawn_local(async move {
            sleep(delay).await;
            answer(&player);
        });
    }

    fn follow_ply(&self, line: &str) {
        let mut boards = self.boards.borrow_mut();
        let board = boards.get_mut(&game_of(line)).unwrap();
        if self.bots.is_refereed {
            let ply = value_after(line, "\"move\":\"").parse().unwrap();
            board.position = board.position.play(ply).unwrap();
        }
        let Some(thought) = board.thought.take() else {
            return;
        };

        let is_first = value_after(line, "\"ply\":").ends_with(['1', '3', '5', '7', '9']);
        let own_clock = if is_first {
            "\"first_ms\":"
        } else {
            "\"second_ms\":"
        };
        let left_ms: f64 = value_after(line, own_clock).parse().unwrap();
        let charged_ms = board.clock_ms - left_ms;
        board.clock_ms = left_ms;
        self.bots
            .count_ply(charged_ms - thought.as_secs_f64() * 1000.0);
    }
}

fn game_of(line: &str) -> u32 {
    value_after(line, "\"game\":").parse().unwrap()
}

/// The number or the text that follows `key` in a line of JSON.
pub(super) fn value_after<'a>(line: &'a str, key: &str) -> &'a str {
    let (_, rest) = line.split_once(key).unwrap();
    let end = rest.find([',', '"', '}']).unwrap();
    rest[..end].trim_start()
}

/// A capture, or else any legal action.
pub(super) fn choose(position: &Position) -> Action {
    if let Some(&capture) = position.legal_captures().first() {
        return capture;
    }
    let actions = position.legal_actions();
    actions[rand::random_range(0..actions.len())]
}
