//! The class `Position`.

use std::collections::BTreeMap;

use banqi_rules::{self as rules, Action, Color, Piece, Ply, Square};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyType};

use crate::arguments::{illegal, parse, value_error};
use crate::drawing;

/// The board, the side to move and the pool of face-down pieces: all that both players know.
///
/// Without `text`, it is the position before the first flip. It is immutable and hashable.
#[pyclass(module = "banqi", frozen, eq, hash, from_py_object)]
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Position(pub(crate) rules::Position);

pub(crate) fn texts(items: &[impl ToString]) -> Vec<String> {
    items.iter().map(ToString::to_string).collect()
}

#[pymethods]
impl Position {
    #[new]
    #[pyo3(signature = (text = None))]
    fn new(text: Option<&str>) -> PyResult<Self> {
        Ok(Self(text.map(parse).transpose()?.unwrap_or_default()))
    }

    /// The colour on turn, "red" or "black". It is `None` before the first flip.
    #[getter]
    fn side_to_move(&self) -> Option<&'static str> {
        self.0.side_to_move().map(Color::as_str)
    }

    /// The letter on each occupied square. Red is upper case, and "X" is face down.
    #[getter]
    fn board(&self) -> BTreeMap<String, char> {
        let entry = |at: Square| Some((at.to_string(), drawing::letter_at(&self.0, at)?));
        Square::all().filter_map(entry).collect()
    }

    /// How many of each of the 14 pieces are face down.
    #[getter]
    fn pool<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        counts(py, |piece| self.0.pool().count(piece).into())
    }

    /// How many of each of the 14 pieces have not been captured, face up or down.
    #[getter]
    fn alive<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        counts(py, |piece| self.0.alive(piece))
    }

    /// The letter on a square such as "d3", or `None` if it is empty.
    fn piece_at(&self, square: &str) -> PyResult<Option<char>> {
        Ok(drawing::letter_at(&self.0, parse(square)?))
    }

    /// The flips and moves of the side to move. If there are none, that side has lost.
    fn legal_actions(&self) -> Vec<String> {
        texts(&self.0.legal_actions())
    }

    /// Those of the legal actions that capture a piece.
    fn legal_captures(&self) -> Vec<String> {
        texts(&self.0.legal_captures())
    }

    /// The position after a ply, such as "d3-d4", or "d1(g)" for a flip with what it shows.
    fn play(&self, ply: &str) -> PyResult<Self> {
        let ply = parse_ply(ply, "list what it may show with `outcomes`")?;
        let next = self.0.play(ply).map_err(|cause| illegal(ply, cause))?;
        Ok(Self(next))
    }

    /// The plies that an action may become, each with its probability. A move has only itself.
    fn outcomes(&self, action: &str) -> PyResult<Vec<(String, f64)>> {
        let action: Action = parse(action)?;
        self.0
            .check(action)
            .map_err(|cause| illegal(action, cause))?;
        let Action::Flip(square) = action else {
            return Ok(vec![(action.to_string(), 1.0)]);
        };

        let counts = self.0.pool().counts();
        let total: f64 = counts.clone().map(|(_, count)| f64::from(count)).sum();
        let outcome = |(piece, count)| {
            let ply = Ply::Flip(square, piece);
            (ply.to_string(), f64::from(count) / total)
        };
        Ok(counts.map(outcome).collect())
    }

    /// The board as nine lines of text.
    fn diagram(&self) -> String {
        drawing::diagram(&self.0)
    }

    /// The board as a picture in SVG.
    pub(crate) fn svg(&self) -> String {
        drawing::svg(&self.0)
    }

    #[pyo3(name = "_repr_svg_")]
    fn repr_svg(&self) -> String {
        self.svg()
    }

    fn __str__(&self) -> String {
        self.0.to_string()
    }

    fn __repr__(&self) -> String {
        format!("Position('{}')", self.0)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> (Bound<'py, PyType>, (String,)) {
        (py.get_type::<Self>(), (self.__str__(),))
    }
}

/// `mend` is the advice for a flip that is written without its piece.
pub(crate) fn parse_ply(text: &str, mend: &str) -> PyResult<Ply> {
    if let Ok(Action::Flip(square)) = text.parse() {
        let cause = format!("a flip must say what it shows, as {square}(g) does; or {mend}");
        return Err(value_error(cause));
    }
    parse(text)
}

fn counts(py: Python<'_>, count: impl Fn(Piece) -> usize) -> PyResult<Bound<'_, PyDict>> {
    let counts = PyDict::new(py);
    for piece in Piece::all() {
        counts.set_item(piece.letter(), count(piece))?;
    }
    Ok(counts)
}
