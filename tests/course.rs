//! A teacher's job: a roster, broken engines, the grade sheet, and resubmissions.

use std::collections::HashMap;

use serde_json::Value;

use crate::support::{Json, Sandbox, on_both_databases};

on_both_databases!(a_resubmission_replays_only_its_own_games_on_the_same_deals);

const BASELINES: &str = "[[player]]\nname = 'random'\nbot = 'random'\nbaseline = true
[[player]]\nname = 'greedy'\nbot = 'greedy'\nbaseline = true";

fn set_up(sandbox: &Sandbox, settings: &str, roster: impl AsRef<[u8]>) {
    sandbox.install_mock("class/mock");
    sandbox.write("class/roster.csv", roster);
    sandbox.write(
        "tournament.toml",
        format!(
            "name = 'Class'\nformat = 'gauntlet'\nroster = 'class/roster.csv'\ndeals = 'shared'
             rules.no_progress = 10\n{settings}\n{BASELINES}"
        ),
    );
}

fn class(settings: &str, roster: impl AsRef<[u8]>) -> Sandbox {
    let sandbox = Sandbox::new();
    set_up(&sandbox, settings, roster);
    sandbox
}

/// Each row's cells by their headings, under the row's name.
fn grade_sheet(sandbox: &Sandbox) -> HashMap<String, HashMap<String, String>> {
    let text = sandbox.run("standings --format csv").ok();
    let rows =
        csv::Reader::from_reader(text.as_bytes()).into_deserialize::<HashMap<String, String>>();
    rows.map(Result::unwrap)
        .map(|row| (row["name"].clone(), row))
        .collect()
}

fn counted_games(sandbox: &Sandbox) -> Vec<Value> {
    let mut games = sandbox.games();
    games.retain(|game| game["superseded_by"].is_null());
    games
}

#[test]
fn each_broken_engine_loses_only_its_own_games_and_the_sheet_says_why() {
    let sandbox = class(
        "broken = 'forfeit'",
        "Student ID,Name,Command,Move time,Points\n\
         007,sound,./mock mgtp,,=1+1\n\
         008,missing,./nothing,,\n\
         009,crashes,./mock mgtp crash=move,,\n\
         010,cheats,uci:./mock uci illegal,,\n\
         011,endless,./mock mgtp hang=move,200ms,\n",
    );
    let ran = sandbox.run("run");
    assert!(
        ran.stderr.contains("missing forfeits its games"),
        "{ran:#?}"
    );
    ran.ok();

    let sheet = grade_sheet(&sandbox);
    let faults = [
        "never_started",
        "lost_by_crash",
        "lost_by_illegal_move",
        "lost_on_time",
    ];
    for (name, fault, cause) in [
        ("sound", "", ""),
        ("missing", faults[0], "the engine's program is missing"),
        ("crashes", faults[1], "exit status: 3"),
        ("cheats", faults[2], "a1-d8"),
        ("endless", faults[3], "more than its 200ms"),
    ] {
        let row = &sheet[name];
        assert_eq!(
            faults.map(|own| &*row[own]),
            faults.map(|own| if own == fault { "4" } else { "0" })
        );
        assert!(
            row["first_cause"].replace("code", "status").contains(cause),
            "{row:?}"
        );
        let has_log = std::path::Path::new(&row["log"]).is_file();
        assert_eq!(has_log, !["sound", "missing"].contains(&name), "{row:?}");
    }

    let sound = &sheet["sound"];
    assert_eq!((&*sound["Student ID"], &*sound["Points"]), ("007", "'=1+1"));
    let points = |column: &str| sound[column].parse::<f64>().unwrap();
    assert_eq!(
        (points("against random") + points("against greedy")).to_string(),
        sound["points"]
    );
    assert!(!sound.contains_key("against missing"));
    assert_eq!(
        (&*sheet["greedy"]["rank"], &*sheet["greedy"]["baseline"]),
        ("", "yes")
    );
    assert!(!sandbox.run("export").ok().contains("Student ID"));
}

#[test]
fn by_default_every_broken_engine_is_named_and_nothing_starts() {
    let sandbox = class(
        "",
        "name,command\na,./nothing\nb,./mock mgtp\n\nc,python3 absent.py\n",
    );
    let ran = sandbox.run("run");
    for place in ["roster.csv:2: ", "roster.csv:5: ", "broken = \"forfeit\""] {
        ran.assert_fails(1, place);
    }
    assert_eq!(sandbox.files(), ["class", "tournament.toml"]);
}

#[test]
fn a_bad_row_is_named_with_its_line() {
    for (roster, fault) in [
        (
            "name,command\n\na,\n",
            "3: this row has no command, bot or token",
        ),
        ("name,bot\n,random\n", "2: this row has no name"),
        (
            "name,bot\na,random\na,greedy\n",
            "3: name: a is already entered on line 2",
        ),
        (
            "name,bot\ngreedy,random\n",
            "2: name: greedy is already entered on line 12 of the tournament file",
        ),
        ("name,bot\nLin, Wei,random\n", "2: this row has more cells"),
        (
            "name,bot\n\"a,random\nb,random\n",
            "2: a quote in this row is never closed",
        ),
        (
            "name,bot,clock\na,random,60\n",
            "2: clock: \"60\" is not a time",
        ),
        (
            "student,bot\na,random\n",
            "1: no row at the top has the heading `name`",
        ),
    ] {
        let sandbox = class("", roster);
        sandbox
            .run("run")
            .assert_fails(1, &format!("roster.csv:{fault}"));
        assert!(!sandbox.path("banqi.db").exists());
    }
}

#[test]
fn the_way_a_roster_is_saved_does_not_matter() {
    let text = "name\tbot\tid\r\n王小明\trandom\t007\r\n";
    let utf16 = format!("\u{feff}{text}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let excel = format!("\u{feff}sep=;\r\n{};;\r\n", text.replace('\t', ";"));
    let typed = "Class list, spring\n\nName , Bot, id\n王小明 , random, =\"007\"";
    for roster in [utf16, excel.into_bytes(), typed.into()] {
        let sandbox = class("", roster);
        sandbox.run("run").ok();
        assert_eq!(grade_sheet(&sandbox)["王小明"]["id"], "007");
    }
}

fn a_resubmission_replays_only_its_own_games_on_the_same_deals(sandbox: Sandbox) {
    let roster = "name,command\nann,./mock mgtp needs=ann.txt\nbob,./bob mgtp\ncy,./mock mgtp\n";
    set_up(&sandbox, "broken = 'forfeit'\ncycles = 2", roster);
    sandbox.write("class/ann.txt", "first try");
    sandbox.run("run").ok();
    let before = counted_games(&sandbox);

    sandbox.write("class/ann.txt", "second try");
    sandbox.install_mock("class/bob");
    assert!(
        sandbox
            .run("run")
            .stderr
            .contains("the files of ann, bob have changed")
    );
    let plan = "Replay 8 games of ann, since its files have changed\n\
                Replay 8 games of bob, since its files have changed\n";
    assert_eq!(sandbox.run("run --update --dry-run").ok(), plan);
    assert_eq!(sandbox.games(), before);

    assert!(sandbox.run("run --update").stderr.contains(plan));
    let after = counted_games(&sandbox);
    for game in &after {
        let is_unchanged = game["first"] == "cy" || game["second"] == "cy";
        assert_eq!(before.contains(game), is_unchanged, "{game}");
        assert!(
            before
                .iter()
                .any(|earlier| earlier["secret"] == game["secret"])
        );
    }
    assert_eq!(
        (after.len(), &*grade_sheet(&sandbox)["bob"]["first_cause"]),
        (24, "")
    );
    assert_eq!(
        sandbox.run("run --update --dry-run").ok(),
        "Nothing has changed.\n"
    );

    sandbox.run("run --regrade cy").ok();
    assert_eq!(sandbox.games().len(), 48);
    sandbox
        .run("run --regrade dan")
        .assert_fails(1, "no player of this file");
}

#[test]
fn an_update_corrects_the_rosters_own_columns_and_warns_of_a_lost_submission() {
    let sandbox = class(
        "broken = 'forfeit'",
        "name,command,id\na,./mock mgtp resign,1\n",
    );
    sandbox.run("run").ok();
    let games = sandbox.games();

    sandbox.write(
        "class/roster.csv",
        "name,command,id\na,./mock mgtp resign,2\n",
    );
    sandbox.run("run --update").ok();
    assert_eq!(grade_sheet(&sandbox)["a"]["id"], "2");
    assert_eq!(sandbox.games(), games);

    std::fs::remove_file(sandbox.path(&format!("class/mock{}", std::env::consts::EXE_SUFFIX)))
        .unwrap();
    assert!(
        sandbox
            .run("run --update --dry-run")
            .ok()
            .contains("it can no longer run")
    );
}

#[test]
fn the_check_of_a_class_keeps_to_its_limit_for_a_move() {
    let sandbox = class(
        "move_time = '200ms'",
        "name,command\na,./mock mgtp hang=move\n",
    );
    let ran = sandbox.run("check-engine --file tournament.toml");
    assert!(ran.stdout.contains("it had 0.2 s a move"), "{ran:#?}");
}

#[test]
fn a_file_in_a_folder_that_a_wrapper_is_given_counts_as_the_engines() {
    let sandbox = class("", "name,command\na,./mock mgtp resign folder engine\n");
    sandbox.install_mock("class/folder/other");
    sandbox.write("class/folder/engine", "first try");
    sandbox.run("run").ok();

    sandbox.write("class/folder/engine", "second try");
    assert!(
        sandbox
            .run("run --update --dry-run")
            .ok()
            .starts_with("Replay 4 games of a")
    );
}

#[test]
fn an_engine_that_is_deleted_in_mid_run_is_noticed() {
    for settings in ["", "broken = 'forfeit'"] {
        let sandbox = class(
            &format!("concurrency = 1\n{settings}"),
            "name,command\na,./mock mgtp stall=move\n",
        );
        let running = sandbox.spawn("run");
        sandbox.wait_for_file("class/stalled");
        let program = sandbox.path(&format!("class/mock{}", std::env::consts::EXE_SUFFIX));
        std::fs::rename(program, sandbox.path("moved")).unwrap();
        sandbox.write("class/go", "");

        let ran = running.wait();
        if settings.is_empty() {
            ran.assert_fails(1, "has changed or gone in mid-run");
        } else {
            assert_eq!(
                sandbox.reasons(),
                ["board", "forfeit", "forfeit", "forfeit"],
                "{ran:#?}"
            );
            assert!(
                sandbox.games()[1]["note"]
                    .text()
                    .contains("replaced or deleted")
            );
        }
    }
}

#[test]
fn a_mute_engine_is_waited_for_only_twice() {
    let sandbox = class(
        "cycles = 3\nconcurrency = 1\nno_show = '1s'",
        "name,command\na,./mock mgtp hang=start\n",
    );
    sandbox.run("run").ok();

    let notes = sandbox.run("games --json").json().each("note");
    let skipped = notes
        .iter()
        .filter(|note| note.text().contains("was not started"));
    // The third game may begin before the second one's engine has been stopped.
    assert!(skipped.count() >= 9, "{notes:#?}");
    assert_eq!(grade_sheet(&sandbox)["a"]["never_started"], "12");
}

#[test]
fn a_record_has_the_hash_of_its_engine_and_what_that_used() {
    use sha2::{Digest, Sha256};

    let sandbox = Sandbox::with_mock();
    sandbox.try_mock("mgtp", "eat=move", "--memory 64MiB").ok();
    let program = sandbox.read(&format!("mock{}", std::env::consts::EXE_SUFFIX));

    let tags = &sandbox.games()[0]["tags"];
    assert_eq!(tags["FirstSha256"], hex::encode(Sha256::digest(program)));
    assert!(tags["FirstCpuTime"].text().parse::<f64>().is_ok());
    assert!(tags["SecondSha256"].is_null());
    let peak: u64 = tags["FirstPeakMemory"].text().parse().unwrap();
    assert!((64 << 20..256 << 20).contains(&peak), "{peak}");
}
