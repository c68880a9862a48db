//! Windows paths in double quotes, where TOML takes each backslash for the start of an escape.
//!
//! `"C:\Users"` is no TOML at all. `"C:\temp\new"` is, but it holds a tab and a line break.

pub(crate) const MEND: &str =
    r"double each backslash, or put a path in single quotes, as 'C:\engines\bot.exe'";

/// Whether a backslash that is not doubled follows a double quote.
pub(crate) fn has_single(line: &str) -> bool {
    line.split_once('"')
        .is_some_and(|(_, quoted)| quoted.replace(r"\\", "").contains('\\'))
}

/// Says so if a backslash has become a control character. `written` is `text` with its quotes and
/// escapes.
pub(crate) fn misreading(written: &str, text: &str) -> Option<String> {
    let control = text.chars().find(|character| character.is_control())?;
    // A text in three quotes is meant to have several lines.
    let is_in_double_quotes = written.starts_with('"') && !written.starts_with(r#"""""#);
    (is_in_double_quotes && has_single(written)).then(|| {
        format!("a backslash in {written} stands for the control character {control:?}; {MEND}")
    })
}
