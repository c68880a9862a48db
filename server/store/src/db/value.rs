//! The parameters of a query.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

/// A parameter of a query. The schema has two types, and PostgreSQL needs the type even of a null.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum Value<'a> {
    #[serde(rename = "i")]
    Integer(Option<i64>),
    #[serde(rename = "t")]
    Text(Option<Cow<'a, str>>),
}

impl From<i64> for Value<'_> {
    fn from(number: i64) -> Self {
        Self::Integer(Some(number))
    }
}

impl From<Option<i64>> for Value<'_> {
    fn from(number: Option<i64>) -> Self {
        Self::Integer(number)
    }
}

impl<'a> From<&'a str> for Value<'a> {
    fn from(text: &'a str) -> Self {
        Some(text).into()
    }
}

impl From<String> for Value<'_> {
    fn from(text: String) -> Self {
        Self::Text(Some(text.into()))
    }
}

/// Replaces NUL, which PostgreSQL refuses in text. A stored record keeps it, since JSON escapes it.
impl<'a> From<Option<&'a str>> for Value<'a> {
    fn from(text: Option<&'a str>) -> Self {
        let without_nul = |text: &'a str| {
            if text.contains('\0') {
                text.replace('\0', " ").into()
            } else {
                text.into()
            }
        };
        Self::Text(text.map(without_nul))
    }
}

/// Lists a query's parameters, starting with `$1`.
macro_rules! values {
    ($($value:expr),* $(,)?) => { &[$($crate::db::Value::from($value)),*] };
}

/// Binds a slice of [`Value`]s to a query of either database.
macro_rules! bind_all {
    ($query:expr, $values:expr) => {
        $values.iter().fold($query, |query, value| match value {
            Value::Integer(number) => query.bind(*number),
            Value::Text(text) => query.bind(text.as_deref()),
        })
    };
}

pub(crate) use {bind_all, values};
