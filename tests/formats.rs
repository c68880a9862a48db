//! Swiss and gauntlet, and the standings in each format.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::support::{Json, Peer, Sandbox, shared_data};

/// How often each two players have met, under the first's name followed by the second's.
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
        "name = 'T'\nformat = 'swiss'\nrounds = 3\nrules.no_progress = 6\nplayer = [{}]",
        bots("abcdefg")
    ));
    sandbox.serve().process.hear("round 2");
    let table = sandbox.run("run --json").json();
    let meetings = meetings(&sandbox);
    assert_eq!(meetings.len(), 18, "{meetings:?}");
    assert!(meetings.values().all(|&games| games == 1), "{meetings:?}");

    let rows = &table["standings"];
    let byes = rows.each("byes");
    let byes_each: Vec<_> = byes
        .iter()
        .filter_map(Value::as_array)
        .map(Vec::len)
        .collect();
    assert_eq!(byes_each, [1, 1, 1]);
    assert_eq!(rows.total("points"), 24);
    let text = sandbox.run("standings").ok();
    assert!(text.contains("Byes, worth 2 points each: "), "{text}");

    sandbox.run("export --output games.cdc").ok();
    let from_file = sandbox.run("standings games.cdc --json").json();
    assert_eq!(from_file["standings"].each("points"), rows.each("points"));
}

#[test]
fn in_a_gauntlet_all_play_the_anchor() {
    let anchor = "{name = 'A', bot = 'greedy', anchor = true}";
    let sandbox = Sandbox::with_tournament(&format!(
        "name = 'T'\nformat = 'gauntlet'\ncycles = 2\nrules.no_progress = 6\nplayer = [{}, {anchor}]",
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
        "name = '<script>T'\nplayer = [\n\
         {name = '=1+1|\"暗\"', bot = 'greedy', authors = ['<b>X</b>', 'Y'], operator = 'Z', country = 'TW'},\n\
         {name = 'loser'}]",
    );
    let server = sandbox.serve();
    Peer::login(&server.address, "loser").lose_the_rest();
    server.table();

    let standings = |flags| sandbox.run(&format!("standings --ratings {flags}")).ok();
    let csv = standings("--format csv");
    assert!(
        csv.contains(
            "\n1,gold,\"'=1+1|\"\"暗\"\"\",2,2,0,0,0,,,,\"<b>X</b>, Y\",Z,TW,,,2,,0,0,0,0\n"
        ),
        "{csv}"
    );
    let markdown = standings("--format md");
    assert!(
        markdown.contains("| =1+1\\|\"暗\" | &lt;b>X&lt;/b>, Y | Z | TW |"),
        "{markdown}"
    );
    let html = standings("--format html");
    assert!(html.contains("<h1>&lt;script&gt;T</h1>"), "{html}");
    assert!(!html.contains("<b>"), "{html}");
    assert!(standings("").contains("No finite Elo fits, since no players have taken points"));
    assert_eq!(
        serde_json::from_str::<Value>(&standings("--json")).unwrap()["standings"][0].get("elo"),
        Some(&Value::Null)
    );
}

#[test]
fn the_table_says_why_each_unrated_player_has_no_elo() {
    let wins = [
        ("Ash", "Beech", "resignation"),
        ("Beech", "Birch", "resignation"),
        ("Birch", "Ash", "resignation"),
        ("Cedar", "Elm", "resignation"),
        ("Elm", "Cedar", "resignation"),
        ("Alder", "Ash", "resignation"),
        ("Oak", "Beech", "resignation"),
        ("Ash", "Acer", "resignation"),
        ("Ash", "Pine", "resignation"),
        ("Pine", "Willow", "resignation"),
        ("Ash", "Yew", "forfeit"),
    ];
    let record = |(winner, loser, reason)| {
        format!("[First \"{winner}\"]\n[Second \"{loser}\"]\n[Reason \"{reason}\"]\n\n1-0\n\n")
    };
    let sandbox = Sandbox::new();
    sandbox.write("games.cdc", wins.map(record).concat());

    let table = sandbox.run("standings --ratings games.cdc").ok();
    let notes: Vec<_> = table
        .lines()
        .filter(|line| line.starts_with("No "))
        .collect();
    assert_eq!(
        notes,
        [
            "No finite Elo fits one who won every game with those rated: Alder, Oak",
            "No finite Elo fits one who lost every game with those rated: Pine, Acer",
            "No Elo, since no game links them to those rated: Cedar, Elm, Willow, Yew",
        ]
    );
}

#[test]
#[ignore = "needs ../shared"]
fn the_second_of_two_groups_is_not_said_to_have_met_the_first() {
    let sandbox = Sandbox::new();
    let games = shared_data("awkward/ratings-two-unconnected-groups.cdc");
    sandbox.write("games.cdc", games);

    let table = sandbox.run("standings --ratings games.cdc").ok();
    assert!(
        table.contains("no game links them to those rated: Cedar, Elm"),
        "{table}"
    );
    assert!(!table.contains("every game"), "{table}");
}
