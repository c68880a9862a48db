//! Running a server together with the players that it starts.

pub(crate) mod admin_token;
pub(crate) mod doors;
mod local;
mod plan;
mod standby;
pub(crate) mod status;
mod wanted;

use std::net::SocketAddr;
use std::time::Duration;

use anyhow::Result;
use banqi_bridge::Report;
use banqi_host::{AtTheEnd, Event, Gate, Host, Server, Setup};
use banqi_store::{Access, Location, Store};
use banqi_tournament::{Concurrency, TokenHash};
use banqi_web::{Creation, Website};
use tokio::net::TcpListener;
use tokio::sync::mpsc;
use tokio::task::JoinSet;
use tokio_util::sync::CancellationToken;

use self::doors::{Doors, Ports};
pub(crate) use self::local::LocalPlayer;
use self::local::Login;
pub(crate) use self::plan::Plan;
use self::standby::Candidacy;
pub(crate) use self::standby::may_pass;
pub(crate) use self::wanted::Wanted;
use crate::output::note;

/// How long the local players may take to hear of the end and complete their logs.
const WINDING_UP: Duration = Duration::from_secs(5);
/// A database that has failed must not keep Ctrl-C from ending the command.
const CLOSING: Duration = Duration::from_secs(5);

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

pub(crate) fn new_token() -> String {
    hex::encode(rand::random::<[u8; 20]>())
}

/// A server with its database and its ports.
pub(crate) struct Venue {
    pub(crate) server: Server,
    pub(crate) store: Store,
    /// Where remote players connect.
    pub(crate) address: SocketAddr,
    /// Where the players that banqi starts connect, without TLS.
    own_address: SocketAddr,
    /// Until they are opened.
    gates: Vec<Gate>,
    doors: Option<(TcpListener, Option<banqi_host::Tls>, std::path::PathBuf)>,
    ports: Ports,
    closing: CancellationToken,
    tasks: JoinSet<()>,
}

/// A stored tournament, and the players that banqi starts for it.
pub(crate) struct Hosted {
    pub(crate) host: Host,
    logins: Vec<Login>,
}

impl Venue {
    pub(crate) async fn new(db: &Location, doors: Doors) -> Result<Self> {
        Self::with_store(Store::open(db, Access::Serve).await?, doors)
    }

    fn with_store(store: Store, doors: Doors) -> Result<Self> {
        let ports = doors.ports()?;
        let Doors {
            players,
            http,
            tls,
            token_file,
        } = doors;
        let address = players.local_addr()?;
        let mut gates = vec![Gate::new(players, tls.clone(), Server::MOST_STRANGERS)];
        let mut own_address = doors::own_address(address);
        if tls.is_some() {
            let plain = doors::bind(doors::ANY_PORT, "--listen")?;
            own_address = plain.local_addr()?;
            gates.push(Gate::new(plain, None, Server::MOST_STRANGERS));
        }
        Ok(Self {
            server: Server::new(store.clone(), !address.ip().is_loopback()),
            doors: http.map(|http| (http, tls, token_file)),
            closing: CancellationToken::new(),
            tasks: JoinSet::new(),
            store,
            address,
            own_address,
            gates,
            ports,
        })
    }

    pub(crate) async fn prepare(
        &self,
        Plan {
            definition,
            hosting,
            locals,
        }: Plan,
    ) -> Result<Hosted> {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let (all, local) = (
            hosting.concurrency.unwrap_or(usize::MAX),
            hosting.concurrency.unwrap_or(cores),
        );
        let games = local.try_into().unwrap_or(u32::MAX);
        // Each has a token, so that nobody else can log in under its name.
        let login = |(name, player)| Login {
            address: self.own_address,
            tournament: definition.name.clone(),
            token: new_token(),
            name,
            games,
            player,
        };
        let logins: Vec<_> = locals.into_iter().map(login).collect();
        let local_tokens = logins
            .iter()
            .map(|login| (login.name.clone(), TokenHash::of(&login.token)))
            .collect();
        let setup = Setup {
            definition,
            hosting,
            concurrency: Concurrency { all, local },
            local_tokens,
        };
        Ok(Hosted {
            host: self.server.prepare(setup).await?,
            logins,
        })
    }

    /// Starts taking connections. Before its tournament is prepared, a returning player would be
    /// turned away for good.
    pub(crate) async fn open(&mut self, creations: Option<mpsc::Sender<Creation>>) -> Result<()> {
        if let Some((listener, tls, token_file)) = self.doors.take() {
            let admin_token = TokenHash::of(&admin_token::read_or_make(&token_file)?);
            let (address, scheme) = (
                listener.local_addr()?,
                if tls.is_some() { "https" } else { "http" },
            );
            note!(
                "Serving {scheme}://{address}; the admin token is in {}",
                token_file.display()
            );
            let players_port = (self.address, tls.is_some());
            let (gate, closing) = (
                Gate::new(listener, tls, banqi_web::MOST_CONNECTIONS),
                self.closing.clone(),
            );
            let reader = Store::open(self.store.location(), Access::Read).await?;
            let site = Website {
                server: self.server.clone(),
                reader,
                admin_token,
                creations,
                players_port,
            };
            self.tasks.spawn_blocking(|| {
                if let Err(cause) = site.serve(gate, closing) {
                    tracing::error!("cannot serve HTTP: {cause}");
                }
            });
        }
        for gate in self.gates.drain(..) {
            self.tasks
                .spawn(self.server.clone().admit(gate, self.closing.clone()));
        }
        Ok(())
    }

    /// Hosts one tournament until it ends or `stop` is cancelled. The ports stay open.
    pub(crate) async fn play<D: Display>(
        &mut self,
        plan: Plan,
        stop: &CancellationToken,
        mut display: impl FnMut(&Host, SocketAddr) -> D,
    ) -> Result<Ending> {
        loop {
            let tenure = self.tenure(stop);
            let played = async {
                let mut candidacy = Candidacy::new(&plan.definition.name);
                let Some(won) = tenure
                    .run_until_cancelled(Box::pin(candidacy.wait(self, &plan)))
                    .await
                else {
                    return Ok(Ending::Interrupted);
                };
                won?;
                let hosted = self.prepare(plan.clone()).await?;
                self.open(None).await?;
                let display = display(&hosted.host, self.address);
                hosted.play(AtTheEnd::Stop, display, tenure).await
            };
            let ending = played.await;
            if matches!(ending, Ok(Ending::Finished)) || !self.starts_anew(stop).await? {
                return ending;
            }
        }
    }

    pub(crate) async fn close(&mut self) {
        self.closing.cancel();
        (self.gates, self.doors) = (Vec::new(), None);
        self.store.leases().release().await;
        let closed = async {
            tokio::join!(
                std::mem::take(&mut self.tasks).join_all(),
                self.store.close()
            )
        };
        let _ = tokio::time::timeout(CLOSING, closed).await;
    }
}

impl Hosted {
    pub(crate) async fn play(
        self,
        at_the_end: AtTheEnd,
        mut display: impl Display,
        stop: CancellationToken,
    ) -> Result<Ending> {
        let (events, mut happened) = mpsc::unbounded_channel();
        let (reports, mut reported) = mpsc::unbounded_channel();
        // These have tasks of their own, so that a slow terminal never delays a game.
        let (mut lobby, mut clients) = (JoinSet::new(), JoinSet::new());
        lobby.spawn(self.host.run(at_the_end, events));
        let watch = async {
            loop {
                tokio::select! {
                    biased;
                    Some(event) = happened.recv() => {
                        if let Event::Opened = event {
                            clients.shutdown().await;
                            for login in &self.logins {
                                clients.spawn(login.clone().play(reports.clone()));
                            }
                        }
                        display.event(&event)?;
                    }
                    Some(report) = reported.recv() => display.report(&report),
                    Some(hosted) = lobby.join_next() => break hosted??,
                    Some(played) = clients.join_next() => played??,
                }
            }
            let wound_up = async { while clients.join_next().await.is_some() {} };
            let _ = tokio::time::timeout(WINDING_UP, wound_up).await;
            Ok(Ending::Finished)
        };
        let ending = stop
            .run_until_cancelled(watch)
            .await
            .unwrap_or(Ok(Ending::Interrupted));
        // The lobby first, so that no game is decided by the players' going.
        lobby.shutdown().await;
        clients.shutdown().await;
        while let Ok(report) = reported.try_recv() {
            display.report(&report);
        }
        ending
    }
}
