//! Whom a ladder pairs, and whom it sends away.

use std::collections::BTreeMap;
use std::time::Duration;

use banqi_rules::{GameResult, Reason, Seat};

use super::fake_host::{FakeHost, alphabet_wins, file, withdraw};
use crate::{
    ABORTED, Act, Durability, Effect, Entrant, Farewell, Format, PlayerKind, Standings,
    StoredTournament,
};

const ROUND: Duration = Duration::from_millis(500);

/// A ladder whose players with small letters are built-in bots.
pub(super) fn ladder(names: &str) -> StoredTournament {
    let mut file = file(Format::Ladder, names);
    for entrant in &mut file.definition.entrants {
        if entrant.name.starts_with(char::is_lowercase) {
            entrant.kind = PlayerKind::Bot("random".into());
            file.hosting.credentials.remove(&entrant.name);
        }
    }
    file
}

impl FakeHost {
    /// The open games, each as the letters of its players.
    fn playing(&self) -> Vec<String> {
        let definition = &self.database.tournament.definition;
        let letters = |game: &crate::ScheduledGame| {
            Seat::ALL
                .map(|seat| definition.name_of(game.players[seat]))
                .concat()
        };
        self.open_games().iter().map(letters).collect()
    }

    /// Lets this many rounds pair their games, plays those, and returns them.
    fn play_rounds(&mut self, rounds: usize) -> Vec<String> {
        let mut played = Vec::new();
        for _ in 0..rounds {
            self.wait(ROUND);
            played.extend(self.playing());
            while self.play_one(alphabet_wins) {}
        }
        played
    }

    fn farewells(&self, name: &str) -> Vec<Farewell> {
        let own = |effect: &Effect| match *effect {
            Effect::SendAway(player, farewell) if player == self.id(name) => Some(farewell),
            _ => None,
        };
        self.effects.iter().filter_map(own).collect()
    }

    /// Lets `name` fail to get ready for its open game.
    fn fail(&mut self, name: &str) {
        let seat_in = |game: &crate::ScheduledGame| Some((game.id, game.seat_of(self.id(name))?));
        let (game, seat) = self.open_games().iter().find_map(seat_in).unwrap();
        self.end_game(game, GameResult::win_for(!seat), Reason::Forfeit);
    }
}

#[test]
fn it_never_ends_and_absence_costs_nothing() {
    let mut host = FakeHost::new(ladder("ABC"));
    host.log_in("AB");
    assert_eq!(host.play_rounds(4), ["AB", "BA", "AB", "BA"]);
    host.log_out(host.id("A"));
    host.wait(Duration::from_hours(100));

    assert!(!host.is_finished());
    assert_eq!(host.tournament.games_ended(), 4);
    assert_eq!(host.tournament.schedule().games().len(), 0);
    let ranking = host.tournament.ranking().unwrap();
    let rows: Vec<_> = ranking
        .placings()
        .map(|own| (own.name, own.career.games()))
        .collect();
    assert_eq!(rows, [("A", 4), ("B", 4), ("C", 0)]);
}

#[test]
fn neighbours_meet_most_but_not_only_and_seats_stay_level() {
    let mut file = ladder("ABCDEFGHIJKL");
    for (entrant, rating) in file.definition.entrants.iter_mut().zip((0..).step_by(100)) {
        entrant.rating = Some(rating);
    }
    let mut host = FakeHost::new(file);
    host.log_in("ABCDEFGHIJKL");
    let played = host.play_rounds(200);

    let mut gaps = BTreeMap::<u8, usize>::new();
    for game in &played {
        *gaps
            .entry(game.as_bytes()[0].abs_diff(game.as_bytes()[1]))
            .or_default() += 1;
    }
    let near: usize = gaps.range(..=3).map(|(_, games)| games).sum();
    // Pairing by lot would give 45%.
    assert!(near * 100 > played.len() * 75, "{gaps:?}");
    assert!(gaps[&1] * 100 < played.len() * 60, "{gaps:?}");

    for name in 'A'..='L' {
        let first = played.iter().filter(|game| game.starts_with(name)).count();
        let second = played.iter().filter(|game| game.ends_with(name)).count();
        assert!(first.abs_diff(second) <= 4, "{name}: {first} and {second}");
    }
}

#[test]
fn a_player_waits_a_while_for_a_fitting_opponent_and_then_takes_any() {
    let mut file = ladder("ABCD");
    for (entrant, rating) in file.definition.entrants.iter_mut().zip([0, 0, 0, 2000]) {
        entrant.rating = Some(rating);
    }
    let mut host = FakeHost::new(file);
    host.log_in("AB");
    host.wait(ROUND);
    host.log_in("CD");
    host.wait(ROUND);
    assert_eq!(host.playing(), ["AB"]);
    host.wait(4 * ROUND);
    assert_eq!(host.playing(), ["AB", "CD"]);
}

#[test]
fn a_player_gets_the_opponent_and_the_number_of_games_that_it_asks_for() {
    let mut host = FakeHost::new(ladder("ABCD"));
    host.log_in("BCD");
    host.log_in_wishing("A", Some("ｃ"), Some(5));
    let played = host.play_rounds(40);

    let own: Vec<_> = played.iter().filter(|game| game.contains('A')).collect();
    assert_eq!(own.len(), 5);
    assert!(own.iter().all(|game| game.contains('C')), "{own:?}");
    assert_eq!(host.farewells("A"), [Farewell::Done]);
}

#[test]
fn a_game_that_is_open_at_the_login_is_one_of_those_asked_for() {
    let mut host = FakeHost::new(ladder("AB"));
    host.log_in("AB");
    host.wait(ROUND);
    host.log_in_wishing("A", None, Some(2));
    assert_eq!(host.play_rounds(9).len(), 2);
}

#[test]
fn a_player_that_never_gets_ready_is_set_aside_until_it_logs_in_again() {
    let mut host = FakeHost::new(ladder("AB"));
    host.log_in("AB");
    for _ in 0..3 {
        host.wait(ROUND);
        host.fail("A");
    }
    assert_eq!(host.play_rounds(3).len(), 0);
    assert_eq!(host.farewells("A"), [Farewell::SetAside(3)]);
    assert_eq!(host.farewells("B"), []);
    let ranking = host.tournament.ranking().unwrap();
    assert!(ranking.placings().all(|own| own.career.games() == 0));

    host.log_in("A");
    assert_eq!(host.play_rounds(1).len(), 1);
}

#[test]
fn a_local_player_that_fails_is_tried_once_a_minute() {
    let mut host = FakeHost::new(ladder("Ab"));
    host.log_in("Ab");
    for _ in 0..3 {
        host.wait(ROUND);
        host.fail("b");
    }
    assert_eq!(host.play_rounds(100).len(), 0);
    host.wait(Duration::from_secs(10));
    assert_eq!(host.playing().len(), 1);
    assert_eq!(host.farewells("b"), []);
}

#[test]
fn local_players_settle_their_ratings_and_then_leave_the_machine_alone() {
    let mut host = FakeHost::new(ladder("ab"));
    host.log_in("ab");
    assert_eq!(host.play_rounds(200).len(), 200);
    assert_eq!(host.play_rounds(360).len(), 3);
}

#[test]
fn local_players_leave_room_for_a_remote_one() {
    let mut host = FakeHost::new(ladder("Abcdefg"));
    host.log_in("bcdefg");
    host.log_in_wishing("A", Some("nobody"), None);
    host.wait(ROUND);
    assert_eq!(host.playing().len(), 1);

    host.log_in("A");
    host.wait(10 * ROUND);
    assert_eq!(host.playing().len(), 2);
    assert!(host.playing()[1].contains('A'));
}

#[test]
fn the_ranking_is_that_of_a_fresh_count_whatever_the_order_of_the_ends() {
    let mut host = FakeHost::new(ladder("ABCDEF"));
    host.log_in("ABCDEF");
    for turn in 0..300 {
        host.wait(4 * ROUND);
        // The oldest game is mostly passed over, so that it outlasts many later ones.
        let open = host.open_games();
        let game = &open[if turn % 17 == 0 { 0 } else { open.len() - 1 }];
        let results = [
            GameResult::FirstWins,
            GameResult::Draw,
            GameResult::SecondWins,
        ];
        host.end_game(game.id, results[turn * turn % 7 % 3], Reason::NoPieces);
    }

    let strengths = |host: &FakeHost| -> Vec<_> {
        let ranking = host.tournament.ranking().unwrap();
        ranking
            .placings()
            .map(|own| Some(own.career.strength))
            .collect()
    };
    let live = strengths(&host);
    host.restart().unwrap();
    assert_eq!(strengths(&host), live);

    let mut table = Standings::for_tournament(&host.database.tournament);
    let records: Vec<_> = host.database.records().collect();
    records
        .iter()
        .rev()
        .for_each(|record| table.add_record(record));
    let recounted: Vec<_> = table.rows().iter().map(|row| row.strength).collect();
    assert_eq!(recounted, live);
}

#[test]
fn a_restart_takes_the_files_players_and_gives_up_games_that_cannot_go_on() {
    let mut file = ladder("ABCD");
    file.definition.terms.durability = Durability::Game;
    let mut host = FakeHost::new(file);
    host.log_in("AB");
    host.wait(ROUND);

    host.file.definition.entrants.remove(2);
    host.file.definition.entrants[2].rating = Some(900);
    host.file.definition.entrants.push(Entrant {
        name: "e".into(),
        kind: PlayerKind::Bot("greedy".into()),
        ..Entrant::default()
    });
    host.restart().unwrap();

    assert_eq!(host.database.schedule()[0].outcome(), Some(ABORTED));
    let ranking = host.tournament.ranking().unwrap();
    let rows: Vec<_> = ranking
        .placings()
        .map(|own| (own.name, own.career.strength.rating()))
        .collect();
    assert_eq!(
        rows,
        [("D", 900.0), ("A", 900.0), ("B", 900.0), ("e", 900.0)]
    );

    host.log_in("AB");
    host.wait(ROUND);
    assert_eq!(host.open_games()[0].round, 2);
}

#[test]
fn a_removed_player_is_sent_away_and_stays_out() {
    let mut host = FakeHost::new(ladder("AB"));
    host.log_in("AB");
    host.wait(ROUND);
    host.act(withdraw("A")).unwrap();
    assert_eq!(host.play_rounds(2).len(), 0);

    assert_eq!(host.farewells("A"), [Farewell::Removed]);
    let refusal = host.send(&host.login_command(host.id("A"), 1)).unwrap_err();
    assert_eq!(refusal, Farewell::Removed.into());
    assert_eq!(host.tournament.ranking().unwrap().placings().len(), 1);
}

#[test]
fn it_can_be_drained_and_closed_but_replays_nothing() {
    let mut host = FakeHost::new(ladder("AB"));
    host.log_in("AB");
    host.wait(ROUND);
    let game = host.open_games()[0].id;
    assert!(
        host.act(Act::Replay { game })
            .unwrap_err()
            .contains("no schedule")
    );

    host.act(Act::Drain).unwrap();
    assert_eq!(host.play_rounds(5).len(), 1);
    host.act(Act::Resume).unwrap();
    assert_eq!(host.play_rounds(5).len(), 5);
    host.act(Act::Cancel).unwrap();
    assert!(host.is_finished());
    assert_eq!(host.tournament.deadline(host.now), None);
}
