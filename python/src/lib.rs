//! The module `banqi._native`. `banqi/_native.pyi` has its types, and `banqi/__init__.py` says
//! which of its names are public.

mod arguments;
mod batch;
mod dealt_game;
mod drawing;
mod encoding;
mod game;
mod position;
mod reader;

#[pyo3::pymodule]
mod _native {
    use pyo3::prelude::*;
    use pyo3::types::PyTuple;

    #[pymodule_export]
    use crate::batch::Batch;
    use crate::encoding;
    #[pymodule_export]
    use crate::game::Game;
    #[pymodule_export]
    use crate::position::Position;
    #[pymodule_export]
    use crate::reader::Reader;

    /// The place of an action, such as "d1" or "d3-d4", in `ACTIONS` and in an action mask.
    #[pyfunction]
    fn action_number(action: &str) -> PyResult<usize> {
        let number = encoding::number_of(crate::arguments::parse(action)?);
        let cause = || format!("{action} leaves both its rank and its file, as no piece can");
        number.ok_or_else(|| crate::arguments::value_error(cause()))
    }

    #[pymodule_init]
    fn init(module: &Bound<'_, PyModule>) -> PyResult<()> {
        let actions = encoding::actions().map(|action| action.to_string());
        let actions = PyTuple::new(module.py(), actions.collect::<Vec<_>>())?;
        module.add("ACTIONS", actions)?;
        module.add("OBSERVATION_SHAPE", encoding::SHAPE)?;
        module.add("__version__", env!("CARGO_PKG_VERSION"))
    }
}
