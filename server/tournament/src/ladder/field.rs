//! A ladder's players, as they are looked up by name.

use std::collections::HashMap;

use crate::definition::PlayerId;
use crate::info::PlayerInfo;
use crate::name::folded_name;

#[derive(Debug, Default)]
pub(crate) struct Field {
    pub(super) players: Vec<PlayerInfo>,
    pub(super) folded_names: Vec<String>,
    by_folded_name: HashMap<String, PlayerId>,
}

impl Field {
    pub(crate) fn new(players: Vec<PlayerInfo>) -> Self {
        let folded_names: Vec<_> = players
            .iter()
            .map(|player| folded_name(&player.name))
            .collect();
        Self {
            by_folded_name: (folded_names.iter().cloned())
                .zip((0..).map(PlayerId))
                .collect(),
            folded_names,
            players,
        }
    }

    /// Finds a player by its name, in whichever case, width or Unicode form.
    pub(crate) fn find(&self, name: &str) -> Option<PlayerId> {
        self.by_folded_name.get(&folded_name(name)).copied()
    }
}
