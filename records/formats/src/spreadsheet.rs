//! What spreadsheets and data frames do to a table's cells, and how to undo it.

use std::borrow::Cow;

use crate::{lenient, start};

const FORMULA_STARTS: [char; 6] = ['=', '+', '-', '@', '\t', '\r'];
/// What R, pandas, databases and people write in an empty cell.
const EMPTY_MARKS: [&str; 8] = ["-", "na", "n/a", "#n/a", "<na>", "nan", "null", "none"];
/// A spreadsheet drops digits of a number from this size on, as in `1.23457E+11`.
const ROUNDED_FROM: f64 = 1e11;

/// Puts a `'` before `text` if a spreadsheet would otherwise take it for a formula.
///
/// ```
/// use banqi_formats::spreadsheet_text;
///
/// assert_eq!(spreadsheet_text("=1+1"), "'=1+1");
/// assert_eq!(spreadsheet_text("-1.5"), "-1.5");
/// ```
pub fn spreadsheet_text(text: &str) -> Cow<'_, str> {
    if is_formula(text) {
        format!("'{text}").into()
    } else {
        text.into()
    }
}

/// Takes off the `'` that [`spreadsheet_text`] adds.
pub(crate) fn plain_text(cell: &str) -> &str {
    cell.strip_prefix('\'')
        .filter(|rest| is_formula(rest))
        .unwrap_or(cell)
}

/// Text such as `'=1` counts too. It gets a second `'`, so that reading can always take one away.
fn is_formula(text: &str) -> bool {
    text.trim_start_matches('\'').starts_with(FORMULA_STARTS) && text.parse::<f64>().is_err()
}

/// Whether two headings are the same but for case, spaces and punctuation.
pub(crate) fn is_same_heading(one: &str, other: &str) -> bool {
    fn letters(heading: &str) -> impl Iterator<Item = char> {
        let letters = heading.chars().filter(|c| c.is_alphanumeric());
        letters.map(|letter| letter.to_ascii_lowercase())
    }
    letters(one).eq(letters(other))
}

/// The value in a cell that holds no free text. `'1-0` and `="1-0"` are how people keep a
/// spreadsheet from changing one.
pub(crate) fn value(cell: &str) -> Option<&str> {
    let value = cell
        .trim()
        .trim_start_matches(['\'', '='])
        .trim_matches('"');
    let is_marked_empty = EMPTY_MARKS
        .iter()
        .any(|mark| value.eq_ignore_ascii_case(mark));
    (!value.is_empty() && !is_marked_empty).then_some(value)
}

/// Turns `Illegal move` into `illegal_move`.
pub(crate) fn keyword(text: &str) -> String {
    let words = lenient::to_ascii(text).to_lowercase();
    words.trim_end_matches('.').replace([' ', '-'], "_")
}

/// Reads `1800`, `1800.0`, `1,800`, `1.800,00`, `1 800` and `1.80E+03`. It gives `None` for
/// `1.000`, which may be one or a thousand.
pub(crate) fn whole_number(text: &str) -> Option<u64> {
    if let Ok(number) = text.parse() {
        return Some(number);
    }
    let text = lenient::to_ascii(text);

    if text.contains(['e', 'E']) {
        return exactly_whole(text.replace(',', ".").parse().ok()?);
    }

    let whole = match text.rsplit_once(['.', ',']) {
        Some((before, "000")) if before.len() <= 3 && before != "0" => return None,
        Some((before, after)) if after.len() != 3 && after.bytes().all(|b| b == b'0') => before,
        _ => &text,
    };
    let is_separator = |c: char| c.is_whitespace() || ".,'".contains(c);
    let mut later_groups = whole.split(is_separator).skip(1);
    let is_grouped = later_groups.all(|group| group.len() == 3) && !whole.starts_with("0.");
    is_grouped.then(|| whole.replace(is_separator, "").parse().ok())?
}

/// `number`, if it is whole and too small to have lost digits.
pub(crate) fn exactly_whole(number: f64) -> Option<u64> {
    (number < ROUNDED_FROM).then(|| number.to_string().parse().ok())?
}

/// Fails if `text` is the date that a spreadsheet makes of a result. Which result it was is lost,
/// since `1-0` and `0-1` both become January 2000, each in some countries.
pub(crate) fn check_result(text: &str) -> Result<(), String> {
    if lenient::result(text).is_none() && start::looks_like_a_date(text) {
        return Err(format!(
            "a spreadsheet has turned the result into the date `{text}`; type it again with a ' \
             before it, as '1-0, or import the first file again with this column as text"
        ));
    }
    Ok(())
}
