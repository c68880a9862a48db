//! Storing the tournaments whose files come over HTTP.

use banqi_bots::BotSpec;
use banqi_config::TournamentFile;
use banqi_tournament::PlayerKind;
use banqi_web::{Creation, CreationError};

use crate::error::RuntimeError;
use crate::hosted::HostedTournament;
use crate::pending::KnownNames;
use crate::plan::Plan;
use crate::runtime::Runtime;

/// Stores the tournament, and tells whoever has asked for it what came of that.
pub(crate) async fn create(
    runtime: &Runtime,
    known: &KnownNames,
    Creation { file, done }: Creation,
) -> Option<HostedTournament> {
    // The organizer has stopped waiting, and may have sent the file again.
    if done.is_closed() {
        return None;
    }

    let created = store_new(runtime, known, &file).await;
    let reply = match &created {
        Ok(hosted) => Ok(hosted.name().to_owned()),
        Err(error) => Err(match error.store_error() {
            Some(error) => {
                tracing::error!("a tournament could not be created: {error}");
                CreationError::Database(error.clone())
            }
            None => CreationError::File(error.to_string()),
        }),
    };
    let _ = done.send(reply);
    created.ok()
}

async fn store_new(
    runtime: &Runtime,
    known: &KnownNames,
    file: &[u8],
) -> Result<HostedTournament, RuntimeError> {
    let plan = plan_of(file)?.named_as_in(&runtime.store).await?;
    let name = plan.name().to_owned();

    // The name is noted before it is stored, or the tournament would be found as another server's.
    let stored = runtime.store.tournaments().find(Some(&name)).await?;
    if stored.is_some() || !known.borrow_mut().insert(name.clone()) {
        return Err(RuntimeError::NameTaken(name));
    }

    let created = claim_and_prepare(runtime, plan).await;
    if created.is_err() {
        known.borrow_mut().remove(&name);
    }
    created
}

async fn claim_and_prepare(
    runtime: &Runtime,
    plan: Plan,
) -> Result<HostedTournament, RuntimeError> {
    let name = plan.name().to_owned();
    if !runtime.store.leases().claim_once(&name).await? {
        return Err(RuntimeError::NameTaken(name));
    }

    let prepared = runtime.prepare(plan).await;
    if prepared.is_err() {
        runtime.server.give_up_lease(&name).await;
    }
    prepared
}

fn plan_of(file: &[u8]) -> Result<Plan, RuntimeError> {
    let mut file = TournamentFile::parse(file, None)?;

    // If it could name programs, the admin token would be a shell on this machine.
    for (entrant, place) in file.definition.entrants.iter().zip(&file.player_places) {
        if matches!(entrant.kind, PlayerKind::Engine(_)) {
            return Err(RuntimeError::EngineOverHttp { line: place.line });
        }
        if let PlayerKind::Bot(spec) = &entrant.kind
            && spec
                .parse::<BotSpec>()
                .is_ok_and(|spec| spec.net().is_some())
        {
            return Err(RuntimeError::NetworkOverHttp { line: place.line });
        }
    }

    file.hosting.is_fileless = true;
    Ok(Plan::without_engines(file.definition, file.hosting)?)
}
