//! The `[[player]]` tables.

use std::collections::{BTreeMap, HashMap};

use banqi_bots::BotSpec;
use banqi_bridge::Protocol;
use banqi_tournament::{Entrant, Key, Local, Profile, TokenHash, check_name};

use crate::section::{Section, Shape, Value};
use crate::settings::SHAPES;
use crate::{FileError, Player};

const FORM: &str = "a line [[player]], in double brackets, for each player";

pub(crate) const PLAYER: Shape = Shape {
    place: "under a [[player]]",
    keys: &[
        "name",
        "bot",
        "command",
        "protocol",
        "dir",
        "anchor",
        "token",
        "token_sha256",
        "short",
        "authors",
        "operator",
        "country",
    ],
};

pub(crate) struct Field {
    pub(crate) entrants: Vec<Entrant>,
    pub(crate) players: Vec<Player>,
    pub(crate) keys: BTreeMap<String, Key>,
}

pub(crate) fn read(top: &Section, is_gauntlet: bool) -> Result<Field, FileError> {
    let (mut entrants, mut players, mut keys) = (Vec::new(), Vec::new(), BTreeMap::new());
    let mut entered = HashMap::new();
    for item in top
        .read("player", |value| value.list(FORM))?
        .unwrap_or_default()
    {
        let section = item.section(FORM)?;
        section.check_keys(&PLAYER, &SHAPES)?;
        let value = section.get("name").ok_or_else(|| {
            section.error("this player has no name; add a line like name = \"Poyo\"")
        })?;
        let name = name(&value)?;
        if let Some(earlier) = entered.get(&name).map(Value::line) {
            return Err(value.error(format!(
                "{name} is already entered on line {earlier}; give each player its own name"
            )));
        }
        entered.insert(name.clone(), value);
        let player = player(&section)?;
        if let Player::Remote { .. } = player {
            keys.insert(name.clone(), Key::new(token(&section)?));
        }
        let is_anchor = section.read("anchor", |value| match value.boolean()? {
            true if !is_gauntlet => Err(value.error("this needs format = \"gauntlet\" at the top")),
            is_anchor => Ok(is_anchor),
        })?;
        let (local, profile, is_anchor) = (
            local(&player),
            profile(&section)?,
            is_anchor.unwrap_or(false),
        );
        entrants.push(Entrant {
            name,
            local,
            is_anchor,
            profile,
            ..Entrant::default()
        });
        players.push(player);
    }
    if players.len() < 2 {
        let cause = format!(
            "a tournament needs two players, and this has {}; add {FORM}",
            players.len()
        );
        return Err(top.error(cause));
    }
    let anchors = entrants.iter().filter(|entrant| entrant.is_anchor).count();
    if is_gauntlet && !(1..entrants.len()).contains(&anchors) {
        let cause =
            "put anchor = true under the player whom all others are to play, and not under those";
        return Err(top
            .get("format")
            .map_or_else(|| top.error(cause), |format| format.error(cause)));
    }
    Ok(Field {
        entrants,
        players,
        keys,
    })
}

pub(crate) fn name(value: &Value) -> Result<String, FileError> {
    check_name(value.string()?).map_err(|cause| value.error(cause))
}

fn printable(value: &Value) -> Result<String, FileError> {
    let text = value.string()?;
    if text.contains(char::is_control) {
        return Err(value.error(format!("{text:?} holds a control character; remove it")));
    }
    Ok(text.to_owned())
}

fn player(section: &Section) -> Result<Player, FileError> {
    let mut ways = ["bot", "command", "token", "token_sha256"]
        .into_iter()
        .filter_map(|key| Some((key, section.get(key)?)));
    if let (Some((first, _)), Some((_, second))) = (ways.next(), ways.next()) {
        return Err(second.error(format!(
            "this player already has `{first}`; keep only one of the two"
        )));
    }
    if let Some(command) = section.get("command") {
        return engine(section, &command);
    }
    if let Some(stray) = section.get("protocol").or_else(|| section.get("dir")) {
        return Err(stray.error("this is for an engine; add a line like command = [\"./engine\"]"));
    }
    if let Some(bot) = section.read("bot", |value| value.parsed("greedy", str::parse::<BotSpec>))? {
        return Ok(Player::Bot(bot));
    }
    Ok(Player::Remote {
        line: section.line(),
    })
}

fn token(section: &Section) -> Result<Option<TokenHash>, FileError> {
    let plain = section.read("token", |value| match value.string()? {
        "" => Err(value.error("an empty token protects nothing; `banqi token` makes one")),
        token => Ok(TokenHash::of(token)),
    })?;
    let hashed = section.read("token_sha256", |value| {
        TokenHash::from_hex(value.string()?)
            .ok_or_else(|| value.error("write the 64 hex digits that `banqi token` prints"))
    })?;
    Ok(plain.or(hashed))
}

fn engine(section: &Section, command: &Value) -> Result<Player, FileError> {
    let words = command.list("a list, such as [\"./engine\", \"--fast\"]")?;
    let protocols = Protocol::ALL.map(|protocol| (protocol.as_str(), protocol));
    Ok(Player::Engine {
        protocol: section
            .read("protocol", |value| value.choice(&protocols))?
            .unwrap_or_default(),
        command: words
            .iter()
            .map(|word| word.string().map(Into::into))
            .collect::<Result<_, _>>()?,
        dir: section.read("dir", Value::string)?.map(Into::into),
        line: command.line(),
    })
}

fn local(player: &Player) -> Option<Local> {
    match player {
        Player::Bot(spec) => Some(Local::Bot(spec.to_string())),
        Player::Engine {
            protocol, command, ..
        } => Some(Local::Engine {
            protocol: protocol.to_string(),
            command: command.clone(),
            sha256: None,
        }),
        Player::Remote { .. } => None,
    }
}

fn profile(section: &Section) -> Result<Profile, FileError> {
    let authors = |value: &Value| match value.list("a list") {
        Ok(authors) => Ok(authors
            .iter()
            .map(printable)
            .collect::<Result<Vec<_>, _>>()?
            .join(", ")),
        Err(_) => printable(value),
    };
    Ok(Profile {
        short: section.read("short", name)?,
        authors: section.read("authors", authors)?,
        operator: section.read("operator", printable)?,
        country: section.read("country", printable)?,
    })
}
