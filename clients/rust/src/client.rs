use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use banqi_protocol::{ErrorCode, Hello, ServerMessage, Standing};
use tokio::sync::mpsc;
use tokio::task::JoinSet;
use tokio::time::Instant;

use crate::bot::{self, Bot};
use crate::connection::{Break, Connection, with_port};
use crate::error::Error;
use crate::notice::Notice;
use crate::seating::{Seating, Step};
use crate::table::{Answer, Table, TableKey};
use crate::tls::Trust;

/// A wrong address should fail soon, but a server in mid-tournament is worth waiting for.
const FIRST_PATIENCE: Duration = Duration::from_secs(10);
const LATER_PATIENCE: Duration = Duration::from_mins(30);
/// Short, since the bot's clock may be running.
const FIRST_DELAY: Duration = Duration::from_millis(50);
const LONGEST_DELAY: Duration = Duration::from_secs(1);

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
    /// The one to try comes first.
    addresses: Vec<String>,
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
    pub fn new(address: &str, name: impl Into<String>) -> Self {
        let addresses = address.split(',').map(str::trim);
        Self {
            wants_tls: addresses
                .clone()
                .any(|address| address.starts_with("tls://")),
            addresses: addresses
                .map(|address| with_port(address.trim_start_matches("tls://")))
                .collect(),
            trust: None,
            hello: Hello::new(name),
            patience: None,
            on_notice: Box::new(|_| {}),
        }
    }

    /// Logs in with this token.
    #[must_use]
    pub fn token(mut self, token: impl Into<Option<String>>) -> Self {
        self.hello.token = token.into();
        self
    }

    /// Uses TLS, whatever the address, and believes what `trust` does.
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
    pub async fn play<B: Bot>(
        self,
        new_bot: impl Fn() -> B + Send + Sync + 'static,
    ) -> Result<Vec<Standing>, Error> {
        let new_bot = Arc::new(new_bot);
        let mut players = JoinSet::new();
        self.play_tables(|table| {
            while players.try_join_next().is_some() {}
            players.spawn(bot::play(table, Arc::clone(&new_bot)));
        })
        .await
    }

    /// Plays the tournament by handing each game to `on_table`, which must not block, and returns
    /// the final table. [`Client::play`] is simpler where it will do.
    pub async fn play_tables(
        mut self,
        mut on_table: impl FnMut(Table),
    ) -> Result<Vec<Standing>, Error> {
        if self.wants_tls && self.trust.is_none() {
            self.trust = Some(Trust::system()?);
        }
        let (to_client, mut answers) = mpsc::unbounded_channel();
        let mut seating = Seating::new(to_client);
        let mut patience = FIRST_PATIENCE;
        let mut outage: Option<(Instant, Duration)> = None;
        loop {
            self.hello.open = seating.reconnect();
            let ended =
                match Connection::open(&self.addresses[0], self.trust.as_ref(), self.hello.clone())
                    .await
                {
                    Ok((connection, welcome)) => {
                        (patience, outage) = (LATER_PATIENCE, None);
                        // The name may be entered in another by the time that it comes back.
                        self.hello.tournament = Some(welcome.tournament.clone());
                        (self.on_notice)(&Notice::Connected(welcome));
                        self.converse(connection, &mut seating, &mut answers, &mut on_table)
                            .await
                    }
                    Err(broken) => Err(broken),
                };
            let cause = match ended {
                Ok(standings) => return Ok(standings),
                Err(Break::Fatal(error)) => return Err(error),
                Err(Break::Lost(cause)) => cause,
            };
            let (since, delay) = outage.get_or_insert_with(|| {
                (self.on_notice)(&Notice::Retrying(cause.clone()));
                (Instant::now(), FIRST_DELAY)
            });
            if since.elapsed() >= self.patience.unwrap_or(patience) {
                return Err(Error::Unreachable {
                    address: self.addresses.join(", "),
                    cause,
                });
            }
            self.addresses.rotate_left(1);
            tokio::time::sleep(*delay / u32::try_from(self.addresses.len()).unwrap_or(1)).await;
            *delay = (*delay * 2).min(LONGEST_DELAY);
        }
    }

    async fn converse(
        &mut self,
        mut connection: Connection,
        seating: &mut Seating,
        answers: &mut mpsc::UnboundedReceiver<(TableKey, Answer)>,
        on_table: &mut impl FnMut(Table),
    ) -> Result<Vec<Standing>, Break> {
        loop {
            let step = tokio::select! {
                biased;
                Some((key, answer)) = answers.recv() => seating.answer(key, answer),
                message = connection.next() => match message? {
                    ServerMessage::TournamentEnd(end) => return Ok(end.standings),
                    // The game's end tells of an illegal or a late move.
                    ServerMessage::Error(error) if matches!(error.code, ErrorCode::IllegalMove | ErrorCode::NotYourTurn) => None,
                    ServerMessage::Error(error) => Some(Step::Tell(Box::new(Notice::Refused(error)))),
                    message => seating.hear(message)?,
                },
            };
            match step {
                Some(Step::Send(message)) => connection.send(&message).await?,
                Some(Step::Play(table)) => on_table(*table),
                Some(Step::Tell(notice)) => (self.on_notice)(&notice),
                None => {}
            }
        }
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
