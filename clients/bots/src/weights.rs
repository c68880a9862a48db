//! The evaluation's numbers, as `examples/fit.rs` prints them.

/// An array of seven has an entry for each kind, from king to pawn. An array of three has one for
/// a piece with 0, 1 or 2 safe steps. A share is a share of the piece's worth.
#[derive(Clone, Debug, PartialEq)]
pub struct Weights {
    /// A piece's worth among many enemies.
    pub(crate) base: [f32; 7],
    /// The worth that a piece gains as the enemies that endanger it are captured.
    pub(crate) supremacy: [f32; 7],
    pub(crate) danger: Danger,
    /// The share that a piece gains by being face up.
    pub(crate) face_up: [f32; 7],
    pub(crate) hunted: Hunted,
    /// The share that a piece with few safe steps loses, times how near its nearest hunter is.
    pub(crate) cornered: [f32; 3],
    /// The share that a piece with few safe steps loses in any case.
    pub(crate) cramped: [f32; 3],
    pub(crate) attacked: Attacked,
    pub(crate) drawish: Drawish,
    pub(crate) lead: Lead,
}

/// How much each living enemy endangers a piece.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Danger {
    pub(crate) superior: f32,
    pub(crate) equal: f32,
    pub(crate) cannon: f32,
    pub(crate) pawn_to_king: f32,
}

/// The share that a piece loses to each of its two nearest hunters, times how near that one is.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Hunted {
    pub(crate) nearest: f32,
    pub(crate) second: f32,
}

/// The share that a piece loses by being under attack, by whether its own side is to move.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Attacked {
    pub(crate) on_turn: f32,
    pub(crate) off_turn: f32,
}

/// How much of a lead is left, by what can still capture the enemy that is hardest to capture.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Drawish {
    pub(crate) nothing: f32,
    pub(crate) only_a_cannon: f32,
    pub(crate) only_an_exchange: f32,
    pub(crate) only_one_piece: f32,
}

/// A lead is `scale * (own - enemy) / (own + enemy + damping)`, from the strength of each side.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Lead {
    pub(crate) scale: f32,
    pub(crate) damping: f32,
}

impl Weights {
    pub const FITTED: Self = Self {
        base: [4.027, 2.062, 0.128, 0.039, 0.028, 1.413, 0.087],
        supremacy: [5.843, 7.379, 14.273, 11.628, 10.359, 22.701, 19.705],
        danger: Danger {
            superior: 3.056,
            equal: 0.508,
            cannon: 0.006,
            pawn_to_king: 1.540,
        },
        face_up: [0.135, 0.187, 0.194, 0.133, 0.047, 0.623, 0.042],
        hunted: Hunted {
            nearest: 0.142,
            second: 0.361,
        },
        cornered: [0.196, 0.138, 0.081],
        cramped: [0.298, 0.104, 0.003],
        attacked: Attacked {
            on_turn: 0.412,
            off_turn: 0.466,
        },
        drawish: Drawish {
            nothing: 0.019,
            only_a_cannon: 0.017,
            only_an_exchange: 0.903,
            only_one_piece: 0.529,
        },
        lead: Lead {
            scale: 5.052,
            damping: 13.888,
        },
    };

    /// Every weight, for fitting.
    pub fn numbers(&mut self) -> impl Iterator<Item = &mut f32> {
        // The patterns name every field, so that a new weight cannot be forgotten here.
        let Self {
            base,
            supremacy,
            danger:
                Danger {
                    superior,
                    equal,
                    cannon,
                    pawn_to_king,
                },
            face_up,
            hunted: Hunted { nearest, second },
            cornered,
            cramped,
            attacked: Attacked { on_turn, off_turn },
            drawish:
                Drawish {
                    nothing,
                    only_a_cannon,
                    only_an_exchange,
                    only_one_piece,
                },
            lead: Lead { scale, damping },
        } = self;

        base.iter_mut()
            .chain(supremacy)
            .chain([superior, equal, cannon, pawn_to_king])
            .chain(face_up)
            .chain([nearest, second])
            .chain(cornered)
            .chain(cramped)
            .chain([on_turn, off_turn])
            .chain([nothing, only_a_cannon, only_an_exchange, only_one_piece])
            .chain([scale, damping])
    }
}
