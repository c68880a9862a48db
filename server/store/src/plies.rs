//! The plies of open games, as lines of text.
//!
//! A commit adds one row to `journal` for all its games. Now and then those rows are folded into
//! one a game in `plies`, so that a reader has little to sift. A line may be there twice.

use std::collections::{BTreeMap, HashMap};
use std::fmt::Write;
use std::time::Duration;

use banqi_formats::RecordedPly;
use banqi_rules::{GameId, Info, Ply};

use crate::columns::{duration, from_json, parsed, to_json};
use crate::error::Fault;
use crate::sql::{Transaction, Value, values};

/// The game, the ply's number, the ply, the clock in milliseconds, and any `info` as JSON.
pub(crate) fn line(
    game: GameId,
    number: usize,
    ply: Ply,
    clock: Duration,
    info: Option<&Info>,
) -> String {
    let (mut line, clock) = (
        String::with_capacity(40),
        u64::try_from(clock.as_millis()).unwrap_or(u64::MAX),
    );
    let _ = writeln!(
        line,
        "{game} {number} {ply} {clock} {}",
        info.map(to_json).unwrap_or_default()
    );
    line
}

fn game_of(line: &str) -> Result<i64, Fault> {
    parsed(line.split(' ').next().unwrap_or_default())
}

/// The plies of these open games, with their `info`. `transaction` must see one moment.
pub(crate) async fn read(
    transaction: &mut Transaction,
    games: &[i64],
) -> Result<HashMap<i64, Vec<RecordedPly>>, Fault> {
    if games.is_empty() {
        return Ok(HashMap::new());
    }
    let sql = "SELECT lines FROM plies WHERE game_id BETWEEN $1 AND $2
               UNION ALL SELECT COALESCE(string_agg(lines, ''), '') FROM journal";
    let rows: Vec<(String,)> = transaction
        .fetch(
            sql,
            values![games.iter().min().copied(), games.iter().max().copied()],
        )
        .await?;
    let mut found: HashMap<_, _> = games.iter().map(|&game| (game, BTreeMap::new())).collect();
    for line in rows.iter().flat_map(|(lines,)| lines.lines()) {
        let Some(plies) = found.get_mut(&game_of(line)?) else {
            continue;
        };
        let [_, number, ply, clock, info] = line.splitn(5, ' ').collect::<Vec<_>>()[..] else {
            return Err(Fault::Damaged(format!("the journal has the line {line:?}")));
        };
        let mut recorded = RecordedPly::from(parsed::<Ply>(ply)?);
        recorded.clock = Some(duration(parsed(clock)?)?);
        recorded.info = (!info.is_empty()).then(|| from_json(info)).transpose()?;
        plies.insert(parsed::<usize>(number)?, recorded);
    }
    let whole = |(game, plies): (i64, BTreeMap<usize, _>)| {
        if !plies.keys().copied().eq(1..=plies.len()) {
            return Err(Fault::Damaged(format!("game {game} lacks a ply")));
        }
        Ok((game, plies.into_values().collect()))
    };
    found.into_iter().map(whole).collect()
}

/// Folds the journal of this server and of those that are gone, and drops the plies of games that
/// have ended. It changes nothing that a reader sees. Gives the number of games that it kept.
pub(crate) async fn fold(transaction: &mut Transaction, epoch: i64) -> Result<usize, Fault> {
    // All games wait for a fold, and fetching the rows one by one would be most of it. Nobody else
    // touches this epoch's rows, while another server may be folding those of one that is gone.
    let sql = "SELECT COALESCE(string_agg(lines, ''), '') FROM journal WHERE epoch = $1";
    let mut rows: Vec<(String,)> = transaction.fetch(sql, values![epoch]).await?;
    transaction
        .execute("DELETE FROM journal WHERE epoch = $1", values![epoch])
        .await?;
    let sql = "DELETE FROM journal WHERE epoch NOT IN (SELECT epoch FROM servers) RETURNING lines";
    rows.extend(transaction.fetch(sql, &[]).await?);
    let open: Vec<(i64,)> = transaction
        .fetch("SELECT id FROM games WHERE state = 'open'", &[])
        .await?;
    let mut games: HashMap<_, _> = open
        .into_iter()
        .map(|(game,)| (game, String::new()))
        .collect();
    for line in rows.iter().flat_map(|(lines,)| lines.split_inclusive('\n')) {
        if let Some(lines) = games.get_mut(&game_of(line)?) {
            lines.push_str(line);
        }
    }
    let row = |(game, lines): (i64, String)| {
        (!lines.is_empty()).then(|| vec![Value::from(game), lines.into()])
    };
    let rows: Vec<_> = BTreeMap::from_iter(games)
        .into_iter()
        .filter_map(row)
        .collect();
    let sql = "DELETE FROM plies WHERE game_id NOT IN (SELECT id FROM games WHERE state = 'open')";
    transaction.execute(sql, &[]).await?;
    transaction
        .insert("plies", "game_id, lines", &rows)
        .await
        .map(|()| rows.len())
}
