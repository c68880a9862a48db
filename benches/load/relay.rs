//! The floor: it passes each move to both players in lines of the usual size, and judges nothing.

use std::cell::Cell;
use std::rc::Rc;
use std::time::Instant;

use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::net::TcpSocket;
use tokio::net::tcp::{OwnedReadHalf, OwnedWriteHalf};

/// Serves pairs of connections, in the order in which they come, until it is killed.
pub(crate) fn run() {
    super::block_on(async {
        let socket = TcpSocket::new_v4().unwrap();
        socket.bind("127.0.0.1:0".parse().unwrap()).unwrap();
        let listener = socket.listen(4096).unwrap();
        eprintln!("Listening on {}", listener.local_addr().unwrap());
        for game in 1.. {
            let accept = async || {
                let (socket, _) = listener.accept().await.unwrap();
                socket.set_nodelay(true).unwrap();
                socket.into_split()
            };
            let (first, second) = (accept().await, accept().await);
            let table = Rc::new(Table {
                writers: [first.1, second.1],
                since: Cell::new(Instant::now()),
                game,
            });
            tokio::task::spawn_local(listen(first.0, 0, Rc::clone(&table)));
            tokio::task::spawn_local(listen(second.0, 1, table));
        }
    });
}

struct Table {
    game: u32,
    writers: [OwnedWriteHalf; 2],
    since: Cell<Instant>,
}

async fn listen(reader: OwnedReadHalf, seat: usize, table: Rc<Table>) -> std::io::Result<()> {
    let (mut reader, mut line, mut left) = (
        BufReader::with_capacity(512, reader),
        Vec::new(),
        9_000_000.0,
    );
    let (game, own, other) = (table.game, &table.writers[seat], &table.writers[1 - seat]);
    // Only the mover's clock is read from `moved`, and the digits of the time left are filled in.
    let moved = format!(
        "{{\"type\":\"moved\",\"game\":{game},\"ply\":{},\"move\":\"a1-a2\",\"clock\":{{\"first_ms\":9000000,\"second_ms\":9000000}}}}\n",
        seat + 1
    );
    let turn = format!(
        "{{\"type\":\"your_turn\",\"game\":{game},\"ply\":0,\"color\":\"red\",\"position\":\"1n2/XXM1/1P2/GNk1/1g2/pp2/m1X1/pR1g r Krp\",\"clock\":{{\"first_ms\":9000000,\"second_ms\":9000000}}}}\n"
    );
    let digits = moved.match_indices("9000000").nth(seat).unwrap().0;
    let (mut both, length) = ((moved.clone() + &turn).into_bytes(), moved.len());
    reader.read_until(b'\n', &mut line).await?;
    own.writable().await?;
    own.try_write(
        format!("{{\"type\":\"game_start\",\"game\":{game},\"clock\":{{\"first_ms\":9000000}}}}\n")
            .as_bytes(),
    )?;
    reader.read_until(b'\n', &mut line).await?;
    if seat == 0 {
        table.since.set(Instant::now());
        own.try_write(turn.as_bytes())?;
    }
    while reader.read_until(b'\n', &mut line).await? > 0 {
        line.clear();
        let now = Instant::now();
        left -= (now - table.since.replace(now)).as_secs_f64() * 1000.0;
        std::io::Write::write_fmt(
            &mut &mut both[digits..digits + 7],
            format_args!("{:7}", left as u32),
        )?;
        other.try_write(&both)?;
        own.try_write(&both[..length])?;
    }
    Ok(())
}
