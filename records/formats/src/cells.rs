//! The cells of one row of CSV. Spaces around a cell count only inside its quotes.

use csv_core::{QuoteStyle, ReadFieldResult, Reader, ReaderBuilder, WriterBuilder};

/// As many as a spreadsheet has.
pub(crate) const MOST_COLUMNS: usize = 16_384;

pub(crate) struct Row {
    /// The cells, up to one more than [`MOST_COLUMNS`].
    pub(crate) cells: Vec<String>,
    /// Whether the text ended inside the last cell's quotes.
    pub(crate) has_open_quote: bool,
}

pub(crate) struct Splitter(Box<Reader>);

impl Splitter {
    pub(crate) fn new(delimiter: u8) -> Self {
        Self(Box::new(ReaderBuilder::new().delimiter(delimiter).build()))
    }

    /// Splits `text`, which may have line ends only inside quotes.
    pub(crate) fn split(&mut self, text: &str) -> Row {
        let text = format!("{text}\n");
        let mut rest = text.as_bytes();
        let mut buffer = vec![0; text.len()];
        let mut cells = Vec::new();
        self.0.reset();

        loop {
            // The reader would take a quote that follows a space for part of the cell.
            rest = &rest[count_spaces(rest.iter())..];
            let (result, read, written) = self.0.read_field(rest, &mut buffer);

            let ReadFieldResult::Field { record_end } = result else {
                cells.push(String::from_utf8_lossy(&buffer[..written]).into_owned());
                return Row {
                    cells,
                    has_open_quote: true,
                };
            };

            // The last byte read is the delimiter. Spaces just before it are outside any quotes.
            let padding = count_spaces(rest[..read].iter().rev().skip(1));
            cells.push(String::from_utf8_lossy(&buffer[..written - padding]).into_owned());
            if record_end || cells.len() > MOST_COLUMNS {
                return Row {
                    cells,
                    has_open_quote: false,
                };
            }
            rest = &rest[read..];
        }
    }
}

fn count_spaces<'a>(bytes: impl Iterator<Item = &'a u8>) -> usize {
    bytes.take_while(|&&byte| byte == b' ').count()
}

/// Appends `text` as a cell, and the comma after it.
pub(crate) fn push(row: &mut String, text: &str) {
    let is_padded = text.trim() != text;
    let style = if is_padded {
        QuoteStyle::Always
    } else {
        QuoteStyle::Necessary
    };
    let mut writer = WriterBuilder::new().quote_style(style).build();

    // At worst every byte is a quote and is doubled. Two more quotes and the comma are added.
    let mut buffer = vec![0; 2 * text.len() + 3];
    let (_, _, cell) = writer.field(text.as_bytes(), &mut buffer);
    let (_, comma) = writer.delimiter(&mut buffer[cell..]);
    row.push_str(&String::from_utf8_lossy(&buffer[..cell + comma]));
}
