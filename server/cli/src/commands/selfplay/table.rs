//! Games of self-play as Parquet, with a row for each ply. `docs/learning.md` has the columns.

use anyhow::Result;
use banqi_bots::Sample;
use parquet::data_type::{BoolType, FixedLenByteArrayType, FloatType, Int32Type, Int64Type};

use crate::columns::{self, Group};

/// The columns are written in this order.
const SCHEMA: &str = "message ply {
    optional int64 seed;
    optional int64 game;
    optional int32 ply;
    optional fixed_len_byte_array(32) board;
    optional fixed_len_byte_array(14) pool;
    optional int32 side;
    optional int32 quiet;
    optional int32 no_progress;
    optional int32 action;
    optional boolean explored;
    optional float value;
    optional float estimate;
    optional float luck;
    optional int32 result;
    required group actions (LIST) { repeated group list { optional int32 element; } }
    required group action_values (LIST) { repeated group list { optional float element; } }
}";

struct Row<'a> {
    game: usize,
    ply: usize,
    sample: &'a Sample,
}

/// The bytes of a file that holds `games`, each with its number.
pub(super) fn encode(
    games: &[(usize, Vec<Sample>)],
    seed: u32,
    no_progress: u32,
) -> Result<Vec<u8>> {
    let mut rows = Vec::new();
    for &(game, ref samples) in games {
        let plies = samples.iter().enumerate();
        rows.extend(plies.map(|(ply, sample)| Row { game, ply, sample }));
    }

    let mut file = columns::create(Vec::new(), SCHEMA)?;
    let mut group = Group::new(&mut file, &rows)?;
    group.cells::<Int64Type>(|_| Some(seed.into()))?;
    group.cells::<Int64Type>(|row| row.game.try_into().ok())?;
    group.cells::<Int32Type>(|row| row.ply.try_into().ok())?;
    group.cells::<FixedLenByteArrayType>(|row| Some(row.sample.board.to_vec().into()))?;
    group.cells::<FixedLenByteArrayType>(|row| Some(row.sample.pool.to_vec().into()))?;
    group.cells::<Int32Type>(|row| Some(row.sample.side.into()))?;
    group.cells::<Int32Type>(|row| row.sample.quiet.try_into().ok())?;
    group.cells::<Int32Type>(|_| no_progress.try_into().ok())?;
    group.cells::<Int32Type>(|row| Some(row.sample.action.into()))?;
    group.cells::<BoolType>(|row| Some(row.sample.is_explored))?;
    group.cells::<FloatType>(|row| Some(row.sample.value))?;
    group.cells::<FloatType>(|row| Some(row.sample.estimate))?;
    group.cells::<FloatType>(|row| Some(row.sample.luck))?;
    group.cells::<Int32Type>(|row| Some(row.sample.result.into()))?;
    group.lists::<Int32Type, _>(|row| &row.sample.action_values, |pair| Some(pair.0.into()))?;
    group.lists::<FloatType, _>(|row| &row.sample.action_values, |pair| Some(pair.1))?;
    group.close()?;
    Ok(file.into_inner()?)
}
