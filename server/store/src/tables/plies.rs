//! The tables `journal` and `plies`, which hold the plies of open games as lines of text.
//!
//! A commit adds one row to `journal` for all its games. Lines move from there to `plies` in
//! batches, which is called folding, so that reading one game does not scan a long journal. A line
//! may be stored twice.

use std::collections::{BTreeMap, HashMap};
use std::fmt::Write;
use std::time::Duration;

use banqi_formats::RecordedPly;
use banqi_rules::{GameId, Info, Ply};

use crate::db::columns::{duration, from_json, parsed, to_json};
use crate::db::{Database, Transaction, Value, values};
use crate::error::Fault;

const APPEND: &str = "INSERT INTO journal (epoch, lines) VALUES ($1, $2)";
/// Appends nothing if the server's epoch has ended.
const APPEND_FENCED: &str = "INSERT INTO journal (epoch, lines)
                             SELECT epoch, $2 FROM servers WHERE epoch = $1 FOR KEY SHARE";

/// Writes a ply as a line: the game, the ply's number, the ply, the clock in milliseconds, and any
/// `info` as JSON.
pub(crate) fn line(
    game: GameId,
    number: usize,
    ply: Ply,
    clock: Duration,
    info: Option<&Info>,
) -> String {
    let clock = u64::try_from(clock.as_millis()).unwrap_or(u64::MAX);
    let info = info.map(to_json).unwrap_or_default();

    let mut line = String::with_capacity(40);
    let _ = writeln!(line, "{game} {number} {ply} {clock} {info}");
    line
}

/// The game that a line belongs to. A line that is too damaged to say is logged and passed over,
/// since it would otherwise stop every game.
fn game_of(line: &str) -> Option<i64> {
    let game = line.split(' ').next()?.parse().ok();
    if game.is_none() {
        tracing::error!("the journal has the damaged line {line:?}, which is left out");
    }
    game
}

/// Reads a line into the ply's number and the ply.
fn parse_line(line: &str) -> Result<(usize, RecordedPly), Fault> {
    let fields: Vec<_> = line.splitn(5, ' ').collect();
    let [_game, number, ply, clock, info] = fields[..] else {
        return Err(Fault::Damaged(format!("the journal has the line {line:?}")));
    };

    let mut recorded = RecordedPly::from(parsed::<Ply>(ply)?);
    recorded.clock = Some(duration(parsed(clock)?)?);
    if !info.is_empty() {
        recorded.info = Some(from_json(info)?);
    }
    Ok((parsed(number)?, recorded))
}

/// Adds lines to the journal as part of a larger transaction.
pub(crate) async fn append(
    transaction: &mut Transaction,
    epoch: i64,
    lines: &str,
) -> Result<(), Fault> {
    transaction.execute(APPEND, values![epoch, lines]).await?;
    Ok(())
}

/// Commits lines to the journal with a single statement, which includes the fence.
pub(crate) async fn append_and_commit(db: &Database, lines: &str) -> Result<(), Fault> {
    let sql = if db.writer.is_postgres() {
        APPEND_FENCED
    } else {
        APPEND
    };
    let values = values![db.epoch_number(), lines];
    if db.writer.execute(sql, values).await? > 0 {
        return Ok(());
    }
    Err(Fault::Replaced)
}

/// Reads the plies of these open games, with their `info`. `transaction` must see the database at
/// one moment, or a fold could hide lines from it.
pub(crate) async fn read(
    transaction: &mut Transaction,
    games: &[i64],
) -> Result<HashMap<i64, Vec<RecordedPly>>, Fault> {
    if games.is_empty() {
        return Ok(HashMap::new());
    }

    let sql = "SELECT lines FROM plies WHERE game_id BETWEEN $1 AND $2
               UNION ALL SELECT COALESCE(string_agg(lines, ''), '') FROM journal";
    let lowest = games.iter().min().copied();
    let highest = games.iter().max().copied();
    let rows: Vec<(String,)> = transaction.fetch(sql, values![lowest, highest]).await?;

    let mut numbered: HashMap<_, _> = games.iter().map(|&game| (game, BTreeMap::new())).collect();
    for line in rows.iter().flat_map(|(lines,)| lines.lines()) {
        if let Some(game) = game_of(line)
            && let Some(plies) = numbered.get_mut(&game)
        {
            let (number, ply) = parse_line(line).map_err(|fault| fault.in_game(game))?;
            plies.insert(number, ply);
        }
    }

    let mut in_order = HashMap::new();
    for (game, plies) in numbered {
        if !plies.keys().copied().eq(1..=plies.len()) {
            return Err(Fault::Damaged(format!("game {game} lacks a ply")));
        }
        in_order.insert(game, plies.into_values().collect());
    }
    Ok(in_order)
}

/// Moves the journal's lines to `plies`, and drops the plies of games that have ended. This changes
/// nothing that a reader sees. Returns the number of games whose lines were moved.
pub(crate) async fn fold(transaction: &mut Transaction, epoch: i64) -> Result<usize, Fault> {
    let journal = take_journal(transaction, epoch).await?;

    let sql = "SELECT id FROM games WHERE state = 'open'";
    let open_games: Vec<(i64,)> = transaction.fetch(sql, &[]).await?;
    let mut lines_by_game: HashMap<_, _> = open_games
        .into_iter()
        .map(|(game,)| (game, String::new()))
        .collect();
    for line in journal.iter().flat_map(|text| text.split_inclusive('\n')) {
        if let Some(lines) = game_of(line).and_then(|game| lines_by_game.get_mut(&game)) {
            lines.push_str(line);
        }
    }
    let rows: Vec<_> = BTreeMap::from_iter(lines_by_game)
        .into_iter()
        .filter(|(_, lines)| !lines.is_empty())
        .map(|(game, lines)| vec![Value::from(game), Value::from(lines)])
        .collect();

    let sql = "DELETE FROM plies WHERE game_id NOT IN (SELECT id FROM games WHERE state = 'open')";
    transaction.execute(sql, &[]).await?;
    transaction.insert("plies", "game_id, lines", &rows).await?;
    Ok(rows.len())
}

/// Deletes and returns the journal of this server, and of those that are gone.
async fn take_journal(transaction: &mut Transaction, epoch: i64) -> Result<Vec<String>, Fault> {
    // All games wait for a fold, so the rows are fetched as one text. Selecting and then deleting
    // is safe, because nobody else touches this epoch's rows.
    let select = "SELECT COALESCE(string_agg(lines, ''), '') FROM journal WHERE epoch = $1";
    let mut rows: Vec<(String,)> = transaction.fetch(select, values![epoch]).await?;
    let delete = "DELETE FROM journal WHERE epoch = $1";
    transaction.execute(delete, values![epoch]).await?;

    // Another server may be folding these rows too, so one statement deletes and returns them.
    let sql = "DELETE FROM journal WHERE epoch NOT IN (SELECT epoch FROM servers) RETURNING lines";
    rows.extend(transaction.fetch(sql, &[]).await?);

    Ok(rows.into_iter().map(|(lines,)| lines).collect())
}
