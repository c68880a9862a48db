//! The optional techniques of the tree search, and the constants that suit each choice of them.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Techniques {
    /// A playout ends after a few plies, with the evaluation.
    pub early_termination: bool,
    /// Each node also has the minimax value of the evaluations below it.
    pub implicit_minimax: bool,
    /// A move's own evaluation counts for it until it has been tried often.
    pub progressive_bias: bool,
}

pub(super) struct Constants {
    /// The weight of UCT's exploration term.
    pub(super) exploration: f32,
    /// The weight of the progressive bias.
    pub(super) bias: f32,
    /// How much the final choice holds few visits against a move.
    pub(super) caution: f32,
}

impl Techniques {
    pub(crate) const ALL: Self = Self {
        early_termination: true,
        implicit_minimax: true,
        progressive_bias: true,
    };

    /// Each technique's option name, and its switch.
    pub(crate) const fn switches(&mut self) -> [(&'static str, &mut bool); 3] {
        [
            ("early_termination", &mut self.early_termination),
            ("implicit_minimax", &mut self.implicit_minimax),
            ("progressive_bias", &mut self.progressive_bias),
        ]
    }

    /// Whether each new node is evaluated.
    pub(super) const fn evaluates_nodes(self) -> bool {
        self.implicit_minimax || self.progressive_bias
    }

    /// Whole playouts scatter far more than evaluations do, and so need larger constants.
    pub(super) const fn constants(self) -> Constants {
        if self.early_termination {
            Constants {
                exploration: 0.2,
                bias: 1.2,
                caution: 0.1,
            }
        } else if self.implicit_minimax {
            Constants {
                exploration: 0.6,
                bias: 3.6,
                caution: 0.1,
            }
        } else {
            Constants {
                exploration: 0.6,
                bias: 40.0,
                caution: 3.0,
            }
        }
    }
}
