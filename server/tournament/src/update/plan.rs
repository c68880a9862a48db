//! What differs between a file and its stored tournament, as steps.

use std::fmt;

use crate::command::Refusal;
use crate::definition::{Definition, Entrant};
use crate::state::StoredTournament;
use crate::take_up::differences_of_terms;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum UpdateStep {
    /// The file no longer has this player.
    Withdraw(String),
    /// The player is now this one, and its games are played again on the same deals.
    Replay(Box<Entrant>, ReplayCause),
    /// Only details have changed that bear on no game.
    Correct(Box<Entrant>),
    RaiseCycles(u32),
    Add(Box<Entrant>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ReplayCause {
    Keys,
    Files,
    Broken,
    /// An earlier update withdrew it, and its opponents may have changed since.
    Returned,
    Asked,
}

/// The steps that make `stored` agree with `given`, and that regrade the players named.
pub fn plan_update(
    given: &Definition,
    stored: &StoredTournament,
    regrade: &[String],
) -> Result<Vec<UpdateStep>, Refusal> {
    let definition = &stored.definition;
    if definition.terms.format.is_endless() {
        return Err(Refusal::impossible(
            "a ladder takes its file's players at each start, and plays no game again; leave out --update and --regrade",
        ));
    }
    check_can_follow(given, definition)?;
    let asked: Result<Vec<_>, _> = regrade
        .iter()
        .map(|name| regraded(name, given, definition))
        .collect();
    let asked = asked?;

    let mut steps = Vec::new();
    for then in &definition.entrants {
        if then.belongs_in_file() && given.entrant(&then.name).is_none() {
            steps.push(UpdateStep::Withdraw(then.name.clone()));
        }
    }

    let mut newcomers = Vec::new();
    for now in &given.entrants {
        let Some(then) = definition.entrant(&now.name) else {
            newcomers.push(UpdateStep::Add(Box::new(now.clone())));
            continue;
        };
        let cause = if asked.contains(&now) {
            Some(ReplayCause::Asked)
        } else {
            ReplayCause::between(now, then)
        };
        let mut corrected = then.clone();
        corrected.take_details_of(now);
        if let Some(cause) = cause {
            steps.push(UpdateStep::Replay(Box::new(now.clone()), cause));
        } else if corrected != *then {
            steps.push(UpdateStep::Correct(Box::new(now.clone())));
        }
    }

    if given.terms.cycles > definition.terms.cycles {
        steps.push(UpdateStep::RaiseCycles(given.terms.cycles));
    }
    steps.extend(newcomers);
    if stored.state.is_cancelled && !steps.is_empty() {
        return Err(Refusal::impossible(
            "the tournament has been cancelled; choose a new name to start anew",
        ));
    }
    Ok(steps)
}

fn check_can_follow(given: &Definition, stored: &Definition) -> Result<(), Refusal> {
    let mut differences = differences_of_terms(&given.terms, &stored.terms);
    if given.terms.cycles < stored.terms.cycles {
        differences.push(format!(
            "cycles is now {}, but was {}, and can only rise",
            given.terms.cycles, stored.terms.cycles
        ));
    }
    for now in &given.entrants {
        if stored
            .entrant(&now.name)
            .is_some_and(|then| then.is_anchor != now.is_anchor)
        {
            let role = if now.is_anchor { "now" } else { "no longer" };
            differences.push(format!("{} is {role} an anchor", now.name));
        }
    }
    Refusal::unless_none(&given.name, differences)
}

fn regraded<'a>(
    name: &str,
    given: &'a Definition,
    stored: &Definition,
) -> Result<&'a Entrant, Refusal> {
    let is_withdrawn = |then: &Entrant| then.is_withdrawn && !then.is_dropped;
    match given.entrant(name) {
        None => Err(Refusal::Unknown(format!(
            "{name:?} is no player of this file; write the name as the file has it"
        ))),
        Some(_) if stored.entrant(name).is_some_and(is_withdrawn) => Err(Refusal::impossible(
            format!("{name} is withdrawn; `banqi admin add` takes it back"),
        )),
        Some(entrant) => Ok(entrant),
    }
}

impl UpdateStep {
    /// Whether it changes games that nobody has asked to have regraded.
    pub const fn needs_consent(&self) -> bool {
        !matches!(self, Self::Replay(_, ReplayCause::Asked) | Self::Correct(_))
    }
}

impl ReplayCause {
    fn between(now: &Entrant, then: &Entrant) -> Option<Self> {
        if then.is_withdrawn && then.is_dropped {
            Some(Self::Returned)
        } else if !now.plays_as(then) {
            Some(Self::Keys)
        } else if now.has_other_files_than(then) && !then.is_withdrawn {
            let is_broken = now.files.as_deref() == Some(Entrant::BROKEN);
            Some(if is_broken { Self::Broken } else { Self::Files })
        } else {
            None
        }
    }
}

impl fmt::Display for ReplayCause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Keys => "its keys have changed",
            Self::Files => "its files have changed",
            Self::Broken => "it can no longer run, so that it will forfeit them",
            Self::Returned => "it is back in the file",
            Self::Asked => "a regrade was asked for",
        })
    }
}
