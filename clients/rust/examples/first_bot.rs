use banqi_client::{Bot, Decision, Turn};

struct Eager;

impl Bot for Eager {
    fn choose(&mut self, turn: &Turn) -> Decision {
        // Captures come first in the list.
        Decision::play(turn.position().legal_actions()[0])
    }
}

fn main() -> std::process::ExitCode {
    banqi_client::main(|| Eager)
}
