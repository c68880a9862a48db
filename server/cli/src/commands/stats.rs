//! `banqi stats`: results, endings and habits over many games.

use std::cmp::Reverse;

use anyhow::Result;
use banqi_analysis::stats::{Counter, Mean, Named, Player, Rate, Score, Size, Stats};
use banqi_formats::Record;
use banqi_store::Location;
use tokio::sync::mpsc;
use tokio::task::spawn_blocking;

use crate::draw::{columns, counted, interval, percent, printable, win_draw_loss};
use crate::input::{Games, Input};
use crate::output::{print_json, say};

const BYTES_PER_BATCH: usize = 2 << 20;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// How many pairings and players to list, those with the most games; --json has all
    #[arg(long, value_name = "N", default_value_t = 10)]
    top: usize,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    input: Input,
}

#[derive(serde::Serialize)]
struct Summary {
    records: usize,
    unfinished: usize,
    unplayed: usize,
    copies: usize,
    /// The distinct finished games, on which every other figure rests.
    games: usize,
    #[serde(flatten)]
    stats: Stats,
}

impl Args {
    pub(crate) async fn run(self, db: &Location) -> Result<()> {
        let mut input = self.input.open(db).await?.finished_once();
        let (stats, unplayed) = count(&mut input).await?;
        let games = stats.first_player.tally.games as usize;
        let left_out = input.left_out();
        let summary = Summary {
            records: games + left_out.unfinished + unplayed + left_out.copies,
            unfinished: left_out.unfinished,
            unplayed,
            copies: left_out.copies,
            games,
            stats,
        };

        if self.json {
            print_json(&summary)?;
        } else {
            print(summary, self.top)?;
        }
        input.finish().await
    }
}

/// Also returns how many games have no ply. One batch is counted while the next is read.
async fn count(games: &mut Games) -> Result<(Stats, usize)> {
    let (to_counter, mut batches) = mpsc::channel::<Vec<Record>>(1);
    let counting = spawn_blocking(move || {
        let mut counter = Counter::default();
        while let Some(batch) = batches.blocking_recv() {
            counter.add_all(&batch);
        }
        counter.finish()
    });

    let mut unplayed = 0;
    let mut batch = Vec::new();
    let mut bytes = 0;
    while let Some(found) = games.next().await? {
        if found.record.plies.is_empty() {
            unplayed += 1;
            continue;
        }
        bytes += size_of::<Record>() + found.size();
        batch.push(found.record);
        if bytes >= BYTES_PER_BATCH {
            bytes = 0;
            to_counter.send(std::mem::take(&mut batch)).await?;
        }
    }
    to_counter.send(batch).await?;
    drop(to_counter);
    Ok((counting.await?, unplayed))
}

fn print(mut summary: Summary, top: usize) -> Result<()> {
    say!(
        "{} in {}; copies: {}; unfinished or superseded: {}; without a ply: {}",
        console::style(counted(summary.games, "distinct game")).bold(),
        counted(summary.records, "record"),
        summary.copies,
        summary.unfinished,
        summary.unplayed,
    )?;

    let stats = &mut summary.stats;
    stats
        .by_pairing
        .sort_by_key(|pairing| Reverse(pairing.score.tally.games));
    stats
        .players
        .sort_by_key(|player| Reverse(player.value.games));
    if summary.games > 0 {
        say!(
            "Ranges and ± are 95% intervals.\n\n{}",
            sections(stats, top).join("\n\n")
        )?;
    }
    say!("\n{}", size(&stats.size))
}

fn sections(stats: &Stats, top: usize) -> Vec<String> {
    let mut sections = vec![
        first_player_table(stats, top),
        named_scores("First flip, or its mirror images", &stats.by_first_square),
        named_scores("First piece revealed", &stats.by_first_piece),
        endings_table(&stats.endings),
        players_table(&stats.players, top),
    ];
    sections.extend(length(stats));
    sections.push(flips(stats));
    sections
}

fn first_player_table(stats: &Stats, top: usize) -> String {
    let mut rows = vec![score_row("overall", stats.first_player)];
    for pairing in stats.by_pairing.iter().take(top) {
        let name = format!("{} vs {}", pairing.first, pairing.second);
        rows.push(score_row(&name, pairing.score));
    }
    score_table("The first player", rows) + &rows_not_shown(stats.by_pairing.len(), top)
}

fn named_scores(heading: &str, scores: &[Named<Score>]) -> String {
    let rows = scores.iter().map(|row| score_row(&row.name, row.value));
    score_table(heading, rows.collect())
}

fn score_table(heading: &str, rows: Vec<Vec<String>>) -> String {
    columns([heading, "Games", "W-D-L", "Score", "Range"], rows, &[0])
}

fn score_row(name: &str, score: Score) -> Vec<String> {
    vec![
        printable(name),
        score.tally.games.to_string(),
        win_draw_loss(score.tally),
        percent(score.score),
        interval(score.interval),
    ]
}

fn rows_not_shown(rows: usize, top: usize) -> String {
    if rows > top {
        format!("\n({} more; raise --top)", rows - top)
    } else {
        String::new()
    }
}

fn endings_table(endings: &[Named<Rate>]) -> String {
    let rows = endings.iter().map(|Named { name, value }| {
        vec![
            name.clone(),
            value.count.to_string(),
            percent(value.share),
            interval(value.interval),
        ]
    });
    columns(["Ending", "Games", "Share", "Range"], rows, &[0])
}

fn players_table(players: &[Named<Player>], top: usize) -> String {
    let headings = [
        "Player",
        "Games",
        "Takes a free capture",
        "Saves a threatened piece",
        "Seconds a move",
    ];
    let rows = players.iter().take(top).map(player_row);
    columns(headings, rows, &[0]) + &rows_not_shown(players.len(), top)
}

fn length(stats: &Stats) -> Option<String> {
    let length = stats.length.as_ref()?;
    let mean = mean(Some(length.mean), 1);
    let [shortest, lower, median, upper, longest] = length.quartiles;
    Some(format!(
        "Length: {mean} plies; median {median}, half from {lower} to {upper}, \
         all from {shortest} to {longest}"
    ))
}

fn flips(stats: &Stats) -> String {
    const SUBJECT: &str = "Flips against the face-down pool";
    const SIGNIFICANCE: f64 = 0.01;

    let count = stats.flips.flips;
    let Some((chi_squared, p)) = stats.flips.chi_squared.zip(stats.flips.p) else {
        return format!("{SUBJECT}: {count} are too few to test");
    };
    let verdict = if p < SIGNIFICANCE {
        "they do not fit"
    } else {
        "they fit"
    };
    let degrees = stats.flips.degrees_of_freedom;
    format!(
        "{SUBJECT}: {verdict} (chi-squared {chi_squared:.1} on {degrees} degrees, \
         p = {p:.3}, {count} flips)"
    )
}

fn player_row(Named { name, value }: &Named<Player>) -> Vec<String> {
    let rate = |rate: Rate| {
        if rate.of == 0 {
            "-".into()
        } else {
            format!(
                "{} ({}) of {}",
                percent(rate.share),
                interval(rate.interval),
                rate.of
            )
        }
    };
    let time = mean(value.seconds_a_move, 2);
    vec![
        printable(name),
        value.games.to_string(),
        rate(value.takes_free_capture),
        rate(value.saves_threatened_piece),
        time,
    ]
}

fn mean(mean: Option<Mean>, digits: usize) -> String {
    let Some(Mean { mean, error, .. }) = mean else {
        return "-".into();
    };
    match error {
        Some(error) => format!("{mean:.digits$} ± {error:.digits$}"),
        None => format!("{mean:.digits$}"),
    }
}

fn size(size: &Size) -> String {
    let tree = |what, branching, log10: Option<f64>| {
        Some(format!(
            "  {what}: b = {}, so b^d = 10^{:.0}\n",
            mean(branching, 1),
            log10?
        ))
    };
    let trees = [
        tree("Actions", size.branching, size.log10_tree),
        tree(
            "With each outcome of a flip",
            size.branching_with_chance,
            size.log10_tree_with_chance,
        ),
    ];
    format!(
        "The size of the game\n{}  Deals: {}\n  Positions: {}",
        trees.into_iter().flatten().collect::<String>(),
        size.deals,
        size.positions
    )
}
