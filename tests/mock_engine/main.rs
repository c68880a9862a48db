//! An engine for the tests: `mock_engine PROTOCOL [QUIRK[=VALUE]…]`.
//!
//! It shares no code with the bridge, keeps its own board from what it is told, and panics on
//! anything that a real engine might not survive.

#![allow(clippy::unwrap_used)]

mod banqi;
mod board;
mod engine;
mod file;
mod mgtp;
mod quirks;
mod socket;
mod uci;
mod wakasagi;

use crate::engine::Engine;
use crate::quirks::Quirks;

fn main() {
    std::panic::set_hook(Box::new(|panic| eprintln!("{panic}")));
    let args: Vec<_> = std::env::args().skip(1).collect();
    let mut engine = Engine::new(Quirks::new(&args));

    match args[0].as_str() {
        "mgtp" => mgtp::serve(&mut engine),
        "socket-numeric" | "socket-text" => socket::serve(&mut engine, &args),
        "wakasagi" => wakasagi::serve(&mut engine),
        "uci" => uci::serve(&mut engine),
        "file" => file::serve(&mut engine),
        "banqi" => banqi::serve(&mut engine),
        "helper" => quirks::help(&args[1]),
        other => panic!("no protocol {other}"),
    }
}
