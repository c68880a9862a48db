use std::collections::BTreeMap;

use serde::{Deserialize, Serialize, Serializer};

/// One row of a tournament's table. Whole points serialize as integers: `6`, but `2.5`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Standing {
    /// 1 for the best. Players who are level after every tie-break share a rank. It is 0 for a
    /// baseline, which takes none.
    pub rank: usize,
    /// The player.
    pub name: String,
    /// 1 for a win, 0.5 for a draw.
    #[serde(serialize_with = "points")]
    pub points: f64,
    /// Games won, by forfeit too.
    pub wins: u32,
    /// Games drawn.
    pub draws: u32,
    /// Games lost, by forfeit too.
    pub losses: u32,
    /// The points taken from each opponent with whom a game has ended.
    #[serde(serialize_with = "points_by_name")]
    pub against: BTreeMap<String, f64>,
}

/// Serializes as an integer if it is whole.
struct Points(f64);

impl Serialize for Points {
    #[expect(
        clippy::cast_possible_truncation,
        reason = "only whole numbers are cast"
    )]
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if self.0.fract() == 0.0 {
            serializer.serialize_i64(self.0 as i64)
        } else {
            serializer.serialize_f64(self.0)
        }
    }
}

#[expect(
    clippy::trivially_copy_pass_by_ref,
    reason = "serde passes a reference"
)]
fn points<S: Serializer>(points: &f64, serializer: S) -> Result<S::Ok, S::Error> {
    Points(*points).serialize(serializer)
}

fn points_by_name<S: Serializer>(
    against: &BTreeMap<String, f64>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.collect_map(against.iter().map(|(name, &points)| (name, Points(points))))
}
