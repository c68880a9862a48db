//! The players that the server starts. They log in like any other, but need no socket.

use std::sync::Arc;

use banqi_bridge::Report;
use banqi_client::Client;
use banqi_config::new_token;
use banqi_host::{LocalPlayers, Server, Setup};
use banqi_tournament::TokenHash;
use tokio::sync::mpsc;

use crate::error::RuntimeError;
use crate::plan::{LocalPlayer, Plan, Program};
use crate::usage::UsageTags;

/// A local player, with all that it needs to log in.
#[derive(Clone, Debug)]
pub(crate) struct LocalLogin {
    player: LocalPlayer,
    server: Server,
    tournament: String,
    token: String,
}

impl Plan {
    /// What the host is given, and the logins of the players that are to be started.
    pub(crate) fn into_setup(self, server: &Server) -> (Setup, Vec<LocalLogin>) {
        // Each local player has a token, so that nobody else can log in under its name.
        let login = |player| LocalLogin {
            player,
            server: server.clone(),
            tournament: self.definition.name.clone(),
            token: new_token(),
        };
        let logins: Vec<_> = self.local_players.into_iter().map(login).collect();
        let token = |own: &LocalLogin| (own.player.name.clone(), TokenHash::of(&own.token));

        let setup = Setup {
            definition: self.definition,
            hosting: self.hosting,
            updates: self.updates,
            local: LocalPlayers {
                tokens: logins.iter().map(token).collect(),
                usage: Arc::new(UsageTags(self.meters)),
            },
        };
        (setup, logins)
    }
}

impl LocalLogin {
    /// Logs in, and plays until the tournament is over.
    pub(crate) async fn play(
        self,
        max_games: u32,
        reports: mpsc::UnboundedSender<Report>,
    ) -> Result<(), RuntimeError> {
        let connect = move |hello| self.server.connect_in_process(hello);
        let client = Client::in_process(&self.player.name, connect)
            .tournament(self.tournament)
            .token(self.token)
            .max_games(max_games);

        match self.player.program {
            Program::Bot(bot) => client
                .play(move || bot.clone())
                .await
                .map_err(RuntimeError::Bot)?,
            Program::ModestBot(bot) => {
                let played = client.play(move || bot.clone());
                played.await.map_err(RuntimeError::Bot)?
            }
            Program::Engine(mut bridge) => {
                bridge.games = max_games;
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
