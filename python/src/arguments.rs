//! Turning Python's arguments into the rules' types. A wrong one raises a `ValueError`.

use std::fmt::Display;
use std::str::FromStr;

use banqi_rules::{Game, Position};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

pub(crate) fn value_error(cause: impl Display) -> PyErr {
    PyValueError::new_err(cause.to_string())
}

pub(crate) fn parse<T: FromStr<Err: Display>>(text: &str) -> PyResult<T> {
    text.parse().map_err(value_error)
}

/// `what` is an action or a ply.
pub(crate) fn illegal(what: impl Display, cause: impl Display) -> PyErr {
    value_error(format!("{what} is illegal: {cause}"))
}

/// Without a seed, the system gives one.
pub(crate) fn seed(seed: Option<i128>) -> PyResult<u64> {
    let wrong = |seed| value_error(format!("the seed must be from 0 to 2**64 - 1, not {seed}"));
    match seed {
        Some(seed) => seed.try_into().map_err(|_| wrong(seed)),
        None => Ok(rand::random()),
    }
}

/// A game before its first ply. `None` turns a draw rule off.
pub(crate) fn new_game(
    no_progress: Option<i128>,
    repetition: Option<&str>,
    start: Position,
) -> PyResult<Game> {
    let limit = |plies: i128| {
        let limit = u32::try_from(plies).ok().filter(|&plies| plies > 0);
        let cause = || format!("no_progress must be from 1 to 2**32 - 1 plies, not {plies}");
        limit.ok_or_else(|| value_error(cause()))
    };
    let no_progress = no_progress.map(limit).transpose()?;
    let repetition = repetition.map(parse).transpose()?;
    Ok(Game::with_draws(no_progress, repetition).starting_from(start))
}
