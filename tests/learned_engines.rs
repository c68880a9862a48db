//! `selfplay`, and the bots that have a network.

use crate::support::{Sandbox, repository, wait_until};

const SELFPLAY: &str = "selfplay zero:nodes=20 --no-progress 10 --seed 5";

fn built_in(name: &str) -> Vec<u8> {
    std::fs::read(repository(&format!(
        "clients/bots/networks/{name}.safetensors"
    )))
    .unwrap()
}

/// The names of the Parquet files in a folder, in order.
fn tables(sandbox: &Sandbox, folder: &str) -> Vec<String> {
    let entries = std::fs::read_dir(sandbox.path(folder))
        .into_iter()
        .flatten();
    let mut names: Vec<_> = entries
        .map(|entry| entry.unwrap().file_name().into_string().unwrap())
        .filter(|name| name.ends_with(".parquet"))
        .collect();
    names.sort();
    names
}

#[test]
fn a_killed_selfplay_resumes_and_ends_with_the_files_of_an_unbroken_one() {
    let sandbox = Sandbox::new();
    let endless = sandbox.spawn(&format!(
        "{SELFPLAY} --games 100000 --output a --concurrency 1"
    ));
    wait_until("a file is written", || !tables(&sandbox, "a").is_empty());
    let second = sandbox.run(&format!("{SELFPLAY} --games 1 --output a"));
    second.assert_fails(1, "another selfplay is writing to a");
    drop(endless);

    let written = 50 * tables(&sandbox, "a").len();
    let games = written + 20;
    let resumed = sandbox.run(&format!("{SELFPLAY} --games {games} --output a"));
    assert!(
        resumed
            .stderr
            .contains(&format!("Resuming, with {written} games"))
    );
    assert!(resumed.ok().starts_with("Wrote 20 games"));

    sandbox
        .run(&format!("{SELFPLAY} --games {games} --output b"))
        .ok();
    assert_eq!(tables(&sandbox, "a"), tables(&sandbox, "b"));
    for name in tables(&sandbox, "a") {
        let [a, b] = ["a", "b"].map(|folder| sandbox.read(&format!("{folder}/{name}")));
        assert!(a == b, "{name}");
    }
}

#[test]
fn selfplay_adds_only_what_is_missing_and_mixes_no_settings() {
    let sandbox = Sandbox::new();
    sandbox
        .run(&format!("{SELFPLAY} --games 2 --output a"))
        .ok();
    // This stands for a file from another machine.
    sandbox.write("a/6-00000000-00000049.parquet", "");
    sandbox
        .run(&format!("{SELFPLAY} --games 5 --output a"))
        .ok();
    assert_eq!(
        tables(&sandbox, "a")[..2],
        ["5-00000000-00000001.parquet", "5-00000002-00000004.parquet"]
    );

    for (arguments, cause) in [
        ("nnue", "begun with the bot zero:nodes=20"),
        ("zero:nodes=20", "begun with --no-progress 10"),
        (
            "zero:nodes=20 --no-progress 10 --seed 6",
            "begun with --seed 5",
        ),
        ("greedy", "a bot that searches"),
        ("nnue:strong", "it has no clock"),
    ] {
        let ran = sandbox.run(&format!("selfplay {arguments} --games 9 --output a"));
        ran.assert_fails(1, cause);
    }
}

#[test]
fn selfplay_knows_a_network_by_its_weights_and_not_by_its_path() {
    let sandbox = Sandbox::new();
    let play = |net: &str, games: u32| {
        let flags = format!("--no-progress 10 --games {games} --output a");
        sandbox.run(&format!("selfplay nnue:nodes=20,net={net} {flags}"))
    };
    sandbox.write("best.safetensors", built_in("nnue"));
    sandbox.write("copy.safetensors", built_in("nnue"));
    play("best.safetensors", 1).ok();
    let resumed = play("copy.safetensors", 3).ok();
    assert!(resumed.starts_with("Wrote 2 games"), "{resumed}");

    sandbox.write("best.safetensors", built_in("zero"));
    play("best.safetensors", 4).assert_fails(1, "begun with another network");
}

#[test]
fn a_network_is_found_beside_the_tournament_file_and_plays_as_the_built_in_one() {
    let plies = |bot: &str| {
        let sandbox = Sandbox::new();
        std::fs::create_dir(sandbox.path("cup")).unwrap();
        sandbox.write("cup/my net.safetensors", built_in("nnue"));
        let players = format!("[{{name = 'a', bot = '{bot}'}}, {{name = 'b', bot = 'greedy'}}]");
        sandbox.write(
            "cup/t.toml",
            format!("name = 'T'\nseed = 1\nplayer = {players}"),
        );
        sandbox.run("run cup/t.toml").ok();
        sandbox
            .run("export --format jsonl")
            .ok()
            .lines()
            .map(|line| {
                serde_json::from_str::<serde_json::Value>(line).unwrap()["plies"].to_string()
            })
            .collect::<std::collections::BTreeSet<_>>()
    };
    let own = plies("nnue:nodes=200,net=my net.safetensors");
    assert_eq!(own.len(), 2);
    assert_eq!(own, plies("nnue:nodes=200"));
}

#[test]
fn every_command_refuses_a_network_that_does_not_fit() {
    let sandbox = Sandbox::new();
    sandbox.write("nnue.safetensors", built_in("nnue"));
    sandbox.write("half.safetensors", &built_in("zero")[..500_000]);
    sandbox.write("huge.safetensors", vec![0; 5 << 20]);

    for (net, cause) in [
        ("nnue.safetensors", "it has no policy"),
        ("half.safetensors", "it is cut short"),
        ("huge.safetensors", "it is larger than any network"),
        ("none.safetensors", "(os error 2)"),
    ] {
        for command in [
            format!("match bot:zero:net={net} bot:greedy"),
            format!("ask bot:zero:net={net} --position a1(K)"),
            format!("bot zero:net={net} --mgtp"),
            format!("selfplay zero:net={net} --games 1 --output a"),
        ] {
            let ran = sandbox.run(&command);
            assert!(
                ran.stderr.contains(&format!("{net}: ")) && ran.stderr.contains(cause),
                "{command}: {}",
                ran.stderr
            );
        }
    }
}

#[test]
fn a_match_does_not_resume_with_another_network() {
    let sandbox = Sandbox::new();
    let play = |games| {
        let players = "bot:nnue:nodes=20,net=best.safetensors bot:random";
        sandbox.run(&format!("match {players} --tournament T --games {games}"))
    };
    sandbox.write("best.safetensors", built_in("nnue"));
    play(2).ok();
    play(4).ok();
    sandbox.write("best.safetensors", built_in("zero"));
    play(6).assert_fails(1, "the network of best has changed");
}
