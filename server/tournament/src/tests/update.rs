//! A gauntlet against the baseline A, whose file changes after it has been played.

use std::collections::BTreeSet;

use super::fake_host::{FakeHost, alphabet_wins, file, withdraw};
use crate::{
    Command, Credential, Deals, Entrant, Format, ScheduledGame, TimeLimits, parse_clock,
    plan_update, preview_update,
};

fn graded_class() -> FakeHost {
    let mut file = file(Format::Gauntlet, "ABCD");
    file.definition.terms.deals = Deals::Shared;
    file.definition.terms.cycles = 2;
    for entrant in &mut file.definition.entrants {
        entrant.files = Some("old".into());
        entrant.is_baseline = entrant.name == "A";
        entrant.is_anchor = entrant.is_baseline;
    }

    let mut host = FakeHost::new(file);
    play(&mut host);
    host
}

fn play(host: &mut FakeHost) {
    let players: Vec<_> = host
        .database
        .tournament
        .definition
        .active_players()
        .collect();
    for player in players {
        host.log_in_with(player, 1);
    }
    host.play_out(alphabet_wins);
}

/// Takes the file's changes, plays what follows, and returns what the preview has said.
fn update(host: &mut FakeHost, regrade: &[String]) -> Vec<String> {
    let stored = host.database.tournament.clone();
    let steps = plan_update(&host.file.definition, &stored, regrade).unwrap();
    let preview = preview_update(stored, host.database.schedule(), &steps, host.now).unwrap();

    host.tournament = host.load();
    for step in steps {
        host.execute(&Command::Update(step)).unwrap();
    }
    host.restart().unwrap();
    if !host.is_finished() {
        play(host);
    }

    let left = plan_update(&host.file.definition, &host.database.tournament, &[]);
    assert_eq!(left.unwrap(), []);
    let secrets: BTreeSet<_> = host
        .database
        .schedule()
        .iter()
        .map(|game| game.secret.reveal())
        .collect();
    assert_eq!(secrets.len(), host.file.definition.terms.cycles as usize);
    preview
}

/// The student of each game that is not among the `earlier` ones.
fn students_since(host: &FakeHost, earlier: &[ScheduledGame]) -> String {
    let definition = &host.database.tournament.definition;
    let games = host.database.schedule().into_iter();
    let student =
        |game: ScheduledGame| definition.name_of(game.players.first.max(game.players.second));
    let mut names: Vec<_> = games
        .filter(|game| !earlier.contains(game))
        .map(student)
        .collect();
    names.sort_unstable();
    names.concat()
}

#[test]
fn a_baseline_is_listed_but_takes_no_rank_or_medal() {
    let mut file = file(Format::DoubleRoundRobin, "ABCD");
    file.definition.entrants[0].is_baseline = true;
    let mut host = FakeHost::new(file);
    play(&mut host);

    assert_eq!(host.table(), "A 6, B 4 gold, C 2 silver, D 0 bronze");
    let rows = host.tournament.standings().rows();
    assert_eq!((rows[0].rank, rows[1].rank), (0, 1));
}

#[test]
fn only_the_games_of_a_changed_player_are_played_again() {
    let mut host = graded_class();
    assert_eq!(update(&mut host, &[]), [""; 0]);

    let earlier = host.database.schedule();
    host.file.definition.entrants[1].files = Some("new".into());
    host.file.definition.entrants[2].time = Some(TimeLimits::Clock(parse_clock("1s").unwrap()));
    assert_eq!(
        update(&mut host, &[]),
        [
            "Replay 4 games of B, since its files have changed",
            "Replay 4 games of C, since its keys have changed",
        ]
    );
    assert_eq!(students_since(&host, &earlier), "BBBBCCCC");

    let earlier = host.database.schedule();
    update(&mut host, &["D".into()]);
    assert_eq!(students_since(&host, &earlier), "DDDD");
}

#[test]
fn a_latecomer_and_a_further_cycle_leave_everyone_with_the_same_games() {
    let mut host = graded_class();
    let earlier = host.database.schedule();
    host.file.definition.terms.cycles = 3;
    host.file.definition.entrants.push(Entrant {
        name: "E".into(),
        ..Entrant::default()
    });
    host.file
        .hosting
        .credentials
        .insert("E".into(), Credential::new(None));

    assert_eq!(
        update(&mut host, &[]),
        [
            "Raise cycles to 3, with 6 games more",
            "Add E, with 6 games"
        ]
    );
    assert_eq!(students_since(&host, &earlier), "BBCCDDEEEEEE");
}

#[test]
fn a_row_that_is_removed_and_put_back_gets_the_cycles_that_it_missed() {
    let mut host = graded_class();
    let row = host.file.definition.entrants.remove(3);
    host.file.definition.terms.cycles = 3;
    assert_eq!(
        update(&mut host, &[])[0],
        "Withdraw D, which the file no longer has"
    );

    let earlier = host.database.schedule();
    host.file.definition.entrants.push(row);
    update(&mut host, &[]);
    assert_eq!(students_since(&host, &earlier), "DDDDDD");
}

#[test]
fn the_organizers_own_withdrawal_stands() {
    let mut host = graded_class();
    host.act(withdraw("B")).unwrap();
    host.file.definition.entrants[1].files = Some("new".into());
    assert_eq!(update(&mut host, &[]), [""; 0]);
}

#[test]
fn other_terms_and_fewer_cycles_are_refused() {
    let host = graded_class();
    let mut given = host.file.definition.clone();
    given.terms.cycles = 1;
    given.terms.openings = ["a1".parse().unwrap()].into();

    let refusal = plan_update(&given, &host.database.tournament, &[])
        .unwrap_err()
        .to_string();
    assert!(refusal.contains("can only rise"), "{refusal}");
    assert!(
        refusal.contains("the number of openings is now 1"),
        "{refusal}"
    );
}
