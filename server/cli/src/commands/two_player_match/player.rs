//! A player of a match, as the command line gives it.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::path::Path;
use std::str::FromStr;

use anyhow::{Result, anyhow};
use banqi_bots::BotSpec;
use banqi_bridge::{Pin, Protocol, is_variable_name};
use banqi_runtime::locate_engine;
use banqi_tournament::{EngineCommand, PlayerKind, check_name};

use crate::output::note;

/// This leaves room for two such names in the match's name.
const LONGEST_DEFAULT_NAME: usize = 24;

#[derive(Clone, Debug)]
pub(super) struct PlayerArg {
    pub(super) kind: PlayerKind,
    /// The name that it goes by, unless `--names` gives another.
    name: String,
    /// An engine's folder, which tells two builds of one program apart.
    other_name: Option<String>,
}

impl FromStr for PlayerArg {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (prefix, rest) = text.split_once(':').unwrap_or(("", text));
        let (kind, name) = match prefix {
            "bot" => {
                let spec = rest.parse::<BotSpec>().map_err(|cause| cause.to_string())?;
                (PlayerKind::Bot(spec.to_string()), rest.into())
            }
            "remote" => (
                PlayerKind::Remote,
                check_name(rest).map_err(|cause| cause.to_string())?,
            ),
            _ => (
                PlayerKind::Engine(parse_engine(prefix, rest)?),
                prefix.into(),
            ),
        };
        Ok(Self {
            kind,
            name,
            other_name: None,
        })
    }
}

impl PlayerArg {
    /// Finds an engine on the disk, notes its hash, and names it after its file.
    pub(super) fn locate(&self, dir: Option<&Path>, memory: Option<u64>) -> Result<Self> {
        let PlayerKind::Engine(command) = &self.kind else {
            return Ok(self.clone());
        };
        let mut command = command.clone();
        command.dir = dir.map(Into::into);
        command.memory = memory;
        let engine = locate_engine(&command, Path::new(".")).map_err(|cause| anyhow!(cause))?;

        let pin = Pin::of(&engine)?;
        note!(
            "Measuring {}, which must not change meanwhile",
            pin.path().display()
        );
        command.sha256 = Some(pin.sha256().into());

        let source = engine.source();
        Ok(Self {
            kind: PlayerKind::Engine(command),
            name: shortened(source.file_name()),
            other_name: Some(shortened(source.parent().and_then(Path::file_name))),
        })
    }

    fn other_name(&self) -> &str {
        self.other_name.as_ref().unwrap_or(&self.name)
    }

    /// The name with the player's side after it. A remote player must keep the name that it logs
    /// in with.
    fn name_with_side(&self, side: char) -> String {
        if self.kind.is_remote() {
            return self.name.clone();
        }
        check_name(&format!("{}-{side}", self.name)).unwrap_or_else(|_| side.into())
    }
}

/// Two different names: the programs', or else their folders', or else with `-A` and `-B`.
pub(super) fn default_names([a, b]: &[PlayerArg; 2]) -> [String; 2] {
    let candidates = [
        [a.name.as_str(), b.name.as_str()],
        [a.other_name(), b.other_name()],
    ];
    let are_fit = |[a, b]: &[&str; 2]| a != b && check_name(a).is_ok() && check_name(b).is_ok();
    match candidates.into_iter().find(are_fit) {
        Some(names) => names.map(String::from),
        None => [a.name_with_side('A'), b.name_with_side('B')],
    }
}

fn shortened(name: Option<&OsStr>) -> String {
    let name = name.unwrap_or_default().to_string_lossy();
    name.chars().take(LONGEST_DEFAULT_NAME).collect()
}

fn parse_engine(protocol: &str, command: &str) -> Result<EngineCommand, String> {
    let protocol: Protocol = protocol.parse().map_err(|protocols| {
        format!("write bot:greedy, remote:NAME or mgtp:./engine; {protocols}")
    })?;
    let mut command = split_command(command.trim())?;
    let assignments: Vec<_> = command.iter().map_while(|word| assignment(word)).collect();
    command.drain(..assignments.len());
    Ok(EngineCommand {
        protocol: protocol.to_string(),
        command,
        env: BTreeMap::from_iter(assignments),
        ..EngineCommand::default()
    })
}

/// Reads a word like `DEPTH=3`, unless a file has that name.
fn assignment(word: &str) -> Option<(String, String)> {
    let (name, value) = word.split_once('=')?;
    let is_assignment = is_variable_name(name) && !Path::new(word).is_file();
    is_assignment.then(|| (name.into(), value.into()))
}

/// Splits as a shell would, except that a path with spaces needs no quotes.
fn split_command(text: &str) -> Result<Vec<String>, String> {
    // The longest path wins, so that `./my engine` never starts `./my`.
    let spaces = text.match_indices(' ').map(|(at, _)| at);
    let path_end = spaces
        .chain([text.len()])
        .rfind(|&end| Path::new(&text[..end]).is_file());
    let (path, rest) = text.split_at(path_end.unwrap_or(0));

    // On Windows a backslash is part of a path, and escapes nothing.
    let rest = if cfg!(windows) {
        rest.replace('\\', "\\\\")
    } else {
        rest.into()
    };
    let mut words = shlex::split(&rest).ok_or("a quote in the engine's command is not closed")?;
    if !path.is_empty() {
        words.insert(0, path.into());
    }
    Ok(words)
}
