//! Many cheap players on one thread. They search each line for its fields, and parse no JSON.

use std::cell::{Cell, RefCell};
use std::io;
use std::rc::Rc;
use std::time::{Duration, Instant};

use banqi_rules::{Action, Position};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::net::TcpStream;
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
    pub(super) async fn connect(self: &Rc<Self>, address: &str, name: &str) {
        let socket = TcpStream::connect(address).await.unwrap();
        socket.set_nodelay(true).unwrap();
        let mut socket = BufReader::with_capacity(1024, socket);

        let hello = format!("{{\"type\":\"hello\",\"protocol\":1,\"name\":\"{name}\"}}\n");
        socket.write_all(hello.as_bytes()).await.unwrap();
        if self.is_refereed {
            // Waiting for the welcome keeps within the limit on connections that are not logged in.
            socket.fill_buf().await.unwrap();
        }

        let player = Player {
            socket,
            bots: Rc::clone(self),
            position: Position::START,
            clock_ms: 0.0,
            thought: None,
        };
        tokio::task::spawn_local(player.play());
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
    socket: BufReader<TcpStream>,
    bots: Rc<Bots>,
    position: Position,
    clock_ms: f64,
    /// How long it took for the move that it has sent, until that is announced.
    thought: Option<Duration>,
}

impl Player {
    async fn play(mut self) -> io::Result<()> {
        let mut may_start = self.bots.may_start.subscribe();
        may_start.wait_for(|&may_start| may_start).await.unwrap();

        let mut line = String::new();
        while self.socket.read_line(&mut line).await? > 0 {
            match value_after(&line, "\"type\":\"") {
                "game_start" => self.get_ready(&line).await?,
                "your_turn" => self.take_turn(&line).await?,
                "moved" => self.follow_ply(&line),
                "game_end" => self.bots.count_ending(&line),
                "paused" => self.bots.pauses_heard.update(|count| count + 1),
                "error" => panic!("{line}"),
                _ => {}
            }
            line.clear();
        }
        Ok(())
    }

    async fn get_ready(&mut self, line: &str) -> io::Result<()> {
        self.position = Position::START;
        self.clock_ms = value_after(line, "\"first_ms\":").parse().unwrap();
        self.thought = None;

        let game: u32 = value_after(line, "\"game\":").parse().unwrap();
        if !self.bots.thinking.is_zero() {
            // The games start spread over one turn, so that their moves do not all come at once.
            let share = (f64::from(game) * GOLDEN_RATIO).fract();
            sleep(self.bots.thinking.mul_f64(share)).await;
        }

        let ready = format!("{{\"type\":\"ready\",\"game\":{game}}}\n");
        self.socket.write_all(ready.as_bytes()).await
    }

    async fn take_turn(&mut self, line: &str) -> io::Result<()> {
        let started = Instant::now();
        if !self.bots.thinking.is_zero() {
            sleep(self.bots.thinking).await;
        }
        let game = value_after(line, "\"game\":");
        let ply = value_after(line, "\"ply\":");
        let action = choose(&self.position);
        self.thought = Some(started.elapsed());

        let answer =
            format!("{{\"type\":\"move\",\"game\":{game},\"ply\":{ply},\"move\":\"{action}\"}}\n");
        self.socket.write_all(answer.as_bytes()).await
    }

    fn follow_ply(&mut self, line: &str) {
        if self.bots.is_refereed {
            let ply = value_after(line, "\"move\":\"").parse().unwrap();
            self.position = self.position.play(ply).unwrap();
        }
        let Some(thought) = self.thought.take() else {
            return;
        };

        let is_first = value_after(line, "\"ply\":").ends_with(['1', '3', '5', '7', '9']);
        let own_clock = if is_first {
            "\"first_ms\":"
        } else {
            "\"second_ms\":"
        };
        let left_ms: f64 = value_after(line, own_clock).parse().unwrap();
        let charged_ms = self.clock_ms - left_ms;
        self.clock_ms = left_ms;
        self.bots
            .count_ply(charged_ms - thought.as_secs_f64() * 1000.0);
    }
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
