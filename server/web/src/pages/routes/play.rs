//! The routes on which people play.

use axum::extract::Path;
use axum::response::Response;
use banqi_tournament::{PlayerKind, StoredTournament, TournamentId};

use crate::app::{App, AppState};
use crate::error::HttpError;
use crate::pages::frame::Frame;
use crate::pages::play;
use crate::pages::request::reply;
use crate::params::{NameParams, Params, tournament_id};

pub(super) async fn as_visitor(
    app: AppState,
    frame: Frame,
    params: Params<NameParams>,
) -> Response {
    let page = async {
        let closed =
            || HttpError::not_found("visitors cannot play here; `banqi serve --play` lets them");
        let visitors = app.server.visitors().ok_or_else(closed)?;
        let stored = stored(&app, visitors.id()).await?;
        let definition = &stored.definition;
        let opponents: Vec<_> = definition
            .active_players()
            .filter(|&player| definition[player].kind != PlayerKind::Human)
            .map(|player| definition.name_of(player))
            .collect();

        let chosen = params?.0.name;
        Ok(if opponents.contains(&chosen.as_str()) {
            play::table(&frame, &stored, Some(&chosen))
        } else {
            play::choice(&frame, &definition.terms, &opponents)
        })
    };
    reply(&frame, page.await)
}

pub(super) async fn as_entrant(app: AppState, frame: Frame, Path(id): Path<String>) -> Response {
    let page = async {
        let stored = stored(&app, tournament_id(&id)?).await?;
        if !stored
            .definition
            .entrants
            .iter()
            .any(|own| own.kind == PlayerKind::Human)
        {
            return Err(HttpError::not_found(
                "this tournament has no player with human = true",
            ));
        }
        Ok(play::table(&frame, &stored, None))
    };
    reply(&frame, page.await)
}

async fn stored(app: &App, id: TournamentId) -> Result<StoredTournament, HttpError> {
    let found = app.store.tournaments().with_id(id).await?;
    found.ok_or_else(|| HttpError::no_tournament(id.0))
}
