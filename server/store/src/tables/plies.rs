//! The tables `journal` and `plies`, which hold the plies of open games as lines of text.
//!
//! A commit adds one row to `journal` for all its games. The module `folding` moves lines from there
//! to `plies`. A line may be stored twice.

use std::collections::{BTreeMap, HashMap};
use std::fmt::Write;
use std::time::Duration;

use banqi_formats::RecordedPly;
use banqi_rules::{GameId, Info, Ply};

use crate::db::columns::{duration, from_json, parsed, to_json};
use crate::db::{Database, Statement, Template, Transaction, Value, values};
use crate::error::Fault;

const APPEND: &str = "INSERT INTO journal (epoch, batch, lines) VALUES ($1, $2, $3)";
/// Appends nothing if the server's epoch has ended.
const APPEND_FENCED: &str = "INSERT INTO journal (epoch, batch, lines)
                             SELECT epoch, $2, $3 FROM servers WHERE epoch = $1 FOR KEY SHARE";

/// A row of the table `journal`.
#[derive(Debug)]
pub(crate) struct JournalRow {
    pub(crate) epoch: i64,
    /// The number of the commit within its epoch.
    pub(crate) batch: i64,
    pub(crate) lines: String,
}

impl JournalRow {
    fn values(&self) -> [Value<'_>; 3] {
        [
            self.epoch.into(),
            self.batch.into(),
            self.lines.as_str().into(),
        ]
    }
}

/// What there is to fold at one moment.
#[derive(Debug)]
pub(crate) struct Unfolded {
    /// The rows of this server, and of those that are gone.
    pub(crate) journal: Vec<JournalRow>,
    pub(crate) open_games: Vec<i64>,
    /// The games that have ended, and still have rows in `plies`.
    pub(crate) ended_games: Vec<i64>,
}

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
    let mut digits = itoa::Buffer::new();

    // Formatting the numbers with `write!` would take a hundredth of a busy server's time.
    let mut line = String::with_capacity(40);
    line += digits.format(game.0);
    line.push(' ');
    line += digits.format(number);
    let _ = write!(line, " {ply} ");
    line += digits.format(clock);
    line.push(' ');
    line.extend(info.map(to_json));
    line.push('\n');
    line
}

/// The game that a line belongs to. A line that is too damaged to say is logged and passed over,
/// since it would otherwise stop every game.
pub(crate) fn game_of(line: &str) -> Option<i64> {
    let game = line.split_once(' ').and_then(|(game, _)| game.parse().ok());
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
pub(crate) async fn append(transaction: &mut Transaction, row: &JournalRow) -> Result<(), Fault> {
    transaction.execute(APPEND, &row.values()).await?;
    Ok(())
}

/// Commits lines to the journal with a single statement, which includes the fence.
pub(crate) async fn append_and_commit(db: &Database, row: &JournalRow) -> Result<(), Fault> {
    let sql = if db.writer.is_postgres() {
        APPEND_FENCED
    } else {
        APPEND
    };
    if db.writer.execute(sql, &row.values()).await? > 0 {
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

/// This takes no lock that a commit would wait for.
pub(crate) async fn read_unfolded(db: &Database) -> Result<Unfolded, Fault> {
    let mut transaction = db.pool.begin_reading().await?;
    let sql = "SELECT epoch, batch, lines FROM journal
               WHERE epoch = $1 OR epoch NOT IN (SELECT epoch FROM servers)";
    let rows: Vec<(i64, i64, String)> = transaction.fetch(sql, values![db.epoch_number()]).await?;
    let row = |(epoch, batch, lines)| JournalRow {
        epoch,
        batch,
        lines,
    };

    let open = "SELECT id FROM games WHERE state = 'open'";
    let ended = "SELECT DISTINCT game_id FROM plies
                 WHERE game_id NOT IN (SELECT id FROM games WHERE state = 'open')";
    let ids = |rows: Vec<(i64,)>| rows.into_iter().map(|(id,)| id).collect();
    Ok(Unfolded {
        journal: rows.into_iter().map(row).collect(),
        open_games: ids(transaction.fetch(open, &[]).await?),
        ended_games: ids(transaction.fetch(ended, &[]).await?),
    })
}

pub(crate) static INSERT: Template = Template {
    name: "fold plies",
    sql: "INSERT INTO plies (game_id, lines) VALUES {rows}",
};

pub(crate) fn insert(game: i64, lines: String) -> Statement {
    Statement::new(&INSERT, values![game, lines])
}

pub(crate) static DELETE: Template = Template {
    name: "drop plies",
    sql: "DELETE FROM plies WHERE game_id IN (VALUES {rows})",
};

pub(crate) fn delete(game: i64) -> Statement {
    Statement::new(&DELETE, values![game])
}

pub(crate) static TRIM_JOURNAL: Template = Template {
    name: "trim journal",
    sql: "DELETE FROM journal WHERE EXISTS (
              SELECT 1 FROM (VALUES {rows}) folded WHERE epoch = column1 AND batch <= column2)",
};

/// Deletes this row, and the earlier ones of its epoch.
pub(crate) fn trim_journal(row: &JournalRow) -> Statement {
    Statement::new(&TRIM_JOURNAL, values![row.epoch, row.batch])
}
