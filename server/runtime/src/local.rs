//! The players that the server starts. They log in like any other, but need no socket.

use banqi_bridge::Report;
use banqi_client::Client;
use banqi_host::Server;
use tokio::sync::mpsc;

use crate::error::RuntimeError;
use crate::plan::{LocalPlayer, Program};

/// A local player, with all that it needs to log in.
#[derive(Clone, Debug)]
pub(crate) struct LocalLogin {
    pub(crate) player: LocalPlayer,
    pub(crate) server: Server,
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
        let connect = move |hello| self.server.connect_in_process(hello);
        let client = Client::in_process(&self.player.name, connect)
            .tournament(self.tournament)
            .token(self.token)
            .max_games(self.max_games);

        match self.player.program {
            Program::Bot(bot) => client.play(move || bot).await.map_err(RuntimeError::Bot)?,
            Program::ModestBot(bot) => {
                let played = client.play(move || bot.clone());
                played.await.map_err(RuntimeError::Bot)?
            }
            Program::Engine(mut bridge) => {
                bridge.games = self.max_games;
                bridge.play(client, reports).await?
            }
            Program::Broken(cause) => {
                let forfeits = client.play_tables(|table| table.forfeit(cause.for_record()));
                forfeits.await.map_err(RuntimeError::Bot)?
            }
        };
        Ok(())
    }
}
