//! What only a large round-robin needs of its host: reading back the games that it has forgotten.

use std::time::Instant;

use banqi_store::{SchedulePages, Store, StoreError};
use banqi_tournament::{Concern, Environment, Standings, StoredTournament, Tournament};

/// Loads it without ever holding all its games.
pub(super) async fn load(
    store: &Store,
    stored: StoredTournament,
    environment: Environment,
    now: Instant,
) -> Result<Tournament, StoreError> {
    let mut pages = SchedulePages::new(store, &stored, None);
    let in_use = pages.secrets_in_use().await?;
    let mut tournament = Tournament::load(stored, Vec::new(), environment, now);
    while let Some(games) = pages.next().await? {
        for game in games {
            tournament.load_game(game, &in_use, now);
        }
    }
    Ok(tournament)
}

/// Reminds it of the games that an act concerns.
pub(super) async fn recall(
    store: &Store,
    tournament: &mut Tournament,
    concern: Concern<'_>,
) -> Result<(), StoreError> {
    match concern {
        Concern::All => recall_games_of(store, tournament, None).await,
        Concern::GamesOf(player) => {
            let name = tournament.stored().definition.spelling_of(player);
            recall_games_of(store, tournament, Some(&name)).await
        }
        Concern::Games(ids) => {
            for &id in ids {
                let stored = tournament.stored();
                if tournament.schedule().get(id).is_none()
                    && let Some(game) = store.games().scheduled(stored, id).await?
                {
                    let name = stored.definition.name_of(game.players.first).to_owned();
                    recall_games_of(store, tournament, Some(&name)).await?;
                }
            }
            Ok(())
        }
    }
}

async fn recall_games_of(
    store: &Store,
    tournament: &mut Tournament,
    player: Option<&str>,
) -> Result<(), StoreError> {
    let mut pages = SchedulePages::new(store, tournament.stored(), player);
    while let Some(games) = pages.next().await? {
        for game in games {
            tournament.recall(game);
        }
    }
    Ok(())
}

/// Counts its table from the database.
pub(super) async fn standings(
    store: &Store,
    stored: &StoredTournament,
) -> Result<Standings, StoreError> {
    let mut standings = Standings::for_tournament(stored);
    let mut pages = SchedulePages::new(store, stored, None);
    while let Some(games) = pages.next().await? {
        for game in &games {
            standings.add_scheduled(stored, game);
        }
    }
    Ok(standings)
}
