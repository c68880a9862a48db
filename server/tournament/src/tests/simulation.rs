//! Thousands of tournaments of every format, under random logins, drops, acts and restarts.
//!
//! A failure names its seed. To look into one, narrow the range of seeds to it.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::ops::Range;

use banqi_rules::{GameId, GameResult, Reason};
use rand::rngs::StdRng;
use rand::seq::{IndexedRandom, IteratorRandom};
use rand::{RngExt, SeedableRng};

use super::fake_host::{FakeHost, NO_SHOW, add, file, withdraw};
use crate::{
    Act, Command, Cycles, Deals, Durability, Format, GameState, LARGEST_SCHEDULE, PlayerId, Points,
    Schedule, ScheduledGame, Standings, StoredTournament, TokenHash,
};

const SEEDS: Range<u64> = 0..1000;
const NAMES: &str = "ABCDEFGHI";
const RESULTS: [GameResult; 4] = [
    GameResult::FirstWins,
    GameResult::SecondWins,
    GameResult::Draw,
    GameResult::BothLose,
];

#[test]
fn round_robins_stay_fair() {
    simulate_many(|_| Format::DoubleRoundRobin);
}

/// Here even a few players are too many to schedule at once, and every game is soon forgotten.
#[test]
fn round_robins_with_a_backlog_stay_fair() {
    simulate_with_largest_schedule(1, |_| Format::DoubleRoundRobin);
}

#[test]
fn gauntlets_stay_fair() {
    simulate_many(|_| Format::Gauntlet);
}

#[test]
fn swisses_stay_fair() {
    simulate_many(|random| Format::Swiss {
        rounds: random.random_range(1..=4),
    });
}

#[test]
fn matches_stay_fair() {
    simulate_many(|_| Format::Match);
}

/// Here each result follows from the game alone, so any difference is the restarts' doing.
#[test]
fn restarts_change_neither_the_pairings_nor_the_table() {
    let formats = [
        Format::DoubleRoundRobin,
        Format::Gauntlet,
        Format::Swiss { rounds: 3 },
        Format::Match,
    ];
    for seed in 0..200 {
        let mut random = StdRng::seed_from_u64(seed);
        let file = random_file(*formats.choose(&mut random).unwrap(), &mut random);
        let mut play = |chance_of_restart: f64| {
            let mut host = FakeHost::new(file.clone());
            while !host.is_finished() {
                connect_everyone(&mut host);
                let Some(game) = host.open_games().pop() else {
                    continue;
                };
                host.end_game(game.id, RESULTS[game.place * 7 % 3], Reason::NoPieces);
                if random.random_bool(chance_of_restart) {
                    host.restart().unwrap();
                }
            }
            let games = host.database.schedule().into_iter();
            let games: Vec<_> = games
                .map(|game| (game.round, game.players, game.state))
                .collect();
            (games, host.table())
        };
        assert_eq!(play(0.3), play(0.0), "seed {seed}");
    }
}

fn simulate_many(format: fn(&mut StdRng) -> Format) {
    simulate_with_largest_schedule(LARGEST_SCHEDULE, format);
}

fn simulate_with_largest_schedule(games: usize, format: fn(&mut StdRng) -> Format) {
    for seed in SEEDS {
        let outcome = std::panic::catch_unwind(|| {
            let mut random = StdRng::seed_from_u64(seed);
            let file = random_file(format(&mut random), &mut random);
            simulate(FakeHost::with_largest_schedule(file, games), &mut random);
        });
        assert!(outcome.is_ok(), "seed {seed} failed");
    }
}

fn random_file(format: Format, random: &mut StdRng) -> StoredTournament {
    let players = if format == Format::Match {
        2
    } else {
        random.random_range(2..=6)
    };
    let mut file = file(format, &NAMES[..players]);
    file.hosting.starts_manually = format != Format::Match && random.random_bool(0.3);
    file.hosting.concurrency = random.random_bool(0.3).then(|| random.random_range(1..=3));

    let terms = &mut file.definition.terms;
    terms.deals = match format {
        Format::Match => Deals::Paired,
        _ => *Deals::ALL.choose(random).unwrap(),
    };
    terms.seed = random.random_bool(0.3).then_some(7);
    terms.durability = *[Durability::Ply, Durability::Game].choose(random).unwrap();
    terms.cycles = match format {
        Format::Swiss { .. } => 1,
        Format::Match => random.random_range(1..=15),
        _ => random.random_range(1..=2),
    };
    if format == Format::Gauntlet {
        for entrant in &mut file.definition.entrants[..random.random_range(1..players)] {
            entrant.is_anchor = true;
        }
    }
    file
}

fn simulate(mut host: FakeHost, random: &mut StdRng) {
    for _ in 0..random.random_range(0..80) {
        let ended_before = ended_games(&host);
        disturb(&mut host, random);
        check_resumed_equals_uninterrupted(&host);
        check_schedule(&host);
        for (id, state) in ended_before {
            assert_eq!(
                host.database.games[&id].game.state, state,
                "a result was overwritten"
            );
        }
    }
    check_table(&host);
    if random.random_bool(0.1) && host.act(Act::Cancel).is_ok() {
        return check_stays_cancelled(host, random);
    }

    play_to_the_end(&mut host, random);
    check_resumed_equals_uninterrupted(&host);
    check_schedule(&host);
    check_table(&host);
    check_schedules_are_equal(&host);
    check_nothing_is_unearned(&host);
}

/// Whatever happens after a cancellation, nothing more is played.
fn check_stays_cancelled(mut host: FakeHost, random: &mut StdRng) {
    for _ in 0..20 {
        assert!(host.is_finished() && host.sessions.is_empty());
        assert_eq!(host.tournament.games_left(), 0);
        assert!(
            host.database
                .schedule()
                .iter()
                .all(|game| game.outcome().is_some())
        );
        check_resumed_equals_uninterrupted(&host);
        disturb(&mut host, random);
    }
}

fn ended_games(host: &FakeHost) -> Vec<(GameId, GameState)> {
    let games = host.database.games.values().map(|stored| &stored.game);
    games
        .filter(|game| game.outcome().is_some())
        .map(|game| (game.id, game.state))
        .collect()
}

/// Lets one random thing happen.
fn disturb(host: &mut FakeHost, random: &mut StdRng) {
    let player = host
        .database
        .tournament
        .definition
        .players()
        .choose(random)
        .unwrap();
    match random.random_range(0..100) {
        0..30 => host.log_in_with(player, random.random_range(1..=3)),
        30..36 => host.log_out(player),
        36..68 => end_random_game(host, random),
        68..74 => host.wait(NO_SHOW.mul_f64(random.random_range(0.0..1.5))),
        74..79 => restart(host, random),
        79..82 => {
            // The server dies after an act is stored, and before anything has followed from it.
            let act = random_act(host, random);
            let _refused = host.execute(&Command::Act { act, reason: None });
            restart(host, random);
        }
        _ => {
            let _refused = host.act(random_act(host, random));
        }
    }
}

fn restart(host: &mut FakeHost, random: &mut StdRng) {
    host.database.tournament.hosting.is_copy = random.random_bool(0.2);
    let terms = &mut host.file.definition.terms;
    if terms.format == Format::Match && random.random_bool(0.5) {
        terms.cycles = random.random_range(1..=15);
    }
    host.restart().unwrap();
}

fn end_random_game(host: &mut FakeHost, random: &mut StdRng) {
    let Some(game) = host.open_games().choose(random).map(|game| game.id) else {
        return;
    };
    let result = *RESULTS.choose(random).unwrap();
    let reasons: &[Reason] = match result {
        GameResult::BothLose => &[Reason::Forfeit],
        GameResult::Draw => &[Reason::Repetition],
        _ => &[
            Reason::NoPieces,
            Reason::NoPieces,
            Reason::Crash,
            Reason::Forfeit,
        ],
    };
    host.end_game(game, result, *reasons.choose(random).unwrap());
}

fn random_act(host: &FakeHost, random: &mut StdRng) -> Act {
    let entrants = &host.database.tournament.definition.entrants;
    let player = entrants.choose(random).unwrap().name.clone();
    let game = host
        .database
        .games
        .keys()
        .copied()
        .choose(random)
        .unwrap_or(GameId(1));
    let token = random.random::<u64>().to_string();
    match random.random_range(0..17) {
        0 => Act::Start,
        1 => Act::Pause,
        2..=3 => Act::Resume,
        4 => add(&NAMES.chars().choose(random).unwrap().to_string(), &token),
        5 => add(&player, &token),
        6..=7 => withdraw(&player),
        8 => Act::Token {
            player,
            token_sha256: TokenHash::of(&token),
        },
        9 => Act::Adjudicate {
            game,
            result: *RESULTS.choose(random).unwrap(),
        },
        10..=11 => Act::Replay { game },
        12 => Act::ReplayForfeits { player },
        13 => Act::Drain,
        14 => Act::ReplayGames {
            games: host.database.games.keys().copied().sample(random, 3),
        },
        15 => Act::ReplayGamesOf {
            player,
            ended: random.random_bool(0.5).then_some(Reason::Crash),
        },
        _ => Act::Playoff {
            players: Vec::new(),
            clock: "1m".into(),
            cycles: None,
        },
    }
}

fn connect_everyone(host: &mut FakeHost) {
    for player in host.database.tournament.definition.players() {
        if !host.sessions.contains_key(&player) {
            host.log_in_with(player, 1);
        }
    }
    if host.database.tournament.is_held() {
        host.act(Act::Start).unwrap();
    }
}

/// Whatever has happened, the tournament must end without further help. Outside a match, it must
/// do so even if some players never come.
fn play_to_the_end(host: &mut FakeHost, random: &mut StdRng) {
    // The first ends a pause, and the second a drain.
    for _ in 0..2 {
        let _refused = host.act(Act::Resume);
    }
    let _refused = host.act(Act::Start);
    if host.file.definition.terms.format == Format::Match || random.random_bool(0.5) {
        connect_everyone(host);
    }
    while !host.is_finished() {
        if host.open_games().is_empty() {
            let deadline = host.tournament.deadline(host.now).expect("play is stuck");
            host.wait(deadline - host.now);
        }
        end_random_game(host, random);
    }
    assert!(host.sessions.is_empty(), "a player was not sent home");
    assert_eq!(host.tournament.games_left(), 0);
}

/// A server that loads the database, and to which the same players connect, must be in the same
/// state as the one that never stopped. Only the time that play has waited starts anew.
fn check_resumed_equals_uninterrupted(host: &FakeHost) {
    let mut resumed = host.load();
    for (&player, &max_games) in &host.sessions {
        let change = resumed.decide(&host.login_command(player, max_games), host.now);
        assert_eq!(resumed.apply(change.unwrap()), []);
    }

    let running = &host.tournament;
    assert_eq!(resumed.stored(), running.stored());
    assert_eq!(resumed.schedule(), running.schedule());
    let end = |schedule: &Schedule| (schedule.next_place(), schedule.last_round());
    assert_eq!(end(resumed.schedule()), end(running.schedule()));
    assert_eq!(
        resumed.scheduler().as_if_restarted(host.now),
        running.scheduler().as_if_restarted(host.now)
    );
    assert_eq!(resumed.wait(), running.wait());
    assert!(
        resumed
            .decide(&Command::Advance, host.now)
            .unwrap()
            .is_empty()
    );
}

/// Each place has one game. Each game has its return game, on the same deal if deals are paired.
fn check_schedule(host: &FakeHost) {
    let games = host.database.schedule();
    assert!(games.is_sorted_by(|a, b| a.place < b.place && a.round <= b.round));

    // A restart counts the cycles anew, and they decide the openings.
    let mut cycles = Cycles::new(host.file.definition.terms.format);
    assert!(games.iter().all(|game| game.cycle == cycles.count(game)));

    // The identity of an exported game depends on this.
    let pairings = games.iter().map(|game| (game.round, game.players));
    assert_eq!(pairings.collect::<HashSet<_>>().len(), games.len());

    let mut by_secret = HashMap::<_, Vec<_>>::new();
    let mut seat_balance = BTreeMap::<_, i32>::new();
    for game in &games {
        by_secret
            .entry(&game.secret)
            .or_default()
            .push(game.players);
        let first = game.players.first;
        let second = game.players.second;
        *seat_balance.entry((first, second)).or_default() += 1;
        *seat_balance.entry((second, first)).or_default() -= 1;
    }
    assert!(seat_balance.values().all(|&balance| balance == 0));

    let deals = host.file.definition.terms.deals;
    if deals == Deals::Shared {
        return check_deals_are_shared(&games);
    }
    let is_paired = deals == Deals::Paired;
    for sharing in by_secret.values() {
        match sharing[..] {
            [_] => assert!(!is_paired, "a pair has two deals"),
            [a, b] => assert!(is_paired && a.first == b.second && a.second == b.first),
            _ => panic!("three games have one deal"),
        }
    }
}

fn check_deals_are_shared(games: &[ScheduledGame]) {
    let games: Vec<_> = games.iter().filter(|game| game.playoff == 0).collect();
    for (a, b) in games.iter().flat_map(|a| games.iter().map(move |b| (a, b))) {
        assert_eq!(a.secret == b.secret, a.cycle == b.cycle);
    }
}

/// The table must equal one that is made from the records, and the points a plain count of them.
fn check_table(host: &FakeHost) {
    let rows = host.standings().rows();
    let mut from_records = Standings::for_tournament(&host.database.tournament);
    let mut half_points = BTreeMap::<&str, u32>::new();
    let mut byes = BTreeSet::new();
    for record in host.database.records() {
        from_records.add_record(record);
        if record.superseded_by.is_some() || record.tags.contains_key("Playoff") {
            continue;
        }
        byes.extend(record.tags.get("Bye").map(|player| (record.round, player)));
        let (first, second) = match record.result {
            GameResult::FirstWins => (2, 0),
            GameResult::SecondWins => (0, 2),
            GameResult::Draw => (1, 1),
            _ => (0, 0),
        };
        *half_points
            .entry(record.players.first.as_ref().unwrap())
            .or_default() += first;
        *half_points
            .entry(record.players.second.as_ref().unwrap())
            .or_default() += second;
    }
    assert_eq!(from_records.rows(), rows);

    // A bye reaches the records only with the next game of its round.
    if host.is_finished() {
        for (_, player) in byes {
            *half_points.entry(player).or_default() += 4;
        }
        for row in &rows {
            let counted = half_points.get(&*row.name).copied().unwrap_or(0);
            assert_eq!(
                row.points.to_string(),
                (f64::from(counted) / 2.0).to_string()
            );
        }
    }
}

fn check_schedules_are_equal(host: &FakeHost) {
    let definition = &host.database.tournament.definition;
    let mut games = host.database.schedule();
    games.retain(|game| game.playoff == 0);
    let plays = |game: &ScheduledGame, player| game.seat_of(player).is_some();
    let cycles = definition.terms.cycles as usize;

    match definition.terms.format {
        Format::Match => assert_eq!(games.len(), 2 * cycles),
        Format::Swiss { rounds } => {
            for round in games.chunk_by(|a, b| a.round == b.round) {
                for player in definition.players() {
                    let own = round.iter().filter(|game| plays(game, player));
                    assert!([0, 2].contains(&own.count()));
                }
            }
            let last_round = games.last().map_or(0, |game| game.round);
            assert!(last_round == rounds || definition.active_players().count() < 2);
        }
        format => {
            let has_games = |&player: &PlayerId| games.iter().any(|game| plays(game, player));
            for own in definition.active_players() {
                for other in definition.players().filter(|&other| other != own) {
                    let is_in_field = !definition[other].is_withdrawn || has_games(&other);
                    let are_opponents = format == Format::DoubleRoundRobin
                        || definition[own].is_anchor != definition[other].is_anchor;
                    let due = if is_in_field && are_opponents {
                        2 * cycles
                    } else {
                        0
                    };
                    let met = games
                        .iter()
                        .filter(|game| plays(game, own) && plays(game, other));
                    assert_eq!(met.count(), due, "{own:?} against {other:?}");
                }
            }
        }
    }
}

fn check_nothing_is_unearned(host: &FakeHost) {
    let rows = host.standings().rows();
    let games = host.database.schedule();
    for row in &rows {
        let player = host.id(&row.name);
        let mut own = games.iter().filter(|game| game.seat_of(player).is_some());
        let is_real = |game: &ScheduledGame| game.outcome().unwrap().reason != Reason::Forfeit;
        assert!(row.medal.is_none() || (!row.is_withdrawn && own.any(is_real)));

        let awarded = |game: &ScheduledGame| {
            let outcome = game
                .outcome()
                .filter(|outcome| outcome.reason == Reason::Adjudication)?;
            Some(Points::of_result(outcome.result, game.seat_of(player)?))
        };
        let awarded: Points = games.iter().filter_map(awarded).sum();
        let has_come = host.has_logged_in.contains(&player);
        assert!(has_come || row.points <= awarded, "{} never came", row.name);
    }
    let medals: Vec<_> = rows.iter().filter_map(|row| row.medal).collect();
    assert!(medals.first().is_none_or(|best| best.as_str() == "gold"));
}
