//! The words for the game's own terms, in both languages.

use banqi_analysis::openings::View;
use banqi_host::admin::State;
use banqi_rules::{GameResult, Reason, Repetition, Seat};
use banqi_tournament::{Format, TimeLimits, format_clock, format_duration};

use super::frame::Frame;

pub(super) fn reason(frame: &Frame, reason: Reason) -> &'static str {
    match reason {
        Reason::NoPieces => frame.t("no pieces left", "棋子被吃光"),
        Reason::NoMoves => frame.t("no moves left", "無棋可走"),
        Reason::NoProgress => frame.t("no progress", "未吃未翻判和"),
        Reason::Repetition => frame.t("repetition", "重複盤面"),
        Reason::Timeout => frame.t("time", "超時"),
        Reason::IllegalMove => frame.t("illegal move", "違規著法"),
        Reason::Resignation => frame.t("resignation", "認輸"),
        Reason::Crash => frame.t("crash", "程式當機"),
        Reason::Forfeit => frame.t("forfeit", "棄權"),
        Reason::Adjudication => frame.t("adjudication", "裁判判定"),
        Reason::Aborted => frame.t("aborted", "中止"),
        _ => reason.as_str(),
    }
}

pub(super) fn repetition(frame: &Frame, rule: Repetition) -> &'static str {
    if rule == Repetition::Cycle {
        frame.t("by cycle", "循環著法")
    } else {
        frame.t("by position", "同一盤面三次")
    }
}

pub(super) fn format(frame: &Frame, format: Format) -> &'static str {
    match format {
        Format::DoubleRoundRobin => frame.t("Double round-robin", "雙循環賽"),
        Format::Gauntlet => frame.t("Gauntlet", "挑戰賽"),
        Format::Swiss { .. } => frame.t("Swiss", "瑞士制"),
        Format::Match => frame.t("Match", "對抗賽"),
        Format::Ladder => frame.t("Ladder", "天梯"),
        Format::Casual => frame.t("Casual games", "休閒對局"),
    }
}

/// The state of a tournament that is being hosted.
pub(super) fn state(frame: &Frame, state: State) -> &'static str {
    match state {
        State::Playing => frame.t("Live", "進行中"),
        State::Paused => frame.t("Paused", "暫停"),
        State::Draining => frame.t("No new games for now", "暫不開始新局"),
        _ => frame.t("Waiting", "等待中"),
    }
}

pub(super) fn seat(frame: &Frame, seat: Seat) -> &'static str {
    match seat {
        Seat::First => frame.t("First", "先手"),
        Seat::Second => frame.t("Second", "後手"),
    }
}

pub(super) fn view(frame: &Frame, view: View) -> &'static str {
    match view {
        View::Outcomes => frame.t("with what flips show", "含翻出的棋子"),
        View::Decisions => frame.t("decisions only", "只看著法"),
        View::Habits => frame.t("kinds of ply", "著法類型"),
    }
}

pub(super) fn round(frame: &Frame, number: u32) -> String {
    frame.t(format!("Round {number}"), format!("第 {number} 輪"))
}

pub(super) fn playoff(frame: &Frame, number: u32) -> String {
    frame.t(format!("Play-off {number}"), format!("第 {number} 次加賽"))
}

pub(super) fn games(frame: &Frame, count: usize) -> String {
    let noun = if count == 1 { "game" } else { "games" };
    format!("{count} {}", frame.t(noun, "局"))
}

/// Returns the result in its short form.
pub(super) const fn result(result: GameResult) -> &'static str {
    match result {
        GameResult::Draw => "½-½",
        GameResult::Unfinished => "…",
        result => result.as_str(),
    }
}

pub(super) fn time(frame: &Frame, limits: TimeLimits) -> String {
    let move_time = limits.move_time().map(format_duration);
    let move_time =
        move_time.map(|limit| frame.t(format!("{limit} a move"), format!("每手 {limit}")));
    let parts: Vec<_> = limits
        .clock()
        .map(format_clock)
        .into_iter()
        .chain(move_time)
        .collect();
    parts.join(frame.t(", ", "，"))
}
