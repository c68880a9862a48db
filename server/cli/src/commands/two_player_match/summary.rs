//! A match's result, from the stored games.

use std::collections::BTreeMap;

use anyhow::Result;
use banqi_formats::Record;
use banqi_host::StandingsReply;
use banqi_ratings::{Sprt, Verdict};
use banqi_rules::{Reason, Seat};
use banqi_store::Location;
use banqi_tournament::{Definition, Faults, MatchScore, PlayerId, Standings};
use console::style;

use super::workers::{WorkerReply, Workers};
use crate::draw::{self, counted, standings};
use crate::output::{print_json, say};
use crate::stored::PlayedTournament;

pub(super) struct Summary {
    definition: Definition,
    table: Standings,
    score: MatchScore,
    /// How often each player lost by each kind of fault.
    faults: BTreeMap<(String, &'static str), usize>,
    has_forfeits: bool,
    workers: Workers,
}

#[derive(serde::Serialize)]
struct MatchReply {
    #[serde(flatten)]
    table: StandingsReply,
    elo: Option<f64>,
    elo_error: Option<f64>,
    normalized_elo: Option<f64>,
    los: Option<f64>,
    pairs: [u32; 5],
    llr: Option<f64>,
    verdict: Option<Verdict>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    workers: Vec<WorkerReply>,
}

impl Summary {
    pub(super) async fn read(db: &Location, name: &str) -> Result<Self> {
        let mut played = PlayedTournament::open(db, name).await?;
        let mut summary = Self {
            table: Standings::for_tournament(&played.tournament),
            definition: played.tournament.definition,
            score: MatchScore::of(&played.schedule),
            faults: BTreeMap::new(),
            has_forfeits: false,
            workers: Workers::default(),
        };
        while let Some(found) = played.games.next().await? {
            summary.add(&found.record);
        }
        played.games.finish().await?;
        Ok(summary)
    }

    fn add(&mut self, record: &Record) {
        self.table.add_record(record);
        self.workers.add(record);
        let Some(fault) = record
            .reason
            .filter(|reason| Faults::REASONS.contains(reason))
        else {
            return;
        };
        self.has_forfeits |= fault == Reason::Forfeit;
        for seat in Seat::ALL {
            if record.result.winner() != Some(seat) {
                let loser = draw::player(record, seat);
                *self.faults.entry((loser, fault.as_str())).or_default() += 1;
            }
        }
    }

    pub(super) fn print_json(&self) -> Result<()> {
        let sprt = self.definition.terms.sprt;
        let results = self.score.results();
        let estimate = results.estimate();
        print_json(&MatchReply {
            table: StandingsReply::new(&self.table, false),
            elo: estimate.elo,
            elo_error: estimate.elo_error,
            normalized_elo: estimate.normalized_elo,
            los: estimate.los,
            pairs: self.score.pairs(),
            llr: sprt.map(|sprt| sprt.llr(&results)),
            verdict: sprt.map(|sprt| sprt.verdict(&results)),
            workers: self.workers.replies(),
        })
    }

    pub(super) fn print_text(&self) -> Result<()> {
        let score = &self.score;
        let [a, b] = [0, 1].map(|player| self.definition.name_of(PlayerId(player)));
        let [none, half, one, one_and_half, two] = score.pairs();
        let estimate = score.results().estimate();
        let normalized = estimate
            .normalized_elo
            .map(|elo| format!("; normalized Elo {elo:+.1}"));

        say!("{}", standings::heading(&self.table))?;
        say!("{a} against {b}:")?;
        say!("  W-D-L   {}-{}-{}", score.wins, score.draws, score.losses)?;
        say!(
            "  Pairs   {two} with 2 points, {one_and_half} with 1.5, {one} with 1, {half} with 0.5, \
             {none} with 0"
        )?;
        say!("  Rating  {estimate}{}", normalized.unwrap_or_default())?;
        if let Some(sprt) = self.definition.terms.sprt {
            say!("  SPRT    {}", self.verdict(sprt, a))?;
        }

        for ((player, reason), &games) in &self.faults {
            say!("{player} lost {} by {reason}", counted(games, "game"))?;
        }
        if self.has_forfeits {
            say!("A pair with a forfeit is left out of the pairs and the rating.")?;
        }
        if let Some(table) = self.workers.table() {
            say!("\n{table}")?;
        }
        Ok(())
    }

    fn verdict(&self, sprt: Sprt, player: &str) -> String {
        let Sprt { elo0, elo1 } = sprt;
        let results = self.score.results();
        let verdict = match sprt.verdict(&results) {
            Verdict::Accepted => format!("accepted: {player}'s lead is nearer {elo1} than {elo0}"),
            Verdict::Rejected => format!("rejected: {player}'s lead is nearer {elo0} than {elo1}"),
            Verdict::Undecided => format!("undecided between a lead of {elo0} and of {elo1}"),
        };
        format!(
            "{} normalized Elo (LLR {:+.2}, bounds ±{:.2})",
            style(verdict).bold(),
            sprt.llr(&results),
            Sprt::BOUND
        )
    }
}
