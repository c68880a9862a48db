//! A shared match in which all goes wrong that may.

use std::collections::BTreeMap;

use serde_json::Value;

use super::{Cluster, Json, Sandbox, wait_until};

/// Three workers play this many games. One is killed, one is frozen until another has taken over
/// its pairs, and PostgreSQL crashes. Checks that each pair counts once, and returns the result.
pub(crate) fn troubled_match(games: i64) -> Value {
    let cluster = Cluster::start();
    let mut sandbox = Sandbox::new();
    sandbox.use_database(cluster.url());
    let start = |name: &str| {
        let mut worker = sandbox.spawn(&format!(
            "match bot:greedy bot:random --share --tournament T --games {games} --no-progress 30 \
             --concurrency 2 --worker {name} --json"
        ));
        worker.hear("Working as");
        worker
    };
    let wait_for = |what: &str, sql: &str| wait_until(what, || sandbox.count(sql) > 0);
    let ended_by = |worker: &str| {
        format!("SELECT count(*) FROM games WHERE record LIKE '%\"Worker\":\"{worker}\"%'")
    };

    // The first two work alone, so that the match cannot end before each has met its fate.
    let mut killed = start("killed");
    wait_for("the first has played", &ended_by("killed"));
    killed.kill();
    let frozen = start("frozen");
    wait_for("the second has played", &ended_by("frozen"));
    frozen.signal("STOP");
    let last_orphan = sandbox.count("SELECT max(id) FROM games");

    // Otherwise the third would play all other pairs while it waits for those of the first two.
    let live_claims = "SELECT count(*) FROM claims
                       WHERE renewed_ms > 1000 * (extract(epoch FROM clock_timestamp()) - 10)";
    wait_until("the claims have run out", || {
        sandbox.count(live_claims) == 0
    });
    let steady = start("steady");
    let orphans =
        format!("SELECT count(*) FROM games WHERE id <= {last_orphan} AND state <> 'ended'");
    wait_until("the pairs of both are taken over", || {
        sandbox.count(&orphans) == 0
    });
    frozen.signal("CONT");
    cluster.control("stop");
    cluster.control("start");

    let result = steady.wait().json();
    assert_eq!(frozen.wait().json(), result);
    assert_eq!(result["finished"], true);
    assert_eq!(sandbox.count("SELECT count(*) FROM games"), games);
    assert_pairs_count_once(&sandbox, &result);
    result
}

/// Counts the exported games anew.
fn assert_pairs_count_once(sandbox: &Sandbox, result: &Value) {
    let lines = sandbox.run("export --format jsonl").ok();
    let mut by_deal = BTreeMap::<String, Vec<Value>>::new();
    for line in lines.lines() {
        let game: Value = serde_json::from_str(line).unwrap();
        by_deal
            .entry(game["deal"].text().into())
            .or_default()
            .push(game);
    }

    let mut pairs = [0; 5];
    for pair in by_deal.values() {
        let [there, back] = &pair[..] else {
            panic!("{pair:?} is no pair");
        };
        assert_eq!([&there["first"], &back["first"]], ["greedy", "random"]);
        assert_eq!(there["tags"]["Worker"].text(), back["tags"]["Worker"]);

        let half_points = |game: &Value| {
            let results = ["0-1", "1/2-1/2", "1-0"];
            results
                .iter()
                .position(|&own| game["result"] == own)
                .unwrap()
        };
        pairs[half_points(there) + 2 - half_points(back)] += 1;
    }
    assert_eq!(result["pairs"], Value::from(pairs.to_vec()));

    let games = lines.lines().count() as u64;
    assert_eq!(
        result["workers"].each("name"),
        ["frozen", "killed", "steady"]
    );
    assert_eq!(result["workers"].total("games"), games);
    assert_eq!(sandbox.run("verify --json").json()["ended_on_board"], games);
}
