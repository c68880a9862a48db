use banqi_client::{Bot, Decision, Turn};

struct Eager;

impl Bot for Eager {
    fn choose(&mut self, turn: &Turn) -> Decision {
        // Captures come first in the list, and flips last.
        let actions = turn.position().legal_actions();
        let captures = turn.position().legal_captures();
        Decision::play(*captures.first().unwrap_or(&actions[actions.len() - 1]))
    }
}

fn main() -> std::process::ExitCode {
    banqi_client::main(|| Eager)
}
