//! The organizer's acts leave the tournament fair.

use banqi_rules::{BySeat, GameId, GameResult, Reason};

use super::fake_host::{FakeHost, NO_SHOW, add, alphabet_wins, file, withdraw};
use crate::{Act, Command, Deals, Effect, Format, Refusal, TokenHash, Write};

fn round_robin(names: &str) -> FakeHost {
    FakeHost::new(file(Format::DoubleRoundRobin, names))
}

fn playoff(players: &str) -> Act {
    Act::Playoff {
        players: players.chars().map(String::from).collect(),
        clock: "1m".into(),
        cycles: None,
    }
}

#[test]
fn a_team_that_is_replaced_before_the_start_leaves_no_trace() {
    let mut host = round_robin("BCX");
    host.act(withdraw("X")).unwrap();
    host.act(add("A", "token")).unwrap();
    host.log_in("ABC");
    host.play_out(alphabet_wins);
    assert_eq!(host.table(), "A 4 gold, B 2 silver, C 0 bronze, X 0");
}

#[test]
fn a_manual_start_outlasts_an_empty_schedule() {
    let mut file = file(Format::DoubleRoundRobin, "AX");
    file.hosting.starts_manually = true;
    let mut host = FakeHost::new(file);
    host.act(withdraw("X")).unwrap();
    assert!(!host.is_finished());
    assert_eq!(
        host.act(add("B", "token")).unwrap(),
        "Added B, with 2 games"
    );
}

#[test]
fn a_newcomer_scores_against_a_withdrawn_team_as_the_others_did() {
    let mut host = round_robin("BCX");
    host.log_in("BCX");
    host.act(withdraw("X")).unwrap();
    host.act(add("A", "token")).unwrap();
    host.log_in("A");
    host.play_out(alphabet_wins);
    assert_eq!(host.table(), "A 6 gold, B 4 silver, C 2 bronze, X 0");
}

#[test]
fn a_player_who_never_comes_gains_nothing_by_a_withdrawal() {
    let mut host = round_robin("ABGX");
    host.log_in("ABX");
    host.act(Act::Start).unwrap();
    assert_eq!(
        host.act(withdraw("X")).unwrap(),
        "Withdrew X; games forfeited: 4, and 2 more once their opponents have connected"
    );
    host.play_out(alphabet_wins);
    assert_eq!(host.table(), "A 6 gold, B 4 silver, G 0, X 0");
}

#[test]
fn an_adjudicated_loss_does_not_show_that_a_player_has_come() {
    let mut host = round_robin("ABG");
    host.log_in("AB");
    host.act(Act::Start).unwrap();
    let against_ghost = BySeat::new(host.id("A"), host.id("G"));
    let game = host
        .tournament
        .schedule()
        .games()
        .find(|game| game.players == against_ghost);
    let game = game.unwrap().id;

    let result = GameResult::FirstWins;
    host.act(Act::Adjudicate { game, result }).unwrap();
    host.act(withdraw("B")).unwrap();
    host.play_out(alphabet_wins);
    assert_eq!(host.table(), "A 4 gold, B 0, G 0");
}

#[test]
fn taking_a_player_back_closes_the_connection_of_its_old_token() {
    let mut host = round_robin("ABC");
    host.log_in("A");
    let old_login = host.login_command(host.id("A"), 1);
    host.act(withdraw("A")).unwrap();
    host.act(add("A", "new")).unwrap();
    assert_eq!(host.effects.last(), Some(&Effect::Admit(host.id("A"))));
    assert!(!host.tournament.scheduler().is_connected(host.id("A")));
    assert_eq!(host.send(&old_login), Err(Refusal::TokenChanged));

    let player = host.id("A");
    let token = Some(TokenHash::of("new"));
    assert!(
        host.send(&Command::Login {
            wishes: crate::Wishes::default(),
            player,
            token,
            max_games: 1
        })
        .is_ok()
    );
}

#[test]
fn a_playoff_waits_until_nobody_else_can_draw_level() {
    let draw = |_: BySeat<&str>| GameResult::Draw;
    let mut host = round_robin("ABCD");
    host.log_in("ABCD");
    host.act(Act::Pause).unwrap();
    let is_between_c_and_d =
        |game: &crate::ScheduledGame| game.players.first.0 >= 2 && game.players.second.0 >= 2;
    for game in host
        .database
        .schedule()
        .iter()
        .filter(|game| !is_between_c_and_d(game))
    {
        host.act(Act::Adjudicate {
            game: game.id,
            result: GameResult::Draw,
        })
        .unwrap();
    }
    assert_eq!(host.table(), "A 3, B 3, C 2, D 2");
    let refusal = host.act(playoff("")).unwrap_err();
    assert!(
        refusal.starts_with("C can still draw level with A and B"),
        "{refusal}"
    );

    host.act(Act::Resume).unwrap();
    host.play_out(draw);
    assert!(
        host.act(playoff("AB"))
            .unwrap_err()
            .contains("A and B and C and D")
    );
    host.act(playoff("")).unwrap();
    host.log_in("ABCD");
    host.play_out(alphabet_wins);
    assert_eq!(host.table(), "A 3 gold, B 3 silver, C 3 bronze, D 3");
}

#[test]
fn a_pair_stays_a_pair_when_one_of_its_games_is_replayed() {
    for games_ended in 0..=2 {
        let mut file = file(Format::DoubleRoundRobin, "AB");
        file.definition.terms.deals = Deals::Paired;
        let mut host = FakeHost::new(file);
        host.log_in("AB");
        for _ in 0..games_ended {
            host.play_one(alphabet_wins);
        }

        let before = host.database.schedule();
        host.act(Act::Replay { game: GameId(1) }).unwrap();
        let after = host.database.schedule();
        assert_eq!([after[0].id, after[1].id], [GameId(3), GameId(2)]);
        assert_eq!(after[0].secret, after[1].secret);
        assert_eq!(after[0].secret != before[0].secret, games_ended == 0);
    }
}

#[test]
fn a_reason_is_stored_whole_or_refused() {
    let mut host = round_robin("AB");
    let pause = |reason: &str| Command::Act {
        act: Act::Pause,
        reason: Some(reason.into()),
    };
    let refusal = host.send(&pause(&"火".repeat(4001))).unwrap_err();
    assert!(refusal.to_string().contains("over 4000 characters"));

    let long = "火".repeat(4000);
    let logged = host.send(&pause(&long)).unwrap().pop();
    assert!(matches!(logged, Some(Write::LogAct { reason: Some(reason), .. }) if reason == long));
}

#[test]
fn a_tournament_without_a_file_stays_so_when_it_is_served_from_one() {
    let mut file = file(Format::DoubleRoundRobin, "AB");
    file.hosting.is_fileless = true;
    let mut host = FakeHost::new(file);
    host.file.hosting.is_fileless = false;
    host.restart().unwrap();
    assert!(host.database.tournament.hosting.is_fileless);
}

/// How long this takes is measured by the benchmark `withdraw`.
#[test]
fn a_withdrawal_writes_once_for_each_game() {
    let mut file = file(Format::DoubleRoundRobin, "AB");
    file.definition.terms.cycles = 10_000;
    let mut host = FakeHost::new(file);
    host.log_in("AB");
    let act = Command::Act {
        act: withdraw("A"),
        reason: None,
    };
    assert_eq!(host.send(&act).unwrap().len(), 20_000 + 2);
    assert_eq!(host.table(), "B 20000, A 0");
}

#[test]
fn a_drain_starts_no_game_and_costs_no_absent_player_anything() {
    let mut host = round_robin("AB");
    assert!(host.act(Act::Drain).unwrap_err().contains("not begun"));
    host.log_in("AB");
    host.act(Act::Drain).unwrap();
    assert!(host.play_one(alphabet_wins));
    assert_eq!(host.open_games(), []);

    host.log_out(host.id("B"));
    host.wait(3 * NO_SHOW);
    host.restart().unwrap();
    host.log_in("A");
    host.wait(3 * NO_SHOW);
    host.act(Act::Pause).unwrap();
    assert!(host.act(Act::Resume).unwrap().contains("still draining"));
    assert_eq!(host.table(), "A 1, B 0");

    // The wait for B begins only now.
    host.act(Act::Resume).unwrap();
    host.wait(NO_SHOW / 2);
    host.log_in("B");
    assert_eq!(host.open_games().len(), 1);
}

#[test]
fn a_tournament_whose_last_game_ends_in_a_drain_finishes() {
    let mut host = round_robin("AB");
    host.log_in("AB");
    host.play_one(alphabet_wins);
    host.act(Act::Drain).unwrap();
    host.play_one(alphabet_wins);
    assert_eq!(host.table(), "A 2 gold, B 0 silver");
    assert!(host.act(Act::Resume).is_err());
}

#[test]
fn a_cancelled_swiss_keeps_its_results_and_pairs_no_more() {
    let mut host = FakeHost::new(file(Format::Swiss { rounds: 3 }, "AB"));
    host.log_in("AB");
    host.play_one(alphabet_wins);
    let aborted = host.open_games()[0].id;
    host.act(Act::Pause).unwrap();
    assert_eq!(
        host.act(Act::Cancel).unwrap(),
        "Cancelled; games aborted: 1, and not started: 0"
    );

    assert!(host.is_finished());
    assert_eq!(host.table(), "A 1, B 0");
    assert_eq!(host.tournament.standings().games, 1);
    assert!(
        host.act(Act::Replay { game: aborted })
            .unwrap_err()
            .contains("cancelled")
    );

    host.act(Act::Adjudicate {
        game: aborted,
        result: GameResult::Draw,
    })
    .unwrap();
    assert_eq!(host.table(), "A 1.5, B 0.5");
}

#[test]
fn many_games_are_replayed_together_or_not_at_all() {
    let mut host = round_robin("ABC");
    host.log_in("ABC");
    let crashed = host.open_games()[0].clone();
    host.end_game(crashed.id, GameResult::FirstWins, Reason::Crash);
    host.play_out(alphabet_wins);
    let table = host.table();

    let replay = |ids: &[u64]| Act::ReplayGames {
        games: ids.iter().copied().map(GameId).collect(),
    };
    assert!(host.act(replay(&[])).is_err());
    assert!(host.act(replay(&[2, 99])).is_err());
    assert_eq!(host.table(), table);

    let player = host
        .file
        .definition
        .name_of(crashed.players.second)
        .to_owned();
    let games_of = |ended| Act::ReplayGamesOf {
        player: player.clone(),
        ended,
    };
    assert!(host.act(games_of(Some(Reason::Timeout))).is_err());
    assert!(
        host.act(games_of(Some(Reason::Crash)))
            .unwrap()
            .contains("games: 1.")
    );
    assert!(host.act(games_of(None)).unwrap().ends_with("games: 3"));

    let ended = host
        .database
        .schedule()
        .into_iter()
        .filter(|game| game.outcome().is_some());
    let ended: Vec<_> = ended.map(|game| game.id.0).collect();
    let summary = host.act(replay(&[ended[0], ended[1], ended[0]])).unwrap();
    assert_eq!(summary, "2 games are to be replayed, as games 11 to 12");
    assert_eq!(host.tournament.games_left(), 6);
}
