//! Many cheap players on one thread.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::time::{Duration, Instant};

use banqi_rules::{Action, Position};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::net::TcpStream;
use tokio::sync::watch;
use tokio::time::sleep;

/// What the players share.
#[derive(Default)]
pub(super) struct Crowd {
    pub(super) thinking: Duration,
    /// The relay knows no rules, so its players keep no board.
    pub(super) is_refereed: bool,
    pub(super) has_gathered: watch::Sender<bool>,
    pub(super) plies: Cell<u64>,
    /// Each is counted by both its players.
    pub(super) endings: Cell<u64>,
    pub(super) timeouts: Cell<u64>,
    /// Milliseconds charged beyond thinking, while they are being kept.
    pub(super) overcharges: RefCell<Option<Vec<f64>>>,
}

fn after<'a>(line: &'a str, key: &str) -> &'a str {
    let rest = line.split_once(key).unwrap().1;
    rest[..rest.find([',', '"', '}']).unwrap()].trim_start()
}

pub(super) async fn join(address: &str, tournament: usize, player: usize, crowd: Rc<Crowd>) {
    let socket = TcpStream::connect(address).await.unwrap();
    socket.set_nodelay(true).unwrap();
    let mut socket = BufReader::with_capacity(1024, socket);
    let hello =
        format!("{{\"type\":\"hello\",\"protocol\":1,\"name\":\"p{tournament}-{player}\"}}\n");
    socket.write_all(hello.as_bytes()).await.unwrap();
    if crowd.is_refereed {
        socket.fill_buf().await.unwrap();
    }
    tokio::task::spawn_local(play(socket, crowd));
}

async fn play(mut socket: BufReader<TcpStream>, crowd: Rc<Crowd>) -> std::io::Result<()> {
    let (mut line, mut position, mut clock, mut thought) =
        (String::new(), Position::START, 0.0, None);
    let _ = crowd
        .has_gathered
        .subscribe()
        .wait_for(|&has_gathered| has_gathered)
        .await;
    loop {
        line.clear();
        if socket.read_line(&mut line).await? == 0 {
            return Ok(());
        }
        match after(&line, "\"type\":\"") {
            "game_start" => {
                (position, clock, thought) = (
                    Position::START,
                    after(&line, "\"first_ms\":").parse().unwrap(),
                    None,
                );
                let game: u32 = after(&line, "\"game\":").parse().unwrap();
                if !crowd.thinking.is_zero() {
                    // The golden ratio spreads the starts evenly over one turn.
                    sleep(
                        crowd
                            .thinking
                            .mul_f64((f64::from(game) * 0.618_033_988_7).fract()),
                    )
                    .await;
                }
                socket
                    .write_all(format!("{{\"type\":\"ready\",\"game\":{game}}}\n").as_bytes())
                    .await?;
            }
            "your_turn" => {
                let began = Instant::now();
                if !crowd.thinking.is_zero() {
                    sleep(crowd.thinking).await;
                }
                let (game, ply, action) = (
                    after(&line, "\"game\":"),
                    after(&line, "\"ply\":"),
                    choose(&position),
                );
                thought = Some(began.elapsed());
                socket.write_all(format!("{{\"type\":\"move\",\"game\":{game},\"ply\":{ply},\"move\":\"{action}\"}}\n").as_bytes()).await?;
            }
            "moved" => {
                if crowd.is_refereed {
                    position = position
                        .play(after(&line, "\"move\":\"").parse().unwrap())
                        .unwrap();
                }
                let Some(thought) = thought.take() else {
                    continue;
                };
                let is_first = after(&line, "\"ply\":").ends_with(['1', '3', '5', '7', '9']);
                let left: f64 = after(
                    &line,
                    if is_first {
                        "\"first_ms\":"
                    } else {
                        "\"second_ms\":"
                    },
                )
                .parse()
                .unwrap();
                let charged = std::mem::replace(&mut clock, left) - left;
                crowd
                    .overcharges
                    .borrow_mut()
                    .iter_mut()
                    .for_each(|all| all.push(charged - thought.as_secs_f64() * 1000.0));
                crowd.plies.update(|plies| plies + 1);
            }
            "game_end" => {
                crowd.endings.update(|endings| endings + 1);
                crowd
                    .timeouts
                    .update(|timeouts| timeouts + u64::from(line.contains("\"timeout\"")));
            }
            "error" => panic!("{line}"),
            _ => {}
        }
    }
}

/// A capture, or else anything.
fn choose(position: &Position) -> Action {
    let actions = position.legal_actions();
    position
        .legal_captures()
        .first()
        .copied()
        .unwrap_or_else(|| actions[rand::random_range(0..actions.len())])
}
