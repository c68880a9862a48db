use banqi_formats::Record;
use banqi_rules::{GameId, GameResult, Reason, Seat};
use banqi_store::Scope;
use jiff::Timestamp;
use jiff::civil::{Date, DateTime, Time};
use jiff::tz::Offset;

#[derive(clap::Args, Default)]
#[command(next_help_heading = "Filters")]
pub(crate) struct Filter {
    /// Only games of this tournament; it may be repeated
    #[arg(long = "tournament", value_name = "NAME")]
    pub(crate) tournaments: Vec<String>,
    /// Only games of this player; give it twice for the games between two
    #[arg(long, value_name = "NAME")]
    player: Vec<String>,
    /// Only games in which the first --player had this seat: first or second
    #[arg(long, requires = "player")]
    seat: Option<Seat>,
    /// Only these games, as `banqi games` numbers them
    #[arg(long, value_name = "N", value_delimiter = ',')]
    id: Vec<u64>,
    /// Only this result: 1-0, 0-1, 1/2-1/2, 0-0 or *
    #[arg(long)]
    result: Option<GameResult>,
    /// Only this ending, such as timeout or repetition
    #[arg(long)]
    reason: Option<Reason>,
    /// Only games that started on or after this UTC date or time
    #[arg(long, value_name = "DATE", value_parser = |text: &str| moment(text, Time::MIN))]
    since: Option<Timestamp>,
    /// Only games that started on or before this UTC date or time
    #[arg(long, value_name = "DATE", value_parser = |text: &str| moment(text, Time::MAX))]
    until: Option<Timestamp>,
}

/// A date alone stands for `time_of_day` on it.
fn moment(text: &str, time_of_day: Time) -> Result<Timestamp, &'static str> {
    let civil = match Date::strptime("%Y-%m-%d", text) {
        Ok(date) => Ok(date.to_datetime(time_of_day)),
        Err(_) => text.parse::<DateTime>(),
    };
    text.parse()
        .or_else(|_| Offset::UTC.to_timestamp(civil?))
        .map_err(|_| "write a date as 2026-07-31, or a time as 2026-07-31T14:00")
}

impl Filter {
    /// What the database can leave out before a record is read.
    pub(crate) fn scope(&self) -> Scope {
        let (least, most) = (self.id.iter().min(), self.id.iter().max());
        Scope {
            ids: least
                .zip(most)
                .map(|(&least, &most)| GameId(least)..=GameId(most)),
            event: self
                .tournaments
                .first()
                .filter(|_| self.tournaments.len() == 1)
                .cloned(),
            hosted_in: None,
        }
    }

    pub(crate) fn matches(&self, id: GameId, record: &Record) -> bool {
        let plays = |name| {
            Seat::ALL
                .into_iter()
                .any(|seat| record.players[seat].as_ref() == Some(name))
        };
        (self.tournaments.is_empty()
            || record
                .tournament
                .as_ref()
                .is_some_and(|name| self.tournaments.contains(name)))
            && self.player.iter().all(plays)
            && self
                .seat
                .is_none_or(|seat| record.players[seat].as_ref() == self.player.first())
            && (self.id.is_empty() || self.id.contains(&id.0))
            && self.result.is_none_or(|result| result == record.result)
            && (self.reason.is_none() || self.reason == record.reason)
            && self
                .since
                .is_none_or(|since| record.started.is_some_and(|started| started >= since))
            && self
                .until
                .is_none_or(|until| record.started.is_some_and(|started| started <= until))
    }
}
