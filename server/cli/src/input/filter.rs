//! The flags that choose games.

use banqi_rules::{GameId, GameResult, Reason, Seat};
use banqi_source::{GameQuery, PlayerOutcome, TimeSpan};

#[derive(clap::Args, Default)]
#[command(next_help_heading = "Filters")]
pub(super) struct FilterArgs {
    /// Only games of this tournament; it may be repeated
    #[arg(long = "tournament", value_name = "NAME")]
    tournaments: Vec<String>,
    /// Only games of this player; give it twice for the games between two
    #[arg(long, value_name = "NAME")]
    player: Vec<String>,
    /// Only games in which the first --player had this seat: first or second
    #[arg(long, requires = "player")]
    seat: Option<Seat>,
    /// Only games that the first --player won, and that were not overruled
    #[arg(long, requires = "player", group = "outcome")]
    won: bool,
    /// Only games that the first --player drew, and that were not overruled
    #[arg(long, requires = "player", group = "outcome")]
    drawn: bool,
    /// Only games that the first --player lost, also by 0-0, and that were not overruled
    #[arg(long, requires = "player", group = "outcome")]
    lost: bool,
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
    #[arg(long, value_name = "DATE")]
    since: Option<TimeSpan>,
    /// Only games that started on or before this UTC date or time
    #[arg(long, value_name = "DATE")]
    until: Option<TimeSpan>,
}

impl FilterArgs {
    pub(super) fn query(&self) -> GameQuery {
        // To a query, the same name twice would mean a game of that player against itself.
        let mut players = Vec::new();
        for name in &self.player {
            if !players.contains(name) {
                players.push(name.clone());
            }
        }

        let outcomes = [
            self.won.then_some(PlayerOutcome::Won),
            self.drawn.then_some(PlayerOutcome::Drawn),
            self.lost.then_some(PlayerOutcome::Lost),
        ];

        GameQuery {
            tournaments: self.tournaments.clone(),
            players,
            seat: self.seat,
            outcome: outcomes.into_iter().flatten().next(),
            stage: None,
            ids: self.id.iter().copied().map(GameId).collect(),
            before: None,
            result: self.result,
            reason: self.reason,
            since: self.since.map(|span| span.first),
            until: self.until.map(|span| span.last),
        }
    }
}
