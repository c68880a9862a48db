//! Keeping each game's engines to a core of their own.

use crate::support::{Process, Sandbox};

#[cfg(target_os = "linux")]
#[test]
fn an_engine_runs_on_the_one_core_that_its_log_names() {
    let sandbox = Sandbox::with_mock();
    let engine = "['sh', '-c', 'grep Cpus_allowed_list /proc/self/status >&2; exec ./mock mgtp']";
    sandbox.write(
        "tournament.toml",
        format!(
            "name = 'T'\npin = true\ncycles = 3\nrules.no_progress = 4\ndurability = 'game'
            player = [{{name = 'a', command = {engine}}}, {{name = 'b', command = {engine}}}]"
        ),
    );
    let ran = sandbox.run("run");
    assert_eq!(sandbox.reasons(), ["board"; 6], "{ran:#?}");

    for game in 1..=6 {
        let [a, b] = ["a", "b"].map(|player| {
            let log = |kind| sandbox.read_text(&format!("banqi-logs/T/{game}-{player}.{kind}"));
            let allowed = log("stderr.log");
            let core: usize = allowed.split_whitespace().nth(1).unwrap().parse().unwrap();
            assert!(log("log").contains(&format!("# pinned to core {core}\n")));
            core
        });
        assert_eq!(a, b, "game {game}");
    }
}

#[test]
fn pinning_that_cannot_be_done_is_refused_before_play() {
    let sandbox = Sandbox::with_mock();
    let mut command = sandbox.command("match --pin --concurrency 100000");
    command.args(["mgtp:./mock mgtp", "bot:random"]);
    let ran = Process::spawn(&mut command).wait();

    let mend = if cfg!(target_os = "linux") {
        "lower `concurrency`"
    } else {
        "only on Linux"
    };
    ran.assert_fails(1, mend);
}
