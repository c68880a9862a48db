//! Running a server together with the players that it starts.

pub(crate) mod listener;
pub(crate) mod status;

use std::net::SocketAddr;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result};
use banqi_bots::BotSpec;
use banqi_bridge::{Bridge, Engine, Logs, Pin, Protocol, Report};
use banqi_client::Client;
use banqi_host::{Event, Host, Setup};
use banqi_store::{Access, Store};
use banqi_tournament::{Concurrency, Definition, TokenHash};
use tokio::net::TcpListener;
use tokio::sync::mpsc;
use tokio::task::JoinSet;

use crate::built_in::BuiltIn;

/// How long the local players may take to hear of the end and complete their logs.
const WINDING_UP: Duration = Duration::from_secs(5);
/// A database that has failed must not keep Ctrl-C from ending the command.
const CLOSING: Duration = Duration::from_secs(10);

/// How an entrant comes to the board.
pub(crate) enum Contestant {
    Remote(Option<TokenHash>),
    Bot(BotSpec),
    Engine(Box<Engine>, Option<Pin>),
}

pub(crate) struct Plan<'a> {
    pub(crate) definition: &'a Definition,
    /// One for each entrant.
    pub(crate) contestants: Vec<Contestant>,
    pub(crate) concurrency: Option<usize>,
    pub(crate) no_show: Duration,
    pub(crate) db: &'a Path,
    pub(crate) logs: &'a Path,
}

/// Whatever shows a tournament's progress.
pub(crate) trait Display {
    fn event(&mut self, event: &Event) -> Result<()>;
    fn report(&mut self, report: &Report);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ending {
    Finished,
    Interrupted,
}

enum LocalPlayer {
    Bot(BuiltIn),
    Engine(Box<Bridge>),
}

pub(crate) fn new_token() -> String {
    hex::encode(rand::random::<[u8; 20]>())
}

impl Contestant {
    /// Those of the engines among `contestants`.
    pub(crate) fn protocols(contestants: &[Self]) -> Vec<Protocol> {
        let protocol = |contestant: &Self| match contestant {
            Self::Engine(engine, _) => Some(engine.protocol()),
            _ => None,
        };
        contestants.iter().filter_map(protocol).collect()
    }
}

impl Plan<'_> {
    /// Plays until the end or a Ctrl-C. `display` is called once the tournament is stored.
    pub(crate) async fn play<D: Display>(
        self,
        listener: TcpListener,
        display: impl FnOnce(&Host, SocketAddr) -> D,
    ) -> Result<Ending> {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let concurrency = Concurrency {
            all: self.concurrency.unwrap_or(usize::MAX),
            local: self.concurrency.unwrap_or(cores),
        };
        let (address, db) = (listener.local_addr()?, self.db);
        let (setup, players) = self.seat(concurrency, listener::own_address(address))?;
        let store = Store::open(db, Access::Serve).await?;
        let played = async {
            let host = Host::prepare(store.clone(), setup).await?;
            let display = display(&host, address);
            run(host, listener, players, display).await
        };
        let ending = played.await;
        let _ = tokio::time::timeout(CLOSING, store.close()).await;
        ending
    }

    fn seat(
        self,
        concurrency: Concurrency,
        address: SocketAddr,
    ) -> Result<(Setup, Vec<(Client, LocalPlayer)>)> {
        let definition = self.definition.clone();
        let games = concurrency.local.try_into().unwrap_or(u32::MAX);
        let (mut tokens, mut players) = (Vec::new(), Vec::new());
        for (entrant, contestant) in definition.entrants.iter().zip(self.contestants) {
            let player = match contestant {
                Contestant::Remote(token) => {
                    tokens.push(token);
                    continue;
                }
                Contestant::Bot(spec) => {
                    LocalPlayer::Bot(BuiltIn::new(spec, definition.terms.seed))
                }
                Contestant::Engine(engine, pin) => LocalPlayer::Engine(Box::new(Bridge {
                    player: entrant.name.clone(),
                    engine: engine.away_from(self.db),
                    logs: Logs::create(self.logs, &definition.name, &entrant.name)?,
                    games,
                    pin,
                    // A test would take a broken opponent for a gain.
                    must_move: definition.terms.sprt.is_some(),
                })),
            };
            // So that nobody else can log in under a local player's name.
            let token = new_token();
            tokens.push(Some(TokenHash::of(&token)));
            let client = Client::new(&address.to_string(), &entrant.name);
            players.push((client.token(token).max_games(games), player));
        }
        Ok((Setup { definition, tokens, concurrency, no_show: self.no_show }, players))
    }
}

async fn run(
    host: Host,
    listener: TcpListener,
    players: Vec<(Client, LocalPlayer)>,
    mut display: impl Display,
) -> Result<Ending> {
    let (events, mut happened) = mpsc::unbounded_channel();
    let (reports, mut reported) = mpsc::unbounded_channel();
    // These have tasks of their own, so that a slow terminal never delays a game.
    let (mut server, mut clients) = (JoinSet::new(), JoinSet::new());
    server.spawn(host.run(listener, events));
    for (client, player) in players {
        clients.spawn(player.play(client, reports.clone()));
    }
    let watch = async {
        loop {
            tokio::select! {
                biased;
                Some(event) = happened.recv() => display.event(&event)?,
                Some(report) = reported.recv() => display.report(&report),
                Some(hosted) = server.join_next() => break hosted??,
                Some(played) = clients.join_next() => played??,
            }
        }
        let wound_up = async { while clients.join_next().await.is_some() {} };
        let _ = tokio::time::timeout(WINDING_UP, wound_up).await;
        Ok(Ending::Finished)
    };
    let ending = tokio::select! {
        biased;
        Ok(()) = tokio::signal::ctrl_c() => Ok(Ending::Interrupted),
        ending = watch => ending,
    };
    // The server first, so that no game is decided by the players' going.
    server.shutdown().await;
    clients.shutdown().await;
    while let Ok(report) = reported.try_recv() {
        display.report(&report);
    }
    ending
}

impl LocalPlayer {
    async fn play(self, client: Client, reports: mpsc::UnboundedSender<Report>) -> Result<()> {
        match self {
            Self::Bot(bot) => client.play(move || bot).await.context("a built-in bot stopped")?,
            Self::Engine(bridge) => bridge.play(client, reports).await?,
        };
        Ok(())
    }
}
