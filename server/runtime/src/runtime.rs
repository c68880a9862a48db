//! A server with its database and its ports.

use std::net::SocketAddr;
use std::time::Duration;

use banqi_host::{Listener, Server};
use banqi_store::{Access, Location, Store};
use banqi_tournament::{Registration, StoredTournament, TokenHash};
use banqi_web::{Audience, Creation, Website};
use tokio::sync::mpsc;
use tokio::task::JoinSet;
use tokio_util::sync::CancellationToken;

use crate::address::{Bound, seen_from_here};
use crate::admin_token;
use crate::error::RuntimeError;
use crate::hosted::HostedTournament;
use crate::notice::Notice;
use crate::outage::{Outage, Patience};
use crate::plan::Plan;
use crate::ports::{HttpPort, PortSettings, Ports};

/// A database that has failed must not keep Ctrl-C from ending the command.
const LONGEST_CLOSING: Duration = Duration::from_secs(5);

#[derive(Debug)]
pub struct Runtime {
    pub(crate) server: Server,
    pub(crate) store: Store,
    pub(crate) notify: fn(Notice),
    /// The ports wait here until their connections are taken.
    unopened_ports: Option<Ports>,
    port_settings: PortSettings,
    audience: Audience,
    closing: CancellationToken,
    tasks: JoinSet<()>,
}

impl Runtime {
    /// Opens the database. `notify` is told whatever concerns the server as a whole.
    pub async fn start(
        db: &Location,
        ports: Ports,
        notify: fn(Notice),
    ) -> Result<Self, RuntimeError> {
        let store = Store::open(db, Access::Serve).await?;
        Ok(Self::new(store, ports, notify))
    }

    fn new(store: Store, ports: Ports, notify: fn(Notice)) -> Self {
        Self {
            server: Server::new(store.clone(), ports.players.address),
            store,
            notify,
            port_settings: ports.settings.clone(),
            unopened_ports: Some(ports),
            audience: Audience::default(),
            closing: CancellationToken::new(),
            tasks: JoinSet::new(),
        }
    }

    /// Where remote players connect.
    pub(crate) const fn address(&self) -> SocketAddr {
        self.port_settings.players
    }

    /// Tells where each of the tournament's people plays.
    pub(crate) fn announce_links(&self, tournament: &StoredTournament) {
        let HttpPort::At(address) = self.port_settings.http else {
            return;
        };
        let scheme = if self.port_settings.tls.is_some() {
            "https"
        } else {
            "http"
        };
        let site = format!("{scheme}://{}", seen_from_here(address));
        if tournament.hosting.registration == Registration::Visitors {
            return (self.notify)(Notice::Visitors(&format!("{site}/play")));
        }

        for (player, path) in banqi_web::play_links(tournament) {
            (self.notify)(Notice::Link {
                tournament: &tournament.definition.name,
                url: &format!("{site}/{path}"),
                player,
            });
        }
    }

    /// Stores the tournament or takes it up, and lets its players in.
    pub(crate) async fn prepare(&self, plan: Plan) -> Result<HostedTournament, RuntimeError> {
        let (setup, local_logins) = plan.into_setup(&self.server);
        let prepared = self.server.prepare(setup).await?;
        Ok(HostedTournament {
            prepared,
            local_logins,
        })
    }

    /// Starts taking connections, unless it has already. New tournaments that come over HTTP go to
    /// `creations`, and are refused without it.
    ///
    /// Prepare the tournaments first, or a returning player would be turned away for good.
    pub async fn open_ports(
        &mut self,
        creations: Option<mpsc::UnboundedSender<Creation>>,
    ) -> Result<(), RuntimeError> {
        let Some(ports) = self.unopened_ports.take() else {
            return Ok(());
        };
        if let Some(http) = ports.http {
            self.serve_http(http, creations).await?;
        }

        let tls = self.port_settings.tls.clone();
        let listener = Listener::new(ports.players.listener, tls, Server::MOST_STRANGERS);
        let server = self.server.clone();
        self.tasks
            .spawn(server.serve_players(listener, self.closing.clone()));
        Ok(())
    }

    async fn serve_http(
        &mut self,
        port: Bound,
        creations: Option<mpsc::UnboundedSender<Creation>>,
    ) -> Result<(), RuntimeError> {
        let PortSettings {
            players,
            tls,
            token_file,
            ..
        } = &self.port_settings;
        let has_tls = tls.is_some();
        let site = Website {
            server: self.server.clone(),
            admin_token: TokenHash::of(&admin_token::read_or_make(token_file)?),
            reader: Store::open(self.store.location(), Access::Read).await?,
            // Only `serve` takes new tournaments, and only it stays up for those who study.
            prepares_explorer: creations.is_some(),
            audience: self.audience.clone(),
            creations,
            players_port: (*players, has_tls),
        };
        (self.notify)(Notice::ServingHttp {
            address: port.address,
            has_tls,
            token_file,
        });

        let listener = Listener::new(port.listener, tls.clone(), banqi_web::MOST_CONNECTIONS);
        let closing = self.closing.clone();
        self.tasks.spawn_blocking(|| {
            if let Err(cause) = site.serve(listener, closing) {
                tracing::error!("cannot serve HTTP: {cause}");
            }
        });
        Ok(())
    }

    /// Keeps this server's leases alive. The token that it returns is cancelled when they are lost,
    /// or when `stop` is.
    pub(crate) fn hold_leases(&mut self, stop: &CancellationToken) -> CancellationToken {
        let stop_hosting = stop.child_token();
        let cancel_on_exit = stop_hosting.clone().drop_guard();
        let store = self.store.clone();
        let closing = self.closing.clone();
        self.tasks.spawn(async move {
            let _cancel_on_exit = cancel_on_exit;
            closing.run_until_cancelled(store.monitor()).await;
        });
        stop_hosting
    }

    /// If the leases are lost, closes every connection, and starts anew on the same ports once the
    /// database can be used again. It returns whether it did.
    ///
    /// Nothing of the old server is kept, so nothing stale can be written.
    ///
    /// # Errors
    /// Fails with the cause of the loss if that is not to be waited out.
    pub(crate) async fn restart_if_leases_are_lost(
        &mut self,
        patience: Patience,
        stop: &CancellationToken,
    ) -> Result<bool, RuntimeError> {
        let Some(cause) = self.store.cause_of_end().await else {
            return Ok(false);
        };
        self.close().await;

        let outage = Outage {
            cause,
            patience,
            ports: &self.port_settings,
            notify: self.notify,
        };
        let Some(store) = outage.wait_out(stop).await? else {
            return Ok(false);
        };
        let ports = self.port_settings.clone().bind()?;
        *self = Self::new(store, ports, self.notify);
        Ok(true)
    }

    /// Keeps the pages up a little longer if any is open, so that it gets the last table.
    pub async fn wait_for_spectators(&self, stop: &CancellationToken) {
        stop.run_until_cancelled(self.audience.linger()).await;
    }

    /// Closes the ports and the database, and gives up the leases.
    pub async fn close(&mut self) {
        self.closing.cancel();
        self.unopened_ports = None;
        self.store.leases().release().await;
        // This has no time limit, since it may be the only copy of the games.
        self.store.rescue().await;

        let tasks = std::mem::take(&mut self.tasks);
        let closed = async { tokio::join!(tasks.join_all(), self.store.close()) };
        let _ = tokio::time::timeout(LONGEST_CLOSING, closed).await;
    }
}
