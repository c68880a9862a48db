//! Writes that are put together first, and run later, many rows at a time.

use super::pool::Pool;
use super::transaction::{Transaction, take_rows};
use super::value::Value;
use crate::error::Fault;

/// SQL that writes any number of rows.
#[derive(Debug)]
pub(crate) struct Template {
    /// The table `staged_parts` stores this name with the values. So neither the name nor the
    /// meaning of the values may change: give other values a new template.
    pub(crate) name: &'static str,
    /// `{rows}` stands for the rows, as they are written after `VALUES`.
    pub(crate) sql: &'static str,
}

/// One row for a template. It may be run more than once.
#[derive(Debug)]
pub(crate) struct Statement {
    pub(crate) template: &'static Template,
    pub(crate) values: Vec<Value<'static>>,
}

impl Statement {
    pub(crate) fn new(template: &'static Template, values: &[Value<'static>]) -> Self {
        Self {
            template,
            values: values.to_vec(),
        }
    }

    /// Commits it alone, without a fence.
    pub(crate) async fn commit(&self, pool: &Pool) -> Result<(), Fault> {
        let (sql, values) = take_rows(self.template.sql, &mut &[&*self.values][..]);
        pool.execute(sql, &values).await.map(drop)
    }

    pub(crate) async fn run(&self, transaction: &mut Transaction) -> Result<(), Fault> {
        transaction
            .execute_for_rows(self.template.sql, &[&self.values])
            .await
    }
}
