//! The route `/api/explorer`.

use axum::Json;
use banqi_analysis::openings::Branch;
use banqi_rules::GameId;
use serde::Serialize;

use crate::app::AppState;
use crate::error::HttpError;
use crate::params::{GameParams, OpeningParams, Params};

/// One line of the opening tree. The results are the first player's.
#[derive(Serialize)]
pub(super) struct ExplorerReply {
    line: Vec<String>,
    games: u32,
    wins: u32,
    draws: u32,
    losses: u32,
    /// The line's continuations.
    tree: Vec<Branch>,
    examples: Vec<GameId>,
}

pub(super) async fn step(
    app: AppState,
    games: Params<GameParams>,
    opening: Params<OpeningParams>,
) -> Result<Json<ExplorerReply>, HttpError> {
    let opening = opening?;
    let line = opening.line()?;
    let explorer = app
        .explorers
        .get(games?.to_query()?, opening.view()?)
        .await?;

    let (tree, examples) = explorer.index.step(&line);
    let examples = examples.map(|game| explorer.ids[game]).collect();
    Ok(Json(ExplorerReply {
        line,
        games: tree.tally.games,
        wins: tree.tally.wins,
        draws: tree.tally.draws,
        losses: tree.tally.losses,
        tree: tree.branches,
        examples,
    }))
}
