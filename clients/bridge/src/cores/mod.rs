//! A core for each game, so that no engine can starve another game's.
//!
//! The two engines of a game share its core. They belong to different bridges, which is why the
//! cores are handed out by the game's id.

#[cfg_attr(target_os = "linux", path = "linux.rs")]
#[cfg_attr(not(target_os = "linux"), path = "unsupported.rs")]
mod affinity;

use std::collections::HashMap;
use std::io;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use banqi_rules::GameId;
use tokio::sync::Notify;

pub(crate) use self::affinity::start_on;

/// The cores that the games of one tournament take turns on.
#[derive(Debug)]
pub struct Cores {
    state: Mutex<State>,
    released: Notify,
}

#[derive(Debug)]
struct State {
    free: Vec<usize>,
    taken: HashMap<GameId, Taken>,
}

#[derive(Debug)]
struct Taken {
    core: usize,
    engines: usize,
}

/// One engine's share in its game's core.
#[derive(Debug)]
pub(crate) struct Share {
    cores: Arc<Cores>,
    game: GameId,
    pub(crate) core: usize,
}

#[derive(Debug, thiserror::Error)]
pub enum CoresError {
    #[error("cannot pin engines to cores: {0}; leave `pin` out")]
    Unavailable(#[from] io::Error),
    #[error(
        "`pin` needs a core for each of {games} games at once, and there are {cores}; \
         lower `concurrency`"
    )]
    TooFew { games: usize, cores: usize },
}

impl Cores {
    /// The cores that banqi may use, provided that they suffice for `concurrency`.
    pub fn of_machine(concurrency: Option<usize>) -> Result<Arc<Self>, CoresError> {
        let allowed = affinity::allowed()?;
        match concurrency {
            Some(games) if games > allowed.len() => Err(CoresError::TooFew {
                games,
                cores: allowed.len(),
            }),
            _ => Ok(Self::new(allowed)),
        }
    }

    fn new(free: Vec<usize>) -> Arc<Self> {
        let taken = HashMap::new();
        Arc::new(Self {
            state: Mutex::new(State { free, taken }),
            released: Notify::new(),
        })
    }

    /// Waits for a core. The server starts a game while the last one's engines are still quitting.
    pub(crate) async fn share(self: &Arc<Self>, game: GameId) -> Share {
        loop {
            let released = self.released.notified();
            if let Some(share) = self.try_share(game) {
                return share;
            }
            released.await;
        }
    }

    pub(crate) fn try_share(self: &Arc<Self>, game: GameId) -> Option<Share> {
        let mut state = self.lock();
        let core = match state.taken.get(&game) {
            Some(taken) => taken.core,
            None => state.free.pop()?,
        };
        let taken = state
            .taken
            .entry(game)
            .or_insert(Taken { core, engines: 0 });
        taken.engines += 1;
        Some(Share {
            cores: Arc::clone(self),
            game,
            core,
        })
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for Share {
    fn drop(&mut self) {
        let mut state = self.cores.lock();
        let Some(taken) = state.taken.get_mut(&self.game) else {
            return;
        };
        taken.engines -= 1;
        if taken.engines == 0 {
            state.taken.remove(&self.game);
            state.free.push(self.core);
            self.cores.released.notify_waiters();
        }
    }
}

#[cfg(test)]
mod tests {
    use std::pin::pin;

    use futures_util::FutureExt;

    use super::*;

    #[test]
    fn a_game_waits_until_both_engines_of_another_have_left_their_core() {
        let cores = Cores::new(vec![3, 5]);
        let [one, opponent, other] = [1, 1, 2].map(|id| cores.try_share(GameId(id)).unwrap());
        assert_eq!([one.core, opponent.core, other.core], [5, 5, 3]);

        let mut first = pin!(cores.share(GameId(3)));
        let mut second = pin!(cores.share(GameId(3)));
        drop(one);
        assert!(first.as_mut().now_or_never().is_none());
        assert!(second.as_mut().now_or_never().is_none());

        drop(opponent);
        let shares = [first.now_or_never(), second.now_or_never()];
        assert_eq!(
            shares.each_ref().map(|share| share.as_ref().unwrap().core),
            [5, 5]
        );
        assert!(cores.try_share(GameId(4)).is_none());
    }
}
