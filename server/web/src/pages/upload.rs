//! The page `/view`, which shows records that are pasted or uploaded.

use maud::{Markup, html};

use super::frame::Frame;
use super::{game_list, words};
use crate::error::HttpError;
use crate::params::{UploadParams, encode};
use crate::uploads::{Contents, GAMES_PER_PAGE, LARGEST_UPLOAD, Upload};

const ENCODINGS: [&str; 6] = [
    "UTF-8",
    "Big5",
    "GBK",
    "Shift_JIS",
    "UTF-16LE",
    "windows-1252",
];

/// An upload, and which of its games is meant.
pub(crate) struct Shown<'a> {
    pub(super) key: &'a str,
    pub(super) upload: &'a Upload,
    pub(super) contents: &'a Contents,
    /// The game's place among the sound ones, from 1.
    pub(super) number: usize,
}

impl Shown<'_> {
    fn params(&self, game: Option<usize>, skip: Option<usize>) -> UploadParams {
        UploadParams {
            upload: Some(self.key.into()),
            game,
            skip: skip.filter(|&skip| skip > 0),
        }
    }

    pub(super) fn download_link(&self, frame: &Frame) -> String {
        frame.link_with("view/record.cdc", &self.params(Some(self.number), None))
    }

    /// Links to the file's other games, or says what else the reader has found in it.
    pub(super) fn around_game(&self, frame: &Frame) -> Markup {
        let games = self.contents.games;
        let link = |game| frame.link_with("view", &self.params(Some(game), None));
        let skip = (self.number - 1) / GAMES_PER_PAGE * GAMES_PER_PAGE;
        html! {
            (own_address(frame))
            @if games == 1 {
                (self.remarks(frame))
            } @else {
                p .facts {
                    a href=(frame.link_with("view", &self.params(None, Some(skip)))) {
                        (frame.t(format!("Game {} of {games}", self.number), format!("第 {} 局，共 {games} 局", self.number)))
                    }
                    @if self.number > 1 { a rel="prev" href=(link(self.number - 1)) { (frame.t("← Previous", "← 上一局")) } }
                    @if self.number < games { a rel="next" href=(link(self.number + 1)) { (frame.t("Next →", "下一局 →")) } }
                }
            }
        }
    }

    /// What the commands would print on stderr.
    fn remarks(&self, frame: &Frame) -> Markup {
        let Contents {
            faults,
            faulty,
            notes,
            ..
        } = self.contents;
        let untold = faulty - faults.len();
        html! {
            @if *faulty > 0 {
                div #problem .problem {
                    p { (frame.t("This could not be accepted:", "以下內容無法讀取：")) }
                    ul lang="en" { @for fault in faults { li { (fault) } } }
                    @if untold > 0 { p { (frame.t(format!("And {untold} more."), format!("另外還有 {untold} 項。"))) } }
                }
            }
            @if !notes.is_empty() {
                ul #notes .faint lang="en" { @for note in notes { li { (note) } } }
            }
        }
    }
}

/// Tells the script the address under which this page can be had again.
fn own_address(frame: &Frame) -> Markup {
    html! { span #address hidden data-query=(encode(&frame.query_with("lang", None))) {} }
}

pub(super) fn form(frame: &Frame, error: Option<&HttpError>) -> Markup {
    let problem = html! {
        @if let Some(error) = error { p #problem .problem lang="en" { (error.message) } }
    };
    form_with(frame, &problem, "")
}

/// Shows the form again, with why there is no game to show. Pasted text is kept, to be mended.
pub(super) fn refusal(frame: &Frame, shown: &Shown) -> Markup {
    let problem = html! {
        (own_address(frame))
        @if shown.contents.faulty == 0 {
            p #problem .problem { (frame.t("There is no game in this.", "其中沒有棋局。")) }
        }
        (shown.remarks(frame))
    };
    let is_pasted = shown.upload.file_name.is_none();
    let text = if is_pasted {
        &shown.upload.bytes[..]
    } else {
        &[]
    };
    form_with(frame, &problem, &String::from_utf8_lossy(text))
}

fn form_with(frame: &Frame, problem: &Markup, text: &str) -> Markup {
    let title = frame.t("View a record", "檢視棋譜");
    let limit = LARGEST_UPLOAD >> 20;
    let too_large = frame.t(
        format!("That file is over {limit} MiB. Pack it, or give fewer games."),
        format!("檔案超過 {limit} MiB。請先壓縮，或減少棋局。"),
    );
    let content = html! {
        h1 { (title) }
        p { (frame.t(
            "Paste games, or drop a file or an archive here. They are shown, and not stored.",
            "貼上棋譜，或把檔案、壓縮檔拖曳到這裡。只會顯示，不會儲存。",
        )) }
        (problem)
        p #too-large .problem role="alert" hidden { (too_large) }
        form #paste method="post" action=(frame.link_with("view", &[("lang", frame.language.tag())]))
            enctype="multipart/form-data" data-largest=(LARGEST_UPLOAD) {
            // A browser drops a line feed at the start, which would shift the lines of a message.
            textarea name="record" rows="12" aria-label=(title) placeholder="1. d1(g) d3(k) 2. c1(P) …" {
                @if !text.is_empty() { "\n" (text) }
            }
            div .filters {
                button { (frame.t("View", "檢視")) }
                label {
                    (frame.t("The file’s encoding", "檔案編碼"))
                    select name="encoding" {
                        option value="" { (frame.t("detect", "自動偵測")) }
                        @for encoding in ENCODINGS { option { (encoding) } }
                    }
                }
                label { (frame.t("A file", "檔案")) input type="file" name="file"; }
            }
        }
    };
    frame.page(title, &content)
}

pub(super) fn list(frame: &Frame, shown: &Shown) -> Markup {
    let Contents { games, listed, .. } = shown.contents;
    let pasted = frame.t("Pasted games", "貼上的棋局");
    let title = shown.upload.file_name.as_deref().unwrap_or(pasted);
    let rows = listed.iter().map(|game| {
        let link = frame.link_with("view", &shown.params(Some(game.place), None));
        game_list::row(frame, game.id, &link, &game.summary, false)
    });
    let last_listed = listed.last().map(|game| game.place);

    let content = html! {
        (own_address(frame))
        h1 { (title) }
        p .facts { (words::games(frame, *games)) }
        (shown.remarks(frame))
        (game_list::table(frame, rows))
        @if let Some(skip) = last_listed.filter(|last| last < games) {
            p { a rel="next" href=(frame.link_with("view", &shown.params(None, Some(skip)))) { (frame.t("More games →", "更多棋局 →")) } }
        }
    };
    frame.page(title, &content)
}
