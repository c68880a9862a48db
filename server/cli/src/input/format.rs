//! The flags that say how to read the files.

use banqi_analysis::other_games::{OtherFormat, looks_like_another_game};
use banqi_formats::{Encoding, Format};
use banqi_source::{OtherFile, ReadOptions};

#[derive(Clone, Copy, clap::Args)]
pub(crate) struct FormatArgs {
    /// Take the files as this format, whatever they seem to hold
    #[arg(long, value_name = "FORMAT")]
    input_format: Option<InputFormat>,
    /// Take text as in this encoding, such as big5 or gbk [default: detected]
    #[arg(long, value_name = "NAME")]
    encoding: Option<Encoding>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum InputFormat {
    /// Tags and move text, in PGN's shape
    Cdc,
    /// One JSON object a line
    Jsonl,
    /// The Olympiad platform's records
    Platform,
    /// A table with a column `plies`
    #[value(alias = "tsv", alias = "table")]
    Csv,
    /// Chess, for `analyze`
    Pgn,
    /// Go, for `analyze`
    Sgf,
    /// One game a line, its tokens and then its result, for `analyze`
    Lines,
}

impl FormatArgs {
    pub(super) fn options(self) -> ReadOptions {
        let mut options = ReadOptions {
            encoding: self.encoding,
            ..ReadOptions::default()
        };
        match self.input_format {
            Some(InputFormat::Cdc) => options.format = Some(Format::Cdc),
            Some(InputFormat::Jsonl) => options.format = Some(Format::JsonLines),
            Some(InputFormat::Platform) => options.format = Some(Format::Platform),
            Some(InputFormat::Csv) => options.format = Some(Format::Csv),
            Some(InputFormat::Pgn | InputFormat::Sgf | InputFormat::Lines) => {
                options.is_other_game = Some(|_| true);
            }
            None => options.is_other_game = Some(looks_like_another_game),
        }
        options
    }

    /// Returns the format of a file that was handed over as being of another game.
    pub(crate) fn format_of(self, file: &OtherFile) -> OtherFormat {
        match self.input_format {
            Some(InputFormat::Pgn) => OtherFormat::Pgn,
            Some(InputFormat::Sgf) => OtherFormat::Sgf,
            Some(InputFormat::Lines) => OtherFormat::Lines,
            _ => OtherFormat::detect(&file.head).unwrap_or(OtherFormat::Lines),
        }
    }
}
