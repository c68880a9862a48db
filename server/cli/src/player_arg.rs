//! A player, as the command line gives it.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use anyhow::Result;
use banqi_bots::BotSpec;
use banqi_bridge::{CommandLine, Pin, Protocol};
use banqi_runtime::locate_engine;
use banqi_tournament::{EngineCommand, PlayerKind, check_name};

/// This leaves room for two such names in the match's name.
const LONGEST_DEFAULT_NAME: usize = 24;

#[derive(Clone, Debug)]
pub(crate) struct PlayerArg {
    pub(crate) kind: PlayerKind,
    /// The name that it goes by, unless `--names` gives another.
    pub(crate) name: String,
    /// An engine's folder, which tells two builds of one program apart.
    other_name: Option<String>,
    /// The file whose hash has been noted.
    pub(crate) pinned: Option<PathBuf>,
}

impl FromStr for PlayerArg {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (prefix, rest) = text.split_once(':').unwrap_or(("", text));
        let (kind, name) = match prefix {
            "bot" => {
                let spec = rest.parse::<BotSpec>().map_err(|cause| cause.to_string())?;
                // A path would make too long a name, so such a bot goes by its network's file.
                let name = spec
                    .net()
                    .map_or(rest.into(), |net| shortened(net.file_stem()));
                (PlayerKind::Bot(spec.to_string()), name)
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
            pinned: None,
        })
    }
}

impl PlayerArg {
    /// Finds an engine on the disk, notes its hash, and names it after its file.
    pub(crate) fn locate(&self, dir: Option<&Path>, memory: Option<u64>) -> Result<Self> {
        let PlayerKind::Engine(command) = &self.kind else {
            return Ok(self.clone());
        };
        let mut command = command.clone();
        command.dir = dir.map(Into::into);
        command.memory = memory;
        let engine = locate_engine(&command, Path::new("."))?;

        let pin = Pin::of(&engine)?;
        command.sha256 = Some(pin.sha256().into());

        // An engine has the same name on Windows as elsewhere.
        let source = engine.source();
        let is_exe = cfg!(windows)
            && source
                .extension()
                .is_some_and(|own| own.eq_ignore_ascii_case("exe"));
        let name = if is_exe {
            source.file_stem()
        } else {
            source.file_name()
        };
        Ok(Self {
            kind: PlayerKind::Engine(command),
            name: shortened(name),
            other_name: Some(shortened(source.parent().and_then(Path::file_name))),
            pinned: Some(pin.path().into()),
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
pub(crate) fn default_names([a, b]: &[PlayerArg; 2]) -> [String; 2] {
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
    let CommandLine { env, words } = CommandLine::parse(command, Path::new("."))?;
    Ok(EngineCommand {
        protocol: protocol.to_string(),
        command: words,
        env,
        ..EngineCommand::default()
    })
}
