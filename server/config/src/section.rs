//! Typed access to TOML that remembers where each value stands.

use std::fmt::Display;
use std::ops::RangeInclusive;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::backslashes;
use crate::error::FileError;

/// The number of the line that holds the byte at `offset`.
pub(crate) fn line_at(text: &str, offset: usize) -> usize {
    let before = &text.as_bytes()[..offset.min(text.len())];
    1 + memchr::memchr_iter(b'\n', before).count()
}

pub(crate) struct Document<'a> {
    text: &'a str,
    root: DeTable<'a>,
}

impl<'a> Document<'a> {
    pub(crate) fn parse(text: &'a str) -> Result<Self, FileError> {
        let root = DeTable::parse(text).map_err(|error| syntax_error(text, &error))?;
        Ok(Self {
            text,
            root: root.into_inner(),
        })
    }

    pub(crate) const fn root(&self) -> Section<'_> {
        Section {
            text: self.text,
            table: &self.root,
            offset: 0,
        }
    }
}

fn syntax_error(text: &str, error: &toml::de::Error) -> FileError {
    let line = line_at(text, error.span().map_or(0, |span| span.start));
    let mut message = format!("this is not TOML: {}", error.message());

    // A word processor turns straight quotes into these.
    let faulty_line = text.lines().nth(line - 1).unwrap_or_default();
    if faulty_line.contains(['“', '”', '‘', '’']) {
        message += "; use straight quotes (\")";
    } else if let Some(space) = faulty_line
        .chars()
        .find(|c| c.is_whitespace() && !c.is_ascii())
    {
        let code = u32::from(space);
        message = format!("{message}; the line has the space U+{code:04X}, so type a plain one");
    } else if backslashes::has_single(faulty_line) {
        message = format!("{message}; {}", backslashes::MEND);
    }
    FileError::on_line(line, message)
}

/// A key as it was typed, and where.
pub(crate) struct Key<'a> {
    pub(crate) name: &'a str,
    pub(crate) offset: usize,
}

/// A table of the file.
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
        self.error_at(self.offset, message.into())
    }

    pub(crate) fn error_at(&self, offset: usize, message: String) -> FileError {
        let line = line_at(self.text, offset);
        FileError::on_line(line, message)
    }

    /// An error on the line of `key`, or at the section's start if that key was left out.
    pub(crate) fn error_about(&self, key: &'a str, cause: impl Display) -> FileError {
        match self.get(key) {
            Some(value) => value.error(cause),
            None => self.error(cause.to_string()),
        }
    }

    pub(crate) fn keys(&self) -> impl Iterator<Item = Key<'a>> {
        self.table.keys().map(|key| Key {
            name: key.get_ref(),
            offset: key.span().start,
        })
    }

    pub(crate) fn entries(&self) -> impl Iterator<Item = (&'a str, Value<'a>)> {
        self.keys()
            .filter_map(|key| Some((key.name, self.get(key.name)?)))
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

    /// Reads `key` into `setting` if it is there, and otherwise leaves the default.
    pub(crate) fn update<T>(
        &self,
        key: &'a str,
        setting: &mut T,
        read: impl FnOnce(&Value<'a>) -> Result<T, FileError>,
    ) -> Result<(), FileError> {
        if let Some(value) = self.read(key, read)? {
            *setting = value;
        }
        Ok(())
    }
}

/// A value of the file, with its key.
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
        FileError::on_line(self.line(), format!("{}: {cause}", self.key))
    }

    pub(crate) fn string(&self) -> Result<&'a str, FileError> {
        self.node
            .get_ref()
            .as_str()
            .ok_or_else(|| self.error("write this as text in quotes"))
    }

    /// A string in which no backslash has become a control character.
    pub(crate) fn path(&self) -> Result<&'a str, FileError> {
        let path = self.string()?;
        match backslashes::misreading(&self.text[self.node.span()], path) {
            Some(cause) => Err(self.error(cause)),
            None => Ok(path),
        }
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
        let choices: Vec<_> = words.iter().map(|(word, _)| format!("{word:?}")).collect();
        let choices = choices.join(" or ");
        let typed = self
            .string()
            .map_err(|_| self.error(format!("use {choices}, in quotes")))?;
        let is_typed = |word: &str| word.replace('-', "_") == typed.replace('-', "_");
        let found = words.iter().find(|(word, _)| is_typed(word));
        found
            .map(|&(_, value)| value)
            .ok_or_else(|| self.error(format!("use {choices}, not {typed:?}")))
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
