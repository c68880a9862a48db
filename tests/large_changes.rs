//! No transaction and no time limit depends on the size of a tournament.

use std::time::Duration;

use crate::support::{Duel, Json, Proxy, Sandbox, on_both_databases, wait_until};

on_both_databases!(
    a_game_goes_on_while_a_large_tournament_is_created,
    a_creation_that_is_cut_short_is_completed_by_the_next_server,
    a_withdrawal_that_is_cut_short_is_completed_by_the_next_server,
    a_huge_round_robin_stores_only_its_next_games_and_counts_them_all,
);

const STAGED_PARTS: &str = "SELECT count(*) FROM staged_parts";

fn large_tournament(games: u32) -> String {
    let cycles = games / 2;
    format!("name = 'Large'\ncycles = {cycles}\nplayer = [{{name = 'x'}}, {{name = 'y'}}]")
}

fn a_game_goes_on_while_a_large_tournament_is_created(sandbox: Sandbox) {
    let mut duel = Duel::begin_served(sandbox, "", "");
    duel.sandbox.write("large.toml", large_tournament(20_000));
    let create = format!("admin --server {} create large.toml", duel.server.http);
    let creation = duel.sandbox.spawn(&create);
    wait_until("the creation is under way", || {
        duel.sandbox.count("SELECT count(*) FROM games") > 2
    });
    for square in ["a1", "b1", "c1", "d1"] {
        duel.play(square);
    }

    creation.wait().ok();
    assert_eq!(duel.sandbox.count("SELECT count(*) FROM games"), 20_002);
    assert_eq!(duel.sandbox.count(STAGED_PARTS), 0);
}

fn a_creation_that_is_cut_short_is_completed_by_the_next_server(sandbox: Sandbox) {
    let mut server = sandbox.serve_many("");
    sandbox.write("large.toml", large_tournament(3000));
    sandbox.refuse("INSERT ON games", "NEW.place = 2000");
    server
        .admin(&sandbox, "create large.toml")
        .assert_fails(1, "stored in part");
    server.process.kill();

    sandbox.stop_refusing();
    let server = sandbox.serve_many("");
    wait_until("it is hosted", || {
        server.status(&sandbox)["games_left"] == 3000
    });
    assert_eq!(sandbox.count(STAGED_PARTS), 0);
}

fn a_withdrawal_that_is_cut_short_is_completed_by_the_next_server(sandbox: Sandbox) {
    let mut duel = Duel::begin_served(sandbox, "cycles = 1500", "");
    duel.sandbox.refuse("UPDATE ON games", "NEW.place = 2000");
    duel.admin("withdraw A").assert_fails(1, "stored in part");
    duel.server.process.hear("set aside");
    duel.server.process.kill();

    duel.sandbox.stop_refusing();
    let server = duel.sandbox.serve_many("tournament.toml");
    wait_until("it is finished", || {
        server.status(&duel.sandbox)["state"] == "finished"
    });
    assert_all_are_forfeited(&duel.sandbox, 3000);
    assert!(
        server
            .admin(&duel.sandbox, "log")
            .ok()
            .contains("forfeited: 3000")
    );
}

fn a_huge_round_robin_stores_only_its_next_games_and_counts_them_all(sandbox: Sandbox) {
    let mut duel = Duel::begin_served(sandbox, "cycles = 500000", "");
    let stored = duel.sandbox.count("SELECT count(*) FROM games");
    assert!(stored < 10_000, "{stored}");
    duel.admin("adjudicate 1 1-0").ok();
    let games_left = duel.server.status(&duel.sandbox)["games_left"].integer();
    assert!((999_998..1_000_000).contains(&games_left), "{games_left}");
    let standings = duel.sandbox.run("standings --json").json();

    duel.server.process.kill();
    let server = duel.sandbox.serve_many("tournament.toml");
    assert_eq!(server.status(&duel.sandbox)["games_left"], games_left);
    assert_eq!(duel.sandbox.run("standings --json").json(), standings);
    assert_eq!(standings["standings"].total("points"), 1);
}

fn assert_all_are_forfeited(sandbox: &Sandbox, games: u32) {
    let table = sandbox.run("standings --json").json();
    assert_eq!(table["standings"][0]["name"], "B");
    assert_eq!(table["standings"][0]["points"], games);
    assert_eq!(sandbox.count(STAGED_PARTS), 0);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn many_games_are_forfeited_with_the_database_far_away() {
    let sandbox = Sandbox::with_postgres();
    let proxy = Proxy::to(sandbox.database_url(), Duration::from_millis(5));
    let duel = Duel::begin_served(sandbox, "cycles = 7140", &format!("--db {}", proxy.url));

    assert!(duel.admin("withdraw A").ok().contains("forfeited: 14280"));
    assert_all_are_forfeited(&duel.sandbox, 14_280);
}
