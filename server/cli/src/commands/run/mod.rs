mod progress;

use std::io::IsTerminal;
use std::path::PathBuf;

use anyhow::{Result, bail};
use banqi_analysis::openings::{Corpus, Growth, Lens, View};
use banqi_config::TournamentFile;
use banqi_host::{TableJson, check_unchanged};
use banqi_source::GameQuery;
use banqi_store::Location;
use banqi_tournament::Results;

use self::progress::Progress;
use super::DEFAULT_FILE;
use super::standings::{self, hosted_games, open_hosted, stored_tournament};
use crate::draw::{counted, openings};
use crate::engines::LogArgs;
use crate::hosting::doors::{self, DefaultHttp, DoorArgs};
use crate::hosting::{Ending, Plan, Venue};
use crate::output::{note, print_json, say};

const OPENING_DEPTH: usize = 2;
const OPENINGS_SHOWN: usize = 3;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The tournament file
    #[arg(default_value = DEFAULT_FILE)]
    file: PathBuf,
    #[command(flatten)]
    logs: LogArgs,
    /// Print only the table, as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    doors: DoorArgs,
}

impl Args {
    pub(crate) async fn run(self, db: &Location) -> Result<()> {
        let file = Plan::read_file(&self.file)?;
        let name = file.definition.name.clone();
        let stored = stored_tournament(db, &name).await?;
        if let Some(stored) = &stored {
            check_unchanged(&file.definition, &stored.definition)?;
        }
        let has_added = stored
            .as_ref()
            .is_some_and(|stored| !stored.hosting.keys.is_empty());
        let is_finished = stored.is_some_and(|stored| stored.course.is_finished);
        // A script expects the command to end; a person may still be looking at the pages.
        let lingers = self.doors.http.is_some() && !self.json && std::io::stdout().is_terminal();
        if is_finished {
            note!("{name} is finished. To play it anew, change its `name` or give another --db.");
            if !lingers {
                return print_results(db, &name, self.json).await;
            }
        }
        let (mut venue, plan) = self.venue(file, has_added, db).await?;
        let stop = crate::stop::on_signal()?;
        let ran = async {
            let progress = |host: &_, address| Progress::start(host, address, self.json);
            if is_finished {
                venue.open(None).await?;
            } else if venue.play(plan, &stop, progress).await? == Ending::Interrupted {
                bail!("interrupted; nothing is lost, and the same command resumes the tournament");
            }
            print_results(db, &name, self.json).await?;
            if lingers {
                note!("The pages stay up until Ctrl-C.");
                stop.cancelled().await;
            }
            Ok(())
        };
        let ran = ran.await;
        venue.close().await;
        ran
    }

    async fn venue(
        &self,
        file: TournamentFile,
        has_added: bool,
        db: &Location,
    ) -> Result<(Venue, Plan)> {
        // With only local players any free port will do, so that several can run side by side.
        let is_event = has_added || !file.hosting.keys.is_empty() || file.hosting.starts_manually;
        let (address, http) = if is_event {
            (doors::PLAYERS, DefaultHttp::IfFree)
        } else {
            (doors::ANY_PORT, DefaultHttp::Off)
        };
        let address = self.doors.listen.unwrap_or(address);
        let plan = Plan::of_file(file, &self.file, address, db, &self.logs.folder)?;
        Ok((
            Venue::new(db, self.doors.bind(address, http, db)?).await?,
            plan,
        ))
    }
}

async fn print_results(db: &Location, name: &str, json: bool) -> Result<()> {
    let (store, tournament) = open_hosted(db, name).await?;
    let mut table = Results::of_hosted(&tournament.definition, &tournament.course);
    let (mut corpus, mut lens) = (Corpus::new(OPENING_DEPTH), Lens::new(View::Decisions, true));
    let mut games = hosted_games(store, &tournament, GameQuery::default());
    while let Some(found) = games.next().await? {
        table.add(&found.record);
        lens.add(&mut corpus, &found.record);
    }
    games.finish().await?;
    if json {
        return print_json(&TableJson::new(&table, false));
    }
    say!("")?;
    standings::print_text(&table)?;
    if corpus.games() == 0 {
        return Ok(());
    }
    let (heading, games) = (
        console::style("Openings").bold(),
        counted(corpus.games(), "game"),
    );
    say!("\n{heading} of {games}, mirror images merged; results are the first player's")?;
    say!(
        "{}",
        openings::draw(
            &corpus.tree(&[], OPENING_DEPTH, Growth::Pruned),
            OPENINGS_SHOWN
        )
    )
}
