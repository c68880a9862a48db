//! The class `Game`.

use banqi_rules::{Action, Color, Ply, Repetition, Seat};
use numpy::{PyArray1, PyArray3, PyArrayMethods};
use pyo3::prelude::*;
use pyo3::types::PyType;

use crate::arguments::{self, illegal, parse, value_error};
use crate::dealt_game::DealtGame;
use crate::encoding::{self, ACTIONS, OBSERVATION_BYTES, SHAPE};
use crate::position::{Position, parse_ply, texts};

/// A game under the draw rules, which deals its own flips.
///
/// `repetition` is "position" or "cycle", and `None` turns either draw rule off. Games with the
/// same `seed` have the same deal. `start` is the position before the first ply.
#[pyclass(module = "banqi")]
#[derive(Clone)]
pub(crate) struct Game(DealtGame);

/// The arguments of the constructor, and then the state.
type Pickled<'py> = (
    Bound<'py, PyType>,
    (Option<u32>, Option<&'static str>, u64, Position),
    State,
);

/// The plies, how many of them were given, and the key of the deal.
type State = (Vec<String>, usize, [u64; 3]);

#[pymethods]
impl Game {
    #[new]
    #[pyo3(
        signature = (no_progress = Some(180), repetition = Some("position"), seed = None, start = None),
        text_signature = "(no_progress=180, repetition='position', seed=None, start=None)"
    )]
    fn new(
        no_progress: Option<i128>,
        repetition: Option<&str>,
        seed: Option<i128>,
        start: Option<Position>,
    ) -> PyResult<Self> {
        let start = start.map(|start| start.0).unwrap_or_default();
        let game = arguments::new_game(no_progress, repetition, start)?;
        Ok(Self(DealtGame::new(game, [arguments::seed(seed)?, 0, 0])))
    }

    /// The position after the last ply.
    #[getter]
    fn position(&self) -> Position {
        Position(*self.0.game().position())
    }

    /// The plies so far, as a new list.
    #[getter]
    fn plies(&self) -> Vec<String> {
        texts(self.0.game().plies())
    }

    /// "1-0" if the first player has won, "0-1" or "1/2-1/2". It is `None` until the game is over.
    #[getter]
    fn result(&self) -> Option<&'static str> {
        Some(self.0.game().outcome()?.result.as_str())
    }

    /// Why the game has ended, such as `no_pieces`. It is `None` until then.
    #[getter]
    fn reason(&self) -> Option<&'static str> {
        Some(self.0.game().outcome()?.reason.as_str())
    }

    /// The player on turn, "first" or "second".
    #[getter]
    fn seat_to_move(&self) -> &'static str {
        self.0.game().seat_to_move().as_str()
    }

    /// The number of plies since the last flip or capture.
    #[getter]
    fn quiet_plies(&self) -> usize {
        self.0.game().quiet_plies()
    }

    /// The colour that the seat "first" or "second" plays. It is `None` before the first flip.
    fn color_of(&self, seat: &str) -> PyResult<Option<&'static str>> {
        Ok(self.0.game().color_of(parse(seat)?).map(Color::as_str))
    }

    /// The actions of the player on turn. A game that is over has none.
    fn legal_actions(&self) -> Vec<String> {
        let game = self.0.game();
        match game.outcome() {
            None => texts(&game.position().legal_actions()),
            Some(_) => Vec::new(),
        }
    }

    /// Plays an action, and returns the ply. A flip such as "d1" is dealt, and becomes "d1(g)".
    fn step(&mut self, action: &str) -> PyResult<String> {
        let action: Action = parse(action)?;
        let ply = self
            .0
            .step(action)
            .map_err(|cause| illegal(action, cause))?;
        Ok(ply.to_string())
    }

    /// Plays a ply, whose flip says what it shows. The other face-down pieces are dealt anew.
    fn play(&mut self, ply: &str) -> PyResult<()> {
        let ply = parse_ply(ply, "let `step` deal it")?;
        self.0.play(ply).map_err(|cause| illegal(ply, cause))
    }

    /// Takes the last ply back, and returns it.
    fn undo(&mut self) -> PyResult<String> {
        let plies = self.0.game().plies().split_last();
        let (last, earlier) = plies.ok_or_else(|| value_error("the game has no ply to undo"))?;
        let last = last.to_string();
        let undone = self.0.with_plies(earlier, self.0.given_plies());
        self.0 = undone.map_err(value_error)?;
        Ok(last)
    }

    /// Another game with the same plies and the same deal. With a `seed`, its face-down pieces are
    /// dealt anew, as a search needs that must not see the deal.
    #[pyo3(signature = (seed = None))]
    fn copy(&self, seed: Option<i128>) -> PyResult<Self> {
        match seed {
            None => Ok(self.clone()),
            Some(_) => Ok(Self(self.0.dealt_anew(arguments::seed(seed)?))),
        }
    }

    /// The planes that a seat sees, by default that on turn. The shape is `OBSERVATION_SHAPE`.
    #[pyo3(signature = (seat = None))]
    fn observation<'py>(
        &self,
        py: Python<'py>,
        seat: Option<&str>,
    ) -> PyResult<Bound<'py, PyArray3<u8>>> {
        let game = self.0.game();
        let seat: Seat = seat.map(parse).transpose()?.unwrap_or(game.seat_to_move());
        let mut bytes = vec![0; OBSERVATION_BYTES];
        encoding::write_observation(game, game.color_of(seat), &mut bytes);
        PyArray1::from_vec(py, bytes).reshape(SHAPE)
    }

    /// For each of `ACTIONS`, 1 if it is legal and 0 if not.
    fn action_mask<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray1<i8>> {
        let mut mask = vec![0; ACTIONS];
        encoding::write_mask(self.0.game(), &mut mask);
        PyArray1::from_vec(py, mask)
    }

    #[pyo3(name = "_repr_svg_")]
    fn repr_svg(&self) -> String {
        self.position().svg()
    }

    fn __repr__(&self) -> String {
        let game = self.0.game();
        let state = match game.outcome() {
            Some(outcome) => format!("{} by {}", outcome.result, outcome.reason),
            None => format!("{} to move", game.seat_to_move()),
        };
        format!(
            "<Game at ply {}, {state}: {}>",
            game.plies().len(),
            game.position()
        )
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Pickled<'py> {
        let game = self.0.game();
        let [seed, ..] = self.0.key();
        let repetition = game.repetition().map(Repetition::as_str);
        let arguments = (
            game.no_progress(),
            repetition,
            seed,
            Position(*game.start()),
        );
        let state = (self.plies(), self.0.given_plies(), self.0.key());
        (py.get_type::<Self>(), arguments, state)
    }

    fn __setstate__(&mut self, state: State) -> PyResult<()> {
        let (plies, given_plies, key) = state;
        self.0 = DealtGame::new(self.0.game().clone(), key);
        let plies: Vec<Ply> = plies
            .iter()
            .map(|ply| parse(ply))
            .collect::<PyResult<_>>()?;
        self.0 = self
            .0
            .with_plies(&plies, given_plies)
            .map_err(value_error)?;
        Ok(())
    }
}
