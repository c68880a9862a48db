//! What a page tells of the pieces that are not on view, and of the count toward a draw.

use banqi_rules::Piece;
use maud::{Markup, html};

use super::board;
use super::frame::Frame;

/// Shows the face-down and the captured pieces. The script fills in the numbers.
pub(super) fn pool(frame: &Frame, no_progress: Option<u32>) -> Markup {
    html! {
        h2 { (frame.t("Face down, and the odds of a flip", "暗子與翻子機率")) }
        div #pool {
            @for piece in Piece::all() {
                div data-letter=(piece.letter()) { (board::piece(piece.letter())) span .odds { span .left {} span .share {} } }
            }
        }
        h2 { (frame.t("Captured", "被吃的棋子")) }
        div #captured {}
        h2 { (frame.t("Plies without a capture or a flip", "未吃未翻的手數")) }
        p .quiet {
            span #quiet {}
            @if let Some(limit) = no_progress {
                " / " (limit) " " progress #quiet-bar max=(limit) aria-hidden="true" {}
            }
        }
    }
}
