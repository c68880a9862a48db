//! Swiss and gauntlet, and the standings in each format.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::support::Sandbox;

fn meetings(sandbox: &Sandbox) -> BTreeMap<String, usize> {
    let mut meetings = BTreeMap::new();
    for game in sandbox.games() {
        let name = |seat: &str| game[seat].as_str().unwrap().to_owned();
        *meetings.entry(name("first") + &name("second")).or_default() += 1;
    }
    meetings
}

fn bots(names: &str) -> String {
    names
        .chars()
        .map(|name| format!("{{name = '{name}', bot = 'greedy'}}"))
        .collect::<Vec<_>>()
        .join(", ")
}

#[test]
fn a_swiss_has_no_rematch_and_one_bye_each_even_if_it_is_interrupted() {
    let sandbox = Sandbox::with_tournament(&format!(
        "name = 'T'\nformat = 'swiss'\nrounds = 3\nplayer = [{}]",
        bots("abcdefg")
    ));
    sandbox.serve().process.hear("round 2");
    let table = sandbox.run("run --json").json();
    let meetings = meetings(&sandbox);
    assert!(
        meetings.len() == 18 && meetings.values().all(|&games| games == 1),
        "{meetings:?}"
    );
    let rows = table["standings"].as_array().unwrap();
    assert_eq!(
        rows.iter()
            .filter(|row| row["byes"].as_array().is_some_and(|byes| byes.len() == 1))
            .count(),
        3
    );
    assert_eq!(
        rows.iter()
            .map(|row| row["points"].as_f64().unwrap())
            .sum::<f64>()
            .to_string(),
        "24"
    );
    assert!(
        sandbox
            .run("standings")
            .ok()
            .contains("Byes, worth 2 points each: ")
    );
    sandbox.run("export --output games.cdc").ok();
    let points = |table: &Value| {
        table["standings"]
            .as_array()
            .unwrap()
            .iter()
            .map(|row| row["points"].clone())
            .collect::<Value>()
    };
    assert_eq!(
        points(&sandbox.run("standings games.cdc --json").json()),
        points(&table)
    );
}

#[test]
fn in_a_gauntlet_all_play_the_anchor() {
    let anchor = "{name = 'A', bot = 'greedy', anchor = true}";
    let sandbox = Sandbox::with_tournament(&format!(
        "name = 'T'\nformat = 'gauntlet'\ncycles = 2\nplayer = [{}, {anchor}]",
        bots("xy")
    ));
    assert!(!sandbox.run("run").ok().contains("gold"));
    assert_eq!(
        meetings(&sandbox),
        ["Ax", "Ay", "xA", "yA"]
            .map(|pair| (pair.to_owned(), 2))
            .into()
    );
}

#[test]
fn names_stay_text_in_every_format_and_no_rating_is_infinite() {
    let sandbox = Sandbox::with_tournament(
        "name = '<script>T'\nno_show = '1s'\nplayer = [\n\
         {name = '=1+1|\"暗\"', bot = 'greedy', authors = ['<b>X</b>', 'Y'], operator = 'Z', country = 'TW'},\n\
         {name = 'away'}]",
    );
    sandbox.serve().table();
    let standings = |flags| sandbox.run(&format!("standings --ratings {flags}")).ok();
    let csv = standings("--format csv");
    assert!(
        csv.contains("\n1,gold,\"'=1+1|\"\"暗\"\"\",2,2,0,0,0,,,,\"<b>X</b>, Y\",Z,TW,,,2\n"),
        "{csv}"
    );
    let markdown = standings("--format md");
    assert!(
        markdown.contains("| =1+1\\|\"暗\" | &lt;b>X&lt;/b>, Y | Z | TW |"),
        "{markdown}"
    );
    let html = standings("--format html");
    assert!(
        html.contains("<h1>&lt;script&gt;T</h1>") && !html.contains("<b>"),
        "{html}"
    );
    assert!(standings("").contains("No finite Elo fits"));
    assert_eq!(
        serde_json::from_str::<Value>(&standings("--json")).unwrap()["standings"][0].get("elo"),
        Some(&Value::Null)
    );
}
