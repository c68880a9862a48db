//! A tournament's table, as text, CSV, Markdown or HTML.

mod layout;
mod sheet;

use std::collections::HashMap;

use anyhow::Result;
use banqi_tournament::Standings;

use self::layout::Layout;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum SheetFormat {
    Text,
    Csv,
    Md,
    Html,
}

/// A column that only CSV has, with its cells by the players' names.
pub(crate) struct ExtraColumn {
    pub(crate) heading: String,
    pub(crate) cells: HashMap<String, String>,
}

impl ExtraColumn {
    pub(crate) fn new(heading: &str) -> Self {
        Self {
            heading: heading.into(),
            cells: HashMap::new(),
        }
    }
}

pub(crate) fn draw(
    standings: &Standings,
    format: SheetFormat,
    with_ratings: bool,
    extra: &[ExtraColumn],
) -> Result<String> {
    let layout = Layout::new(standings, with_ratings);
    Ok(match format {
        SheetFormat::Text => layout.narrow_sheet().text(),
        SheetFormat::Csv => layout.flat_grid(extra).csv()?,
        SheetFormat::Md => layout.sheet().markdown(),
        SheetFormat::Html => layout.sheet().html(),
    })
}

/// The line that stands above the table in text.
pub(crate) fn heading(standings: &Standings) -> String {
    layout::heading(standings).text()
}
