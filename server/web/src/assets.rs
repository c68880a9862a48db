//! The files that the pages load. They are built into the binary.

use axum::extract::Path;
use axum::http::header::{CACHE_CONTROL, CONTENT_TYPE};
use axum::response::IntoResponse;

use crate::error::HttpError;

pub(crate) struct Asset {
    pub(crate) name: &'static str,
    media_type: &'static str,
    pub(crate) text: &'static str,
}

pub(crate) const STYLE_SHEET: &str = "banqi.css";

pub(crate) static ASSETS: [Asset; 4] = [
    Asset {
        name: STYLE_SHEET,
        media_type: "text/css; charset=utf-8",
        text: include_str!("../assets/banqi.css"),
    },
    Asset {
        name: "banqi.js",
        media_type: "text/javascript; charset=utf-8",
        text: include_str!("../assets/banqi.js"),
    },
    Asset {
        name: "plots.css",
        media_type: "text/css; charset=utf-8",
        text: banqi_analysis::report::STYLE,
    },
    Asset {
        name: "icon.svg",
        media_type: "image/svg+xml",
        text: include_str!("../assets/icon.svg"),
    },
];

pub(crate) async fn serve(Path(name): Path<String>) -> Result<impl IntoResponse, HttpError> {
    let asset = ASSETS
        .iter()
        .find(|asset| asset.name == name)
        .ok_or_else(|| HttpError::not_found("there is no such file"))?;
    let headers = [
        (CONTENT_TYPE, asset.media_type),
        (CACHE_CONTROL, "max-age=300"),
    ];
    Ok((headers, asset.text))
}
