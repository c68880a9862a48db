//! `banqi match --share`.

use crate::support::{Json, Process, Sandbox, wait_until};

const SHARED: &str = "match bot:greedy bot:random --share --tournament T";

#[cfg(unix)]
#[test]
#[ignore = "needs PostgreSQL"]
fn each_pair_counts_once_whatever_becomes_of_the_workers_and_the_database() {
    crate::support::troubled_match(2000);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn all_workers_stop_at_the_same_verdict() {
    let sandbox = Sandbox::with_postgres();
    let workers = ["a", "b", "c"]
        .map(|name| sandbox.spawn(&format!("{SHARED} --sprt 0,10 --worker {name} --json")));
    let [first, others @ ..] = workers.map(|worker| worker.wait().json());

    assert_eq!(first["verdict"], "accepted");
    assert_eq!(others, [first.clone(), first.clone()]);
    assert_eq!(
        first["workers"].total("games"),
        sandbox.games().len() as u64
    );
    assert_eq!(sandbox.count("SELECT count(*) FROM claims"), 0);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_seeded_match_has_the_games_that_it_would_have_unshared_and_can_be_made_longer() {
    let sandbox = Sandbox::with_postgres();
    sandbox.run(&format!("{SHARED} --seed 3 --games 4")).ok();
    let text = sandbox
        .run(&format!("{SHARED} --seed 3 --games 10 --worker late"))
        .ok();
    assert!(text.contains("late"), "{text}");

    let alone = Sandbox::new();
    alone
        .run("match bot:greedy bot:random --tournament T --seed 3 --games 10")
        .ok();
    let [shared, unshared] = [sandbox, alone].map(|own| own.run("games --json").json());
    assert_eq!(shared.items().len(), 10);
    for field in ["first", "result", "plies"] {
        assert_eq!(shared.each(field), unshared.each(field));
    }
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_worker_that_differs_is_refused_with_the_difference() {
    let sandbox = Sandbox::with_postgres();
    sandbox.install_mock("mock");
    sandbox.write("weights", "1");
    let join = |flags: &str| {
        let arguments = format!("match --share --tournament T {flags}");
        sandbox.run_with(&arguments, &["mgtp:./mock mgtp weights", "bot:random"])
    };
    join("--games 4 --clock 60s").ok();

    join("--games 2 --clock 60s").assert_fails(1, "games is now 2, but was 4");
    join("--games 4 --clock 90s").assert_fails(1, "clock is now");
    sandbox.write("weights", "2");
    join("--games 4 --clock 60s").assert_fails(1, "has other contents");
    sandbox
        .run(&format!(
            "{SHARED} --games 4 --clock 60s --names mock,random"
        ))
        .assert_fails(1, "mock");
    assert_eq!(sandbox.games().len(), 4);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_match_is_shared_from_its_start_or_not_at_all() {
    let sandbox = Sandbox::with_postgres();
    let play = |flags| sandbox.run(&format!("match bot:greedy bot:random {flags}"));
    play("--games 2 --tournament alone").ok();
    play("--games 2 --tournament shared --share").ok();

    play("--games 4 --tournament alone --share").assert_fails(1, "begun without --share");
    play("--games 4 --tournament shared").assert_fails(1, "--share");
    assert_eq!(sandbox.games().len(), 4);
}

/// Returns once the worker has claimed the match's only pair.
#[cfg(unix)]
fn worker_with_a_hanging_engine(sandbox: &Sandbox) -> Process {
    sandbox.install_mock("mock");
    let mut command = sandbox.command("match --share --tournament T --games 2");
    let worker = Process::spawn(command.args(["mgtp:./mock mgtp hang=move", "bot:random"]));
    sandbox.wait_for_file("hanging");
    wait_until("it has the pair", || {
        sandbox.count("SELECT count(*) FROM claims") == 1
    });
    worker
}

#[cfg(unix)]
#[test]
#[ignore = "needs PostgreSQL"]
fn a_worker_that_is_interrupted_gives_its_pairs_back() {
    let sandbox = Sandbox::with_postgres();
    let worker = worker_with_a_hanging_engine(&sandbox);
    worker.interrupt();
    worker.wait().assert_fails(1, "any other workers go on");
    assert_eq!(sandbox.count("SELECT count(*) FROM claims"), 0);
}

#[cfg(unix)]
#[test]
#[ignore = "needs PostgreSQL"]
fn a_worker_that_is_interrupted_while_it_renews_its_claims_gives_them_back_too() {
    let sandbox = Sandbox::with_postgres();
    let worker = worker_with_a_hanging_engine(&sandbox);

    // The next renewal gets as far as its commit, and waits there for the gate.
    sandbox.run_sql("CREATE TABLE gate ()");
    let gate = sandbox.lock_table("gate");
    sandbox.run_sql(
        "CREATE FUNCTION pass() RETURNS trigger LANGUAGE plpgsql
             AS 'BEGIN DELETE FROM gate; RETURN NULL; END';
         CREATE CONSTRAINT TRIGGER pass AFTER INSERT ON claims
             INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION pass()",
    );
    let waiting = || {
        sandbox.count(
            "SELECT count(*) FROM pg_stat_activity
             WHERE datname = current_database() AND wait_event_type = 'Lock'",
        )
    };
    wait_until("the renewal waits", || waiting() == 1);
    worker.interrupt();
    wait_until("the release waits too", || waiting() == 2);
    drop(gate);

    worker.wait().assert_fails(1, "any other workers go on");
    assert_eq!(sandbox.count("SELECT count(*) FROM claims"), 0);
}

#[cfg(unix)]
#[test]
#[ignore = "needs PostgreSQL"]
fn a_worker_whose_engine_never_moves_leaves_no_trace_in_the_result() {
    let sandbox = Sandbox::with_postgres();
    sandbox.install_mock("mock");
    let work = || {
        let players = ["bot:random", "mgtp:sh -c 'test -e book && ./mock mgtp'"];
        sandbox.run_with("match --share --tournament T --games 4 --json", &players)
    };
    work().assert_fails(1, "before it has made any move on this machine");
    assert_eq!(sandbox.games().len(), 0);
    assert_eq!(sandbox.count("SELECT count(*) FROM claims"), 0);

    sandbox.write("book", "");
    let result = work().json();
    assert_eq!(result["workers"].total("games"), 4);
    assert_eq!(result["workers"].total("faults"), 0);
}

#[test]
fn what_cannot_be_shared_is_refused() {
    let sandbox = Sandbox::new();
    sandbox
        .run(SHARED)
        .assert_fails(1, "--share needs a PostgreSQL");

    let db = "--db postgres://127.0.0.1:1/none";
    sandbox
        .run(&format!("{SHARED} {db} --durability ply"))
        .assert_fails(1, "only whole pairs are stored");
    sandbox
        .run(&format!(
            "match bot:greedy remote:x --share --tournament T {db}"
        ))
        .assert_fails(1, "each machine starts its own players");
    sandbox
        .run(&format!("match bot:greedy bot:random --share {db}"))
        .assert_fails(2, "--tournament");
}
