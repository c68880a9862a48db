//! Gives hosted games the tags from which anyone can derive their tournament's table. They are
//! added on reading, since a withdrawal can change the table long after a game was stored.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use banqi_formats::Record;
use banqi_rules::GameResult;
use banqi_tournament::{Tiebreak, TournamentId, TournamentInfo, write_tiebreaks};

use crate::db::Database;
use crate::error::Fault;
use crate::tables::tournaments;

#[derive(Debug)]
pub(super) struct TournamentTags {
    /// A part of a tournament has no table of its own with every player, byes and medals.
    are_tournaments_whole: bool,
    tournaments: HashMap<TournamentId, Tags>,
}

#[derive(Debug)]
struct Tags {
    tiebreaks: Vec<Tiebreak>,
    /// It is `None` once a game has been given it.
    info: Option<TournamentInfo>,
}

impl TournamentTags {
    pub(super) fn new(are_tournaments_whole: bool) -> Self {
        Self {
            are_tournaments_whole,
            tournaments: HashMap::new(),
        }
    }

    /// Adds the tags to a game that was played in the tournament `id`.
    pub(super) async fn add(
        &mut self,
        db: &Database,
        id: TournamentId,
        record: &mut Record,
    ) -> Result<(), Fault> {
        let tags = match self.tournaments.entry(id) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(unknown) => unknown.insert(read(db, id).await?),
        };

        write_tiebreaks(&tags.tiebreaks, record);
        // An export leaves out games without a result.
        let can_carry_info = self.are_tournaments_whole && record.result != GameResult::Unfinished;
        if let Some(info) = tags.info.take_if(|_| can_carry_info) {
            info.write_to(record);
        }
        Ok(())
    }
}

async fn read(db: &Database, id: TournamentId) -> Result<Tags, Fault> {
    let (tournament, games) = tournaments::with_game_count(db, id).await?;
    let mut info = TournamentInfo::of(&tournament);
    info.games = tournament.state.is_finished.then_some(games);
    Ok(Tags {
        tiebreaks: tournament.definition.terms.tiebreaks,
        info: Some(info),
    })
}
