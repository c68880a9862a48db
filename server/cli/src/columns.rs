//! Writing Parquet, a column at a time.

use std::io::Write;
use std::sync::Arc;

use anyhow::{Context, Result};
use parquet::basic::{Compression, ZstdLevel};
use parquet::data_type::DataType;
use parquet::file::properties::WriterProperties;
use parquet::file::writer::{SerializedFileWriter, SerializedRowGroupWriter};

pub(crate) fn create<W: Write + Send>(out: W, schema: &str) -> Result<SerializedFileWriter<W>> {
    let schema = Arc::new(parquet::schema::parser::parse_message_type(schema)?);
    let properties = WriterProperties::builder()
        .set_compression(Compression::ZSTD(ZstdLevel::default()))
        .build();
    Ok(SerializedFileWriter::new(
        out,
        schema,
        Arc::new(properties),
    )?)
}

/// A group of rows, whose columns are written in the order of the schema.
pub(crate) struct Group<'a, W: Write + Send, Row> {
    writer: SerializedRowGroupWriter<'a, W>,
    rows: &'a [Row],
}

impl<'a, W: Write + Send, Row> Group<'a, W, Row> {
    pub(crate) fn new(file: &'a mut SerializedFileWriter<W>, rows: &'a [Row]) -> Result<Self> {
        let writer = file.next_row_group()?;
        Ok(Self { writer, rows })
    }

    pub(crate) fn close(self) -> Result<()> {
        self.writer.close()?;
        Ok(())
    }

    /// Writes a column that has one value for each row.
    pub(crate) fn cells<T: DataType>(&mut self, cell: impl Fn(&Row) -> Option<T::T>) -> Result<()> {
        let cells: Vec<_> = self.rows.iter().map(cell).collect();
        let defined: Vec<_> = cells.iter().map(|cell| i16::from(cell.is_some())).collect();
        let values: Vec<_> = cells.into_iter().flatten().collect();
        self.column::<T>(&values, &defined, None)
    }

    /// Writes a column that has, for each row, a list with an element for each of its `items`.
    pub(crate) fn lists<T: DataType, Item>(
        &mut self,
        items: impl Fn(&Row) -> &[Item],
        element: impl Fn(&Item) -> Option<T::T>,
    ) -> Result<()> {
        // Parquet's definition levels, for a required list of optional elements.
        const EMPTY_LIST: i16 = 0;
        const NULL_ELEMENT: i16 = 1;
        const VALUE: i16 = 2;
        // Parquet's repetition levels.
        const NEW_LIST: i16 = 0;
        const SAME_LIST: i16 = 1;

        let mut values = Vec::new();
        let mut defined = Vec::new();
        let mut repeated = Vec::new();
        for row in self.rows {
            if items(row).is_empty() {
                defined.push(EMPTY_LIST);
                repeated.push(NEW_LIST);
            }
            for (index, value) in items(row).iter().map(&element).enumerate() {
                defined.push(if value.is_some() { VALUE } else { NULL_ELEMENT });
                repeated.push(if index == 0 { NEW_LIST } else { SAME_LIST });
                values.extend(value);
            }
        }
        self.column::<T>(&values, &defined, Some(&repeated))
    }

    fn column<T: DataType>(
        &mut self,
        values: &[T::T],
        defined: &[i16],
        repeated: Option<&[i16]>,
    ) -> Result<()> {
        let mut column = self
            .writer
            .next_column()?
            .context("the schema has too few columns")?;
        column
            .typed::<T>()
            .write_batch(values, Some(defined), repeated)?;
        Ok(column.close()?)
    }
}
