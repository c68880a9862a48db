//! A match's result, from the stored games.

use std::collections::BTreeMap;

use anyhow::Result;
use banqi_formats::Record;
use banqi_host::TableJson;
use banqi_ratings::{Sprt, Verdict};
use banqi_rules::{Reason, Seat};
use banqi_source::GameQuery;
use banqi_store::{GameState, Location};
use banqi_tournament::{Definition, MatchScore, Results};
use console::style;

use crate::commands::standings::{heading, hosted_games, open_hosted};
use crate::draw::{self, counted};
use crate::output::{print_json, say};

/// The endings that tell of a faulty player, rather than a weak one.
const FAULTS: [Reason; 4] = [
    Reason::Timeout,
    Reason::IllegalMove,
    Reason::Crash,
    Reason::Forfeit,
];

pub(super) struct Summary {
    definition: Definition,
    table: Results,
    score: MatchScore,
    /// How often each player lost for each of the `FAULTS`.
    faults: BTreeMap<(String, &'static str), usize>,
}

#[derive(serde::Serialize)]
struct MatchJson {
    #[serde(flatten)]
    table: TableJson,
    elo: Option<f64>,
    elo_error: Option<f64>,
    normalized_elo: Option<f64>,
    los: Option<f64>,
    pairs: [u32; 5],
    llr: Option<f64>,
    verdict: Option<Verdict>,
}

impl Summary {
    pub(super) async fn read(db: &Location, name: &str) -> Result<Self> {
        let (store, tournament) = open_hosted(db, name).await?;
        let mut summary = Self {
            definition: tournament.definition.clone(),
            table: Results::of_hosted(&tournament.definition, &tournament.course),
            score: MatchScore::default(),
            faults: BTreeMap::new(),
        };
        for game in store.games().schedule(tournament.id).await? {
            if let GameState::Ended(outcome) = game.state {
                summary.score.add(game.plan.place, outcome.result);
            }
        }
        let mut games = hosted_games(store, &tournament, GameQuery::default());
        while let Some(found) = games.next().await? {
            summary.add(&found.record);
        }
        games.finish().await?;
        Ok(summary)
    }

    fn add(&mut self, record: &Record) {
        self.table.add(record);
        let Some(fault) = record.reason.filter(|reason| FAULTS.contains(reason)) else {
            return;
        };
        for loser in Seat::ALL
            .into_iter()
            .filter(|&seat| record.result.winner() != Some(seat))
        {
            *self
                .faults
                .entry((draw::player(record, loser), fault.as_str()))
                .or_default() += 1;
        }
    }

    pub(super) fn print(&self, json: bool) -> Result<()> {
        let (sprt, results) = (self.definition.terms.sprt, self.score.results());
        let estimate = results.estimate();
        if json {
            return print_json(&MatchJson {
                table: TableJson::new(&self.table, false),
                elo: estimate.elo,
                elo_error: estimate.elo_error,
                normalized_elo: estimate.normalized_elo,
                los: estimate.los,
                pairs: self.score.pairs(),
                llr: sprt.map(|sprt| sprt.llr(&results)),
                verdict: sprt.map(|sprt| sprt.verdict(&results)),
            });
        }
        let (a, b) = (
            &self.definition.entrants[0].name,
            &self.definition.entrants[1].name,
        );
        let MatchScore {
            wins,
            draws,
            losses,
            ..
        } = self.score;
        let [none, half, one, one_and_half, two] = self.score.pairs();
        say!("{}", heading(&self.table))?;
        say!("{a} against {b}:")?;
        say!("  W-D-L   {wins}-{draws}-{losses}")?;
        say!(
            "  Pairs   {two} with 2 points, {one_and_half} with 1.5, {one} with 1, {half} with 0.5, {none} with 0"
        )?;
        let normalized = estimate
            .normalized_elo
            .map(|elo| format!("; normalized Elo {elo:+.1}"));
        say!("  Rating  {estimate}{}", normalized.unwrap_or_default())?;
        if let Some(sprt @ Sprt { elo0, elo1 }) = sprt {
            let verdict = match sprt.verdict(&results) {
                Verdict::Accepted => format!("accepted: {a}'s lead is nearer {elo1} than {elo0}"),
                Verdict::Rejected => format!("rejected: {a}'s lead is nearer {elo0} than {elo1}"),
                Verdict::Undecided => format!("undecided between a lead of {elo0} and of {elo1}"),
            };
            let (verdict, llr, bound) = (style(verdict).bold(), sprt.llr(&results), Sprt::BOUND);
            say!("  SPRT    {verdict} normalized Elo (LLR {llr:+.2}, bounds ±{bound:.2})")?;
        }
        self.faults
            .iter()
            .try_for_each(|((player, reason), &games)| {
                say!("{player} lost {} by {reason}", counted(games, "game"))
            })
    }
}
