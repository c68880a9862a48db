//! Lines of text, ended by LF, CRLF or a lone CR.

use std::io::{self, BufRead};

use super::limits::LONGEST_LINE;

/// Calls `each` with the number and the untrimmed text of every line, until it fails.
pub(super) fn for_each_line(
    input: &mut dyn BufRead,
    mut each: impl FnMut(usize, &str) -> io::Result<()>,
) -> io::Result<()> {
    let mut line = Vec::new();
    let mut number = 1;
    let mut after_carriage_return = false;

    while let buffered @ [first, ..] = input.fill_buf()? {
        if std::mem::take(&mut after_carriage_return) && *first == b'\n' {
            input.consume(1);
            continue;
        }

        let end = memchr::memchr2(b'\r', b'\n', buffered);
        let taken = end.unwrap_or(buffered.len());
        line.extend_from_slice(&buffered[..taken]);
        after_carriage_return = buffered.get(taken) == Some(&b'\r');
        input.consume(taken + usize::from(end.is_some()));

        if line.len() > LONGEST_LINE {
            let cause = format!("line {number} is longer than {LONGEST_LINE} bytes");
            return Err(io::Error::other(cause));
        }
        if end.is_some() {
            each(number, &String::from_utf8_lossy(&line))?;
            line.clear();
            number += 1;
        }
    }
    each(number, &String::from_utf8_lossy(&line))
}

/// Whether `character` parts words. Files joined end to end have byte-order marks in the middle,
/// and DOS ends one with Ctrl-Z.
pub(super) fn is_space(character: char) -> bool {
    character.is_whitespace() || matches!(character, '\u{feff}' | '\u{1a}')
}
