//! A player of a match, as the command line gives it.

use std::path::Path;
use std::str::FromStr;

use anyhow::Result;
use banqi_bots::BotSpec;
use banqi_bridge::{Engine, Pin, Protocol};
use banqi_tournament::{Local, check_name};

/// Leaves room for two in the match's name.
const LONGEST_DEFAULT_NAME: usize = 24;

#[derive(Clone, Debug)]
pub(super) enum Contender {
    Bot(BotSpec, String),
    Engine(Protocol, Vec<String>),
    Remote(String),
}

pub(super) struct Located {
    pub(super) local: Option<Local>,
    pub(super) engine: Option<(Engine, Pin)>,
    names: [String; 2],
}

impl FromStr for Contender {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (kind, rest) = text.split_once(':').unwrap_or(("", text));
        match (kind, kind.parse()) {
            ("bot", _) => match rest.parse() {
                Ok(spec) => Ok(Self::Bot(spec, rest.into())),
                Err(cause) => Err(cause.to_string()),
            },
            ("remote", _) => check_name(rest).map(Self::Remote),
            (_, Ok(protocol)) => split_command(rest).map(|command| Self::Engine(protocol, command)),
            (_, Err(protocols)) => Err(format!(
                "write bot:greedy, remote:NAME or mgtp:./engine; {protocols}"
            )),
        }
    }
}

/// Splits as a shell would, except that a path with spaces needs no quotes.
fn split_command(text: &str) -> Result<Vec<String>, String> {
    let text = text.trim();
    // The longest path wins, so that `./my engine` never starts `./my`.
    let ends = text
        .match_indices(' ')
        .map(|(at, _)| at)
        .chain([text.len()]);
    let path_end = ends
        .rev()
        .find(|&end| Path::new(&text[..end]).is_file())
        .unwrap_or(0);
    let (path, rest) = text.split_at(path_end);
    let rest = if cfg!(windows) {
        rest.replace('\\', "\\\\")
    } else {
        rest.into()
    };
    let words = shlex::split(&rest).ok_or("a quote in the engine's command is not closed")?;
    Ok(Some(path.to_owned())
        .filter(|path| !path.is_empty())
        .into_iter()
        .chain(words)
        .collect())
}

impl Contender {
    /// Finds an engine on the disk.
    pub(super) fn locate(&self, dir: Option<&Path>) -> Result<Located> {
        let (local, engine) = match self {
            Self::Bot(spec, _) => (Some(Local::Bot(spec.to_string())), None),
            Self::Remote(_) => (None, None),
            Self::Engine(protocol, command) => {
                let engine = Engine::locate(*protocol, command, Path::new("."), dir)?;
                let pin = Pin::of(&engine)?;
                let (protocol, sha256) = (protocol.to_string(), Some(pin.sha256().into()));
                (
                    Some(Local::Engine {
                        protocol,
                        command: command.clone(),
                        sha256,
                    }),
                    Some((engine, pin)),
                )
            }
        };
        Ok(Located {
            names: self.names(engine.as_ref().map(|(engine, _)| engine)),
            local,
            engine,
        })
    }

    /// Names that it might go by, the best first.
    fn names(&self, engine: Option<&Engine>) -> [String; 2] {
        let shortened = |name: Option<&std::ffi::OsStr>| {
            let name = name.unwrap_or_default().to_string_lossy();
            name.chars().take(LONGEST_DEFAULT_NAME).collect::<String>()
        };
        match (self, engine) {
            (_, Some(engine)) => {
                let source = engine.source();
                [
                    source.file_name(),
                    source.parent().and_then(Path::file_name),
                ]
                .map(shortened)
            }
            (Self::Bot(_, name) | Self::Remote(name), _) => [name.clone(), name.clone()],
            (Self::Engine(protocol, _), _) => [protocol.to_string(), protocol.to_string()],
        }
    }
}

/// Two different names: the programs', or else their folders', or else with `-A` and `-B`.
pub(super) fn default_names([a, b]: &[Located; 2]) -> [String; 2] {
    let is_fit = |&(a, b): &(&String, &String)| a != b && check_name(a).and(check_name(b)).is_ok();
    if let Some((a, b)) = a.names.iter().zip(&b.names).find(is_fit) {
        return [a.clone(), b.clone()];
    }
    [(a, 'A'), (b, 'B')].map(
        |(
            Located {
                local,
                names: [name, _],
                ..
            },
            side,
        )| match local {
            None => name.clone(),
            Some(_) => check_name(&format!("{name}-{side}")).unwrap_or_else(|_| side.into()),
        },
    )
}
