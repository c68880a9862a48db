//! A tournament's table, as text, CSV, Markdown or HTML.

mod layout;
mod sheet;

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

pub(crate) fn draw(
    standings: &Standings,
    format: SheetFormat,
    with_ratings: bool,
) -> Result<String> {
    let layout = Layout::new(standings, with_ratings);
    Ok(match format {
        SheetFormat::Text => layout.narrow_sheet().text(),
        SheetFormat::Csv => layout.flat_grid().csv()?,
        SheetFormat::Md => layout.sheet().markdown(),
        SheetFormat::Html => layout.sheet().html(),
    })
}

/// The line that stands above the table in text.
pub(crate) fn heading(standings: &Standings) -> String {
    layout::heading(standings).text()
}
