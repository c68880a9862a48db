//! The other names that `import` gives a tournament and its players.

use std::collections::HashMap;

use banqi_formats::{Record, normal_name};
use banqi_rules::Seat;
use banqi_tournament::{BYE_TAG, TournamentInfo, check_name};

#[derive(clap::Args)]
pub(super) struct NameArgs {
    /// Store the games under this tournament
    #[arg(long = "as", value_name = "NAME", value_parser = check_name)]
    tournament: Option<String>,
    /// Store the player OLD as NEW; it may be repeated
    #[arg(long = "alias", value_name = "OLD=NEW", value_parser = parse_alias)]
    aliases: Vec<(String, String)>,
}

pub(super) struct Renamer {
    tournament: Option<String>,
    /// Each old name with its new one, and whether a game has had it.
    aliases: HashMap<String, (String, bool)>,
}

fn parse_alias(text: &str) -> Result<(String, String), String> {
    let (old, new) = text
        .rsplit_once('=')
        .ok_or("write OLD=NEW, as in \"Yahari 2=Yahari\"")?;
    let new = check_name(new.trim()).map_err(|cause| cause.to_string())?;
    Ok((normal_name(old.trim()).into(), new))
}

impl From<NameArgs> for Renamer {
    fn from(
        NameArgs {
            tournament,
            aliases,
        }: NameArgs,
    ) -> Self {
        let aliases = aliases.into_iter().map(|(old, new)| (old, (new, false)));
        Self {
            tournament,
            aliases: aliases.collect(),
        }
    }
}

impl Renamer {
    pub(super) fn rename(&mut self, record: &mut Record) {
        if self.tournament.is_some() {
            record.tournament.clone_from(&self.tournament);
        }
        if self.aliases.is_empty() {
            return;
        }

        for seat in Seat::ALL {
            if let Some(name) = &mut record.players[seat] {
                self.rename_player(name);
            }
        }
        if let Some(name) = record.tags.get_mut(BYE_TAG) {
            self.rename_player(name);
        }
        if let Ok(Some(mut info)) = TournamentInfo::in_record(record) {
            info.names_mut().for_each(|name| self.rename_player(name));
            info.write_to(record);
        }
    }

    /// The old names that no game has had, which are probably misspelt.
    pub(super) fn unused(&self) -> impl Iterator<Item = &String> {
        let unused = self.aliases.iter().filter(|(_, (_, is_used))| !is_used);
        unused.map(|(old, _)| old)
    }

    fn rename_player(&mut self, name: &mut String) {
        if let Some((new, is_used)) = self.aliases.get_mut(name) {
            name.clone_from(new);
            *is_used = true;
        }
    }
}
