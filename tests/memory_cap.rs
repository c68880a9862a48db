//! The cap on an engine's memory. The mock that eats holds 128 MiB, and then hangs.

use crate::support::{PROTOCOLS, Sandbox};

const BREACH: &str = "the engine was killed for using more than its 64.0 MiB of memory";

#[test]
fn a_breach_is_a_crash_that_names_its_cause_in_every_dialect() {
    for protocol in PROTOCOLS {
        let sandbox = Sandbox::with_mock();
        let ran = sandbox.try_mock(protocol, "eat=move", "--memory 64MiB");

        assert_eq!(sandbox.reasons(), ["crash"; 2], "{ran:#?}");
        assert_eq!(sandbox.games()[0]["note"], BREACH);
        assert!(ran.stderr.contains("smaller tables"), "{ran:#?}");
        assert!(!ran.stderr.contains("longer clock"), "{ran:#?}");
    }
}

#[test]
fn memory_that_is_only_reserved_does_not_count() {
    let sandbox = Sandbox::with_mock();
    // Both engines run at once, so the modest one is measured whenever the greedy one is.
    sandbox.write(
        "tournament.toml",
        "name = 'T'\nmemory = '64MiB'\nconcurrency = 1\nplayer = [
            {name = 'modest', command = ['./mock', 'mgtp', 'gigabyte']},
            {name = 'greedy', command = ['./mock', 'mgtp', 'eat=move']},
        ]",
    );
    let ran = sandbox.run("run");

    assert_eq!(sandbox.reasons(), ["crash"; 2], "{ran:#?}");
    assert_eq!(
        ran.stderr.matches("greedy lost game").count(),
        2,
        "{ran:#?}"
    );
}

#[cfg(unix)]
#[test]
fn a_players_own_cap_holds_and_counts_its_children() {
    let sandbox = Sandbox::with_mock();
    sandbox.write(
        "tournament.toml",
        "name = 'T'\nmemory = '8GiB'\nplayer = [
            {name = 'e', command = ['sh', '-c', './mock mgtp eat=move; true'], memory = '64MiB'},
            {name = 'r', bot = 'random'},
        ]",
    );
    let ran = sandbox.run("run");
    assert_eq!(sandbox.games()[0]["note"], BREACH, "{ran:#?}");
}

#[test]
fn a_cap_without_a_unit_is_refused() {
    let sandbox = Sandbox::with_tournament(
        "name = 'T'\nmemory = '512'\nplayer = [{name = 'a'}, {name = 'b'}]",
    );
    let ran = sandbox.run("run");
    ran.assert_fails(
        1,
        "tournament.toml:2: memory: write a size of at least 1MiB",
    );
}
