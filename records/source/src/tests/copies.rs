use banqi_formats::Record;
use banqi_rules::{BySeat, GameId, GameResult, Ply, Secret};

use crate::{EachOnce, Found, Origin, Tables};

/// A game without a ply. All have one secret and one seating, and so one fingerprint.
fn forfeit(id: Option<u64>, round: u32) -> Record {
    let mut record = Record::default();
    record.id = id.map(GameId);
    record.tournament = Some("T".into());
    record.round = Some(round);
    record.players = BySeat::new(Some("A".into()), Some("B".into()));
    record.result = GameResult::FirstWins;
    record.secret = Some(Secret::from_bytes([0; 32]));
    record
}

fn played(id: Option<u64>) -> Record {
    let mut record = forfeit(id, 1);
    record.plies.push("a1(K)".parse::<Ply>().unwrap().into());
    record
}

/// Returns how many games of each file are admitted.
fn admitted(tables: Tables, files: &[&[Record]]) -> Vec<usize> {
    let mut once = EachOnce::new(tables);
    let mut counts = vec![0; files.len()];
    for (file_number, records) in files.iter().enumerate() {
        for record in *records {
            let origin = Origin {
                file_name: "a.cdc".into(),
                file_number,
                line: 1,
            };
            let mut found = Found::new(GameId(1), Some(origin), record.clone());
            counts[file_number] += usize::from(once.admit(&mut found));
        }
    }
    counts
}

#[test]
fn an_adjudicated_game_is_no_copy_of_the_one_that_it_supersedes() {
    let mut superseded = played(Some(1));
    superseded.superseded_by = Some(GameId(2));
    let mut adjudicated = played(Some(2));
    adjudicated.result = GameResult::Draw;

    let both = [superseded, adjudicated];
    let files = [&both[..1], &both[1..], &both];
    assert_eq!(admitted(Tables::Combined, &files), [1, 1, 0]);
}

#[test]
fn an_unfinished_record_does_not_hide_the_finished_one() {
    let mut unfinished = played(None);
    unfinished.result = GameResult::Unfinished;

    let file = [unfinished.clone(), played(None), unfinished, played(None)];
    assert_eq!(admitted(Tables::Combined, &[&file]), [2]);
}

#[test]
fn forfeits_that_look_alike_are_different_games() {
    let rounds = [forfeit(None, 1), forfeit(None, 2)];
    let files = [&rounds[..1], &rounds[1..], &rounds];
    assert_eq!(admitted(Tables::Combined, &files), [1, 1, 0]);

    let unnumbered = [forfeit(None, 1), forfeit(None, 1)];
    let numbered = [1, 2, 3, 1].map(|id| forfeit(Some(id), 1));
    let files = [&unnumbered[..], &unnumbered, &numbered];
    assert_eq!(admitted(Tables::Combined, &files), [2, 0, 1]);
}

#[test]
fn a_game_counts_once_in_each_table() {
    let mut elsewhere = played(None);
    elsewhere.tournament = Some("U".into());

    let file = [played(None), elsewhere];
    assert_eq!(admitted(Tables::PerTournament, &[&file]), [2]);
    assert_eq!(admitted(Tables::Combined, &[&file]), [1]);
}
