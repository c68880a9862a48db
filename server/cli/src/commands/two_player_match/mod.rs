//! `banqi match`.

mod by_player;
mod progress;
mod summary;
mod workers;

use std::net::SocketAddr;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, bail};
use banqi_bridge::{OnChange, parse_memory_cap};
use banqi_config::MOST_GAMES;
use banqi_ratings::Sprt;
use banqi_rules::TimeControl;
use banqi_runtime::{
    Ending, Plan, PortSettings, Runtime, address, default_worker_name, play_one,
    work_on_shared_match,
};
use banqi_store::Location;
use banqi_tournament::{
    Credential, Deals, Definition, Durability, Entrant, Format, Hosting, MatchScore, SharedMatch,
    Terms, TimeLimits, Tournament, check_name, parse_clock, parse_duration, parse_move_time,
    planned_games,
};
use clap::builder::RangedU64ValueParser;

use self::by_player::ByPlayer;
use self::progress::Progress;
use self::summary::Summary;
use crate::board_args::BoardArgs;
use crate::draw::counted;
use crate::engines::{LogArgs, RulesSource, advise_on_rules, plan_of_two};
use crate::output::note;
use crate::player_arg::{PlayerArg, default_names};
use crate::ports::parse_players_address;
use crate::progress::{note_resuming, print_notice};
use crate::stored::name_of_meeting;

const DEFAULT_GAMES: usize = 100;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The player that is measured: bot:KIND, "mgtp:./engine ARGS" (or another protocol), or
    /// remote:NAME
    a: PlayerArg,
    /// The player that it is measured against
    b: PlayerArg,
    /// The most games, in pairs that share a deal [default: 100, or with --sprt no limit]
    #[arg(long, value_name = "N", value_parser = up_to(MOST_GAMES))]
    games: Option<usize>,
    /// Stop once it is clear whether A's lead is nearer ELO0 or ELO1 normalized Elo
    #[arg(long, value_name = "ELO0,ELO1", allow_hyphen_values = true)]
    sprt: Option<Sprt>,
    /// Each player's time for a game, such as 90s or 10s+0.1s, or A's and B's [default: 15m]
    #[arg(long, value_name = "C[,C]", value_parser = |text: &str| ByPlayer::parse(text, parse_clock))]
    clock: Option<ByPlayer<TimeControl>>,
    /// The limit for each move, or A's and B's. Without --clock, there is no clock for the game
    #[arg(long, value_name = "T[,T]", value_parser = |text: &str| ByPlayer::parse(text, parse_move_time))]
    move_time: Option<ByPlayer<Duration>>,
    #[command(flatten)]
    board: BoardArgs,
    /// Games at once [default: the number of cores]
    #[arg(long, value_name = "N", value_parser = up_to(MOST_GAMES))]
    concurrency: Option<usize>,
    /// Make the deals and the built-in bots repeatable
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    seed: Option<i64>,
    /// The players' names, under which a remote one also logs in
    #[arg(long, value_name = "A,B", value_parser = parse_names)]
    names: Option<[String; 2]>,
    /// Name the match, so that the same command resumes it, or with other --games changes its length
    #[arg(long, value_name = "NAME", value_parser = check_name)]
    tournament: Option<String>,
    /// What is stored at once: each game, or each ply so that open games survive a crash
    #[arg(long, value_name = "game|ply", default_value = "game", value_parser = parse_durability)]
    durability: Durability,
    /// How long a player may take to get ready for a game
    #[arg(long, value_name = "TIME", default_value = "60s", value_parser = parse_duration)]
    no_show: Duration,
    /// Where a remote player connects [default: 127.0.0.1:7733]
    #[arg(long, value_name = "ADDR", value_parser = parse_players_address)]
    listen: Option<SocketAddr>,
    /// The token that a remote player must give
    #[arg(long, env = "BANQI_TOKEN", hide_env_values = true)]
    token: Option<String>,
    /// Where the engines run [default: beside a program given by path, else here]
    #[arg(long, value_name = "DIR")]
    dir: Option<PathBuf>,
    /// An engine that holds more memory than this, such as 1GiB, loses its game
    #[arg(long, value_name = "SIZE", value_parser = parse_memory_cap)]
    memory: Option<u64>,
    /// Keep each game's engines to a core of their own (Linux only)
    #[arg(long)]
    pin: bool,
    /// Work on the match together with every machine that runs the same command. It needs
    /// --tournament, and PostgreSQL as --db
    #[arg(long, requires = "tournament")]
    share: bool,
    /// This machine's name in the result of a shared match [default: its host name and process id]
    #[arg(long, value_name = "NAME", requires = "share", value_parser = check_name)]
    worker: Option<String>,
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
    let checked = |name: &str| check_name(name.trim()).map_err(|cause| cause.to_string());
    Ok([checked(a)?, checked(b)?])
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
        if self.share {
            self.check_can_share(db)?;
        }
        let definition = self.definition(db).await?;
        let hosting = self.hosting(&definition);
        // With only local players any free port will do, so that several can run side by side.
        let usual_port = if hosting.credentials.is_empty() {
            address::ANY_PORT
        } else {
            address::PLAYERS
        };
        let players = self.listen.unwrap_or(usual_port);
        if let Err(missing) = hosting.check_tokens(players) {
            bail!("{missing}; give --token");
        }

        let plan = plan_of_two(definition, hosting, &self.logs, db, OnChange::Stop)?;
        let mut has_started = false;
        let ending = if self.share {
            self.work(db, &plan, &mut has_started).await
        } else {
            self.host(db, &plan, players, &mut has_started).await
        };

        // The games so far are worth showing even if the match has failed.
        let printed = if has_started {
            self.print_summary(db, plan.name()).await
        } else {
            Ok(())
        };
        if ending? == Ending::Interrupted {
            if self.share {
                bail!(
                    "interrupted; any other workers go on, and the same command joins them again"
                );
            }
            let name = plan.name();
            bail!("interrupted; the same command with --tournament {name:?} resumes the match");
        }
        printed
    }

    async fn host(
        &self,
        db: &Location,
        plan: &Plan,
        players: SocketAddr,
        has_started: &mut bool,
    ) -> Result<Ending> {
        let ports = PortSettings::for_players(players).bind()?;
        let mut runtime = Runtime::start(db, ports, print_notice).await?;
        let stop = crate::stop::on_signal()?;

        let observe = |tournament: &Tournament, address| {
            *has_started = true;
            let stored = tournament.stored();
            self.announce(plan, &stored.definition, || {
                note_resuming(tournament);
                if !stored.hosting.credentials.is_empty() {
                    note!("Listening on {address}");
                }
            });
            let score = MatchScore::of(tournament.schedule().games());
            Progress::start(&stored.definition, score)
        };
        let ending = play_one(&mut runtime, plan, &stop, observe).await;
        runtime.close().await;
        Ok(ending?)
    }

    async fn work(&self, db: &Location, plan: &Plan, has_started: &mut bool) -> Result<Ending> {
        let stop = crate::stop::on_signal()?;
        let name = self.worker.clone().unwrap_or_else(default_worker_name);
        let observe = |found: &SharedMatch| {
            *has_started = true;
            let definition = &found.stored.definition;
            let ended = counted(found.score().games(), "game");
            self.announce(plan, definition, || {
                note!("Working as {name}, with {ended} ended")
            });
            Progress::start(definition, found.score().clone())
        };
        Ok(work_on_shared_match(db, plan, name.clone(), &stop, observe).await?)
    }

    fn check_can_share(&self, db: &Location) -> Result<()> {
        if db.path().is_some() {
            bail!("--share needs a PostgreSQL that all machines reach; give --db postgres://…");
        }
        if self.a.kind.is_remote() || self.b.kind.is_remote() {
            bail!("with --share each machine starts its own players; give a command for each");
        }
        if self.durability == Durability::Ply {
            bail!("with --share only whole pairs are stored; leave out --durability ply");
        }
        Ok(())
    }

    async fn definition(&self, db: &Location) -> Result<Definition> {
        let terms = self.terms()?;
        let dir = self.dir.as_deref();
        let players = [
            self.a.locate(dir, self.memory)?,
            self.b.locate(dir, self.memory)?,
        ];
        for file in players.iter().filter_map(|player| player.pinned.as_ref()) {
            note!(
                "Measuring {}, which must not change meanwhile",
                file.display()
            );
        }
        let names = self
            .names
            .clone()
            .unwrap_or_else(|| default_names(&players));
        let [a, b] = &names;
        if a == b {
            bail!("both players are named {a}; tell them apart with --names");
        }

        let name = match &self.tournament {
            Some(name) => name.clone(),
            None => name_of_meeting(db, a, b, |_| false).await?,
        };
        let entrant = |(index, (name, player)): (usize, (String, PlayerArg))| Entrant {
            name,
            kind: player.kind,
            time: Some(self.time_of(index)).filter(|&own| own != terms.time),
            ..Entrant::default()
        };
        let entrants = names
            .into_iter()
            .zip(players)
            .enumerate()
            .map(entrant)
            .collect();
        Ok(Definition {
            name,
            terms,
            entrants,
        })
    }

    /// A is player 0.
    fn time_of(&self, player: usize) -> TimeLimits {
        let clock = self.clock.map(|clocks| clocks.0[player]);
        let move_time = self.move_time.map(|limits| limits.0[player]);
        TimeLimits::of(clock, move_time).unwrap_or_default()
    }

    fn terms(&self) -> Result<Terms> {
        let default_games = if self.sprt.is_some() {
            MOST_GAMES
        } else {
            DEFAULT_GAMES
        };
        let pairs = self.games.unwrap_or(default_games).div_ceil(2);
        let terms = Terms {
            format: Format::Match,
            cycles: pairs.try_into().unwrap_or(u32::MAX),
            sprt: self.sprt,
            time: self.time_of(0),
            deals: Deals::Paired,
            seed: self.seed,
            durability: self.durability,
            ..self.board.terms()?
        };
        if terms.openings.len() > pairs {
            let all = terms.openings.len();
            note!(
                "Note: only the first {pairs} of {all} openings will be played; give more --games."
            );
        }
        Ok(terms)
    }

    fn hosting(&self, definition: &Definition) -> Hosting {
        let credential = Credential::of_flag(self.token.as_deref());
        let remote_players = definition
            .entrants
            .iter()
            .filter(|entrant| entrant.kind.is_remote());
        Hosting {
            concurrency: self.concurrency,
            pins_engines: self.pin,
            no_show: self.no_show,
            credentials: remote_players
                .map(|entrant| (entrant.name.clone(), credential.clone()))
                .collect(),
            ..Hosting::default()
        }
    }

    /// Says what is `stored`, and lets `tell_progress` say how far it has come.
    fn announce(&self, plan: &Plan, stored: &Definition, tell_progress: impl FnOnce()) {
        let Definition { name, terms, .. } = stored;
        let games = planned_games(stored);
        let length = match (terms.sprt, self.games) {
            (None, _) => format!("{games} games in pairs"),
            (Some(sprt), None) => format!("SPRT {sprt}"),
            (Some(sprt), Some(_)) => format!("SPRT {sprt}, at most {games} games"),
        };
        note!(
            "{name}: {length}; {}, {}",
            stored.time_in_words(),
            terms.rules
        );

        let asked = planned_games(plan.definition());
        if games > asked {
            note!("It cannot be cut to {asked} games, since it has come further than that.");
        }
        tell_progress();

        let chosen = self.board.chosen_rules();
        advise_on_rules(&plan.protocols(), terms.rules, chosen, RulesSource::Flags);
    }

    async fn print_summary(&self, db: &Location, name: &str) -> Result<()> {
        let summary = Summary::read(db, name).await?;
        if self.json {
            summary.print_json()
        } else {
            summary.print_text()
        }
    }
}
