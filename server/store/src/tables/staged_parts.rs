//! The table `staged_parts`, in which a large change waits until it has been applied.

use crate::db::columns::{signed, unsigned};
use crate::db::{Pool, Statement, Template, only_row, values};
use crate::error::Fault;

pub(crate) static INSERT: Template = Template {
    name: "stage",
    sql: "INSERT INTO staged_parts (tournament, part, statements) VALUES {rows}
          ON CONFLICT DO NOTHING",
};

pub(crate) fn insert(tournament: &str, part: usize, statements: String) -> Statement {
    Statement::new(
        &INSERT,
        values![tournament.to_owned(), signed(part), statements],
    )
}

pub(crate) static DELETE: Template = Template {
    name: "unstage",
    sql: "DELETE FROM staged_parts WHERE (tournament, part) IN (SELECT * FROM (VALUES {rows}) v)",
};

pub(crate) fn delete(tournament: &str, part: usize) -> Statement {
    Statement::new(&DELETE, values![tournament.to_owned(), signed(part)])
}

/// Lists the numbers of a tournament's parts, in order.
pub(crate) async fn list(pool: &Pool, tournament: &str) -> Result<Vec<usize>, Fault> {
    let sql = "SELECT part FROM staged_parts WHERE tournament = $1 ORDER BY part";
    let rows: Vec<(i64,)> = pool.fetch(sql, values![tournament]).await?;
    rows.into_iter().map(|(part,)| unsigned(part)).collect()
}

pub(crate) async fn read(pool: &Pool, tournament: &str, part: usize) -> Result<String, Fault> {
    let sql = "SELECT statements FROM staged_parts WHERE tournament = $1 AND part = $2";
    let (statements,) = only_row(pool.fetch(sql, values![tournament, signed(part)]).await?)?;
    Ok(statements)
}
