use anyhow::Result;
use banqi_analysis::stats::{Counter, Mean, Named, Player, Rate, Score, Size, Stats};
use banqi_store::Location;

use crate::draw::{columns, counted, interval, percent, printable};
use crate::input::Input;
use crate::output::{print_json, say};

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
struct Json<'a> {
    records: usize,
    unfinished: usize,
    unplayed: usize,
    copies: usize,
    /// The distinct finished ones, on which every other figure rests.
    games: usize,
    #[serde(flatten)]
    stats: &'a Stats,
}

impl Args {
    pub(crate) async fn run(self, db: &Location) -> Result<()> {
        let (mut input, mut counter) = (
            self.input.open(db).await?.finished_once(),
            Counter::default(),
        );
        let mut unplayed = 0;
        while let Some(found) = input.next().await? {
            if found.record.plies.is_empty() {
                unplayed += 1;
            } else {
                counter.add(&found.record);
            }
        }
        let mut stats = counter.finish();
        let unfinished = input.left_out().unfinished;
        let copies = input.left_out().copies;
        let games = stats.first_player.tally.games as usize;
        let records = games + unfinished + unplayed + copies;
        if self.json {
            print_json(&Json {
                records,
                unfinished,
                unplayed,
                copies,
                games,
                stats: &stats,
            })?;
        } else {
            let distinct = console::style(counted(games, "distinct game")).bold();
            say!(
                "{distinct} in {}; copies: {copies}; unfinished or superseded: {unfinished}; without a ply: {unplayed}",
                counted(records, "record")
            )?;
            stats
                .by_pairing
                .sort_by_key(|pairing| std::cmp::Reverse(pairing.score.tally.games));
            stats
                .players
                .sort_by_key(|player| std::cmp::Reverse(player.value.games));
            if games > 0 {
                say!(
                    "Ranges and ± are 95% intervals.\n\n{}",
                    sections(&stats, self.top).join("\n\n")
                )?;
            }
            say!("\n{}", size(&stats.size))?;
        }
        input.finish().await
    }
}

fn sections(stats: &Stats, top: usize) -> Vec<String> {
    let scores = |heading: &str, rows: Vec<(String, Score)>| {
        let row = |(
            name,
            Score {
                tally,
                score,
                interval: range,
            },
        ): (String, Score)| {
            let results = format!("{}-{}-{}", tally.wins, tally.draws, tally.losses);
            vec![
                printable(&name),
                tally.games.to_string(),
                results,
                percent(score),
                interval(range),
            ]
        };
        columns(
            [heading, "Games", "W-D-L", "Score", "Range"],
            rows.into_iter().map(row),
            &[0],
        )
    };
    let named = |rows: &[Named<Score>]| {
        rows.iter()
            .map(|row| (row.name.clone(), row.value))
            .collect()
    };
    let more = |count: usize| {
        if count > top {
            format!("\n({} more; raise --top)", count - top)
        } else {
            String::new()
        }
    };
    let pairings = stats
        .by_pairing
        .iter()
        .take(top)
        .map(|row| (format!("{} vs {}", row.first, row.second), row.score));
    let ending = |Named { name, value }: &Named<Rate>| {
        vec![
            name.clone(),
            value.count.to_string(),
            percent(value.share),
            interval(value.interval),
        ]
    };
    let players = [
        "Player",
        "Games",
        "Takes a free capture",
        "Saves a threatened piece",
        "Seconds a move",
    ];
    let mut sections = vec![
        scores(
            "The first player",
            [("overall".into(), stats.first_player)]
                .into_iter()
                .chain(pairings)
                .collect(),
        ) + &more(stats.by_pairing.len()),
        scores(
            "First flip, or its mirror images",
            named(&stats.by_first_square),
        ),
        scores("First piece revealed", named(&stats.by_first_piece)),
        columns(
            ["Ending", "Games", "Share", "Range"],
            stats.endings.iter().map(ending),
            &[0],
        ),
        columns(players, stats.players.iter().take(top).map(player), &[0])
            + &more(stats.players.len()),
    ];
    sections.extend(stats.length.as_ref().map(|length| {
        let [shortest, lower, median, upper, longest] = length.quartiles;
        format!("Length: {} plies; median {median}, half from {lower} to {upper}, all from {shortest} to {longest}", mean(Some(length.mean), 1))
    }));
    let flips = &stats.flips;
    sections.push(match flips.chi_squared.zip(flips.p) {
        Some((chi_squared, p)) => {
            let verdict = if p < 0.01 { "they do not fit" } else { "they fit" };
            let freedom = flips.degrees_of_freedom;
            format!("Flips against the face-down pool: {verdict} (chi-squared {chi_squared:.1} on {freedom} degrees, p = {p:.3}, {} flips)", flips.flips)
        }
        None => format!("Flips against the face-down pool: {} are too few to test", flips.flips),
    });
    sections
}

fn player(Named { name, value }: &Named<Player>) -> Vec<String> {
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
    match mean {
        Some(Mean {
            mean,
            error: Some(error),
            ..
        }) => {
            format!("{mean:.digits$} ± {error:.digits$}")
        }
        Some(Mean { mean, .. }) => format!("{mean:.digits$}"),
        None => "-".into(),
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
