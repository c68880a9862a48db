//! Finding the player or the game that an act names.

use banqi_rules::GameId;

use crate::command::Refusal;
use crate::definition::PlayerId;
use crate::schedule::ScheduledGame;
use crate::view::View;

pub(crate) fn player(view: View, name: &str) -> Result<PlayerId, Refusal> {
    view.stored.definition.id_of(name).ok_or_else(|| {
        Refusal::Unknown(format!(
            "{name:?} is not entered; `banqi admin status` lists the players"
        ))
    })
}

pub(super) fn active_player(view: View, name: &str) -> Result<PlayerId, Refusal> {
    let player = player(view, name)?;
    if view.stored.definition[player].is_withdrawn {
        return Err(Refusal::impossible(format!(
            "{name} is withdrawn; `banqi admin add` takes it back"
        )));
    }
    Ok(player)
}

pub(super) fn game(view: View<'_>, id: GameId) -> Result<&ScheduledGame, Refusal> {
    view.schedule.get(id).ok_or_else(|| {
        let name = &view.stored.definition.name;
        Refusal::Unknown(format!(
            "game {id} is not one of {name}, or has been superseded; `banqi games` lists them"
        ))
    })
}
