use super::transaction::Transaction;
use super::value::Value;
use crate::error::Fault;

/// A statement with its parameters, to be run later and perhaps more than once.
#[derive(Debug)]
pub(crate) struct Statement {
    sql: &'static str,
    values: Vec<Value<'static>>,
}

impl Statement {
    pub(crate) fn new(sql: &'static str, values: &[Value<'static>]) -> Self {
        Self {
            sql,
            values: values.to_vec(),
        }
    }

    pub(crate) async fn run(&self, transaction: &mut Transaction) -> Result<(), Fault> {
        transaction.execute(self.sql, &self.values).await?;
        Ok(())
    }
}
