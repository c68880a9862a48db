//! What the lines of both directions have in common.

/// The protocol version that this crate speaks.
pub const VERSION: u32 = 1;

const LONGEST_FREE_TEXT: usize = 256;

/// Makes free text fit to be stored or logged: at most 256 bytes, with no control characters.
///
/// ```
/// assert_eq!(banqi_protocol::clean_text("two\nlines"), "two lines");
/// ```
pub fn clean_text(text: &str) -> String {
    let kept = &text[..text.floor_char_boundary(LONGEST_FREE_TEXT)];
    kept.replace(char::is_control, " ")
}

pub(crate) fn write_line(message: &impl serde::Serialize, buffer: &mut Vec<u8>) {
    serde_json::to_writer(&mut *buffer, message).expect("messages have only string keys");
    buffer.push(b'\n');
}
