//! Turns a [`GameQuery`] into SQL, whose cost the number of stored games hardly changes.

use std::collections::BTreeSet;

use banqi_formats::PLAYOFF_TAG;
use banqi_rules::Seat;
use banqi_source::{GameQuery, Stage, unicode_forms};
use banqi_tournament::TournamentId;

use crate::db::Value;
use crate::db::columns::signed;

/// One page of the games that match a query.
pub(super) struct Page<'a> {
    pub(super) query: &'a GameQuery,
    /// Keeps only the games that were played in this tournament, and no imported ones.
    pub(super) hosted_in: Option<TournamentId>,
    pub(super) order: Order,
    pub(super) limit: usize,
}

#[derive(Clone, Copy)]
pub(super) enum Order {
    NewestFirst,
    OldestFirst { from_id: i64 },
}

/// The part of a query that follows `FROM games`.
pub(super) struct Clauses<'a> {
    pub(super) sql: String,
    pub(super) values: Vec<Value<'a>>,
}

#[derive(Default)]
struct Parameters<'a>(Vec<Value<'a>>);

impl<'a> Parameters<'a> {
    /// Adds a parameter, and returns its placeholder.
    fn bind(&mut self, value: impl Into<Value<'a>>) -> String {
        self.0.push(value.into());
        format!("${}", self.0.len())
    }

    /// Adds a parameter for each form in which `name` may be stored.
    fn bind_name(&mut self, name: &str) -> Vec<String> {
        let forms = stored_forms(name);
        forms.into_iter().map(|form| self.bind(form)).collect()
    }
}

/// The forms in which `name` may be stored, which are at most three.
pub(super) fn stored_forms(name: &str) -> BTreeSet<String> {
    // Names are stored without NUL, which PostgreSQL refuses.
    unicode_forms(&name.replace('\0', " "))
}

impl<'a> Page<'a> {
    pub(super) fn clauses(&self) -> Clauses<'a> {
        let mut parameters = Parameters::default();
        let conditions = self.conditions(&mut parameters).join(" AND ");
        let direction = match self.order {
            Order::NewestFirst => "DESC",
            Order::OldestFirst { .. } => "ASC",
        };
        let limit = parameters.bind(signed(self.limit));
        let order = format!("ORDER BY id {direction} LIMIT {limit}");

        // Each seating has a part of its own, so that each part can walk one index.
        let select = |seating: &String| {
            format!(
                "SELECT id FROM (SELECT id FROM games WHERE {conditions} AND {seating} {order}) found"
            )
        };
        let parts: Vec<_> = self.seatings(&mut parameters).iter().map(select).collect();

        Clauses {
            sql: format!("WHERE id IN ({}) {order}", parts.join(" UNION ")),
            values: parameters.0,
        }
    }

    /// Lists the conditions that are set, apart from those on the players.
    fn conditions(&self, parameters: &mut Parameters<'a>) -> Vec<String> {
        let query = self.query;
        let mut conditions = vec!["state <> 'scheduled'".to_owned()];

        if !query.tournaments.is_empty() {
            let bind = |name: &String| parameters.bind_name(name);
            let names: Vec<_> = query.tournaments.iter().flat_map(bind).collect();
            conditions.push(format!("event IN ({})", names.join(", ")));
        }
        if !query.ids.is_empty() {
            // They are written into the text, since there may be more than a query has parameters.
            let ids: Vec<_> = query
                .ids
                .iter()
                .map(|id| signed(id.0).to_string())
                .collect();
            conditions.push(format!("id IN ({})", ids.join(", ")));
        }
        if query.keeps_only_games_that_count() {
            conditions.push("superseded_by IS NULL AND result <> '*'".into());
        }
        conditions.extend(query.stage.map(is_in_stage));

        let mut compare = |test: &str, value: Option<Value<'a>>| {
            if let Some(value) = value {
                conditions.push(format!("{test} {}", parameters.bind(value)));
            }
        };
        if let Order::OldestFirst { from_id } = self.order {
            compare("id >=", Some(from_id.into()));
        }
        compare("id <", query.before.map(|id| signed(id.0).into()));
        compare(
            "result =",
            query.result.map(|result| result.as_str().into()),
        );
        compare(
            "reason =",
            query.reason.map(|reason| reason.as_str().into()),
        );
        compare(
            "started_ms >=",
            query.since.map(|time| time.as_millisecond().into()),
        );
        compare(
            "started_ms <=",
            query.until.map(|time| time.as_millisecond().into()),
        );
        // `+ 0` keeps the database off this column's index. That is not in the order of the ids, so
        // every page would sort the whole tournament.
        compare("tournament_id + 0 =", self.hosted_in.map(|id| id.0.into()));

        conditions
    }

    /// Lists a condition for each way in which the named players may be seated.
    fn seatings(&self, parameters: &mut Parameters<'a>) -> Vec<String> {
        let query = self.query;
        let (forms, opponent) = match &query.players[..] {
            [] => return vec!["TRUE".into()],
            [player] => (parameters.bind_name(player), None),
            [player, opponent] => (
                parameters.bind_name(player),
                Some(parameters.bind_name(opponent).join(", ")),
            ),
            _ => return vec!["FALSE".into()],
        };

        let seating = |seat: Seat, player: &str| {
            let mut conditions = vec![format!("{seat}_player = {player}")];
            if let Some(opponent) = &opponent {
                conditions.push(format!("{}_player IN ({opponent})", !seat));
            }
            if let Some(outcome) = query.outcome {
                let results = outcome.results(seat).iter();
                let results: Vec<_> = results.map(|result| format!("'{result}'")).collect();
                // `|| ''` keeps the database to the player's index, which has far fewer games.
                conditions.push(format!("result || '' IN ({})", results.join(", ")));
            }
            conditions.join(" AND ")
        };
        let mut seatings = Vec::new();
        for player in &forms {
            seatings.extend(query.seats().map(|seat| seating(seat, player)));
        }
        seatings
    }
}

/// An imported game has its play-off only in its record. There a key stands between bare quotes,
/// which no text of a user's has. `LIKE` would ignore the case on SQLite.
fn is_in_stage(stage: Stage) -> String {
    let is_playoff =
        format!(r#"coalesce(playoff > 0, replace(record, '"{PLAYOFF_TAG}":', '') <> record)"#);
    match stage {
        Stage::Main => format!("NOT {is_playoff}"),
        Stage::Playoff => is_playoff,
    }
}
