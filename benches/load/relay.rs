//! The least that any server must do. It passes each move to both players in lines of the usual
//! size, and judges and stores nothing.

use std::cell::Cell;
use std::io::{self, Write};
use std::rc::Rc;
use std::time::Instant;

use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::net::tcp::{OwnedReadHalf, OwnedWriteHalf};
use tokio::net::{TcpListener, TcpSocket};

use super::machine::block_on;

/// Each player's time at the start. A clock is always written with as many digits.
const FULL_CLOCK: &str = "9000000";
const POSITION: &str = "1n2/XXM1/1P2/GNk1/1g2/pp2/m1X1/pR1g r Krp";

struct Game {
    id: u32,
    /// In the order of the seats.
    writers: [OwnedWriteHalf; 2],
    turn_started: Cell<Instant>,
}

/// Serves pairs of connections, in the order in which they come, until it is killed.
pub(crate) fn run() {
    block_on(async {
        let socket = TcpSocket::new_v4().unwrap();
        socket.bind("127.0.0.1:0".parse().unwrap()).unwrap();
        let listener = socket.listen(4096).unwrap();
        eprintln!("Listening on {}", listener.local_addr().unwrap());

        for id in 1.. {
            let (first_reader, first_writer) = accept(&listener).await;
            let (second_reader, second_writer) = accept(&listener).await;
            let game = Rc::new(Game {
                id,
                writers: [first_writer, second_writer],
                turn_started: Cell::new(Instant::now()),
            });
            tokio::task::spawn_local(serve(first_reader, 0, Rc::clone(&game)));
            tokio::task::spawn_local(serve(second_reader, 1, game));
        }
    });
}

async fn accept(listener: &TcpListener) -> (OwnedReadHalf, OwnedWriteHalf) {
    let (socket, _) = listener.accept().await.unwrap();
    socket.set_nodelay(true).unwrap();
    socket.into_split()
}

async fn serve(reader: OwnedReadHalf, seat: usize, game: Rc<Game>) -> io::Result<()> {
    let own = &game.writers[seat];
    let opponent = &game.writers[1 - seat];
    let mut reader = BufReader::with_capacity(512, reader);
    let mut line = Vec::new();

    let clock = format!(r#""clock":{{"first_ms":{FULL_CLOCK},"second_ms":{FULL_CLOCK}}}"#);
    let message = |kind: &str, fields: &str| {
        format!("{{\"type\":\"{kind}\",\"game\":{},{fields}}}\n", game.id)
    };
    let moved = message(
        "moved",
        &format!(r#""ply":{},"move":"a1-a2",{clock}"#, seat + 1),
    );
    let your_turn = message(
        "your_turn",
        &format!(r#""ply":0,"color":"red","position":"{POSITION}",{clock}"#),
    );

    // The player's `hello` is answered with a game, and its `ready` with the first turn.
    reader.read_until(b'\n', &mut line).await?;
    own.writable().await?;
    own.try_write(message("game_start", &clock).as_bytes())?;
    reader.read_until(b'\n', &mut line).await?;
    if seat == 0 {
        game.turn_started.set(Instant::now());
        own.try_write(your_turn.as_bytes())?;
    }

    // A player reads only its own clock from `moved`, so only those digits are filled in.
    let (digits_start, _) = moved.match_indices(FULL_CLOCK).nth(seat).unwrap();
    let mut moved_and_turn = format!("{moved}{your_turn}").into_bytes();
    let mut left_ms: f64 = FULL_CLOCK.parse().unwrap();
    while reader.read_until(b'\n', &mut line).await? > 0 {
        line.clear();
        let now = Instant::now();
        left_ms -= (now - game.turn_started.replace(now)).as_secs_f64() * 1000.0;

        let mut digits = &mut moved_and_turn[digits_start..][..FULL_CLOCK.len()];
        write!(digits, "{:7}", left_ms as u32)?;
        opponent.try_write(&moved_and_turn)?;
        own.try_write(&moved_and_turn[..moved.len()])?;
    }
    Ok(())
}
