//! A tournament of honest bots, beside the worst neighbours that a server can have.

use std::io::{Read, Write};
use std::net::{Shutdown, TcpStream};
use std::thread::Scope;

use super::{Peer, Sandbox, Server};

const FILE: &str = "name = 'T'\nclock = '10s'\nno_show = '1s'\nstart = 'manual'\ncycles = 3\nplayer = [\
    {name = 'a'}, {name = 'b'}, {name = 'c', bot = 'greedy'}, {name = 'flooder'}, {name = 'deaf'}]";
const IDLE: usize = 1000;

/// Plays it, calling `look` with the server before the siege, and again at its height.
pub(crate) fn besieged_tournament(mut look: impl FnMut(&Server)) -> Sandbox {
    super::raise_file_limit();
    let sandbox = Sandbox::with_tournament(FILE);
    let mut server = sandbox.serve_many("tournament.toml");
    look(&server);
    let connect = || TcpStream::connect(&server.address).unwrap();
    let mut idle: Vec<_> = (0..IDLE).map(|_| connect()).collect();
    // Each makes the server hold as long a line as it will.
    for socket in &mut idle {
        socket.write_all(&vec![b'x'; 60_000]).unwrap();
    }
    let hostile = [("flooder", true), ("deaf", false)]
        .map(|(name, reads)| (Peer::login(&server.address, name).into_socket(), reads));
    let bots = ["a", "b"].map(|name| {
        sandbox.spawn(&format!(
            "bot greedy --name {name} --connect {}",
            server.address
        ))
    });
    std::thread::scope(|scope| {
        for (socket, reads) in &hostile {
            flood(scope, socket, *reads);
        }
        server.admin(&sandbox, "start").ok();
        server.process.hear("finished");
        look(&server);
        for (socket, _) in &hostile {
            let _ = socket.shutdown(Shutdown::Both);
        }
    });
    for bot in bots {
        bot.wait().ok();
    }
    for mut socket in idle {
        socket.set_nonblocking(true).unwrap();
        let mut told = String::new();
        let _ = socket.read_to_string(&mut told);
        assert!(!told.contains("too many"), "an idle connection was evicted");
    }
    sandbox
}

fn flood<'a>(scope: &'a Scope<'a, '_>, mut socket: &'a TcpStream, reads: bool) {
    let lines = b"{\"type\":\"ping\"}\n{\"type\":\"move\",\"game\":1,\"ply\":9,\"move\":\"a1\"}\n"
        .repeat(1000);
    scope.spawn(move || (0..100_000).try_for_each(|_| socket.write_all(&lines)));
    if reads {
        scope.spawn(move || std::io::copy(&mut socket, &mut std::io::sink()));
    }
}
