use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use backon::{BackoffBuilder, ExponentialBackoff, ExponentialBuilder};
use banqi_protocol::{ErrorCode, ErrorReply, Hello, ServerMessage, Standing, Welcome};
use tokio::sync::mpsc;
use tokio::task::JoinSet;
use tokio::time::Instant;

use crate::bot::{self, Bot};
use crate::connection::{Connection, Disconnect, with_port};
use crate::error::Error;
use crate::in_process::{Channels, Connect};
use crate::notice::Notice;
use crate::open_games::{OpenGames, Step};
use crate::table::{Answer, Table, TableKey};
use crate::tls::Trust;

/// A wrong address should fail soon, but a server in mid-tournament is worth waiting for.
const FIRST_PATIENCE: Duration = Duration::from_secs(10);
const LATER_PATIENCE: Duration = Duration::from_mins(30);
/// The delays are short, since the bot's clock may be running.
const RETRY_DELAYS: ExponentialBuilder = ExponentialBuilder::new()
    .with_min_delay(Duration::from_millis(50))
    .with_max_delay(Duration::from_secs(1))
    .without_max_times();

/// A time during which the client cannot log in.
struct Outage {
    since: Instant,
    delays: ExponentialBackoff,
}

/// One player's connection to a tournament, kept up until the tournament ends.
///
/// ```no_run
/// # use banqi_client::{Bot, Client, Decision, Turn};
/// # struct Eager;
/// # impl Bot for Eager { fn choose(&mut self, _: &Turn) -> Decision { Decision::resign() } }
/// # async fn play() -> Result<(), banqi_client::Error> {
/// let client = Client::new("localhost:7733", "Poyo").on_notice(|notice| eprintln!("{notice}"));
/// let standings = client.play(|| Eager).await?;
/// # Ok(()) }
/// ```
pub struct Client {
    /// The server and its standbys. The address to try next comes first.
    addresses: Vec<String>,
    /// With this, the addresses are not used.
    in_process: Option<Connect>,
    wants_tls: bool,
    trust: Option<Trust>,
    hello: Hello,
    patience: Option<Duration>,
    on_notice: Box<dyn FnMut(&Notice) + Send>,
}

impl Client {
    /// A client for the player `name`. `address` is `HOST:PORT`, or `HOST` for port 7733. With
    /// `tls://` before it, the client uses TLS and trusts the authorities that the system does.
    ///
    /// Several addresses, with commas between them, are tried in turn: a server and its standbys.
    /// If one asks for TLS, all get it.
    ///
    /// ```
    /// let client = banqi_client::Client::new("tls://a.example.org, tls://b.example.org", "Poyo")
    ///     .token(std::env::var("BANQI_TOKEN").ok())
    ///     .tournament("Olympiad".to_owned())
    ///     .max_games(4);
    /// ```
    pub fn new(address: &str, name: impl Into<String>) -> Self {
        let addresses = address.split(',').map(str::trim);
        let mut hello = Hello::new(name);
        hello.features = vec![Hello::START.into()];
        Self {
            wants_tls: addresses
                .clone()
                .any(|address| address.starts_with("tls://")),
            addresses: addresses
                .map(|address| with_port(address.trim_start_matches("tls://")))
                .collect(),
            in_process: None,
            trust: None,
            hello,
            patience: None,
            on_notice: Box::new(|_| {}),
        }
    }

    /// A client for a player that runs inside the server. It is internal to banqi, and may change in
    /// any release.
    #[doc(hidden)]
    pub fn in_process(name: &str, connect: impl FnMut(Hello) -> Channels + Send + 'static) -> Self {
        Self {
            in_process: Some(Box::new(connect)),
            ..Self::new("localhost", name)
        }
    }

    /// Logs in with this token.
    #[must_use]
    pub fn token(mut self, token: impl Into<Option<String>>) -> Self {
        self.hello.token = token.into();
        self
    }

    /// Uses TLS, whatever the address, and accepts the certificates that `trust` accepts.
    #[must_use]
    pub fn tls(mut self, trust: impl Into<Option<Trust>>) -> Self {
        self.trust = trust.into();
        self
    }

    /// Names the tournament, for a player that is entered in several.
    #[must_use]
    pub fn tournament(mut self, tournament: impl Into<Option<String>>) -> Self {
        self.hello.tournament = tournament.into();
        self
    }

    /// Plays up to this many games at once, instead of one.
    #[must_use]
    pub fn max_games(mut self, games: u32) -> Self {
        self.hello.max_games = Some(games.max(1));
        self
    }

    /// Gives the code that a ladder may ask of a player that registers.
    #[must_use]
    pub fn join_code(mut self, code: impl Into<Option<String>>) -> Self {
        self.hello.join_code = code.into();
        self
    }

    /// On a ladder, meets only this player.
    #[must_use]
    pub fn opponent(mut self, name: impl Into<Option<String>>) -> Self {
        self.hello.opponent = name.into();
        self
    }

    /// On a ladder, plays this many games and then returns the top of the table with its own row.
    /// Lost connections do not change the count.
    ///
    /// ```
    /// let client = banqi_client::Client::new("localhost", "Poyo")
    ///     .token(std::env::var("BANQI_TOKEN").ok())
    ///     .opponent("greedy".to_owned())
    ///     .stop_after(20);
    /// ```
    #[must_use]
    pub fn stop_after(mut self, games: impl Into<Option<u32>>) -> Self {
        self.hello.stop_after = games.into();
        self
    }

    /// Lists these features in place of [`Hello::START`], for a player that cannot start from every
    /// position. A tournament that needs more then refuses it at once.
    #[must_use]
    pub fn features(mut self, features: &[&str]) -> Self {
        self.hello.features = features.iter().map(|&feature| feature.into()).collect();
        self
    }

    /// How long to keep trying to reach the server. By default that is 10 seconds at first, and
    /// 30 minutes once the client has been logged in.
    #[must_use]
    pub fn patience(mut self, patience: impl Into<Option<Duration>>) -> Self {
        self.patience = patience.into();
        self
    }

    /// Calls `listener` with each piece of news. It must not block.
    #[must_use]
    pub fn on_notice(mut self, listener: impl FnMut(&Notice) + Send + 'static) -> Self {
        self.on_notice = Box::new(listener);
        self
    }

    /// Plays the tournament with a bot from `new_bot` in each game, and returns the final table.
    /// It needs a tokio runtime.
    ///
    /// ```no_run
    /// # use banqi_client::{Bot, Client, Decision, Turn};
    /// # struct Eager;
    /// # impl Bot for Eager { fn choose(&mut self, _: &Turn) -> Decision { Decision::resign() } }
    /// # async fn play() -> Result<(), banqi_client::Error> {
    /// for row in Client::new("localhost", "Poyo").play(|| Eager).await? {
    ///     println!("{}. {} has {} points", row.rank, row.name, row.points);
    /// }
    /// # Ok(()) }
    /// ```
    ///
    /// # Errors
    ///
    /// Fails if the server cannot be reached within the client's [patience](Client::patience),
    /// refuses the login, fails the TLS checks, or breaks the protocol.
    pub async fn play<B: Bot>(
        self,
        new_bot: impl Fn() -> B + Send + Sync + 'static,
    ) -> Result<Vec<Standing>, Error> {
        let new_bot = Arc::new(new_bot);
        let mut players = JoinSet::new();
        self.play_tables(|table| {
            // Forget the finished games, so that the set does not grow.
            while players.try_join_next().is_some() {}
            players.spawn(bot::play(table, Arc::clone(&new_bot)));
        })
        .await
    }

    /// Plays the tournament by handing each game to `on_table`, which must not block, and returns
    /// the final table. [`Client::play`] is simpler where it will do.
    ///
    /// ```no_run
    /// # async fn play() -> Result<(), banqi_client::Error> {
    /// // This player resigns every game. See `Table` for one that plays.
    /// let client = banqi_client::Client::new("localhost", "Poyo");
    /// let standings = client.play_tables(|table| table.resign()).await?;
    /// # Ok(()) }
    /// ```
    ///
    /// # Errors
    ///
    /// Fails in the same cases as [`Client::play`].
    pub async fn play_tables(
        mut self,
        mut on_table: impl FnMut(Table),
    ) -> Result<Vec<Standing>, Error> {
        if self.wants_tls && self.trust.is_none() {
            self.trust = Some(Trust::system()?);
        }
        let (to_client, mut answers) = mpsc::unbounded_channel();
        let mut games = OpenGames::new(to_client);
        let mut patience = FIRST_PATIENCE;
        let mut outage: Option<Outage> = None;

        loop {
            self.hello.open = games.reconnect();
            let ended = match self.log_in().await {
                Ok((connection, welcome)) => {
                    patience = LATER_PATIENCE;
                    outage = None;
                    // By the next login, the player may be entered in a second tournament too.
                    self.hello.tournament = Some(welcome.tournament.clone());
                    (self.on_notice)(&Notice::Connected(welcome));
                    self.exchange_messages(connection, &mut games, &mut answers, &mut on_table)
                        .await
                }
                Err(disconnect) => Err(disconnect),
            };

            let cause = match ended {
                Ok(standings) => return Ok(standings),
                Err(Disconnect::Fatal(error)) => return Err(error),
                Err(Disconnect::Lost(cause)) => cause,
            };

            let outage = outage.get_or_insert_with(|| {
                (self.on_notice)(&Notice::Retrying(cause.clone()));
                Outage {
                    since: Instant::now(),
                    delays: RETRY_DELAYS.build(),
                }
            });
            if outage.since.elapsed() >= self.patience.unwrap_or(patience) {
                return Err(Error::Unreachable {
                    address: self.addresses.join(", "),
                    cause,
                });
            }

            // The addresses share the delay, so that each is tried as often as a lone one would be.
            self.addresses.rotate_left(1);
            let addresses = u32::try_from(self.addresses.len()).unwrap_or(1);
            tokio::time::sleep(outage.delays.next().unwrap_or_default() / addresses).await;
        }
    }

    async fn log_in(&mut self) -> Result<(Connection, Welcome), Disconnect> {
        let hello = self.hello.clone();
        let mut connection = match &mut self.in_process {
            Some(connect) => Connection::InProcess(connect(hello)),
            None => Connection::dial(&self.addresses[0], self.trust.as_ref(), hello).await?,
        };
        let welcome = connection.welcome().await?;
        Ok((connection, welcome))
    }

    /// Passes messages between the server and the tables, until the tournament or the connection
    /// ends.
    async fn exchange_messages(
        &mut self,
        mut connection: Connection,
        games: &mut OpenGames,
        answers: &mut mpsc::UnboundedReceiver<(TableKey, Answer)>,
        on_table: &mut impl FnMut(Table),
    ) -> Result<Vec<Standing>, Disconnect> {
        loop {
            let step = tokio::select! {
                biased;
                Some((key, answer)) = answers.recv() => games.answer(key, answer),
                message = connection.next() => match message? {
                    ServerMessage::TournamentEnd(end) => return Ok(end.standings),
                    ServerMessage::Error(error) => notice_of_refusal(error),
                    message => games.receive(message)?,
                },
            };

            match step {
                Some(Step::Send(message)) => connection.send(message).await?,
                Some(Step::Play(table)) => on_table(*table),
                Some(Step::Notify(notice)) => {
                    // The next login asks only for the rest.
                    if let Notice::GameEnded { .. } = *notice {
                        self.hello.stop_after =
                            self.hello.stop_after.map(|games| games.saturating_sub(1));
                    }
                    (self.on_notice)(&notice);
                }
                None => {}
            }
        }
    }
}

/// An illegal or a late move needs no notice, since the game's end tells of it.
fn notice_of_refusal(error: ErrorReply) -> Option<Step> {
    match error.code {
        ErrorCode::IllegalMove | ErrorCode::NotYourTurn => None,
        _ => Some(Step::Notify(Box::new(Notice::Refused(error)))),
    }
}

impl fmt::Debug for Client {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Client")
            .field("addresses", &self.addresses)
            .field("hello", &self.hello)
            .finish_non_exhaustive()
    }
}
