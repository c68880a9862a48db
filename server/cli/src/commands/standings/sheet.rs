//! Results as plain cells, and those as text, CSV, Markdown or HTML.

use std::fmt::Write;

use anyhow::Result;

use crate::draw::{columns, printable};

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum SheetFormat {
    Text,
    Csv,
    Md,
    Html,
}

pub(super) struct Sheet {
    pub(super) title: String,
    pub(super) subtitle: String,
    pub(super) grids: Vec<Grid>,
}

#[derive(Default)]
pub(super) struct Grid {
    /// The first grid needs none.
    pub(super) caption: Option<&'static str>,
    pub(super) headings: Vec<String>,
    pub(super) rows: Vec<Vec<String>>,
    /// The columns that hold words, and keep to the left.
    pub(super) text: Vec<usize>,
    pub(super) notes: Vec<String>,
}

const STYLE: &str = "body{font:16px/1.5 system-ui,sans-serif;margin:2rem;color-scheme:light dark}\
    table{border-collapse:collapse}th,td{padding:.3rem .8rem;border-bottom:1px solid #8886;text-align:right}\
    .text{text-align:left}";

impl Sheet {
    pub(super) fn text(&self) -> String {
        let mut text = format!(
            "{}: {}",
            console::style(printable(&self.title)).bold(),
            self.subtitle
        );
        for grid in &self.grids {
            let clean =
                |cells: &Vec<String>| cells.iter().map(|cell| printable(cell)).collect::<Vec<_>>();
            let gap = if grid.caption.is_some() { "\n\n" } else { "\n" };
            text += gap;
            text += &columns(
                clean(&grid.headings),
                grid.rows.iter().map(clean),
                &grid.text,
            );
            text.extend(clean(&grid.notes).iter().flat_map(|note| ["\n", note]));
        }
        text
    }

    pub(super) fn markdown(&self) -> String {
        let line = |cells: Vec<String>| format!("| {} |\n", cells.join(" | "));
        let escaped = |cells: &Vec<String>| line(cells.iter().map(|cell| markdown(cell)).collect());
        let mut text = format!(
            "# {}\n\n{}\n",
            markdown(&self.title),
            markdown(&self.subtitle)
        );
        for grid in &self.grids {
            text.extend(grid.caption.map(|caption| format!("\n## {caption}\n")));
            let rule = |place| {
                String::from(if grid.text.contains(&place) {
                    "---"
                } else {
                    "--:"
                })
            };
            text.extend([
                "\n".into(),
                escaped(&grid.headings),
                line((0..grid.headings.len()).map(rule).collect()),
            ]);
            text.extend(grid.rows.iter().map(escaped));
            text.extend(
                grid.notes
                    .iter()
                    .map(|note| format!("\n{}\n", markdown(note))),
            );
        }
        text.trim_end().into()
    }

    pub(super) fn html(&self) -> String {
        let class = |grid: &Grid, place| grid.text.contains(&place).then_some("text");
        let page = maud::html! {
            (maud::DOCTYPE)
            html lang="en" {
                head { meta charset="utf-8"; title { (self.title) } style { (STYLE) } }
                body {
                    h1 { (self.title) }
                    p { (self.subtitle) }
                    @for grid in &self.grids {
                        @if let Some(caption) = grid.caption { h2 { (caption) } }
                        table {
                            tr { @for (place, cell) in grid.headings.iter().enumerate() { th class=[class(grid, place)] { (cell) } } }
                            @for row in &grid.rows {
                                tr { @for (place, cell) in row.iter().enumerate() { td class=[class(grid, place)] { (cell) } } }
                            }
                        }
                        @for note in &grid.notes { p { (note) } }
                    }
                }
            }
        };
        page.into_string()
    }
}

impl Grid {
    pub(super) fn csv(&self) -> Result<String> {
        let mut writer = csv::Writer::from_writer(Vec::new());
        for row in [&self.headings].into_iter().chain(&self.rows) {
            writer.write_record(
                row.iter()
                    .map(|cell| banqi_formats::spreadsheet_text(cell).into_owned()),
            )?;
        }
        Ok(String::from_utf8(writer.into_inner()?)?
            .trim_end_matches('\n')
            .into())
    }
}

fn markdown(text: &str) -> String {
    printable(text)
        .chars()
        .fold(String::new(), |mut escaped, character| {
            let _ = match character {
                '<' => write!(escaped, "&lt;"),
                '&' => write!(escaped, "&amp;"),
                '\\' | '|' | '*' | '_' | '`' | '[' | ']' | '~' | '#' | '$' => {
                    write!(escaped, "\\{character}")
                }
                _ => write!(escaped, "{character}"),
            };
            escaped
        })
}
