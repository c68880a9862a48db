//! Typed access to TOML that remembers where each value stands.

use std::fmt::Display;
use std::ops::RangeInclusive;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::FileError;

pub(crate) fn line_at(text: &str, offset: usize) -> usize {
    1 + text
        .bytes()
        .take(offset)
        .filter(|&byte| byte == b'\n')
        .count()
}

/// A kind of table, and the keys that it takes.
pub(crate) struct Shape {
    /// Completes "this key belongs …".
    pub(crate) place: &'static str,
    pub(crate) keys: &'static [&'static str],
}

pub(crate) struct Document<'a> {
    text: &'a str,
    root: DeTable<'a>,
}

impl<'a> Document<'a> {
    pub(crate) fn parse(text: &'a str) -> Result<Self, FileError> {
        match DeTable::parse(text) {
            Ok(root) => Ok(Self {
                text,
                root: root.into_inner(),
            }),
            Err(error) => {
                let line = line_at(text, error.span().map_or(0, |span| span.start));
                let is_curly = text
                    .lines()
                    .nth(line - 1)
                    .is_some_and(|text| text.contains(['“', '”', '‘', '’']));
                let hint = if is_curly {
                    "; use straight quotes (\")"
                } else {
                    ""
                };
                Err(FileError {
                    line,
                    message: format!("this is not TOML: {}{hint}", error.message()),
                })
            }
        }
    }

    pub(crate) const fn root(&self) -> Section<'_> {
        Section {
            text: self.text,
            table: &self.root,
            offset: 0,
        }
    }
}

pub(crate) struct Section<'a> {
    text: &'a str,
    table: &'a DeTable<'a>,
    offset: usize,
}

impl<'a> Section<'a> {
    pub(crate) fn line(&self) -> usize {
        line_at(self.text, self.offset)
    }

    pub(crate) fn error(&self, message: impl Into<String>) -> FileError {
        FileError {
            line: self.line(),
            message: message.into(),
        }
    }

    pub(crate) fn get(&self, key: &'a str) -> Option<Value<'a>> {
        self.table.get(key).map(|node| Value {
            text: self.text,
            key,
            node,
        })
    }

    /// Reads `key` if it is there.
    pub(crate) fn read<T>(
        &self,
        key: &'a str,
        read: impl FnOnce(&Value<'a>) -> Result<T, FileError>,
    ) -> Result<Option<T>, FileError> {
        self.get(key).as_ref().map(read).transpose()
    }

    /// Refuses the first key that is not of `shape`, and says which was probably meant.
    pub(crate) fn check_keys(&self, shape: &Shape, all: &[&Shape]) -> Result<(), FileError> {
        let unknown = self
            .table
            .keys()
            .filter(|key| !shape.keys.contains(&key.get_ref().as_ref()));
        let Some(key) = unknown.min_by_key(|key| key.span().start) else {
            return Ok(());
        };
        let name: &str = key.get_ref();
        let hint = if let Some(home) = all.iter().find(|other| other.keys.contains(&name)) {
            format!("it belongs {}", home.place)
        } else if let Some(meant) = closest(name, shape.keys.iter().copied()) {
            format!("did you mean `{meant}`?")
        } else {
            format!("the keys here are {}", shape.keys.join(", "))
        };
        let line = line_at(self.text, key.span().start);
        Err(FileError {
            line,
            message: format!("unknown key {name:?}; {hint}"),
        })
    }
}

fn closest<'a>(typed: &str, known: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let scored = known.map(|word| (strsim::jaro_winkler(&typed.to_lowercase(), word), word));
    scored
        .filter(|&(score, _)| score > 0.8)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, word)| word)
}

pub(crate) struct Value<'a> {
    text: &'a str,
    key: &'a str,
    node: &'a Spanned<DeValue<'a>>,
}

impl<'a> Value<'a> {
    pub(crate) fn line(&self) -> usize {
        line_at(self.text, self.node.span().start)
    }

    pub(crate) fn error(&self, cause: impl Display) -> FileError {
        FileError {
            line: self.line(),
            message: format!("{}: {cause}", self.key),
        }
    }

    pub(crate) fn string(&self) -> Result<&'a str, FileError> {
        self.node
            .get_ref()
            .as_str()
            .ok_or_else(|| self.error("write this as text in quotes"))
    }

    /// A string that `parse` accepts. `example` shows one that it would.
    pub(crate) fn parsed<T, E: Display>(
        &self,
        example: &str,
        parse: impl FnOnce(&str) -> Result<T, E>,
    ) -> Result<T, FileError> {
        let text = self
            .string()
            .map_err(|_| self.error(format!("write this in quotes, such as {example:?}")))?;
        parse(text).map_err(|cause| self.error(cause))
    }

    /// One of `words`, in which `-` and `_` are alike.
    pub(crate) fn choice<T: Copy>(&self, words: &[(&str, T)]) -> Result<T, FileError> {
        let typed = self.string()?;
        let is_typed = |word: &str| word.replace('-', "_") == typed.replace('-', "_");
        let found = words.iter().find(|(word, _)| is_typed(word));
        found.map(|&(_, value)| value).ok_or_else(|| {
            let words: Vec<_> = words.iter().map(|(word, _)| format!("{word:?}")).collect();
            self.error(format!("use {}, not {typed:?}", words.join(" or ")))
        })
    }

    pub(crate) fn boolean(&self) -> Result<bool, FileError> {
        self.node
            .get_ref()
            .as_bool()
            .ok_or_else(|| self.error("write true or false, without quotes"))
    }

    pub(crate) fn integer<T>(&self, range: RangeInclusive<T>) -> Result<T, FileError>
    where
        T: TryFrom<i64> + PartialOrd + Display,
    {
        let written = self.node.get_ref().as_integer();
        let number =
            written.and_then(|number| i64::from_str_radix(number.as_str(), number.radix()).ok());
        number
            .and_then(|number| T::try_from(number).ok())
            .filter(|number| range.contains(number))
            .ok_or_else(|| {
                let (least, most) = range.into_inner();
                self.error(format!(
                    "write a whole number from {least} to {most}, without quotes"
                ))
            })
    }

    /// The items of a list. `form` shows how one is written.
    pub(crate) fn list(&self, form: &str) -> Result<Vec<Self>, FileError> {
        let items = self
            .node
            .get_ref()
            .as_array()
            .ok_or_else(|| self.error(format!("write this as {form}")))?;
        Ok(items.iter().map(|node| Self { node, ..*self }).collect())
    }

    /// A table. `form` shows how one is written.
    pub(crate) fn section(&self, form: &str) -> Result<Section<'a>, FileError> {
        let table = self
            .node
            .get_ref()
            .as_table()
            .ok_or_else(|| self.error(format!("write this as {form}")))?;
        Ok(Section {
            text: self.text,
            table,
            offset: self.node.span().start,
        })
    }
}
