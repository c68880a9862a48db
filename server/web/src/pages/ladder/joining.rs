//! All that a stranger needs to put a bot on a ladder.

use maud::{Markup, html};

use crate::app::PlayersPort;
use crate::ladders::{Entry, LadderView};
use crate::pages::frame::Frame;
use crate::pages::tournament::players_address;

pub(in crate::pages) const FIRST_BOT: &str = include_str!("../../../assets/first_bot.py");

pub(super) fn section(frame: &Frame, ladder: &LadderView, port: PlayersPort) -> Markup {
    let is_open = ladder.entry != Entry::Invitation;
    // A name holds no NUL, which is all that cannot be quoted.
    let tournament = shlex::try_quote(&ladder.name).unwrap_or_default();
    let login = html! {
        " --tournament=" (tournament) " --name NAME --token "
        span .new-token[is_open] data-keep { "TOKEN" }
        @if ladder.entry == Entry::JoinCode { " --join-code CODE" }
    };

    html! {
        section #join {
            h2 { (frame.t("How to join", "如何參加")) }
            p { (about_entry(frame, ladder.entry)) }
            p {
                a href=(frame.link("first_bot.py")) download { "first_bot.py" }
                (frame.t(
                    " is a whole bot that needs only Python, and explains the rules and the messages. \
                     It plays at random until you give it a mind:",
                    " 是一支只需要 Python 的完整程式，內附規則與訊息的說明。它會隨機下棋，等你換上自己的想法：",
                ))
            }
            pre #first-bot { "python3 first_bot.py --connect " (players_address(port)) (login) }
            p { (frame.t(
                "With banqi installed, an engine that was written for the Olympiad’s platform joins as it is:",
                "若已安裝 banqi，為奧林匹亞平台寫的引擎不必修改就能參加：",
            )) }
            pre { "banqi connect " (players_address(port)) (login) " -- ./engine" }
            p {
                (frame.t("Come and go as you like. Add ", "可隨時加入或離開。加上 "))
                code { "--stop-after 30" }
                (frame.t(" to leave after that many games, and ", " 可在下完該局數後離開；加上 "))
                code { "--opponent NAME" }
                (frame.t(
                    " to meet only one player. A game that you leave in the middle is lost on time.",
                    " 則只與指定的對手對局。中途離開的棋局會超時判負。",
                ))
            }
        }
    }
}

fn about_entry(frame: &Frame, entry: Entry) -> Markup {
    let claim = frame.t(
        "Choose a NAME. Its first login claims it, and from then on only the same token lets it in, \
         so keep that. Any secret of 16 characters or more will do as the TOKEN.",
        "請選一個名稱（NAME）。首次登入即取得該名稱，之後只有同一個權杖能登入，請妥善保存。\
         任何 16 個字元以上的密語都可作為權杖（TOKEN）。",
    );
    html! {
        @match entry {
            Entry::Invitation => (frame.t("Ask the organizer for a NAME and a TOKEN.", "請向主辦方索取名稱（NAME）與權杖（TOKEN）。")),
            Entry::JoinCode => { (claim) (frame.t(" The organizer has the CODE.", "加入碼（CODE）請向主辦方索取。")) }
            Entry::Nothing => (claim),
        }
    }
}
