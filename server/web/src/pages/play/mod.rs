//! The page on which a person plays. It holds no game: its script logs in like any client.

mod words;

use banqi_rules::Seat;
use banqi_tournament::{Format, PlayerKind, StoredTournament, Terms};
use maud::{Markup, html};
use serde::Serialize;

use super::frame::Frame;
use super::tournament::terms_in_words;
use super::{board, pool};
use crate::params::{NameParams, encode};

/// Each of a tournament's people, with the path from the site's root at which that one plays.
pub fn play_links(tournament: &StoredTournament) -> impl Iterator<Item = (&str, String)> {
    #[derive(Serialize)]
    struct Login<'a> {
        name: &'a str,
        token: Option<&'a str>,
    }

    let entrants = tournament.definition.entrants.iter();
    let people = entrants.filter(|own| own.kind == PlayerKind::Human && !own.is_withdrawn);
    people.map(|person| {
        let credential = tournament.hosting.credentials.get(&person.name);
        let token = credential.and_then(|credential| credential.link_token.as_ref());
        // A browser sends no server what follows the `#`, so the token is in no log.
        let login = encode(&Login {
            name: &person.name,
            token: token.map(|token| token.0.as_str()),
        });
        (
            person.name.as_str(),
            format!("tournaments/{}/play#{login}", tournament.id.0),
        )
    })
}

/// A visitor's choice of opponents, from the weakest.
pub(super) fn choice(frame: &Frame, terms: &Terms, opponents: &[&str]) -> Markup {
    let title = frame.t("Play dark chess", "來下一盤暗棋");
    let link = |name: &str| frame.link_with("play", &NameParams { name: name.into() });
    let content = html! {
        h1 { (title) }
        p .facts { (terms_in_words(frame, terms)) }
        p { (frame.t(
            "Choose an opponent. Your game is kept with the others here, where anybody can watch it.",
            "請選擇對手。你的棋局會與其他棋局一同保存，任何人都能觀看。",
        )) }
        div #opponents .cards {
            @for name in opponents {
                a .card href=(link(name)) { h2 { (name) } p .facts { (words::about_opponent(frame, name)) } }
            }
        }
        (words::rules(frame))
    };
    frame.page(title, &content)
}

/// The board of one of `tournament`'s people, or with an `opponent` that of a visitor.
pub(super) fn table(
    frame: &Frame,
    tournament: &StoredTournament,
    opponent: Option<&str>,
) -> Markup {
    let terms = &tournament.definition.terms;
    let name = &tournament.definition.name;
    let home = frame.link(&format!("tournaments/{}", tournament.id.0));
    let button = |id: &str, text: &str| html! { button id=(id) type="button" hidden { (text) } };
    let is_casual = terms.format == Format::Casual;

    let content = html! {
        h1 .unseen { (frame.t("Your game", "你的棋局")) }
        noscript { p .problem { (frame.t("Playing needs JavaScript.", "對弈需要 JavaScript。")) } }
        form #login .filters hidden {
            label { (frame.t("Your name", "你的名稱")) input name="name" autocomplete="username" required; }
            label { (frame.t("Your token", "你的權杖")) input name="token" type="password" autocomplete="current-password" required; }
            button { (frame.t("Log in", "登入")) }
        }
        div #game data-socket=(frame.link("api/play")) data-games=(frame.link("games/"))
            data-tournament=(name) data-opponent=[opponent] data-casual[is_casual]
            data-endless[terms.format.is_endless()] data-words=(words::for_script(frame)) {
            div #bar {
                p #status aria-live="polite" {}
                (button("start", frame.t("Start", "開始")))
                (button("rematch", if is_casual { frame.t("Rematch", "再來一局") } else { frame.t("Another game", "再下一局") }))
                (button("return", frame.t("Play here", "在此繼續")))
                a #commentary hidden { (frame.t("Commentary", "棋局講評")) }
            }
            div .table {
                (board::seat(Seat::Second, &html! {}))
                (board::playable(frame.t("The board", "棋盤")))
                (board::seat(Seat::First, &html! {}))
            }
            div #counts .panel { (pool::pool(frame, Some(terms.rules.no_progress))) }
            div #more .panel {
                p .controls {
                    (button("resign", frame.t("Resign", "認輸")))
                    (button("resign-really", frame.t("Yes, resign", "確定認輸")))
                    (button("play-on", frame.t("Play on", "繼續下")))
                }
                ol #moves tabindex="0" aria-label=(frame.t("Moves", "著法")) {}
                p .facts {
                    @if opponent.is_some() {
                        a href=(frame.link("play")) { (frame.t("Other opponents", "其他對手")) }
                    } @else {
                        a href=(home) target="_blank" { (name) }
                    }
                    (terms_in_words(frame, terms))
                }
                p .legend { (frame.t(
                    "Click a face-down piece to flip it. To move, click a piece and then its square, or drag it. \
                     With keys: the arrows or a square’s name, then Enter; Esc lets go.",
                    "點暗子即可翻開。走子時先點棋子再點目的格，或直接拖曳。鍵盤：用方向鍵或輸入座標，再按 Enter；Esc 取消選取。",
                )) }
                (words::rules(frame))
            }
        }
    };
    frame.page(name, &content)
}
