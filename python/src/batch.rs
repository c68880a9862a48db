//! The games of a `VectorEnv`, which are stepped together without the interpreter's lock.

use banqi_rules::{Action, Game, Position};
use numpy::{PyArray1, PyArray2, PyArray4, PyArrayMethods, PyReadonlyArray1};
use pyo3::prelude::*;

use crate::arguments::{self, value_error};
use crate::dealt_game::DealtGame;
use crate::encoding::{self, ACTIONS, OBSERVATION_BYTES, SHAPE};
use crate::position;

/// Their observations alone take a gigabyte.
const MOST_GAMES: i128 = 1 << 20;

#[pyclass(module = "banqi._native")]
pub(crate) struct Batch {
    /// Each game begins as a copy of this.
    unplayed: Game,
    games: Vec<DealtGame>,
    /// The action of each number.
    actions: Vec<Action>,
}

/// The observations, the action masks, and the seats on turn.
type View<'py> = (
    Bound<'py, PyArray4<u8>>,
    Bound<'py, PyArray2<i8>>,
    Bound<'py, PyArray1<i8>>,
);

/// The view after a step, the rewards of those who have just acted, and which games have ended.
type Step<'py> = (
    View<'py>,
    Bound<'py, PyArray1<f64>>,
    Bound<'py, PyArray1<bool>>,
);

/// What there is to tell of each game, row by row.
struct Rows {
    observations: Vec<u8>,
    masks: Vec<i8>,
    seats: Vec<i8>,
    rewards: Vec<f64>,
    have_ended: Vec<bool>,
}

impl Rows {
    fn with_capacity(games: usize) -> Self {
        Self {
            observations: Vec::with_capacity(games * OBSERVATION_BYTES),
            masks: Vec::with_capacity(games * ACTIONS),
            seats: Vec::with_capacity(games),
            rewards: Vec::with_capacity(games),
            have_ended: Vec::with_capacity(games),
        }
    }

    fn add(&mut self, game: &Game) {
        let observation = add_zeros(&mut self.observations, OBSERVATION_BYTES);
        encoding::write_observation(game, game.position().side_to_move(), observation);
        encoding::write_mask(game, add_zeros(&mut self.masks, ACTIONS));
        self.seats.push(game.seat_to_move() as i8);

        // No ply loses the game for its own player.
        let winner = game.outcome().and_then(|outcome| outcome.result.winner());
        self.rewards.push(winner.is_some().into());
        self.have_ended.push(game.outcome().is_some());
    }

    fn into_arrays(self, py: Python<'_>) -> PyResult<Step<'_>> {
        let count = self.seats.len();
        let (planes, ranks, files) = SHAPE;
        let view = (
            PyArray1::from_vec(py, self.observations).reshape((count, planes, ranks, files))?,
            PyArray1::from_vec(py, self.masks).reshape((count, ACTIONS))?,
            PyArray1::from_vec(py, self.seats),
        );
        let rewards = PyArray1::from_vec(py, self.rewards);
        Ok((view, rewards, PyArray1::from_vec(py, self.have_ended)))
    }
}

#[pymethods]
impl Batch {
    #[new]
    fn new(
        games: i128,
        no_progress: Option<i128>,
        repetition: Option<&str>,
        seed: Option<i128>,
    ) -> PyResult<Self> {
        let count = u64::try_from(games)
            .ok()
            .filter(|_| (1..=MOST_GAMES).contains(&games));
        let wrong = || {
            value_error(format!(
                "num_envs must be from 1 to {MOST_GAMES}, not {games}"
            ))
        };
        let unplayed = arguments::new_game(no_progress, repetition, Position::START)?;
        let seed = arguments::seed(seed)?;

        let game = |slot| DealtGame::new(unplayed.clone(), [seed, slot, 0]);
        Ok(Self {
            games: (0..count.ok_or_else(wrong)?).map(game).collect(),
            actions: encoding::actions().collect(),
            unplayed,
        })
    }

    /// Begins new games. Without a seed, they have the next deals of the present one.
    fn reset(&mut self, seed: Option<i128>) -> PyResult<()> {
        let seed = seed.map(|seed| arguments::seed(Some(seed))).transpose()?;
        for (slot, game) in (0..).zip(&mut self.games) {
            if let Some(seed) = seed {
                *game = DealtGame::new(self.unplayed.clone(), [seed, slot, 0]);
            } else if !game.game().plies().is_empty() {
                *game = successor(game, &self.unplayed);
            }
        }
        Ok(())
    }

    /// Plays an action in each game. A game that has ended takes none, and begins anew.
    fn step<'py>(
        &mut self,
        py: Python<'py>,
        numbers: PyReadonlyArray1<'py, i64>,
    ) -> PyResult<Step<'py>> {
        // They are copied, since another thread could change the array.
        let numbers = numbers.as_array().to_vec();
        let rows = py.detach(|| self.play(&numbers)).map_err(value_error)?;
        rows.into_arrays(py)
    }

    fn view<'py>(&self, py: Python<'py>) -> PyResult<View<'py>> {
        let mut rows = Rows::with_capacity(self.games.len());
        for game in &self.games {
            rows.add(game.game());
        }
        Ok(rows.into_arrays(py)?.0)
    }

    fn positions(&self) -> Vec<position::Position> {
        let of = |game: &DealtGame| position::Position(*game.game().position());
        self.games.iter().map(of).collect()
    }
}

impl Batch {
    /// If any action is wrong, no game changes.
    fn play(&mut self, numbers: &[i64]) -> Result<Rows, String> {
        let count = self.games.len();
        if numbers.len() != count {
            return Err(format!("give {count} actions, not {}", numbers.len()));
        }
        let check = |(slot, &number)| {
            let action = self.action(slot, number);
            action.map_err(|cause| format!("in environment {slot}, {cause}"))
        };
        let actions: Vec<_> = numbers
            .iter()
            .enumerate()
            .map(check)
            .collect::<Result<_, _>>()?;

        let mut rows = Rows::with_capacity(count);
        for (game, action) in self.games.iter_mut().zip(actions) {
            if let Some(action) = action {
                game.step(action).map_err(|cause| cause.to_string())?;
            } else {
                *game = successor(game, &self.unplayed);
            }
            // This follows at once, while the game's history is still in the processor's cache.
            rows.add(game.game());
        }
        Ok(rows)
    }

    /// Returns `None` if that game has ended.
    fn action(&self, slot: usize, number: i64) -> Result<Option<Action>, String> {
        let game = &self.games[slot];
        if game.game().outcome().is_some() {
            return Ok(None);
        }

        let known = usize::try_from(number)
            .ok()
            .and_then(|number| self.actions.get(number));
        let unknown = || format!("{number} is no action; they are 0 to {}", ACTIONS - 1);
        let &action = known.ok_or_else(unknown)?;
        match game.check(action) {
            Ok(()) => Ok(Some(action)),
            Err(cause) => Err(format!(
                "the action {number}, {action}, is illegal: {cause}; choose from the action mask"
            )),
        }
    }
}

fn successor(game: &DealtGame, unplayed: &Game) -> DealtGame {
    let [seed, slot, number] = game.key();
    DealtGame::new(unplayed.clone(), [seed, slot, number + 1])
}

fn add_zeros<T: Copy + Default>(rows: &mut Vec<T>, count: usize) -> &mut [T] {
    let start = rows.len();
    rows.resize(start + count, T::default());
    &mut rows[start..]
}
