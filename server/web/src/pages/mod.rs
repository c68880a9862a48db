//! The pages. Each is a pure function of what it shows.

mod board;
mod commentary;
mod explorer;
mod game;
mod graph;
mod lists;
mod tournament;

use banqi_rules::GameId;
use maud::{DOCTYPE, Markup, html};

pub(crate) use self::explorer::{Step, explorer, plots};
pub(crate) use self::game::{Source, game, paste};
pub(crate) use self::lists::{games, player, tournaments};
pub(crate) use self::tournament::{Live, tournament};
use crate::error::HttpError;
use crate::filter::Filter;
use crate::language::Language;

/// Each file's name, type and text.
pub(crate) const ASSETS: [(&str, &str, &str); 4] = [
    (
        "banqi.css",
        "text/css; charset=utf-8",
        include_str!("../../assets/banqi.css"),
    ),
    (
        "banqi.js",
        "text/javascript; charset=utf-8",
        include_str!("../../assets/banqi.js"),
    ),
    (
        "plots.css",
        "text/css; charset=utf-8",
        banqi_analysis::report::STYLE,
    ),
    (
        "icon.svg",
        "image/svg+xml",
        include_str!("../../assets/icon.svg"),
    ),
];

/// What surrounds a page: its language, and where its links lead.
#[derive(Clone, Debug)]
pub(crate) struct Frame {
    pub(crate) language: Language,
    pub(crate) site: Site,
}

#[derive(Clone, Debug)]
pub(crate) enum Site {
    /// `query` is the request's own without its language, and ends in `&` unless it is empty.
    Served { query: String, host: String },
    /// `stem` is the page's own file name without its language.
    Published { stem: String },
}

impl Frame {
    const fn t<'a>(&self, english: &'a str, chinese: &'a str) -> &'a str {
        self.language.pick(english, chinese)
    }

    const fn is_served(&self) -> bool {
        matches!(self.site, Site::Served { .. })
    }

    pub(crate) fn file(&self, stem: &str) -> String {
        format!("{stem}{}.html", self.t("", ".zh"))
    }

    fn game_link(&self, id: GameId) -> String {
        if self.is_served() {
            format!("/games/{id}")
        } else {
            self.file(&format!("game-{id}"))
        }
    }

    fn player_name(&self, name: Option<&str>) -> Markup {
        let link = |name: &str| {
            format!(
                "/player?{}",
                Filter {
                    player: name.into(),
                    ..Filter::default()
                }
                .query()
            )
        };
        html! { @match name.filter(|_| self.is_served()) { Some(name) => a href=(link(name)) { (name) }, None => (name.unwrap_or("?")) } }
    }

    fn page(&self, title: &str, content: &Markup) -> Markup {
        let other = Self {
            language: self.language.other(),
            ..self.clone()
        };
        let (root, home, switch) = match &self.site {
            Site::Served { query, .. } => (
                "/",
                "/".into(),
                format!("?{query}lang={}", other.language.tag()),
            ),
            Site::Published { stem } => ("", self.file("index"), other.file(stem)),
        };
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
                            a #language href=(switch) lang=(other.language.tag()) { (other.t("English", "中文")) }
                        }
                    }
                    p #offline .notice hidden { (self.t("The server does not answer. Trying again…", "伺服器沒有回應，正在重試…")) }
                    p #paused .notice hidden { (self.t("Play is paused.", "比賽暫停中。")) }
                    main { (content) }
                }
            }
        }
    }
}

pub(crate) fn error(frame: &Frame, error: &HttpError) -> Markup {
    let title = match error.status.as_u16() {
        404 => frame.t("Not found", "找不到"),
        400 => frame.t("That cannot be read", "無法解讀"),
        _ => frame.t("Not now", "暫時無法提供"),
    };
    frame.page(
        title,
        &html! { h1 { (title) } p lang="en" { (error.message) } },
    )
}
