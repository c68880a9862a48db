//! Reading a client's line. Clients are written by hand, so each fault gets its own message.

use banqi_rules::{GameId, Info, Nonce};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::value::RawValue;

use crate::client::{ClientMessage, Hello, Move, Ready, Resign};
use crate::line::{VERSION, clean_text};

const TYPES: &str = "hello, ready, move, resign, ping or pong";
const WHOLE_NUMBER: &str = "a whole number, without quotes";

/// A line that is not a message of this protocol version.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum DecodeError {
    /// The line is not JSON, or not a message. The text says how to correct it.
    #[error("{0}")]
    Malformed(String),
    /// A `hello` for another version.
    #[error("this server speaks protocol {VERSION}, not {0}")]
    UnsupportedProtocol(u64),
}

/// The fields of every client message. Each is parsed only if the message's type needs it, so
/// that a malformed field which does not belong to the message is ignored.
#[derive(Deserialize)]
struct Fields<'a> {
    #[serde(borrow, rename = "type")]
    kind: Field<'a>,
    protocol: Field<'a>,
    name: Field<'a>,
    token: Field<'a>,
    tournament: Field<'a>,
    legal: Field<'a>,
    max_games: Field<'a>,
    open: Field<'a>,
    features: Field<'a>,
    join_code: Field<'a>,
    opponent: Field<'a>,
    stop_after: Field<'a>,
    game: Field<'a>,
    nonce: Field<'a>,
    ply: Field<'a>,
    #[serde(rename = "move")]
    action: Field<'a>,
    info: Field<'a>,
    crashed: Field<'a>,
    forfeit: Field<'a>,
    note: Field<'a>,
}

type Field<'a> = Option<&'a RawValue>;

/// Nearly every line is a sound move without `info`, and this reads one in a single pass.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct PlainMove<'a> {
    #[serde(rename = "type")]
    kind: &'a str,
    game: GameId,
    ply: usize,
    #[serde(rename = "move")]
    action: String,
}

impl PlainMove<'_> {
    fn parse(line: &str) -> Option<Move> {
        let plain: PlainMove = serde_json::from_str(line).ok()?;
        (plain.kind == "move").then(|| Move::new(plain.game, plain.ply, plain.action))
    }
}

fn optional<T: DeserializeOwned>(
    field: Field,
    name: &str,
    shape: &str,
) -> Result<Option<T>, DecodeError> {
    let wrong_shape = |_| DecodeError::Malformed(format!("`{name}` must be {shape}"));
    field
        .map(|raw| serde_json::from_str(raw.get()))
        .transpose()
        .map_err(wrong_shape)
}

fn required<T: DeserializeOwned>(field: Field, name: &str, shape: &str) -> Result<T, DecodeError> {
    optional(field, name, shape)?
        .ok_or_else(|| DecodeError::Malformed(format!("`{name}` is missing; it must be {shape}")))
}

impl Fields<'_> {
    fn game(&self) -> Result<GameId, DecodeError> {
        required(self.game, "game", WHOLE_NUMBER)
    }

    fn hello(&self) -> Result<Hello, DecodeError> {
        let protocol: u64 = required(self.protocol, "protocol", "the number 1")?;
        if protocol != u64::from(VERSION) {
            return Err(DecodeError::UnsupportedProtocol(protocol));
        }

        let max_games: Option<std::num::NonZeroU32> =
            optional(self.max_games, "max_games", "a whole number, 1 or more")?;
        Ok(Hello {
            protocol: VERSION,
            name: required(self.name, "name", "a string")?,
            token: optional(self.token, "token", "a string")?,
            tournament: optional(self.tournament, "tournament", "a string")?,
            legal: optional(self.legal, "legal", "true or false")?.unwrap_or(false),
            max_games: max_games.map(Into::into),
            open: optional(self.open, "open", "a list of game numbers")?.unwrap_or_default(),
            features: optional(self.features, "features", "a list of strings")?.unwrap_or_default(),
            join_code: optional(self.join_code, "join_code", "a string")?,
            opponent: optional(self.opponent, "opponent", "a string")?,
            stop_after: optional(self.stop_after, "stop_after", "a whole number, 0 or more")?,
        })
    }

    fn ready(&self) -> Result<Ready, DecodeError> {
        let nonce: Option<Nonce> = optional(
            self.nonce,
            "nonce",
            "a string of up to 64 ASCII letters and digits",
        )?;
        Ok(Ready::new(self.game()?, nonce.unwrap_or_default()))
    }

    fn play(&self) -> Result<Move, DecodeError> {
        Ok(Move {
            game: self.game()?,
            ply: required(self.ply, "ply", WHOLE_NUMBER)?,
            action: required(self.action, "move", "a string, such as \"d1\" or \"d3-d4\"")?,
            info: self.info.and_then(info),
        })
    }

    fn resign(&self) -> Result<Resign, DecodeError> {
        let note: Option<String> = optional(self.note, "note", "a string")?;
        Ok(Resign {
            game: self.game()?,
            crashed: optional(self.crashed, "crashed", "true or false")?.unwrap_or(false),
            forfeit: optional(self.forfeit, "forfeit", "true or false")?.unwrap_or(false),
            note: note.as_deref().map(clean_text),
        })
    }
}

/// A malformed `info` is dropped, so that the move stands.
fn info(raw: &RawValue) -> Option<Info> {
    // Serde would also read an array as the fields in order.
    if !raw.get().starts_with('{') {
        return None;
    }
    let mut info: Info = serde_json::from_str(raw.get()).ok()?;
    info.comment = info.comment.as_deref().map(clean_text);
    let plausible = info.win_rate.is_none_or(|rate| (0.0..=1.0).contains(&rate));
    (plausible && !info.is_empty()).then_some(info)
}

impl ClientMessage {
    /// Reads one line. Unknown fields are ignored, and free text is cleaned by [`clean_text`].
    ///
    /// ```
    /// use banqi_protocol::ClientMessage;
    ///
    /// let message = ClientMessage::parse(br#"{"type":"move","game":7,"ply":1,"move":"d1"}"#)?;
    /// assert!(matches!(message, ClientMessage::Move(play) if play.action == "d1"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// Fails with [`DecodeError::Malformed`] if the line is not a message, and with
    /// [`DecodeError::UnsupportedProtocol`] if it is a `hello` for another version.
    pub fn parse(line: &[u8]) -> Result<Self, DecodeError> {
        let not_json = |cause: &dyn std::fmt::Display| {
            DecodeError::Malformed(format!("send one JSON object a line, in UTF-8: {cause}"))
        };
        let line = std::str::from_utf8(line).map_err(|cause| not_json(&cause))?;
        let line = line.trim_start_matches('\u{feff}').trim_start();
        if !line.starts_with('{') {
            return Err(not_json(&"this line does not start with `{`"));
        }

        if let Some(play) = PlainMove::parse(line) {
            return Ok(Self::Move(play));
        }
        let fields: Fields = serde_json::from_str(line).map_err(|cause| not_json(&cause))?;
        match required::<String>(fields.kind, "type", TYPES)?.as_str() {
            "hello" => fields.hello().map(Self::Hello),
            "ready" => fields.ready().map(Self::Ready),
            "move" => fields.play().map(Self::Move),
            "resign" => fields.resign().map(Self::Resign),
            "ping" => Ok(Self::Ping),
            "pong" => Ok(Self::Pong),
            other => Err(DecodeError::Malformed(format!(
                "`type` must be {TYPES}, not {:?}",
                clean_text(other)
            ))),
        }
    }
}
