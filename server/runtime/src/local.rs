//! The players that the server starts. They log in over loopback like any other.

use std::net::SocketAddr;

use banqi_bridge::{Bridge, Report};
use banqi_client::Client;
use tokio::sync::mpsc;

use crate::error::RuntimeError;
use crate::plan::{LocalPlayer, Program};

/// A local player, with all that it needs to log in.
#[derive(Clone, Debug)]
pub(crate) struct LocalLogin {
    pub(crate) player: LocalPlayer,
    pub(crate) address: SocketAddr,
    pub(crate) tournament: String,
    pub(crate) token: String,
    pub(crate) max_games: u32,
}

impl LocalLogin {
    /// Logs in, and plays until the tournament is over.
    pub(crate) async fn play(
        self,
        reports: mpsc::UnboundedSender<Report>,
    ) -> Result<(), RuntimeError> {
        let client = Client::new(&self.address.to_string(), &self.player.name)
            .tournament(self.tournament)
            .token(self.token)
            .max_games(self.max_games);

        match self.player.program {
            Program::Bot(bot) => client.play(move || bot).await.map_err(RuntimeError::Bot)?,
            Program::Engine {
                engine,
                logs,
                pin,
                must_move,
                cores,
            } => {
                let bridge = Bridge {
                    player: self.player.name,
                    engine: *engine,
                    logs,
                    games: self.max_games,
                    pin,
                    must_move,
                    cores,
                };
                bridge.play(client, reports).await?
            }
        };
        Ok(())
    }
}
