//! Lines of bytes, ended by LF, CRLF or a lone CR.

use std::io::{self, BufRead, Read};

const LONGEST_LINE: u64 = 1 << 20;

pub(super) fn without_bom(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes)
}

/// Calls `each` with the number and the trimmed text of every line.
pub(super) fn for_each_line(
    input: &mut dyn BufRead,
    mut each: impl FnMut(usize, &[u8]),
) -> io::Result<()> {
    let mut buffer = Vec::new();
    let mut number = 0;

    while (&mut *input)
        .take(LONGEST_LINE)
        .read_until(b'\n', &mut buffer)?
        > 0
    {
        // A full buffer without an LF is cut at its last CR, and the rest waits for the next read.
        let is_full = !buffer.ends_with(b"\n") && buffer.len() as u64 >= LONGEST_LINE;
        let end = if is_full {
            memchr::memrchr(b'\r', &buffer)
        } else {
            Some(buffer.len())
        };
        let Some(end) = end else {
            let line = number + 1;
            return Err(io::Error::other(format!(
                "line {line} is longer than {LONGEST_LINE} bytes"
            )));
        };

        let lines = buffer[..end].trim_ascii_end();
        let mut start = 0;
        for line_end in memchr::memchr_iter(b'\r', lines).chain([lines.len()]) {
            number += 1;
            each(number, without_bom(&lines[start..line_end]).trim_ascii());
            start = line_end + 1;
        }
        buffer.drain(..buffer.len().min(end + 1));
    }

    // What is left follows the last CR, and so is one line.
    if !buffer.is_empty() {
        each(number + 1, buffer.trim_ascii());
    }
    Ok(())
}
