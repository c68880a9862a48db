mod progress;

use std::net::SocketAddr;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use banqi_analysis::{Growth, Openings, View};
use banqi_bridge::Engine;
use banqi_config::{Player, TournamentFile};
use banqi_host::check_unchanged;

use self::progress::Progress;
use super::standings::{Table, hosted_games, open_hosted, stored_tournament};
use super::{DEFAULT_FILE, analyze};
use crate::engines::{LogArgs, RulesSource, advise_on_rules};
use crate::hosting::{Contestant, Ending, Plan, listener};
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
    /// banqi starts them all]
    #[arg(long, value_name = "ADDR", value_parser = listener::parse_address)]
    listen: Option<SocketAddr>,
    #[command(flatten)]
    logs: LogArgs,
    /// Print only the table, as JSON
    #[arg(long)]
    json: bool,
}

impl Args {
    pub(crate) async fn run(self, db: &Path) -> Result<()> {
        let file = read(&self.file)?;
        let name = &file.definition.name;
        let stored = stored_tournament(db, name).await?;
        if let Some(stored) = &stored {
            check_unchanged(&file.definition, &stored.definition)?;
        }
        if stored.is_some_and(|stored| stored.is_finished) {
            note!("{name} is finished. To play it anew, change its `name` or give another --db.");
        } else if self.play(&file, db).await? == Ending::Interrupted {
            bail!("interrupted; nothing is lost, and the same command resumes the tournament");
        }
        print_results(db, name, self.json).await
    }

    async fn play(&self, file: &TournamentFile, db: &Path) -> Result<Ending> {
        let TournamentFile { ref definition, ref players, concurrency, no_show, chosen } = *file;
        let contestants = players.iter().map(|player| self.contestant(player));
        let contestants: Vec<_> = contestants.collect::<Result<_>>()?;
        let address = listener::address_for(self.listen, &contestants);
        if let Some(open) = listener::unprotected(address, &contestants)
            && let Player::Remote { line, .. } = players[open]
        {
            bail!(
                "{}:{line}: {} has no token, so anyone who can reach {address} could play under \
                 that name; add the line that `banqi token` prints",
                self.file.display(),
                definition.entrants[open].name
            );
        }
        let listener = listener::bind(address).await?;
        let protocols = Contestant::protocols(&contestants);
        advise_on_rules(&protocols, definition.terms.rules, chosen, RulesSource::File);
        let logs = &self.logs.folder;
        Plan { definition, contestants, concurrency, no_show, db, logs }
            .play(listener, |host, address| Progress::start(definition, host, address, self.json))
            .await
    }

    fn contestant(&self, player: &Player) -> Result<Contestant> {
        Ok(match player {
            Player::Remote { token, .. } => Contestant::Remote(token.clone()),
            Player::Bot(spec) => Contestant::Bot(*spec),
            Player::Engine { protocol, command, dir, line } => {
                let base = self.file.parent().unwrap_or(Path::new("."));
                let engine = Engine::locate(*protocol, command, base, dir.as_deref())
                    .with_context(|| format!("{}:{line}", self.file.display()))?;
                Contestant::Engine(Box::new(engine), None)
            }
        })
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

async fn print_results(db: &Path, name: &str, json: bool) -> Result<()> {
    let (store, tournament) = open_hosted(db, name).await?;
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
