//! A game that deals its own flips.

use banqi_rules::{Action, BySeat, Deal, Game, IllegalPly, Ply, Secret};

#[derive(Clone)]
pub(crate) struct DealtGame {
    game: Game,
    /// The seed, and two numbers that tell the games of one seed apart.
    key: [u64; 3],
    /// The deal is one that agrees with this many of the first plies.
    given_plies: usize,
    /// It is made when a flip needs it.
    deal: Option<Deal>,
}

impl DealtGame {
    pub(crate) const fn new(game: Game, key: [u64; 3]) -> Self {
        Self {
            game,
            key,
            given_plies: 0,
            deal: None,
        }
    }

    pub(crate) const fn game(&self) -> &Game {
        &self.game
    }

    pub(crate) const fn key(&self) -> [u64; 3] {
        self.key
    }

    pub(crate) const fn given_plies(&self) -> usize {
        self.given_plies
    }

    pub(crate) fn check(&self, action: Action) -> Result<(), IllegalPly> {
        if self.game.outcome().is_some() {
            return Err(IllegalPly::GameOver);
        }
        self.game.position().check(action)
    }

    /// Plays an action. A flip shows what the deal has there.
    pub(crate) fn step(&mut self, action: Action) -> Result<Ply, IllegalPly> {
        let ply = match action {
            Action::Move(from, to) => Ply::Move(from, to),
            Action::Flip(_) => self.deal().resolve(action),
        };
        self.game.play(ply)?;
        Ok(ply)
    }

    /// Plays a ply. After a flip, the pieces that are still face down are dealt anew.
    pub(crate) fn play(&mut self, ply: Ply) -> Result<(), IllegalPly> {
        self.game.play(ply)?;
        if matches!(ply, Ply::Flip(..)) {
            self.given_plies = self.game.plies().len();
            self.deal = None;
        }
        Ok(())
    }

    /// This game with `plies` in place of its own, of which the first `given_plies` were not dealt.
    pub(crate) fn with_plies(&self, plies: &[Ply], given_plies: usize) -> Result<Self, IllegalPly> {
        let game = Game::with_draws(self.game.no_progress(), self.game.repetition());
        let mut game = game.starting_from(*self.game.start());
        for &ply in plies {
            game.play(ply)?;
        }
        Ok(Self {
            given_plies: given_plies.min(plies.len()),
            ..Self::new(game, self.key)
        })
    }

    /// A copy in which the face-down pieces follow from `seed`. That may be this game's own seed.
    pub(crate) fn dealt_anew(&self, seed: u64) -> Self {
        let [_, _, number] = self.key;
        let key = [seed, u64::MAX, number.wrapping_add(1)];
        Self {
            given_plies: self.game.plies().len(),
            ..Self::new(self.game.clone(), key)
        }
    }

    fn deal(&mut self) -> &Deal {
        self.deal.get_or_insert_with(|| {
            let mut secret = [0; 32];
            secret[..24].copy_from_slice(self.key.map(u64::to_le_bytes).as_flattened());

            let given = &self.game.plies()[..self.given_plies];
            let secret = Secret::from_bytes(secret);
            Deal::for_opening(&secret, &BySeat::default(), self.game.start(), given)
        })
    }
}
