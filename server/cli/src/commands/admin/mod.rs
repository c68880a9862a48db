//! `banqi admin`.

mod remote;
mod status;

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use banqi_config::new_token;
use banqi_host::admin::Status;
use banqi_rules::{GameId, GameResult, Reason};
use banqi_store::{Location, StoredAct};
use banqi_tournament::{Act, Profile, TokenHash, check_name, parse_clock};
use banqi_web::Order;
use serde_json::{Value, json};

use self::remote::Remote;
use crate::draw::printable;
use crate::output::{note, print_json, say};
use crate::tournament_file::LoadedFile;

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(subcommand)]
    command: Command,
    /// The tournament, if the server hosts several
    #[arg(long, global = true, value_name = "NAME")]
    tournament: Option<String>,
    /// Why; it is stored with the act, and for `adjudicate` published as the game's note
    #[arg(long, global = true, value_name = "TEXT")]
    reason: Option<String>,
    /// Print JSON
    #[arg(long, global = true)]
    json: bool,
    #[command(flatten)]
    remote: Remote,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Show who is connected, what is being played, and what waits for whom
    Status,
    /// List the acts so far, with their times and reasons
    Log,
    /// Host a new tournament on a running `serve`
    Create { file: PathBuf },
    #[command(flatten)]
    Act(ActCommand),
}

#[derive(Clone, clap::Subcommand)]
enum ActCommand {
    /// Start play now, whoever is absent
    Start,
    /// Stop every clock, and start no game
    Pause,
    /// Let the open games finish, and start no more
    Drain,
    /// End a pause or a drain
    Resume,
    /// End the tournament as it stands, for good; open games are aborted
    Cancel,
    /// Enter a remote player and print its token, or take a withdrawn one back
    Add {
        #[arg(value_parser = check_name)]
        player: String,
        #[arg(long)]
        authors: Option<String>,
        #[arg(long)]
        operator: Option<String>,
        #[arg(long)]
        country: Option<String>,
    },
    /// Take a player out; once play has begun, it forfeits its open and remaining games
    Withdraw { player: String },
    /// Print a new token for a player, and shut the old one out
    Token { player: String },
    /// Set a game's result, whether it is open, over or still to start
    Adjudicate {
        game: u64,
        /// 1-0, 0-1, 1/2-1/2 or 0-0
        result: GameResult,
    },
    /// Have games played anew
    Replay(Replay),
    /// Hold a play-off between players who are level on points
    Playoff {
        /// All who are level [default: those level with the leader]
        players: Vec<String>,
        /// Each player's time for a game
        #[arg(long, value_name = "C", value_parser = |text: &str| parse_clock(text).map(|_| text.to_owned()))]
        clock: String,
        /// How often each two play both ways
        #[arg(long, value_name = "N", default_value_t = 1)]
        cycles: u32,
    },
}

#[derive(Clone, clap::Args)]
#[command(group = clap::ArgGroup::new("which").required(true))]
struct Replay {
    /// These games
    #[arg(value_name = "GAME", value_delimiter = ',', group = "which")]
    games: Vec<u64>,
    /// This player's open and ended games
    #[arg(long, value_name = "PLAYER", group = "which")]
    games_of: Option<String>,
    /// Of those, only the ones that ended so, such as crash or timeout
    #[arg(long, value_name = "REASON", requires = "games_of", conflicts_with_all = ["games", "forfeits_of"])]
    ended: Option<Reason>,
    /// The games that this player has forfeited
    #[arg(long, value_name = "PLAYER", group = "which")]
    forfeits_of: Option<String>,
}

impl Replay {
    fn into_act(self) -> Act {
        let games: Vec<_> = self.games.into_iter().map(GameId).collect();
        match (self.games_of, self.forfeits_of, &games[..]) {
            (Some(player), ..) => Act::ReplayGamesOf {
                player,
                ended: self.ended,
            },
            (_, Some(player), _) => Act::ReplayForfeits { player },
            (.., &[game]) => Act::Replay { game },
            _ => Act::ReplayGames { games },
        }
    }
}

impl Args {
    pub(crate) async fn run(self, db: &Location) -> Result<()> {
        match &self.command {
            Command::Status => self.print_status(db).await,
            Command::Log => self.print_log(db).await,
            Command::Create { file } => self.create(db, file).await,
            Command::Act(command) => self.act(db, command.clone()).await,
        }
    }

    /// The route, with the tournament if one is named.
    fn route(&self, path: &str) -> Result<String> {
        let query = serde_urlencoded::to_string([("tournament", &self.tournament)])?;
        Ok(format!("{path}?{query}"))
    }

    async fn print_status(&self, db: &Location) -> Result<()> {
        let statuses: Vec<Status> = self.remote.ask(db, &self.route("status")?, None).await?;
        if self.json {
            return print_json(&statuses);
        }
        if statuses.is_empty() {
            return say!("No tournament is hosted; `banqi admin create FILE` adds one.");
        }
        let texts: Vec<_> = statuses.iter().map(status::status).collect();
        say!("{}", texts.join("\n\n"))
    }

    async fn print_log(&self, db: &Location) -> Result<()> {
        let acts: Vec<StoredAct> = self.remote.ask(db, &self.route("acts")?, None).await?;
        if self.json {
            return print_json(&acts);
        }
        say!("{}", status::log(&acts))
    }

    async fn create(&self, db: &Location, path: &Path) -> Result<()> {
        let file = LoadedFile::read(path)?;
        let body = ("application/toml", file.bytes);
        let reply: Value = self.remote.ask(db, "tournaments", Some(body)).await?;
        if self.json {
            return print_json(&reply);
        }
        say!("Hosting {}", file.contents.definition.name)
    }

    async fn act(&self, db: &Location, command: ActCommand) -> Result<()> {
        // The token is made here, so that the server only ever sees its hash.
        let token = new_token();
        let act = command.into_act(TokenHash::of(&token));
        let token = matches!(act, Act::Add { .. } | Act::Token { .. }).then_some(token);

        let changes_results = matches!(
            act,
            Act::Withdraw { .. }
                | Act::Adjudicate { .. }
                | Act::Replay { .. }
                | Act::ReplayGames { .. }
                | Act::ReplayGamesOf { .. }
                | Act::ReplayForfeits { .. }
                | Act::Cancel
        );
        if changes_results && self.reason.is_none() {
            note!("Note: no --reason is stored with this.");
        }

        let order = Order {
            tournament: self.tournament.clone(),
            reason: self.reason.clone(),
            act,
        };
        let body = ("application/json", serde_json::to_vec(&order)?);
        let stored: StoredAct = self.remote.ask(db, "acts", Some(body)).await?;
        print_act(&stored, token, self.json)
    }
}

fn print_act(act: &StoredAct, token: Option<String>, json: bool) -> Result<()> {
    if json {
        let Value::Object(mut fields) = json!(act) else {
            bail!("an act is no JSON object")
        };
        fields.extend(token.map(|token| ("token".into(), token.into())));
        return print_json(&fields);
    }
    let Some(token) = token else {
        return say!("{}", printable(&act.summary));
    };
    note!("{}. Give it this token:", printable(&act.summary));
    say!("{token}")
}

impl ActCommand {
    fn into_act(self, token_sha256: TokenHash) -> Act {
        match self {
            Self::Start => Act::Start,
            Self::Pause => Act::Pause,
            Self::Drain => Act::Drain,
            Self::Resume => Act::Resume,
            Self::Cancel => Act::Cancel,
            Self::Add {
                player,
                authors,
                operator,
                country,
            } => Act::Add {
                player,
                token_sha256,
                profile: Profile {
                    short: None,
                    authors,
                    operator,
                    country,
                },
            },
            Self::Withdraw { player } => Act::Withdraw { player },
            Self::Token { player } => Act::Token {
                player,
                token_sha256,
            },
            Self::Adjudicate { game, result } => Act::Adjudicate {
                game: GameId(game),
                result,
            },
            Self::Replay(replay) => replay.into_act(),
            Self::Playoff {
                players,
                clock,
                cycles,
            } => Act::Playoff {
                players,
                clock,
                cycles: Some(cycles),
            },
        }
    }
}
