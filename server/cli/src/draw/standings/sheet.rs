//! Results as plain cells, and those as text, CSV, Markdown or HTML.

use anyhow::Result;
use banqi_formats::spreadsheet_text;
use maud::{DOCTYPE, Markup, html};

use crate::draw::{columns, printable};

const STYLE: &str = "body{font:16px/1.5 system-ui,sans-serif;margin:2rem;color-scheme:light dark}\
    table{border-collapse:collapse}\
    th,td{padding:.3rem .8rem;border-bottom:1px solid #8886;text-align:right}\
    .text{text-align:left}";

pub(super) struct Sheet {
    pub(super) heading: Heading,
    pub(super) grids: Vec<Grid>,
}

pub(super) struct Heading {
    pub(super) title: String,
    pub(super) subtitle: String,
}

#[derive(Default)]
pub(super) struct Grid {
    /// The first grid of a sheet needs no caption.
    pub(super) caption: Option<&'static str>,
    pub(super) columns: Vec<Column>,
    pub(super) notes: Vec<String>,
}

pub(super) struct Column {
    pub(super) heading: String,
    pub(super) cells: Vec<String>,
    /// Text keeps to the left, and numbers to the right.
    pub(super) is_text: bool,
}

impl Heading {
    pub(super) fn text(&self) -> String {
        let title = console::style(printable(&self.title)).bold();
        format!("{title}: {}", self.subtitle)
    }
}

impl Sheet {
    pub(super) fn text(&self) -> String {
        let grids: Vec<_> = self.grids.iter().map(Grid::text).collect();
        format!("{}\n{}", self.heading.text(), grids.join("\n\n"))
    }

    pub(super) fn markdown(&self) -> String {
        let mut paragraphs = vec![
            format!("# {}", escape_markdown(&self.heading.title)),
            escape_markdown(&self.heading.subtitle),
        ];
        for grid in &self.grids {
            paragraphs.extend(grid.caption.map(|caption| format!("## {caption}")));
            paragraphs.push(grid.markdown());
            paragraphs.extend(grid.notes.iter().map(|note| escape_markdown(note)));
        }
        paragraphs.join("\n\n")
    }

    pub(super) fn html(&self) -> String {
        let Heading { title, subtitle } = &self.heading;
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    title { (title) }
                    style { (STYLE) }
                }
                body {
                    h1 { (title) }
                    p { (subtitle) }
                    @for grid in &self.grids { (grid.html()) }
                }
            }
        };
        page.into_string()
    }
}

impl Grid {
    pub(super) fn csv(&self) -> Result<String> {
        let escape = |cell: &str| spreadsheet_text(cell).into_owned();
        let mut writer = csv::Writer::from_writer(Vec::new());
        writer.write_record(self.headings(escape))?;
        for row in self.rows(escape) {
            writer.write_record(row)?;
        }

        let text = String::from_utf8(writer.into_inner()?)?;
        Ok(text.trim_end_matches('\n').into())
    }

    fn text(&self) -> String {
        let places = 0..self.columns.len();
        let left_aligned: Vec<_> = places
            .filter(|&place| self.columns[place].is_text)
            .collect();

        let mut lines = vec![columns(
            self.headings(printable),
            self.rows(printable),
            &left_aligned,
        )];
        lines.extend(self.notes.iter().map(|note| printable(note)));
        lines.join("\n")
    }

    fn markdown(&self) -> String {
        let rule = |column: &Column| String::from(if column.is_text { "---" } else { "--:" });
        let mut rows = vec![
            self.headings(escape_markdown),
            self.columns.iter().map(rule).collect(),
        ];
        rows.extend(self.rows(escape_markdown));

        let lines: Vec<_> = rows
            .iter()
            .map(|cells| format!("| {} |", cells.join(" | ")))
            .collect();
        lines.join("\n")
    }

    fn html(&self) -> Markup {
        let class = |column: &Column| column.is_text.then_some("text");
        html! {
            @if let Some(caption) = self.caption { h2 { (caption) } }
            table {
                tr {
                    @for column in &self.columns { th class=[class(column)] { (column.heading) } }
                }
                @for row in 0..self.height() {
                    tr {
                        @for column in &self.columns {
                            td class=[class(column)] { (column.cells[row]) }
                        }
                    }
                }
            }
            @for note in &self.notes { p { (note) } }
        }
    }

    fn height(&self) -> usize {
        self.columns.first().map_or(0, |column| column.cells.len())
    }

    fn headings(&self, escape: impl Fn(&str) -> String) -> Vec<String> {
        self.columns
            .iter()
            .map(|column| escape(&column.heading))
            .collect()
    }

    fn rows(&self, escape: impl Fn(&str) -> String) -> impl Iterator<Item = Vec<String>> {
        let row = move |row: usize| {
            self.columns
                .iter()
                .map(|column| escape(&column.cells[row]))
                .collect()
        };
        (0..self.height()).map(row)
    }
}

fn escape_markdown(text: &str) -> String {
    let mut escaped = String::new();
    for character in printable(text).chars() {
        match character {
            '<' => escaped += "&lt;",
            '&' => escaped += "&amp;",
            '\\' | '|' | '*' | '_' | '`' | '[' | ']' | '~' | '#' | '$' => {
                escaped.extend(['\\', character])
            }
            _ => escaped.push(character),
        }
    }
    escaped
}
