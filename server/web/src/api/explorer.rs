//! The route `/api/explorer`.

use axum::Json;
use banqi_analysis::openings::Branch;
use banqi_rules::GameId;
use serde::Serialize;

use crate::app::AppState;
use crate::error::HttpError;
use crate::params::{GameParams, OpeningParams, Params};

/// One line of the opening tree. The results are the first player's.
#[derive(Default, Serialize)]
pub(super) struct ExplorerReply {
    line: Vec<String>,
    games: u32,
    wins: u32,
    draws: u32,
    losses: u32,
    /// The line's continuations.
    tree: Vec<Branch>,
    examples: Vec<GameId>,
    /// Why no game can have the line, if that is so.
    #[serde(skip_serializing_if = "Option::is_none")]
    impossible: Option<String>,
}

pub(super) async fn step(
    app: AppState,
    games: Params<GameParams>,
    opening: Params<OpeningParams>,
) -> Result<Json<ExplorerReply>, HttpError> {
    let query = games?.to_query()?;
    let params = opening?;
    let place = params.place()?;
    if let Some(fault) = place.fault {
        return Ok(Json(ExplorerReply {
            line: params.line.split_whitespace().map(String::from).collect(),
            impossible: Some(fault.to_string()),
            ..ExplorerReply::default()
        }));
    }

    let explorer = app.explorers.whole(query, place.view).await?;
    let games = explorer.index.select(&place.opening);
    let tally = games.tally();
    Ok(Json(ExplorerReply {
        games: tally.games,
        wins: tally.wins,
        draws: tally.draws,
        losses: tally.losses,
        tree: games.branches(),
        examples: explorer.examples(&games),
        line: place.opening.line,
        impossible: None,
    }))
}
