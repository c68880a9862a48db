//! A ladder of players whose strengths are known, through the real pairing. Run these tests with
//! `--nocapture` for their figures.

use std::time::Duration;

use banqi_rules::{GameResult, Reason};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::fake_host::{FakeHost, file};
use crate::{Entrant, Format, PlayerId, Ranking};

const PLAYERS: u32 = 100;
const ANCHORS: [usize; 3] = [10, 50, 90];
/// Between equals, this share of the games is drawn.
const DRAW_RATE: f64 = 0.3;

struct Simulation {
    host: FakeHost,
    strengths: Vec<f64>,
    random: Xoshiro256PlusPlus,
}

impl Simulation {
    /// The strengths are spread evenly from 1000 to 1990.
    fn new() -> Self {
        let mut file = file(Format::Ladder, "");
        let strengths: Vec<_> = (0..PLAYERS)
            .map(|index| 1000 + 10 * index.cast_signed())
            .collect();
        for (index, &strength) in strengths.iter().enumerate() {
            file.definition.entrants.push(Entrant {
                name: index.to_string(),
                rating: ANCHORS.contains(&index).then_some(strength),
                ..Entrant::default()
            });
        }

        let mut host = FakeHost::new(file);
        for player in host.file.definition.players() {
            host.log_in_with(player, 1);
        }
        Self {
            host,
            strengths: strengths.into_iter().map(f64::from).collect(),
            random: Xoshiro256PlusPlus::seed_from_u64(2022),
        }
    }

    /// Plays until `player` has had this many games in all. Games last about 20 seconds.
    fn play_until(&mut self, player: usize, games: u32) -> Ranking {
        loop {
            let ranking = self.host.tournament.ranking().unwrap();
            if ranking.find(&player.to_string()).unwrap().career.games() >= games {
                return ranking;
            }
            self.host.wait(Duration::from_secs(2));
            for game in self.host.open_games() {
                if self.random.random_bool(0.1) {
                    let result = self.result(game.players.first, game.players.second);
                    self.host.end_game(game.id, result, Reason::NoPieces);
                }
            }
        }
    }

    fn result(&mut self, first: PlayerId, second: PlayerId) -> GameResult {
        let lead = self.strengths[first.0] - self.strengths[second.0];
        let score = 1.0 / (1.0 + 10_f64.powf(-lead / 400.0));
        let half_of_draws = DRAW_RATE * score.min(1.0 - score);
        match self.random.random::<f64>() - score {
            luck if luck < -half_of_draws => GameResult::FirstWins,
            luck if luck < half_of_draws => GameResult::Draw,
            _ => GameResult::SecondWins,
        }
    }

    /// The root mean square of the ratings' misses, and how many of them lie within their errors.
    fn accuracy(&self, ranking: &Ranking) -> (f64, usize) {
        let rated = ranking
            .placings()
            .filter(|own| !own.career.strength.is_fixed());
        let misses: Vec<_> = rated
            .map(|own| {
                let strength = own.career.strength;
                (
                    strength.rating() - self.strengths[own.player.0],
                    strength.error(),
                )
            })
            .collect();
        let squares: f64 = misses.iter().map(|(miss, _)| miss * miss).sum();
        let within = misses.iter().filter(|(miss, error)| miss.abs() <= *error);
        ((squares / f64::from(PLAYERS - 3)).sqrt(), within.count())
    }
}

#[test]
fn ratings_recover_known_strengths_within_their_errors() {
    let mut simulation = Simulation::new();
    for (games, largest_miss) in [(30, 100.0), (100, 60.0), (300, 45.0)] {
        let ranking = simulation.play_until(55, games);
        let (miss, within) = simulation.accuracy(&ranking);
        let strength = ranking.find("55").unwrap().career.strength;
        println!(
            "{games} games: miss {miss:.0}, stated error {:.0}, {within} of 97 within theirs",
            strength.error()
        );
        assert!(
            miss < largest_miss && within >= 85,
            "{games}: {miss}, {within}"
        );
    }
}

#[test]
fn a_rating_is_provisional_at_first_and_follows_an_engine_that_improves() {
    let mut simulation = Simulation::new();
    let career = |ranking: Ranking| ranking.find("30").unwrap().career.clone();
    assert!(
        career(simulation.play_until(30, 10))
            .strength
            .is_provisional()
    );
    assert!(
        !career(simulation.play_until(30, 50))
            .strength
            .is_provisional()
    );

    simulation.play_until(30, 200);
    simulation.strengths[30] += 300.0;
    for games in [250, 300, 400, 500] {
        let rating = career(simulation.play_until(30, games)).strength.rating();
        println!(
            "{} games after a gain from 1300 to 1600: {rating:.0}",
            games - 200
        );
    }

    let career = career(simulation.play_until(30, 500));
    assert!((career.strength.rating() - 1600.0).abs() < career.strength.error());
    let history = career.history();
    assert!((32..=64).contains(&history.len()));
    assert_eq!(history.last().unwrap().strength, career.strength);
}
