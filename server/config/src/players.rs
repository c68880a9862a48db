//! The `[[player]]` tables.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use banqi_bots::BotSpec;
use banqi_bridge::{Protocol, is_variable_name, parse_memory_cap};
use banqi_tournament::{
    Credential, EngineCommand, Entrant, Format, PlayerKind, Profile, TokenHash, check_name,
    folded_name,
};

use crate::error::{FileError, Place};
use crate::section::{Section, Value};
use crate::terms::TimeKeys;
use crate::text_file::TextFile;
use crate::token::new_token;
use crate::{keys, ladder, roster};

const FORM: &str = "a line [[player]], in double brackets, for each player";

const LARGEST_RATING: i32 = 10_000;

/// The keys of which a player has at most one.
pub(crate) const WAYS_TO_PLAY: [&str; 4] = ["bot", "command", "token", "token_sha256"];

#[derive(Default)]
pub(crate) struct Players {
    pub(crate) entrants: Vec<Entrant>,
    pub(crate) credentials: BTreeMap<String, Credential>,
    pub(crate) places: Vec<Place>,
    pub(crate) warnings: Vec<FileError>,
}

pub(crate) struct Player {
    pub(crate) entrant: Entrant,
    credential: Option<Credential>,
    /// The line of its `command`, or else the line where it begins.
    pub(crate) place: Place,
    pub(crate) place_of_name: Place,
}

/// What the top of the file says of every player.
pub(crate) struct Common {
    format: Format,
    memory: Option<u64>,
    time: TimeKeys,
}

pub(crate) fn read(
    top: &Section,
    format: Format,
    folder: Option<&Path>,
) -> Result<Players, FileError> {
    let common = Common {
        format,
        memory: memory_cap(top)?,
        time: TimeKeys::read(top)?,
    };

    let mut players = Players::default();
    let mut names = HashMap::new();
    for table in top
        .read("player", |value| value.list(FORM))?
        .unwrap_or_default()
    {
        let player = read_player(&table.section(FORM)?, &common, &mut players.warnings)?;
        players.enter(player, format, &mut names)?;
    }
    if let Some(value) = top.get("roster") {
        let file = TextFile::named_by(&value, folder)?;
        let base = Path::new(value.path()?).parent().unwrap_or(Path::new(""));
        for player in roster::read(&file, base, &common, &mut players.warnings)? {
            players.enter(player, format, &mut names)?;
        }
    }
    Ok(players)
}

impl Players {
    /// `names` has where each earlier player's name stands.
    fn enter(
        &mut self,
        player: Player,
        format: Format,
        names: &mut HashMap<String, Place>,
    ) -> Result<(), FileError> {
        let name = &player.entrant.name;
        let place = player.place_of_name;
        let key = if format == Format::Ladder {
            folded_name(name)
        } else {
            name.clone()
        };
        if let Some(earlier) = names.insert(key, place.clone()) {
            let line = earlier.line;
            let file = if earlier.file == place.file {
                ""
            } else {
                " of the tournament file"
            };
            let message = format!(
                "name: {name} is already entered on line {line}{file}; give each player its own name"
            );
            return Err(FileError { place, message });
        }

        self.credentials
            .extend(player.credential.map(|own| (name.clone(), own)));
        self.places.push(player.place);
        self.entrants.push(player.entrant);
        Ok(())
    }
}

pub(crate) fn read_player(
    section: &Section,
    common: &Common,
    warnings: &mut Vec<FileError>,
) -> Result<Player, FileError> {
    keys::PLAYER.check(section)?;
    let name = section
        .read("name", name)?
        .ok_or_else(|| section.error("this player has no name; add a line like name = \"Poyo\""))?;
    let mut kind = kind(section, warnings)?;
    if let PlayerKind::Engine(engine) = &mut kind {
        engine.memory = engine.memory.or(common.memory);
    }
    let is_baseline = section.read("baseline", Value::boolean)?.unwrap_or(false);
    let is_gauntlet = common.format == Format::Gauntlet;

    let place_of = |key| Place {
        file: None,
        line: section
            .get(key)
            .map_or_else(|| section.line(), |value| value.line()),
    };
    Ok(Player {
        credential: credential(section, &kind)?,
        place: place_of("command"),
        place_of_name: place_of("name"),
        entrant: Entrant {
            name,
            kind,
            is_anchor: is_anchor(section, is_gauntlet)? || is_baseline && is_gauntlet,
            is_baseline,
            rating: section.read("rating", |value| rating(value, common.format))?,
            time: TimeKeys::read(section)?.in_place_of(common.time),
            profile: profile(section)?,
            ..Entrant::default()
        },
    })
}

pub(crate) fn check_field(
    top: &Section,
    entrants: &[Entrant],
    format: Format,
) -> Result<(), FileError> {
    let count = entrants.len();
    if count < 2 {
        let cause = format!("a tournament needs two players, and this has {count}; add {FORM}");
        return Err(top.error(cause));
    }

    let anchors = entrants.iter().filter(|entrant| entrant.is_anchor).count();
    if format == Format::Gauntlet && (anchors == 0 || anchors == count) {
        let cause = "put anchor = true or baseline = true under the player whom all others are to play, and not under those";
        return Err(top.error_about("format", cause));
    }
    Ok(())
}

pub(crate) fn name(value: &Value) -> Result<String, FileError> {
    check_name(value.string()?).map_err(|cause| value.error(cause))
}

fn is_anchor(section: &Section, is_gauntlet: bool) -> Result<bool, FileError> {
    let is_anchor = section.read("anchor", Value::boolean)?.unwrap_or(false);
    if is_anchor && !is_gauntlet {
        return Err(section.error_about("anchor", "this needs format = \"gauntlet\" at the top"));
    }
    Ok(is_anchor)
}

fn rating(value: &Value, format: Format) -> Result<i32, FileError> {
    if format != Format::Ladder {
        return Err(value.error(ladder::NEEDS_A_LADDER));
    }
    value.integer(-LARGEST_RATING..=LARGEST_RATING)
}

fn credential(section: &Section, kind: &PlayerKind) -> Result<Option<Credential>, FileError> {
    Ok(match (kind, token(section)?) {
        (PlayerKind::Human, None) => Some(Credential::for_link(new_token())),
        (_, token) => kind.is_remote().then(|| Credential::new(token)),
    })
}

fn kind(section: &Section, warnings: &mut Vec<FileError>) -> Result<PlayerKind, FileError> {
    let mut ways = WAYS_TO_PLAY
        .into_iter()
        .filter(|key| section.get(key).is_some());
    if let Some(first) = ways.next()
        && let Some(second) = ways.next()
    {
        let cause = format!("this player already has `{first}`; keep only one of the two");
        return Err(section.error_about(second, cause));
    }

    let is_human = section.read("human", Value::boolean)?.unwrap_or(false);
    if is_human && let Some(program) = section.get("bot").or_else(|| section.get("command")) {
        return Err(program.error("this player has human = true; keep only one of the two"));
    }

    if let Some(command) = section.get("command") {
        return engine(section, &command, warnings).map(PlayerKind::Engine);
    }
    let engine_keys = ["protocol", "dir", "env", "memory"];
    if let Some(stray) = engine_keys.into_iter().find_map(|key| section.get(key)) {
        return Err(stray.error("this is for an engine; add a line like command = [\"./engine\"]"));
    }
    let bot = section.read("bot", |value| value.parsed("greedy", str::parse::<BotSpec>))?;
    Ok(match bot {
        Some(spec) => PlayerKind::Bot(spec.to_string()),
        None if is_human => PlayerKind::Human,
        None => PlayerKind::Remote,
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

fn engine(
    section: &Section,
    command: &Value,
    warnings: &mut Vec<FileError>,
) -> Result<EngineCommand, FileError> {
    let words = command.list("a list, such as [\"./engine\", \"--fast\"]")?;
    let protocols = Protocol::ALL.map(|protocol| (protocol.as_str(), protocol));
    let protocol = section.read("protocol", |value| value.choice(&protocols))?;
    let command = words
        .iter()
        .map(|word| word.string().map(String::from))
        .collect::<Result<_, _>>()?;

    if let Some((program, arguments)) = words.split_first() {
        program.path()?;
        // An argument need not be a path, so its control characters may be meant.
        warnings.extend(arguments.iter().filter_map(|word| word.path().err()));
    }

    Ok(EngineCommand {
        protocol: protocol.unwrap_or_default().to_string(),
        command,
        env: variables(section, warnings)?,
        memory: memory_cap(section)?,
        dir: section.read("dir", Value::path)?.map(Into::into),
        ..EngineCommand::default()
    })
}

fn memory_cap(section: &Section) -> Result<Option<u64>, FileError> {
    section.read("memory", |value| value.parsed("1GiB", parse_memory_cap))
}

fn variables(
    player: &Section,
    warnings: &mut Vec<FileError>,
) -> Result<BTreeMap<String, String>, FileError> {
    let form = "a table, such as env = { DEPTH = \"3\" }";
    let Some(table) = player.read("env", |value| value.section(form))? else {
        return Ok(BTreeMap::new());
    };

    let mut variables = BTreeMap::new();
    for (name, value) in table.entries() {
        if !is_variable_name(name) {
            let cause = "name a variable with letters, digits and _, and begin with no digit";
            return Err(value.error(cause));
        }
        let text = value.string()?;
        if text.contains('\0') {
            return Err(value.error("a variable cannot hold U+0000; remove it"));
        }
        // As with an argument, the value need not be a path.
        warnings.extend(value.path().err());
        variables.insert(name.into(), text.into());
    }
    Ok(variables)
}

fn profile(section: &Section) -> Result<Profile, FileError> {
    Ok(Profile {
        short: section.read("short", name)?,
        authors: section.read("authors", authors)?,
        operator: section.read("operator", printable)?,
        country: section.read("country", printable)?,
    })
}

/// Reads either one text or a list of names.
fn authors(value: &Value) -> Result<String, FileError> {
    let Ok(list) = value.list("a list") else {
        return printable(value);
    };
    let names: Vec<_> = list.iter().map(printable).collect::<Result<_, _>>()?;
    Ok(names.join(", "))
}

fn printable(value: &Value) -> Result<String, FileError> {
    let text = value.string()?;
    if text.contains(char::is_control) {
        return Err(value.error(format!("{text:?} holds a control character; remove it")));
    }
    Ok(text.to_owned())
}
