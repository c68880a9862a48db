use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use banqi_bridge::Report;
use banqi_config::{Player, TournamentFile};
use banqi_host::{AtTheEnd, Event};
use banqi_store::{Claim, Location};
use banqi_web::Creation;
use tokio::sync::mpsc;
use tokio::task::JoinSet;
use tokio_util::sync::CancellationToken;

use crate::engines::{EngineNews, LogArgs};
use crate::hosting::doors::{self, DefaultHttp, DoorArgs};
use crate::hosting::{Display, Hosted, Plan, Venue, Wanted, may_pass, status};
use crate::output::note;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Tournament files to host, beside those that `banqi admin create` has stored
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    logs: LogArgs,
    #[command(flatten)]
    doors: DoorArgs,
}

impl Args {
    pub(crate) async fn run(self, db: &Location) -> Result<()> {
        let address = self.doors.listen.unwrap_or(doors::PLAYERS);
        let plan = |path: &PathBuf| {
            Plan::of_file(Plan::read_file(path)?, path, address, db, &self.logs.folder)
        };
        let plans: Vec<_> = self.files.iter().map(plan).collect::<Result<_>>()?;
        let mut venue = Venue::new(db, self.doors.bind(address, DefaultHttp::Usual, db)?).await?;
        let stop = crate::stop::on_signal()?;
        let served = loop {
            let tenure = venue.tenure(&stop);
            let served = serve(&mut venue, plans.clone(), tenure).await;
            if !venue.starts_anew(&stop).await? {
                break served;
            }
        };
        venue.close().await;
        served.inspect(|()| {
            note!("Stopped. Nothing is lost, and the same command resumes every tournament.")
        })
    }
}

async fn serve(venue: &mut Venue, plans: Vec<Plan>, stop: CancellationToken) -> Result<()> {
    let mut wanted = Wanted::new(plans);
    wanted.discover(venue).await?;
    let mut prepared = Vec::new();
    wanted.take(venue, &mut prepared).await?;
    let (mut looks, is_shared) = (
        tokio::time::interval(Claim::INTERVAL),
        venue.store.location().path().is_none(),
    );
    looks.set_missed_tick_behavior(tokio::time::MissedTickBehavior::Delay);
    let (to_server, mut creations) = mpsc::channel(1);
    venue.open(Some(to_server)).await?;
    note!("Listening on {}", venue.address);

    let mut tournaments = JoinSet::new();
    let served = loop {
        for hosted in prepared.drain(..) {
            let name = hosted.host.definition().name.clone();
            tracing::info!(
                name,
                games = hosted.host.games(),
                ended = hosted.host.games_ended(),
                "hosting"
            );
            let play = hosted.play(
                AtTheEnd::Stay,
                Logged {
                    name: name.clone(),
                    news: EngineNews::default(),
                },
                stop.clone(),
            );
            tournaments.spawn(async move { play.await.context(name) });
        }
        tokio::select! {
            () = stop.cancelled() => break Ok(()),
            Some(Creation { file, done }) = creations.recv() => {
                let created = create(venue, &file).await.map_err(|error| format!("{error:#}"));
                let name = created.as_ref().map(|hosted| hosted.host.definition().name.clone());
                wanted.known.extend(name.clone());
                let _ = done.send(name.map_err(String::clone));
                prepared.extend(created);
            }
            _ = looks.tick(), if is_shared => {
                let look = async {
                    wanted.discover(venue).await?;
                    wanted.take(venue, &mut prepared).await
                };
                match stop.run_until_cancelled(Box::pin(look)).await {
                    Some(Err(error)) if !may_pass(&error) => break Err(error),
                    _ => {}
                }
            }
            // With the process gone, a supervisor restarts it, and nobody is left without a referee.
            Some(ended) = tournaments.join_next() => break ended.map_err(Into::into).flatten().map(drop),
        }
    };
    stop.cancel();
    while tournaments.join_next().await.is_some() {}
    served
}

async fn create(venue: &Venue, file: &[u8]) -> Result<Hosted> {
    let TournamentFile {
        definition,
        mut hosting,
        players,
        ..
    } = TournamentFile::parse(file)?;
    // Otherwise the admin token would be a shell on this machine.
    if let Some(Player::Engine { line, .. }) = players
        .iter()
        .find(|player| matches!(player, Player::Engine { .. }))
    {
        bail!(
            "line {line}: a server starts no program that is named over HTTP; give this file to \
             `banqi serve`, or enter the engine as a remote player and run `banqi connect`"
        );
    }
    if venue
        .store
        .tournaments()
        .find(Some(&definition.name))
        .await?
        .is_some()
        || !venue.store.leases().claim_once(&definition.name).await?
    {
        bail!(
            "there is a tournament named {:?} already; choose another name",
            definition.name
        );
    }
    hosting.is_fileless = true;
    venue.prepare(Plan::with_bots(definition, hosting)?).await
}

/// The host itself logs what happens; this adds what it waits for.
struct Logged {
    name: String,
    news: EngineNews,
}

impl Display for Logged {
    fn event(&mut self, event: &Event) -> Result<()> {
        if let Event::Waiting { .. } | Event::Held { .. } = event {
            status::remark(event)
                .inspect(|remark| tracing::info!(tournament = self.name, "{remark}"));
        }
        Ok(())
    }

    fn report(&mut self, report: &Report) {
        self.news.tell(report);
    }
}
