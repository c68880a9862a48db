//! What those who get an archive do with it, and what they must find.

use serde_json::{Value, json};

use super::event::{Archive, NAME};
use crate::support::{Json, Sandbox};

/// More than any of these tournaments has games, so that each of its ids is a stranger's.
pub(super) const STRANGERS: usize = 100;

/// Gives the database the games of another tournament with the same players.
pub(super) fn add_strangers(sandbox: &Sandbox) {
    let game = |round| {
        let game = json!({
            "tournament": "Other", "round": round, "first": "A", "second": "B",
            "result": "1-0", "reason": "forfeit", "plies": [],
        });
        format!("{game}\n")
    };
    sandbox.write("other.jsonl", (1..=STRANGERS).map(game).collect::<String>());
    let imported = sandbox.run("import --json other.jsonl").json();
    assert_eq!(imported["imported"], STRANGERS);
}

impl Archive {
    /// Checks the exports in their order and in reverse, as files and in empty and used databases.
    #[track_caller]
    pub(super) fn assert_gives_the_table(&self) {
        let forwards: Vec<_> = (0..self.exports.len()).collect();
        let backwards: Vec<_> = forwards.iter().copied().rev().collect();
        for order in [forwards, backwards] {
            self.assert_files_give_the_table(&order);

            self.assert_imports_give_the_table(&Sandbox::new(), &[&order]);

            let used = Sandbox::new();
            add_strangers(&used);
            let one_by_one: Vec<_> = order.chunks(1).collect();
            self.assert_imports_give_the_table(&used, &one_by_one);
        }
    }

    /// `files` holds indexes of the exports.
    #[track_caller]
    pub(super) fn assert_files_give_the_table(&self, files: &[usize]) {
        let sandbox = Sandbox::new();
        let files = self.hand_over(&sandbox, files);
        let table = sandbox.run(&format!("standings --json {files}"));
        assert_eq!(table.stderr, "");
        assert_eq!(table.json(), self.table, "standings {files}");
    }

    /// Runs `import` once for each list of files.
    #[track_caller]
    pub(super) fn assert_imports_give_the_table(&self, sandbox: &Sandbox, imports: &[&[usize]]) {
        for files in imports {
            let files = self.hand_over(sandbox, files);
            sandbox.run(&format!("import {files}")).ok();
        }

        let table = sandbox.run(&format!("standings --json --tournament {NAME}"));
        assert_eq!(table.json(), self.table, "after the imports {imports:?}");

        let games = sandbox.games();
        let own = games.iter().filter(|game| game["tournament"] == NAME);
        assert_eq!(own.count(), self.records, "after the imports {imports:?}");
        assert_successors_are_no_strangers(&games);
    }

    /// Writes these exports into the sandbox, and returns their names.
    pub(super) fn hand_over(&self, sandbox: &Sandbox, files: &[usize]) -> String {
        let mut names = Vec::new();
        for &file in files {
            let export = &self.exports[file];
            sandbox.write(&export.name, &export.content);
            names.push(export.name.as_str());
        }
        names.join(" ")
    }

    /// Each row's name and points, best first.
    pub(super) fn points(&self) -> String {
        let rows = self.table["standings"].items().iter();
        let rows = rows.map(|row| format!("{} {}", row["name"].text(), row["points"]));
        rows.collect::<Vec<_>>().join(", ")
    }
}

/// A game names the next one of its place that is in the database, or 0 if there is none.
#[track_caller]
pub(super) fn assert_successors_are_no_strangers(games: &[Value]) {
    for game in games.iter().filter(|game| !game["superseded_by"].is_null()) {
        let is_later = |other: &&Value| {
            let fields = ["tournament", "round", "first", "second"];
            let is_same_place = fields.iter().all(|field| other[field] == game[field]);
            is_same_place && id_at_home(other) > id_at_home(game)
        };
        let next = games
            .iter()
            .filter(is_later)
            .min_by_key(|game| id_at_home(game));
        let expected = next.map_or(0, |next| next["id"].integer());
        assert_eq!(game["superseded_by"], expected, "{game}");
    }
}

/// The id that a game had in the database that hosted it.
fn id_at_home(game: &Value) -> u64 {
    let (_, id) = game["tags"]["GameUid"].text().split_once('-').unwrap();
    id.parse().unwrap()
}
