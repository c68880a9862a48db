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
    /// The points taken from each opponent with whom a game has ended. A running ladder leaves it
    /// empty.
    #[serde(serialize_with = "points_by_name")]
    pub against: BTreeMap<String, f64>,
    /// On a ladder, the rating in Elo.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rating: Option<f64>,
    /// On a ladder, half the width of the rating's 95% interval. It is 0 for a fixed rating.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rating_error: Option<f64>,
    /// On a ladder, whether the rating is still too uncertain to go by.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub provisional: Option<bool>,
}

impl Standing {
    /// The row as a sentence for its own player, in a table of that many rows.
    ///
    /// ```
    /// let mut row = banqi_protocol::Standing::default();
    /// (row.rank, row.points) = (2, 4.5);
    /// assert_eq!(row.summary(4), "Rank 2 of 4, with 4.5 points");
    /// ```
    pub fn summary(&self, rows: usize) -> String {
        let Self { rank, points, .. } = self;
        // A ladder sends only the top of its table, so its rows say nothing of its size.
        let Some((rating, error)) = self.rating.zip(self.rating_error) else {
            return format!("Rank {rank} of {rows}, with {points} points");
        };
        let kind = match self.provisional {
            Some(true) => "provisional rating",
            _ => "rating",
        };
        format!("Rank {rank}, with a {kind} of {rating:.0} +/- {error:.0}")
    }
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
