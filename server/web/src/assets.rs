//! The files that the pages load. They are built into the binary.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::LazyLock;

use axum::extract::Path;
use axum::http::header::{CACHE_CONTROL, CONTENT_TYPE};
use axum::response::IntoResponse;

use crate::error::HttpError;

#[derive(Hash)]
pub(crate) struct Asset {
    pub(crate) name: &'static str,
    media_type: &'static str,
    pub(crate) text: String,
}

pub(crate) const STYLE_SHEET: &str = "banqi.css";

const STYLES: [&str; 8] = [
    include_str!("../assets/styles/base.css"),
    include_str!("../assets/styles/board.css"),
    include_str!("../assets/styles/tournament.css"),
    include_str!("../assets/styles/replay.css"),
    include_str!("../assets/styles/ladder.css"),
    include_str!("../assets/styles/play.css"),
    include_str!("../assets/styles/explorer.css"),
    banqi_analysis::report::STYLE,
];

/// Each module comes after those that it imports.
const MODULES: [&str; 21] = [
    include_str!("../assets/scripts/dom.js"),
    include_str!("../assets/scripts/storage.js"),
    include_str!("../assets/scripts/morph.js"),
    include_str!("../assets/scripts/page.js"),
    include_str!("../assets/scripts/clocks.js"),
    include_str!("../assets/scripts/polling.js"),
    include_str!("../assets/scripts/board.js"),
    include_str!("../assets/scripts/course.js"),
    include_str!("../assets/scripts/move-list.js"),
    include_str!("../assets/scripts/panel.js"),
    include_str!("../assets/scripts/replay.js"),
    include_str!("../assets/scripts/tournament.js"),
    include_str!("../assets/scripts/socket.js"),
    include_str!("../assets/scripts/hand.js"),
    include_str!("../assets/scripts/sitting.js"),
    include_str!("../assets/scripts/sitting-view.js"),
    include_str!("../assets/scripts/play.js"),
    include_str!("../assets/scripts/explorer.js"),
    include_str!("../assets/scripts/forms.js"),
    include_str!("../assets/scripts/switches.js"),
    include_str!("../assets/scripts/main.js"),
];

pub(crate) static ASSETS: LazyLock<[Asset; 3]> = LazyLock::new(|| {
    [
        Asset {
            name: STYLE_SHEET,
            media_type: "text/css; charset=utf-8",
            text: STYLES.concat(),
        },
        Asset {
            name: "banqi.js",
            media_type: "text/javascript; charset=utf-8",
            text: joined_modules(),
        },
        Asset {
            name: "icon.svg",
            media_type: "image/svg+xml",
            text: include_str!("../assets/icon.svg").into(),
        },
    ]
});

/// Links to the assets carry this, so that no browser pairs a new page with an old script.
pub(crate) static VERSION: LazyLock<String> = LazyLock::new(|| {
    let mut hasher = DefaultHasher::new();
    ASSETS.hash(&mut hasher);
    format!("{:x}", hasher.finish())
});

/// Joins the modules into one plain script, since a browser loads no module from a disk. So an
/// `import` must keep to one line, and no two modules may declare the same name.
fn joined_modules() -> String {
    let lines = MODULES.iter().flat_map(|module| module.lines());
    let lines: Vec<_> = lines
        .filter(|line| !line.starts_with("import "))
        .map(|line| line.strip_prefix("export ").unwrap_or(line))
        .collect();
    format!("\"use strict\";\n{{\n{}\n}}\n", lines.join("\n"))
}

pub(crate) async fn serve(Path(name): Path<String>) -> Result<impl IntoResponse, HttpError> {
    let asset = ASSETS
        .iter()
        .find(|asset| asset.name == name)
        .ok_or_else(|| HttpError::not_found("there is no such file"))?;
    let headers = [
        (CONTENT_TYPE, asset.media_type),
        (CACHE_CONTROL, "max-age=300"),
    ];
    Ok((headers, asset.text.as_str()))
}
