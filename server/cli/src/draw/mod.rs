//! Turns values into text for a terminal. Nothing here prints.

pub(crate) mod board;
pub(crate) mod openings;
pub(crate) mod standings;
mod text;

pub(crate) use self::text::{
    LongTable, columns, counted, interval, percent, player, printable, reason, win_draw_loss,
};
