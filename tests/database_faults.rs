//! A fault of the database either passes, or is reported to all whom it concerns.

use std::time::Duration;

use banqi_rules::Seat;
use serde_json::json;

use crate::support::{Duel, Peer, Proxy, Sandbox, Server, on_both_databases};

on_both_databases!(
    an_act_on_a_damaged_game_is_refused_with_the_cause,
    an_act_that_the_database_refuses_changes_nothing,
    a_tournament_whose_ply_is_refused_is_set_aside,
    an_act_that_waits_for_the_database_is_told_why,
    a_creation_that_the_database_refuses_can_be_sent_again,
);

const OTHER: &str = "name = 'Other'\nplayer = [{name = 'x'}, {name = 'y'}]";

fn an_act_on_a_damaged_game_is_refused_with_the_cause(sandbox: Sandbox) {
    let mut duel = Duel::begin_in(sandbox, "");
    duel.peers.first.send(&json!({"type": "resign", "game": 1}));
    duel.both_expect("game_end");
    duel.both_expect_next_game();
    duel.sandbox
        .run_sql("UPDATE games SET record = '{' WHERE id = 1");

    for act in ["replay 1 --reason test", "adjudicate 1 1-0 --reason test"] {
        duel.admin(act).assert_fails(1, "damaged (game 1:");
    }
    duel.server.process.hear("an act has failed");
    duel.server
        .wait_for_health(200, "an act in Duel failed: the database is damaged");
    assert_eq!(duel.resign_next_game()["reason"], "resignation");
}

fn an_act_that_the_database_refuses_changes_nothing(sandbox: Sandbox) {
    let mut duel = Duel::begin_in(sandbox, "");
    duel.play("a1");
    duel.sandbox.refuse("INSERT ON acts", "1 = 1");

    duel.admin("withdraw A").assert_fails(1, "not this one");
    duel.server.wait_for_health(200, "not this one");
    assert_eq!(duel.play("b1")["ply"], 2);
    assert_eq!(duel.server.status(&duel.sandbox)["games_left"], 2);

    duel.sandbox.stop_refusing();
    duel.admin("withdraw A").ok();
    assert_eq!(duel.sandbox.reasons(), ["forfeit"; 2]);
}

fn a_tournament_whose_ply_is_refused_is_set_aside(sandbox: Sandbox) {
    let mut duel = Duel::begin_served(sandbox, "", "");
    duel.sandbox
        .refuse("INSERT ON journal", "NEW.lines LIKE '%b1%'");
    duel.play("a1");
    duel.send_move("b1");

    assert!(
        duel.server
            .process
            .hear("set aside")
            .contains("not this one")
    );
    duel.server
        .wait_for_health(503, "Duel is set aside: the database refused");
    duel.admin("pause").assert_fails(1, "not this one");

    // The server itself can still host.
    duel.sandbox.write("other.toml", OTHER);
    duel.admin("create other.toml").ok();
    duel.server.wait_for_health(200, "Duel is set aside");
    assert_eq!(
        duel.sandbox
            .count("SELECT count(*) FROM leases WHERE tournament = 'Duel'"),
        0
    );
}

fn an_act_that_waits_for_the_database_is_told_why(sandbox: Sandbox) {
    let mut duel = Duel::begin_in(sandbox, "");
    let lock = duel.sandbox.lock_table("counters");
    duel.admin("pause")
        .assert_fails(1, "waiting for its database (the database is locked");
    duel.server.wait_for_health(503, "locked");

    drop(lock);
    duel.both_expect("paused");
    duel.server.wait_for_health(200, "ok");
}

fn a_creation_that_the_database_refuses_can_be_sent_again(sandbox: Sandbox) {
    let server = sandbox.serve_many("");
    sandbox.write("other.toml", OTHER);
    sandbox.refuse("INSERT ON games", "1 = 1");
    server
        .admin(&sandbox, "create other.toml")
        .assert_fails(1, "not this one");

    sandbox.stop_refusing();
    server.admin(&sandbox, "create other.toml").ok();
    assert_eq!(server.status(&sandbox)["games_left"], 2);
}

/// A game whose host reaches PostgreSQL through a proxy, with its first ply played.
fn duel_behind_a_proxy() -> (Duel, Proxy) {
    let sandbox = Sandbox::with_postgres();
    let proxy = Proxy::to(sandbox.database_url(), Duration::ZERO);
    let mut duel = Duel::begin_served(sandbox, "", &format!("--db {}", proxy.url));
    duel.play("a1");
    (duel, proxy)
}

#[test]
#[ignore = "needs PostgreSQL"]
fn play_goes_on_after_the_connection_of_the_writer_has_gone_silent() {
    let (mut duel, proxy) = duel_behind_a_proxy();
    proxy.silence("my plan", 1);
    duel.send_move("b1");
    duel.both_expect("paused");
    duel.server.wait_for_health(503, "does not answer");

    assert_eq!(duel.both_expect("moved")["ply"], 2);
    duel.server.wait_for_health(200, "ok");
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_transaction_that_has_gone_silent_does_not_keep_its_locks() {
    let (mut duel, proxy) = duel_behind_a_proxy();
    proxy.silence("COMMIT", 1);
    duel.peers
        .second
        .send(&json!({"type": "resign", "game": 1}));
    duel.assert_ends("1-0", "resignation");
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_standby_takes_over_from_a_host_that_can_beat_but_not_write() {
    let (mut duel, proxy) = duel_behind_a_proxy();
    let mut standby = duel.sandbox.serve_many("tournament.toml");
    proxy.silence("my plan", usize::MAX);
    duel.send_move("b1");

    let notice = duel.server.process.hear("lets its players go");
    assert!(notice.contains("does not answer"), "{notice}");
    standby.process.hear("hosting");
    duel.server = standby;
    for seat in Seat::ALL {
        assert_eq!(duel.come_back(seat)["plies"].as_array().unwrap().len(), 1);
    }
    assert_eq!(duel.play("b1")["ply"], 2);
}

/// A role of its own for one server, with every right that it needs.
struct Role {
    name: String,
    /// The arguments by which a server uses it.
    arguments: String,
}

impl Role {
    fn new(sandbox: &Sandbox) -> Self {
        // This makes the tables, which then belong to another role.
        sandbox.serve_many("").process.kill();

        let name = format!("role_{:x}", rand::random::<u64>());
        sandbox.run_sql(&format!(
            "CREATE ROLE {name} LOGIN; GRANT ALL ON ALL TABLES IN SCHEMA public TO {name}"
        ));
        let mut url = url::Url::parse(sandbox.database_url()).unwrap();
        url.set_username(&name).unwrap();
        Self {
            arguments: format!("--db {url}"),
            name,
        }
    }

    fn serve(&self, sandbox: &Sandbox) -> Server {
        sandbox.serve_many(&format!("tournament.toml {}", self.arguments))
    }
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_server_that_lacks_a_grant_does_not_start() {
    let sandbox = Sandbox::with_postgres();
    let Role { name, arguments } = Role::new(&sandbox);
    sandbox.run_sql(&format!("REVOKE DELETE ON plies FROM {name}"));

    let serve = format!("serve --listen 127.0.0.1:0 --http 127.0.0.1:0 {arguments}");
    sandbox
        .run(&serve)
        .assert_fails(1, "permission denied for table plies");
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_standby_tells_that_it_could_not_take_over() {
    let sandbox = Sandbox::with_postgres();
    let role = Role::new(&sandbox);
    let duel = Duel::begin_served(sandbox, "", "");
    let mut standby = role.serve(&duel.sandbox);

    for (harm, cause, mend) in [
        (
            "REVOKE INSERT ON leases FROM",
            "permission denied for table leases",
            "GRANT ALL ON leases TO",
        ),
        (
            "REVOKE ALL ON servers FROM",
            "permission denied for table servers",
            "GRANT ALL ON servers TO",
        ),
    ] {
        duel.sandbox.run_sql(&format!("{harm} {}", role.name));
        standby.process.hear(cause);
        standby.wait_for_health(503, cause);
        duel.sandbox.run_sql(&format!("{mend} {}", role.name));
        standby.wait_for_health(200, "ok");
    }

    duel.sandbox
        .run_sql(&format!("ALTER ROLE {} NOLOGIN", role.name));
    standby.process.hear("not permitted to log in");
    standby.wait_for_health(503, "not permitted to log in");
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_host_that_loses_a_grant_gives_its_tournament_to_the_standby() {
    let sandbox = Sandbox::with_postgres();
    let role = Role::new(&sandbox);
    let mut duel = Duel::begin_served(sandbox, "", &role.arguments);
    let mut standby = duel.sandbox.serve_many("tournament.toml");

    duel.sandbox
        .run_sql(&format!("REVOKE INSERT ON journal FROM {}", role.name));
    duel.send_move("a1");
    let cause = "permission denied for table journal";
    assert!(
        duel.server
            .process
            .hear("lets its players go")
            .contains(cause)
    );
    standby.process.hear("Taking Duel over");
    standby.process.hear("hosting");
    Peer::login(&standby.address, "A").expect("game_start");

    duel.server.wait_for_health(503, cause);
    duel.admin("status").assert_fails(1, cause);
    duel.sandbox
        .run_sql(&format!("GRANT INSERT ON journal TO {}", role.name));
    duel.server.process.hear("Standing by");
}

#[test]
#[ignore = "needs PostgreSQL"]
fn run_ends_with_a_fault_that_cannot_pass() {
    let mut duel = Duel::begin_in(Sandbox::with_postgres(), "");
    duel.sandbox.run_sql("ALTER TABLE journal RENAME TO away");
    duel.send_move("a1");
    duel.server
        .process
        .wait()
        .assert_fails(1, "\"journal\" does not exist");
}
