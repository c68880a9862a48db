//! A position to ask about, with the time that the player has for it.

use anyhow::{Result, bail};
use banqi_analysis::likely_start;
use banqi_protocol::GameStart;
use banqi_rules::{Action, BySeat, Game, GameId, Ply, Position, Rules, Secret, TimeControl};
use banqi_source::Found;
use banqi_tournament::TimeLimits;

use crate::draw::counted;

pub(super) struct Question {
    /// It names the logs.
    pub(super) id: GameId,
    pub(super) game: Game,
    /// Each seat's time as it stands.
    time: BySeat<TimeLimits>,
    /// What the stored game went on with.
    pub(super) played: Option<Action>,
}

impl Question {
    pub(super) fn new(game: Game, time: TimeLimits) -> Self {
        Self {
            id: GameId(1),
            game,
            time: BySeat::new(time, time),
            played: None,
        }
    }

    /// The game just before ply number `ply`. That may be one more than it has, as after a crash.
    pub(super) fn at_ply(found: &Found, ply: usize, time: Option<TimeLimits>) -> Result<Self> {
        let Found { id, record, .. } = found;
        let plies = record.plies.len();
        let last = plies + usize::from(record.replay()?.outcome().is_none());
        if !(1..=last).contains(&ply) {
            bail!(
                "game {id} has {}; give --ply from 1 to {last}",
                counted(plies, "ply")
            );
        }

        let mut game = likely_start(record);
        for earlier in record.bare_plies().take(ply - 1) {
            game.play(earlier)?;
        }
        if let Some(outcome) = game.outcome() {
            bail!("game {id} is over before ply {ply}, {outcome}; give an earlier --ply");
        }

        let clocks = record.clocks_after(ply - 1);
        let time_of = |seat| {
            let clock = record.time_control_of(seat).map(|control| {
                TimeControl::new(clocks[seat].unwrap_or(control.base), control.increment)
            });
            time.or(TimeLimits::of(clock, record.move_times[seat]))
        };
        Ok(Self {
            id: *id,
            game,
            time: BySeat::from_fn(time_of).map(Option::unwrap_or_default),
            played: record.bare_plies().nth(ply - 1).map(Ply::action),
        })
    }

    /// What a server would send the side to move, if it came back to this game now.
    pub(super) fn game_start(&self) -> GameStart {
        let seat = self.game.seat_to_move();
        let clocks = self.time.map(TimeLimits::base).into();
        let commitment = Secret::from_bytes([0; 32]).commitment();
        let usual = Rules::default();

        let mut start = GameStart::new(self.id, seat, "ask".into(), clocks, commitment);
        self.time[seat].tell_in(&mut start);
        start.rules = Rules::new(
            self.game.no_progress().unwrap_or(usual.no_progress),
            self.game.repetition().unwrap_or(usual.repetition),
        );
        start.start = Some(*self.game.start()).filter(|&start| start != Position::START);
        start.plies = self.game.plies().to_vec();
        start
    }
}
