//! A name is one name, whether its accents are typed as part of their letters or apart.

use serde_json::json;

use crate::support::{Json, Peer, Sandbox, on_both_databases};

on_both_databases!(
    a_new_name_is_stored_composed_and_found_in_either_form,
    a_name_that_the_release_stored_decomposed_is_found_in_either_form,
);

const COMPOSED: &str = "Zo\u{e9}";
const DECOMPOSED: &str = "Zoe\u{301}";

/// The tournament and its first player both have this name.
fn file(name: &str) -> String {
    format!("name = '{name}'\nstart = 'manual'\nplayer = [{{name = '{name}'}}, {{name = 'B'}}]")
}

fn a_new_name_is_stored_composed_and_found_in_either_form(sandbox: Sandbox) {
    sandbox.write("tournament.toml", file(DECOMPOSED));
    check_either_form_finds(&sandbox, COMPOSED);
}

fn a_name_that_the_release_stored_decomposed_is_found_in_either_form(sandbox: Sandbox) {
    sandbox.write("tournament.toml", file("Unknown"));
    let mut server = sandbox.serve_many("tournament.toml");
    server.process.kill();
    let renamed = |column| format!("{column} = replace({column}, 'Unknown', '{DECOMPOSED}')");
    let columns = ["name", "definition", "hosting"].map(renamed).join(", ");
    sandbox.run_sql(&format!("UPDATE tournaments SET {columns}"));
    let columns = ["event", "first_player", "second_player"].map(renamed);
    sandbox.run_sql(&format!("UPDATE games SET {}", columns.join(", ")));

    sandbox.write("tournament.toml", file(COMPOSED));
    check_either_form_finds(&sandbox, DECOMPOSED);
}

fn check_either_form_finds(sandbox: &Sandbox, stored: &str) {
    let server = sandbox.serve_many("tournament.toml");
    for name in [COMPOSED, DECOMPOSED] {
        let act = format!("--tournament {name} token {name}");
        let token = server.admin(sandbox, &act).ok();
        let login = json!({"name": name, "tournament": name, "token": token.trim()});
        Peer::login_with(&server.address, &login);

        let table = sandbox.run(&format!("standings --json --tournament {name}"));
        assert_eq!(table.json()["standings"].each("name"), ["B", stored]);
    }
    assert_eq!(sandbox.count("SELECT count(*) FROM tournaments"), 1);

    // The archive has one row for the player, though the reader composes the records' names.
    server.admin(sandbox, "adjudicate 1 1/2-1/2").ok();
    sandbox.run("export -o games.cdc").ok();
    let table = sandbox.run("standings --json games.cdc").json();
    assert_eq!(table["standings"].each("name"), ["B", COMPOSED]);
}

#[test]
fn two_players_cannot_have_the_two_forms_of_one_name() {
    let player = |name| format!("{{name = '{name}', bot = 'random'}}");
    let players = [COMPOSED, DECOMPOSED].map(player).join(", ");
    Sandbox::with_tournament(&format!("name = 'T'\nplayer = [{players}]"))
        .run("run")
        .assert_fails(1, "entered twice, in two Unicode forms");
}
