//! `banqi match`.

mod contender;
mod progress;
mod summary;

use std::net::SocketAddr;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, bail};
use banqi_config::{ChosenRules, MOST_GAMES, MOST_NO_PROGRESS};
use banqi_host::Host;
use banqi_ratings::Sprt;
use banqi_rules::{Repetition, Rules, TimeControl};
use banqi_store::Location;
use banqi_tournament::{
    Definition, Durability, Entrant, Format, Hosting, Key, Terms, TokenHash, check_name,
    format_clock, parse_clock, parse_duration,
};
use clap::builder::RangedU64ValueParser;

use self::contender::{Contender, default_names};
use self::progress::Progress;
use self::summary::Summary;
use super::standings::stored_tournament;
use crate::engines::{LogArgs, RulesSource, advise_on_rules};
use crate::hosting::doors::{self, Doors};
use crate::hosting::{Ending, Plan, Venue, status};
use crate::output::note;

const DEFAULT_GAMES: usize = 100;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The player that is measured: bot:KIND, "mgtp:./engine ARGS" (or another protocol), or
    /// remote:NAME
    a: Contender,
    /// The player that it is measured against
    b: Contender,
    /// The most games, in pairs that share a deal [default: 100, or with --sprt no limit]
    #[arg(long, value_name = "N", value_parser = up_to(MOST_GAMES))]
    games: Option<usize>,
    /// Stop once it is clear whether A's lead is nearer ELO0 or ELO1 normalized Elo
    #[arg(long, value_name = "ELO0,ELO1", allow_hyphen_values = true)]
    sprt: Option<Sprt>,
    /// Each player's time for a game, such as 90s or 10s+0.1s
    #[arg(long, value_name = "C", default_value = "15m", value_parser = parse_clock)]
    clock: TimeControl,
    /// Games at once [default: the number of cores]
    #[arg(long, value_name = "N", value_parser = up_to(MOST_GAMES))]
    concurrency: Option<usize>,
    /// The repetition rule: position or cycle [default: position]
    #[arg(long, value_name = "RULE")]
    repetition: Option<Repetition>,
    /// A draw after this many plies without a capture or a flip [default: 180]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=i64::from(MOST_NO_PROGRESS)))]
    no_progress: Option<u32>,
    /// Make the deals and the built-in bots repeatable
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    seed: Option<i64>,
    /// The players' names, under which a remote one also logs in
    #[arg(long, value_name = "A,B", value_parser = parse_names)]
    names: Option<[String; 2]>,
    /// Name the match, so that the same command resumes it, or with more --games extends it
    #[arg(long, value_name = "NAME", value_parser = check_name)]
    tournament: Option<String>,
    /// What is stored at once: each game, or each ply so that open games survive a crash
    #[arg(long, value_name = "game|ply", default_value = "game", value_parser = parse_durability)]
    durability: Durability,
    /// How long a player may take to get ready for a game
    #[arg(long, value_name = "TIME", default_value = "60s", value_parser = parse_duration)]
    no_show: Duration,
    /// Where a remote player connects [default: 127.0.0.1:7733]
    #[arg(long, value_name = "ADDR", value_parser = doors::parse_address)]
    listen: Option<SocketAddr>,
    /// The token that a remote player must give
    #[arg(long, env = "BANQI_TOKEN", hide_env_values = true)]
    token: Option<String>,
    /// Where the engines run [default: beside a program given by path, else here]
    #[arg(long, value_name = "DIR")]
    dir: Option<PathBuf>,
    #[command(flatten)]
    logs: LogArgs,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

fn up_to(most: usize) -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(1..=most as u64)
}

fn parse_names(text: &str) -> Result<[String; 2], String> {
    let (a, b) = text
        .split_once(',')
        .ok_or("write two names with a comma between, as new,old")?;
    Ok([check_name(a.trim())?, check_name(b.trim())?])
}

fn parse_durability(text: &str) -> Result<Durability, &'static str> {
    match text {
        "game" => Ok(Durability::Game),
        "ply" => Ok(Durability::Ply),
        _ => Err("write game or ply"),
    }
}

impl Args {
    pub(crate) async fn run(self, db: &Location) -> Result<()> {
        let plan = self.plan(db).await?;
        let name = plan.definition.name.clone();
        // With only local players any free port will do, so that several can run side by side.
        let usual = if plan.hosting.keys.is_empty() {
            doors::ANY_PORT
        } else {
            doors::PLAYERS
        };
        let address = self.listen.unwrap_or(usual);
        let open = plan
            .hosting
            .keys
            .iter()
            .find(|(_, key)| key.token.is_none());
        if let Some((player, _)) = open.filter(|_| !address.ip().is_loopback()) {
            bail!("anyone who can reach {address} could play as {player}; give --token");
        }
        let mut venue = Venue::new(db, Doors::for_players(address)?).await?;
        let (protocols, stop, mut has_started) =
            (plan.protocols(), crate::stop::on_signal()?, false);
        let ending = venue.play(plan, &stop, |host, address| {
            has_started = true;
            self.announce(host, address);
            advise_on_rules(
                &protocols,
                host.definition().terms.rules,
                self.chosen(),
                RulesSource::Flags,
            );
            Progress::start(host)
        });
        let ending = ending.await;
        venue.close().await;
        if has_started {
            let printed = async { Summary::read(db, &name).await?.print(self.json) }.await;
            ending.as_ref().map_or(Ok(()), |_| printed)?;
        }
        if ending? == Ending::Interrupted {
            bail!("interrupted; the same command with --tournament {name:?} resumes the match");
        }
        Ok(())
    }

    async fn plan(&self, db: &Location) -> Result<Plan> {
        let players = [
            self.a.locate(self.dir.as_deref())?,
            self.b.locate(self.dir.as_deref())?,
        ];
        let names = self
            .names
            .clone()
            .unwrap_or_else(|| default_names(&players));
        if names[0] == names[1] {
            bail!(
                "both players are named {}; tell them apart with --names",
                names[0]
            );
        }
        let name = match &self.tournament {
            Some(name) => name.clone(),
            None => unused_name(db, &names).await?,
        };
        let token = self
            .token
            .as_deref()
            .filter(|token| !token.is_empty())
            .map(TokenHash::of);
        let mut hosting = Hosting {
            concurrency: self.concurrency,
            no_show: self.no_show,
            ..Hosting::default()
        };
        let mut definition = Definition {
            name,
            terms: self.terms(),
            entrants: Vec::new(),
        };
        for (name, player) in names.iter().zip(&players) {
            if player.local.is_none() {
                hosting.keys.insert(name.clone(), Key::new(token.clone()));
            }
            definition.entrants.push(Entrant {
                name: name.clone(),
                local: player.local.clone(),
                ..Entrant::default()
            });
        }
        let mut plan = Plan::with_bots(definition, hosting)?;
        for (name, player) in names.into_iter().zip(players) {
            if let Some((engine, pin)) = player.engine {
                note!(
                    "Measuring {}, which must not change meanwhile",
                    pin.path().display()
                );
                plan.add_engine(name, engine, Some(pin), db, &self.logs.folder)?;
            }
        }
        Ok(plan)
    }

    fn terms(&self) -> Terms {
        let default = Terms::default();
        let games = self.games.unwrap_or(if self.sprt.is_some() {
            MOST_GAMES
        } else {
            DEFAULT_GAMES
        });
        Terms {
            format: Format::Match,
            cycles: games.div_ceil(2).try_into().unwrap_or(u32::MAX),
            sprt: self.sprt,
            rules: Rules::new(
                self.no_progress.unwrap_or(default.rules.no_progress),
                self.repetition.unwrap_or(default.rules.repetition),
            ),
            clock: self.clock,
            paired: true,
            seed: self.seed,
            durability: self.durability,
            ..default
        }
    }

    const fn chosen(&self) -> ChosenRules {
        ChosenRules {
            no_progress: self.no_progress.is_some(),
            repetition: self.repetition.is_some(),
        }
    }

    fn announce(&self, host: &Host, address: SocketAddr) {
        let Definition {
            name,
            terms,
            entrants,
        } = host.definition();
        let games = 2 * terms.cycles;
        let length = match (terms.sprt, self.games) {
            (None, _) => format!("{games} games in pairs"),
            (Some(sprt), None) => format!("SPRT {sprt}"),
            (Some(sprt), Some(_)) => format!("SPRT {sprt}, at most {games} games"),
        };
        note!(
            "{name}: {length}; clock {}, {}",
            format_clock(terms.clock),
            terms.rules
        );
        status::resuming(host).inspect(|resuming| note!("{resuming}"));
        if entrants.iter().any(|entrant| entrant.local.is_none()) {
            note!("Listening on {address}");
        }
    }
}

/// `A vs B`, with a number if the two have met before.
async fn unused_name(db: &Location, [a, b]: &[String; 2]) -> Result<String> {
    let stem: String = format!("{a} vs {b}").chars().take(56).collect();
    let (mut name, mut meeting) = (stem.trim_end().to_owned(), 1);
    while stored_tournament(db, &name).await?.is_some() {
        meeting += 1;
        name = format!("{} {meeting}", stem.trim_end());
    }
    Ok(name)
}
