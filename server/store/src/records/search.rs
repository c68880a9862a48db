//! Finding games by who played and how they ended, at a cost that the number of games hardly changes.

use std::fmt::Write;

use banqi_rules::{GameId, GameResult, Reason, Seat};
use jiff::Timestamp;

use crate::db::columns::signed;
use crate::db::{Value, values};

/// Which of the games that have started. The default is all.
#[derive(Clone, Debug, Default)]
pub struct Search {
    pub event: Option<String>,
    pub player: Option<String>,
    /// The player's.
    pub opponent: Option<String>,
    /// The player's.
    pub seat: Option<Seat>,
    pub result: Option<GameResult>,
    pub reason: Option<Reason>,
    pub since: Option<Timestamp>,
    pub until: Option<Timestamp>,
    pub before: Option<GameId>,
}

impl Search {
    /// A query with only the conditions that are set, and one part a seat, so that each part can
    /// walk one index.
    pub(super) fn query(&self, limit: usize) -> (String, Vec<Value<'_>>) {
        let mut values = values![
            self.before.map_or(i64::MAX, |id| signed(id.0)),
            signed(limit)
        ]
        .to_vec();
        let seats = Seat::ALL
            .into_iter()
            .filter(|&seat| self.seat.is_none_or(|wanted| wanted == seat));
        let part = |seat: Seat| {
            let mut sql =
                String::from("SELECT id FROM games WHERE state <> 'scheduled' AND id < $1");
            let (own, other) = (format!("{seat}_player"), format!("{}_player", !seat));
            let conditions = [
                (&*own, self.player.as_deref()),
                (&*other, self.opponent.as_deref()),
                ("event", self.event.as_deref()),
                ("result", self.result.map(GameResult::as_str)),
                ("reason", self.reason.map(Reason::as_str)),
            ];
            for (column, wanted) in conditions
                .into_iter()
                .filter(|(_, wanted)| wanted.is_some())
            {
                values.push(wanted.into());
                let _ = write!(sql, " AND {column} = ${}", values.len());
            }
            for (relation, bound) in [(">=", self.since), ("<=", self.until)] {
                let Some(bound) = bound else { continue };
                values.push(bound.as_millisecond().into());
                let _ = write!(sql, " AND started_ms {relation} ${}", values.len());
            }
            format!("SELECT id FROM ({sql} ORDER BY id DESC LIMIT $2) found")
        };
        let parts: Vec<_> = seats
            .take(if self.player.is_some() { 2 } else { 1 })
            .map(part)
            .collect();
        let ids = parts.join(" UNION ");
        (
            format!("WHERE id IN ({ids}) ORDER BY id DESC LIMIT $2"),
            values,
        )
    }
}
