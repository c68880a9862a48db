//! A tournament of honest bots, beside the worst neighbours that a server can have.

use std::io::{Read, Write};
use std::net::{Shutdown, TcpStream};
use std::thread;

use super::{Peer, Sandbox, Server, raise_file_limit};

const HONEST: &str = "name = 'Honest'
start = 'manual'
player = [{name = 'a'}, {name = 'b'}, {name = 'c', bot = 'greedy'}]";
/// It is stored first, so the game 1 that its players flood is their own.
const HOSTILE: &str = "name = 'Hostile'
player = [{name = 'flooder'}, {name = 'deaf'}]";
const IDLE_CONNECTIONS: usize = 1000;

/// Plays the tournament `Honest` with these settings. It calls `look` with the server before the
/// siege, and again at its height.
pub(crate) fn besieged_tournament(settings: &str, mut look: impl FnMut(&Server)) -> Sandbox {
    raise_file_limit();
    let sandbox = Sandbox::new();
    sandbox.write("honest.toml", format!("{settings}\n{HONEST}"));
    sandbox.write("hostile.toml", HOSTILE);
    let server = sandbox.serve_many("hostile.toml honest.toml");
    look(&server);

    let idle: Vec<_> = (0..IDLE_CONNECTIONS)
        .map(|_| hold_a_long_line(&server))
        .collect();
    let flooder = Peer::login(&server.address, "flooder").into_socket();
    let deaf = Peer::login(&server.address, "deaf").into_socket();
    let bots = ["a", "b"].map(|name| {
        let address = &server.address;
        sandbox.spawn(&format!("bot greedy --name {name} --connect {address}"))
    });

    // The threads end when their sockets are shut down, or when the server is gone.
    flood(flooder.try_clone().unwrap());
    flood(deaf.try_clone().unwrap());
    let mut replies = flooder.try_clone().unwrap();
    thread::spawn(move || std::io::copy(&mut replies, &mut std::io::sink()));

    server.admin(&sandbox, "start --tournament Honest").ok();
    // The bots leave when the tournament ends.
    for bot in bots {
        bot.wait().ok();
    }

    look(&server);

    for socket in [flooder, deaf] {
        let _ = socket.shutdown(Shutdown::Both);
    }
    for socket in idle {
        assert_not_evicted(socket);
    }
    sandbox
}

/// Makes the server hold nearly as long a line as it will.
fn hold_a_long_line(server: &Server) -> TcpStream {
    let mut socket = TcpStream::connect(&server.address).unwrap();
    socket.write_all(&vec![b'x'; 60_000]).unwrap();
    socket
}

fn flood(mut socket: TcpStream) {
    let lines = b"{\"type\":\"ping\"}\n{\"type\":\"move\",\"game\":1,\"ply\":9,\"move\":\"a1\"}\n";
    let burst = lines.repeat(1000);
    thread::spawn(move || (0..100_000).try_for_each(|_| socket.write_all(&burst)));
}

fn assert_not_evicted(mut socket: TcpStream) {
    socket.set_nonblocking(true).unwrap();
    let mut told = String::new();
    let _ = socket.read_to_string(&mut told);
    assert!(!told.contains("too many"), "an idle connection was evicted");
}
