//! A flag that takes one value for both players, or one for each.

/// The values of A and of B.
#[derive(Clone, Copy, Debug)]
pub(super) struct ByPlayer<T>(pub(super) [T; 2]);

impl<T> ByPlayer<T> {
    pub(super) fn parse<E>(text: &str, parse: fn(&str) -> Result<T, E>) -> Result<Self, E> {
        let (a, b) = text.split_once(',').unwrap_or((text, text));
        Ok(Self([parse(a)?, parse(b)?]))
    }
}
