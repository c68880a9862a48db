//! The evaluation's numbers, as `examples/fit.rs` prints them. Arrays of seven go from king to pawn.

#[derive(Clone, Debug, PartialEq)]
pub struct Weights {
    /// A piece's worth among many enemies.
    pub(crate) base: [f32; 7],
    /// What it gains as those that endanger it are captured.
    pub(crate) supremacy: [f32; 7],
    /// How much it is endangered by a superior, an equal, a cannon, and as king by a pawn.
    pub(crate) danger: [f32; 4],
    /// The share of its worth that it gains by being face up.
    pub(crate) face_up: [f32; 7],
    /// The shares that it loses by its nearest and its second nearest hunter.
    pub(crate) hunted: [f32; 2],
    /// The same by having 0, 1 or 2 safe steps, times how near its hunter is.
    pub(crate) cornered: [f32; 3],
    /// The same by having 0, 1 or 2 safe steps at all.
    pub(crate) cramped: [f32; 3],
    /// The same by being under attack: with its own side to move, and with the other.
    pub(crate) attacked: [f32; 2],
    /// What is left of a lead if some enemy can be taken by nothing, only by a cannon, only in
    /// exchange, or by only one piece.
    pub(crate) drawish: [f32; 4],
    /// A lead is the difference in worth times the first, over the sum plus the second.
    pub(crate) lead: [f32; 2],
}

impl Weights {
    pub const FITTED: Self = Self {
        base: [4.027, 2.062, 0.128, 0.039, 0.028, 1.413, 0.087],
        supremacy: [5.843, 7.379, 14.273, 11.628, 10.359, 22.701, 19.705],
        danger: [3.056, 0.508, 0.006, 1.540],
        face_up: [0.135, 0.187, 0.194, 0.133, 0.047, 0.623, 0.042],
        hunted: [0.142, 0.361],
        cornered: [0.196, 0.138, 0.081],
        cramped: [0.298, 0.104, 0.003],
        attacked: [0.412, 0.466],
        drawish: [0.019, 0.017, 0.903, 0.529],
        lead: [5.052, 13.888],
    };

    pub fn numbers(&mut self) -> impl Iterator<Item = &mut f32> {
        let Self {
            base,
            supremacy,
            danger,
            face_up,
            hunted,
            cornered,
            cramped,
            attacked,
            drawish,
            lead,
        } = self;
        [
            &mut base[..],
            supremacy,
            danger,
            face_up,
            hunted,
            cornered,
            cramped,
            attacked,
            drawish,
            lead,
        ]
        .into_iter()
        .flatten()
    }
}
