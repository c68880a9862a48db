//! The server's own types as the protocol's.

use std::time::Duration;

use banqi_formats::Record;
use banqi_protocol::{
    ErrorCode, ErrorReply, GameEnd, Resign, ServerMessage, Standing, TournamentEnd,
};
use banqi_rules::{Deal, GameId, Reason, Secret};
use banqi_tournament::{Farewell, Ranking, Refusal, Row};

use crate::net::features::Features;

/// A ladder may have thousands of players, and each of them may leave many times a day.
const LEADERS_TOLD: usize = 10;

/// A row of the table, as `tournament_end` and `--json` give it.
pub(crate) fn standing(row: &Row) -> Standing {
    let against = row
        .against
        .iter()
        .map(|(name, points)| (name.clone(), points.as_f64()));
    let mut standing = Standing::default();
    standing.rank = row.rank;
    standing.name.clone_from(&row.name);
    standing.points = row.points.as_f64();
    standing.wins = row.wins;
    standing.draws = row.draws;
    standing.losses = row.losses;
    standing.against = against.collect();
    if let Some(strength) = row.strength {
        // These are the whole numbers that tables print. A client that rounded tenths again could
        // show another.
        standing.rating = Some(strength.rating().round_ties_even());
        standing.rating_error = Some(strength.error().round_ties_even());
        standing.provisional = Some(strength.is_provisional());
    }
    standing
}

/// The last message to a player who leaves a ladder.
pub(crate) fn farewell(farewell: Farewell, ranking: &Ranking, player: &str) -> ServerMessage {
    if farewell != Farewell::Done {
        return error(ErrorCode::Unauthorized, farewell.to_string());
    }
    let mut told: Vec<_> = ranking.placings().take(LEADERS_TOLD).collect();
    if told.iter().all(|leader| leader.name != player) {
        told.extend(ranking.find(player));
    }
    let rows = told.into_iter().map(|own| standing(&own.into())).collect();
    ServerMessage::TournamentEnd(TournamentEnd::new(rows))
}

pub(crate) fn tournament_end(rows: &[Row]) -> ServerMessage {
    let rows = rows.iter().map(standing).collect();
    ServerMessage::TournamentEnd(TournamentEnd::new(rows))
}

pub(crate) const fn reason_of(resign: &Resign) -> Reason {
    if resign.forfeit {
        Reason::Forfeit
    } else if resign.crashed {
        Reason::Crash
    } else {
        Reason::Resignation
    }
}

/// Reveals as much of `record` as the client can check. A record without an ending is told as aborted.
pub(crate) fn game_end(game: GameId, record: &Record, features: Features) -> ServerMessage {
    let outcome = banqi_rules::Outcome {
        result: record.result,
        reason: record.reason.unwrap_or(Reason::Aborted),
    };
    let mut end = GameEnd::new(game, outcome, record.bare_plies().collect());
    end.nonces.clone_from(&record.nonces);
    if features.can_check_deal_of(record) {
        end.secret = record.secret.as_ref().map(Secret::reveal);
        end.deal = record.deal.as_ref().map(Deal::reveal);
    }
    end.note.clone_from(&record.note);
    ServerMessage::GameEnd(end)
}

pub(crate) fn error(code: ErrorCode, message: impl Into<String>) -> ServerMessage {
    ServerMessage::Error(ErrorReply::new(code, message))
}

pub(crate) fn game_error(
    code: ErrorCode,
    game: GameId,
    message: impl Into<String>,
) -> ServerMessage {
    ServerMessage::Error(ErrorReply::new(code, message).about(game))
}

pub(crate) fn token_changed() -> ServerMessage {
    error(ErrorCode::Unauthorized, Refusal::TokenChanged.to_string())
}

pub(crate) fn replaced() -> ServerMessage {
    let message = "this player has logged in again, and the new connection takes over";
    error(ErrorCode::Replaced, message)
}

pub(crate) fn database_failed() -> ServerMessage {
    error(ErrorCode::Busy, "the database failed; log in again")
}

pub(crate) fn not_playing(game: GameId) -> ServerMessage {
    game_error(
        ErrorCode::NotYourTurn,
        game,
        format!("game {game} is over, or is not yours"),
    )
}

pub(crate) fn line(message: &ServerMessage) -> Vec<u8> {
    let mut line = Vec::new();
    message.write_line(&mut line);
    line
}

pub(crate) fn milliseconds(time: Duration) -> u64 {
    time.as_millis().try_into().unwrap_or(u64::MAX)
}
