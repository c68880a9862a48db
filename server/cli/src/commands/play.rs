//! `banqi play`.

use std::io::IsTerminal;
use std::net::SocketAddr;
use std::path::PathBuf;
use std::sync::Once;
use std::time::Duration;

use anyhow::{Result, bail};
use banqi_bridge::{OnChange, Report};
use banqi_config::new_token;
use banqi_host::Event;
use banqi_rules::{Seat, TimeControl};
use banqi_runtime::{
    CASUAL_CLOCK, HttpPort, Notice, Observer, Plan, PortSettings, Runtime, address, admin_token,
};
use banqi_store::Location;
use banqi_tournament::{
    Credential, Definition, Entrant, Format, Hosting, PlayerKind, StoredTournament, Terms,
    TimeLimits, Tournament, check_continues, check_name, parse_clock, parse_move_time,
};

use crate::board_args::BoardArgs;
use crate::draw::{self, counted};
use crate::engines::{EngineNews, LogArgs, RulesSource, advise_on_rules, plan_of_two};
use crate::output::{note, say};
use crate::player_arg::PlayerArg;
use crate::ports::{parse_http_address, parse_players_address};
use crate::stored::name_of_meeting;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Your opponent: bot:KIND, "mgtp:./engine ARGS" (or another protocol), or remote:NAME
    #[arg(value_name = "PLAYER", default_value = "bot:alphabeta")]
    opponent: PlayerArg,
    /// Each player's time for a game, such as 5m or 3m+2s [default: 10m+5s]
    #[arg(long, value_name = "C", value_parser = parse_clock)]
    clock: Option<TimeControl>,
    /// A limit for each of your opponent's moves
    #[arg(long, value_name = "T", value_parser = parse_move_time)]
    move_time: Option<Duration>,
    #[command(flatten)]
    board: BoardArgs,
    /// Your name in the records
    #[arg(long, default_value = "You", value_parser = check_name)]
    name: String,
    /// Where the game is served; 0.0.0.0 lets a phone on your network in [default: 127.0.0.1:7780,
    /// or any free port]
    #[arg(long, value_name = "ADDR", value_parser = parse_http_address)]
    http: Option<SocketAddr>,
    /// Only print the address, and open no browser
    #[arg(long)]
    no_open: bool,
    /// Where a remote opponent connects [default: 127.0.0.1:7733]
    #[arg(long, value_name = "ADDR", value_parser = parse_players_address)]
    listen: Option<SocketAddr>,
    /// The token that a remote opponent must give
    #[arg(long, env = "BANQI_TOKEN", hide_env_values = true)]
    token: Option<String>,
    /// Where an engine runs [default: beside a program given by path, else here]
    #[arg(long, value_name = "DIR")]
    dir: Option<PathBuf>,
    #[command(flatten)]
    logs: LogArgs,
}

impl Args {
    pub(crate) async fn run(self, db: &Location) -> Result<()> {
        let is_remote = self.opponent.kind.is_remote();
        let usual_port = if is_remote {
            address::PLAYERS
        } else {
            address::ANY_PORT
        };
        let players = self.listen.unwrap_or(usual_port);
        let plan = self.plan(db, players).await?;

        let ports = PortSettings {
            players,
            http: self.http.map_or(HttpPort::AnyFree, HttpPort::At),
            tls: None,
            token_file: admin_token::default_path(db),
        };
        let notify = if self.no_open || !has_desktop() {
            print_link
        } else {
            open_link
        };
        let mut runtime = Runtime::start(db, ports.bind()?, notify).await?;
        let stop = crate::stop::on_signal()?;

        let observe = |tournament: &Tournament, address| {
            let definition = &tournament.stored().definition;
            let rules = definition.terms.rules;
            note!(
                "{}: {}, {rules}. Ctrl-C stops.",
                definition.name,
                definition.time_in_words()
            );
            advise_on_rules(
                &plan.protocols(),
                rules,
                self.board.chosen_rules(),
                RulesSource::Flags,
            );
            if is_remote {
                note!("Listening on {address}");
            }
            Results::default()
        };
        let ended = banqi_runtime::play_one(&mut runtime, &plan, &stop, observe).await;
        runtime.close().await;

        ended?;
        note!("Stopped. The same command goes on with any open game.");
        Ok(())
    }

    async fn plan(&self, db: &Location, players: SocketAddr) -> Result<Plan> {
        let mut definition = self.definition()?;
        let [you, opponent] = [0, 1].map(|place| definition.entrants[place].name.clone());
        let may_go_on = |earlier: &StoredTournament| {
            let is_same = |now: &Entrant| {
                let then = earlier.definition.entrant(&now.name);
                then.is_some_and(|then| then.plays_as(now) && !then.is_withdrawn)
            };
            !earlier.state.is_finished
                && definition.entrants.iter().all(is_same)
                && check_continues(&definition, &earlier.definition).is_ok()
        };
        definition.name = name_of_meeting(db, &you, &opponent, may_go_on).await?;

        let mut hosting = Hosting::default();
        hosting
            .credentials
            .insert(you, Credential::for_link(new_token()));
        if self.opponent.kind.is_remote() {
            hosting
                .credentials
                .insert(opponent, Credential::of_flag(self.token.as_deref()));
        }
        if let Err(missing) = hosting.check_tokens(players) {
            bail!("{missing}; give --token");
        }

        Ok(plan_of_two(
            definition,
            hosting,
            &self.logs,
            db,
            OnChange::Report,
        )?)
    }

    /// The definition, as yet without a name.
    fn definition(&self) -> Result<Definition> {
        let opponent = self.opponent.locate(self.dir.as_deref(), None)?;
        let clock = self.clock.unwrap_or(CASUAL_CLOCK);
        let you = Entrant {
            name: self.name.clone(),
            kind: PlayerKind::Human,
            ..Entrant::default()
        };
        let opponent = Entrant {
            name: check_name(&opponent.name).unwrap_or_else(|_| "opponent".into()),
            kind: opponent.kind,
            time: self.move_time.map(|limit| TimeLimits::Both(clock, limit)),
            ..Entrant::default()
        };
        Ok(Definition {
            name: String::new(),
            terms: Terms {
                format: Format::Casual,
                time: TimeLimits::Clock(clock),
                ..self.board.terms()?
            },
            entrants: vec![you, opponent],
        })
    }
}

/// Without one, a browser for the terminal could take the terminal over.
fn has_desktop() -> bool {
    let is_set = |variable| std::env::var_os(variable).is_some();
    let has_display = cfg!(any(windows, target_os = "macos")) && !is_set("SSH_CONNECTION")
        || is_set("DISPLAY")
        || is_set("WAYLAND_DISPLAY");
    has_display && std::io::stdout().is_terminal()
}

fn print_link(notice: Notice) {
    match notice {
        // An output that cannot be written must not stop the game.
        Notice::Link { url, .. } => drop(say!("Play at {url}")),
        Notice::ServingHttp { .. } => {}
        other => note!("{other}"),
    }
}

fn open_link(notice: Notice) {
    static OPENED: Once = Once::new();
    print_link(notice);
    if let Notice::Link { url, .. } = notice {
        // The address has been printed, so a failure needs no word.
        OPENED.call_once(|| drop(open::that_detached(url)));
    }
}

#[derive(Default)]
struct Results(EngineNews);

impl Observer for Results {
    fn event(&mut self, event: &Event) {
        if let Event::GameEnded { record, .. } = event {
            note!(
                "Game {}: {} {} {}, {}, {}",
                record.id.map_or(0, |id| id.0),
                draw::player(record, Seat::First),
                record.result,
                draw::player(record, Seat::Second),
                draw::reason(record),
                counted(record.plies.len(), "ply"),
            );
        }
    }

    fn report(&mut self, report: &Report) {
        self.0.tell(report);
    }
}
