mod listener;
mod progress;

use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};
use banqi_analysis::{Growth, Openings, View};
use banqi_client::Client;
use banqi_config::{Player, TournamentFile};
use banqi_host::{Host, Setup, check_unchanged};
use banqi_store::{Access, Fault, Store, StoreError};
use banqi_tournament::{Concurrency, TokenHash};
use tokio::net::TcpListener;
use tokio::sync::mpsc;
use tokio::task::JoinSet;

use self::progress::Progress;
use super::bot::BuiltIn;
use super::standings::{Table, hosted_games};
use super::token::new_token;
use super::{DEFAULT_FILE, analyze};
use crate::input::Filter;
use crate::output::{note, say};

const OPENING_DEPTH: usize = 2;
const OPENINGS_SHOWN: usize = 3;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The tournament file
    #[arg(default_value = DEFAULT_FILE)]
    file: PathBuf,
    /// Where players connect, such as 0.0.0.0:7733 [default: 127.0.0.1:7733, or any free port if
    /// all are built in]
    #[arg(long, value_name = "ADDR", value_parser = listener::parse_address)]
    listen: Option<SocketAddr>,
    /// Print only the table, as JSON
    #[arg(long)]
    json: bool,
}

impl Args {
    pub(crate) async fn run(self, db: &Path) -> Result<()> {
        let file = read(&self.file)?;
        let name = file.definition.name.clone();
        if is_finished(db, &file).await? {
            note!("{name} is finished. To play it anew, change its `name` or give another --db.");
        } else {
            let listener = listener::bind(self.listen, &file, &self.file).await?;
            let store = Store::open(db, Access::Serve).await?;
            let played = play(store.clone(), file, listener, self.json).await;
            // A database that has failed must not keep Ctrl-C from ending the command.
            let _ = tokio::time::timeout(Duration::from_secs(10), store.close()).await;
            played?;
        }
        print_results(db, &name, self.json).await
    }
}

fn read(path: &Path) -> Result<TournamentFile> {
    let bytes = match std::fs::read(path) {
        Err(cause) if cause.kind() == std::io::ErrorKind::NotFound => {
            bail!("{}: there is no such file; `banqi init` writes one", path.display())
        }
        read => read.with_context(|| format!("cannot read {}", path.display()))?,
    };
    TournamentFile::parse(&bytes)
        .map_err(|fault| anyhow!("{}:{}: {}", path.display(), fault.line, fault.message))
}

/// Only reads, so a finished table needs neither the port nor a writable database.
async fn is_finished(db: &Path, file: &TournamentFile) -> Result<bool> {
    let store = match Store::open(db, Access::Read).await {
        Err(StoreError { fault: Fault::Missing, .. }) => return Ok(false),
        opened => opened?,
    };
    let stored = store.tournament(Some(&file.definition.name)).await;
    store.close().await;
    let Some(stored) = stored? else { return Ok(false) };
    check_unchanged(&file.definition, &stored.definition)?;
    Ok(stored.is_finished)
}

async fn play(store: Store, file: TournamentFile, listener: TcpListener, json: bool) -> Result<()> {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let concurrency = Concurrency {
        all: file.concurrency.unwrap_or(usize::MAX),
        local: file.concurrency.unwrap_or(cores),
    };
    let address = listener.local_addr()?;
    let (mut tokens, mut bots) = (Vec::new(), Vec::new());
    for (entrant, player) in file.definition.entrants.iter().zip(&file.players) {
        tokens.push(match player {
            Player::Remote { token, .. } => token.clone(),
            Player::Bot(spec) => {
                // So that nobody else can log in under the bot's name.
                let token = new_token();
                let client =
                    Client::new(&listener::own_address(address).to_string(), &entrant.name)
                        .token(token.clone())
                        .max_games(concurrency.local.try_into().unwrap_or(u32::MAX));
                bots.push((client, BuiltIn::new(*spec, file.definition.terms.seed)));
                Some(TokenHash::of(&token))
            }
        });
    }
    let definition = file.definition.clone();
    let host =
        Host::prepare(store, Setup { definition, tokens, concurrency, no_show: file.no_show })
            .await?;
    let mut progress = Progress::start(&file.definition, &host, address, json);

    let (events, mut happened) = mpsc::unbounded_channel();
    // The host has tasks of its own, so that a slow terminal never delays a game.
    let mut tasks = JoinSet::new();
    tasks.spawn(async move { Ok(host.run(listener, events).await.map(|()| Finished::Host)?) });
    for (client, bot) in bots {
        tasks.spawn(async move {
            client.play(move || bot).await.map(|_| Finished::Bot).context("a built-in bot stopped")
        });
    }
    let mut interrupt = std::pin::pin!(tokio::signal::ctrl_c());
    let outcome = loop {
        tokio::select! {
            biased;
            Ok(()) = &mut interrupt => break Err(anyhow!("interrupted; nothing is lost, and the same command resumes the tournament")),
            Some(event) = happened.recv() => if let Err(unprintable) = progress.show(&event) {
                break Err(unprintable);
            },
            Some(joined) = tasks.join_next() => match joined.map_err(anyhow::Error::from).flatten() {
                Ok(Finished::Bot) => {}
                Ok(Finished::Host) => break Ok(()),
                Err(error) => break Err(error),
            },
        }
    };
    tasks.shutdown().await;
    outcome
}

enum Finished {
    Host,
    Bot,
}

async fn print_results(db: &Path, name: &str, json: bool) -> Result<()> {
    let store = Store::open(db, Access::Read).await?;
    let tournament = store
        .tournament(Some(name))
        .await?
        .context("the tournament is no longer in the database")?;
    let mut table = Table::of_hosted(&tournament);
    let mut openings = Openings::new(View::Decisions, true, OPENING_DEPTH);
    let mut games = hosted_games(store, &tournament, Filter::default());
    while let Some(found) = games.next().await? {
        table.add(&found.record);
        openings.add(&found.record);
    }
    games.finish().await?;
    if json {
        return table.print(true);
    }
    say!("")?;
    table.print(false)?;
    say!("")?;
    analyze::print(&openings.grow(Growth::Pruned), OPENINGS_SHOWN, true)
}
