//! What surrounds every page.

use axum::http::StatusCode;
use banqi_rules::GameId;
use maud::{DOCTYPE, Markup, html};

use crate::error::HttpError;
use crate::language::Language;
use crate::params::GameParams;

/// A page's language, and where its links lead.
#[derive(Clone, Debug)]
pub(crate) struct Frame {
    pub(crate) language: Language,
    pub(crate) site: Site,
}

#[derive(Clone, Debug)]
pub(crate) enum Site {
    Served {
        /// The request's query without its language. It ends in `&` unless it is empty.
        query: String,
        /// The name by which the browser has reached the server.
        host: String,
    },
    Published {
        /// The page's own file name, without its language and extension.
        stem: String,
    },
}

impl Frame {
    /// Translates: returns the text that is in the page's language.
    pub(super) const fn t<'a>(&self, english: &'a str, chinese: &'a str) -> &'a str {
        self.language.pick(english, chinese)
    }

    pub(super) const fn is_served(&self) -> bool {
        matches!(self.site, Site::Served { .. })
    }

    /// Returns the name of a published page in this language.
    pub(crate) fn file_name(&self, stem: &str) -> String {
        format!("{stem}{}.html", self.t("", ".zh"))
    }

    pub(super) fn game_link(&self, id: GameId) -> String {
        if self.is_served() {
            format!("/games/{id}")
        } else {
            self.file_name(&format!("game-{id}"))
        }
    }

    /// Shows a player's name, as a link where the player has a page.
    pub(super) fn player_name(&self, name: Option<&str>) -> Markup {
        match name {
            Some(name) if self.is_served() => html! {
                a href={ "/player?" (GameParams::of_player(name).encode()) } { (name) }
            },
            _ => html! { (name.unwrap_or("?")) },
        }
    }

    /// Makes a whole page around `content`.
    pub(super) fn page(&self, title: &str, content: &Markup) -> Markup {
        let root = if self.is_served() { "/" } else { "" };
        html! {
            (DOCTYPE)
            html lang=(self.language.tag()) {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    title { (title) " · banqi" }
                    link rel="icon" href={ (root) "assets/icon.svg" };
                    link rel="stylesheet" href={ (root) "assets/banqi.css" };
                    link rel="stylesheet" href={ (root) "assets/plots.css" };
                    script src={ (root) "assets/banqi.js" } defer {}
                }
                body {
                    (self.navigation())
                    p #offline .notice hidden {
                        (self.t("The server does not answer. Trying again…", "伺服器沒有回應，正在重試…"))
                    }
                    p #paused .notice hidden { (self.t("Play is paused.", "比賽暫停中。")) }
                    main { (content) }
                }
            }
        }
    }

    pub(super) fn error_page(&self, error: &HttpError) -> Markup {
        let title = match error.status {
            StatusCode::NOT_FOUND => self.t("Not found", "找不到"),
            StatusCode::BAD_REQUEST => self.t("That cannot be read", "無法解讀"),
            _ => self.t("Not now", "暫時無法提供"),
        };
        let content = html! {
            h1 { (title) }
            p lang="en" { (error.message) }
        };
        self.page(title, &content)
    }

    fn navigation(&self) -> Markup {
        let translated = Self {
            language: self.language.other(),
            ..self.clone()
        };
        let translation_link = match &self.site {
            Site::Served { query, .. } => format!("?{query}lang={}", translated.language.tag()),
            Site::Published { stem } => translated.file_name(stem),
        };
        let home = if self.is_served() {
            "/".into()
        } else {
            self.file_name("index")
        };

        html! {
            nav {
                a .brand href=(home) { "暗棋 banqi" }
                @if self.is_served() {
                    a href="/tournaments" { (self.t("Tournaments", "賽事")) }
                    a href="/games" { (self.t("Games", "棋局")) }
                    a href="/explorer" { (self.t("Openings", "開局")) }
                    a href="/view" { (self.t("View a record", "檢視棋譜")) }
                }
                span .switches {
                    button #letters type="button" title=(self.t("Characters or letters", "漢字或字母")) { "帥/K" }
                    button #theme type="button" title=(self.t("Light or dark", "淺色或深色")) { "◐" }
                    a #language href=(translation_link) lang=(translated.language.tag()) {
                        (translated.t("English", "中文"))
                    }
                }
            }
        }
    }
}
