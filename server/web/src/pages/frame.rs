//! What surrounds every page, and where its links lead.
//!
//! Every link is relative, so that the pages work under any path of a proxy, and from a disk.

use axum::http::StatusCode;
use banqi_analysis::Language;
use banqi_rules::GameId;
use maud::{DOCTYPE, Markup, html};
use serde::Serialize;

use super::published_player::PlayerNumbers;
use crate::assets;
use crate::error::HttpError;
use crate::params::{GameParams, encode};

/// A page's language, and its place.
#[derive(Clone, Debug)]
pub(crate) struct Frame {
    pub(crate) language: Language,
    pub(crate) site: Site,
}

#[derive(Clone, Debug)]
pub(crate) enum Site {
    Served(Address),
    Published {
        /// The page's own file name, without its language and extension.
        stem: String,
        players: PlayerNumbers,
    },
}

/// Where a served page is.
#[derive(Clone, Debug)]
pub(crate) struct Address {
    /// The way from the page up to the site's root, such as `../`.
    pub(super) root: String,
    /// The page's query, without its language.
    pub(super) query: Vec<(String, String)>,
    /// Whether an open page is fetching itself anew, which says nothing of the user's choice.
    pub(super) is_refresh: bool,
    /// Whether visitors may play on this server.
    pub(super) offers_play: bool,
}

impl Frame {
    /// Translates: returns the text that is in the page's language.
    pub(super) fn t<T>(&self, english: T, chinese: T) -> T {
        self.language.pick(english, chinese)
    }

    pub(super) const fn is_served(&self) -> bool {
        matches!(self.site, Site::Served(_))
    }

    /// Returns the name of a published page in this language.
    pub(crate) fn file_name(&self, stem: &str) -> String {
        format!("{stem}{}.html", self.t("", ".zh"))
    }

    /// Links to a path from the site's root, which is given without its first slash.
    pub(super) fn link(&self, path: &str) -> String {
        match &self.site {
            Site::Served(address) => format!("{}{path}", address.root),
            Site::Published { .. } => path.into(),
        }
    }

    pub(super) fn link_with(&self, path: &str, params: &impl Serialize) -> String {
        let link = format!("{}?{}", self.link(path), encode(params));
        link.trim_end_matches('?').into()
    }

    /// This page's query, with one parameter set or taken out.
    pub(super) fn query_with(&self, name: &str, value: Option<&str>) -> Vec<(String, String)> {
        let Site::Served(address) = &self.site else {
            return Vec::new();
        };
        let mut query = address.query.clone();
        query.retain(|(other, _)| other != name);
        query.extend(value.map(|value| (name.into(), value.into())));
        query
    }

    /// Links to this page, with one parameter set or taken out.
    pub(super) fn link_here(&self, name: &str, value: Option<&str>) -> String {
        format!("?{}", encode(&self.query_with(name, value)))
    }

    pub(super) fn game_link(&self, id: GameId) -> String {
        if self.is_served() {
            self.link(&format!("games/{id}"))
        } else {
            self.file_name(&format!("game-{id}"))
        }
    }

    pub(super) fn player_link(&self, name: &str) -> Option<String> {
        match &self.site {
            Site::Served(_) => Some(self.link_with("player", &GameParams::of_player(name))),
            Site::Published { players, .. } => Some(self.file_name(&players.stem(name)?)),
        }
    }

    /// Shows a player's name, as a link where the player has a page.
    pub(super) fn player_name(&self, name: Option<&str>) -> Markup {
        let link = name.and_then(|name| self.player_link(name));
        let name = name.unwrap_or("?");
        html! { @if let Some(link) = link { a href=(link) { (name) } } @else { (name) } }
    }

    /// Makes a whole page around `content`.
    pub(super) fn page(&self, title: &str, content: &Markup) -> Markup {
        let asset = |name| self.link(&format!("assets/{name}?{}", *assets::VERSION));
        html! {
            (DOCTYPE)
            html lang=(self.language.tag()) {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    title { (title) " · banqi" }
                    link rel="icon" href=(asset("icon.svg"));
                    link rel="stylesheet" href=(asset("banqi.css"));
                    script src=(asset("banqi.js")) defer {}
                }
                body {
                    div .notices role="status" {
                        p #offline .notice hidden {
                            (self.t(
                                "The server does not answer, so this page may be out of date. Trying again…",
                                "伺服器沒有回應，本頁可能不是最新狀態。正在重試…",
                            ))
                        }
                        p #paused .notice hidden { (self.t("Play is paused.", "比賽暫停中。")) }
                    }
                    (self.navigation())
                    main #main tabindex="-1" { (content) }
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
        let (home, translation) = match &self.site {
            Site::Served(_) => (
                self.link(""),
                self.link_here("lang", Some(translated.language.tag())),
            ),
            Site::Published { stem, .. } => (self.file_name("index"), translated.file_name(stem)),
        };
        let switch = |id: &str, text: &str, title: &str| {
            html! { button id=(id) type="button" title=(title) aria-label=(title) { (text) } }
        };

        html! {
            nav {
                a .skip href="#main" { (self.t("Skip to the content", "跳到內容")) }
                a .brand href=(home) { "暗棋 banqi" }
                @if let Site::Served(address) = &self.site {
                    span .sections {
                        @if address.offers_play { a href=(self.link("play")) { (self.t("Play", "對弈")) } }
                        a href=(self.link("tournaments")) { (self.t("Tournaments", "賽事")) }
                        a href=(self.link("games")) { (self.t("Games", "棋局")) }
                        a href=(self.link("explorer")) { (self.t("Openings", "開局")) }
                        a href=(self.link("view")) { (self.t("View a record", "檢視棋譜")) }
                    }
                }
                span .switches {
                    (switch("letters", "帥/K", self.t("Characters or letters: 帥/K", "漢字或字母：帥/K")))
                    (switch("theme", "◐", self.t("Light or dark", "淺色或深色")))
                    a #language href=(translation) lang=(translated.language.tag()) {
                        (translated.t("English", "中文"))
                    }
                }
            }
        }
    }
}

/// Wraps a table that may be wider than the screen. A keyboard can then scroll it too.
pub(super) fn scrollable(label: &str, table: &Markup) -> Markup {
    html! { div .scroll role="group" aria-label=(label) tabindex="0" { (table) } }
}
