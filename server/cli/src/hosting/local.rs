//! The players that banqi starts. They log in over loopback like any other.

use std::net::SocketAddr;

use anyhow::{Context, Result};
use banqi_bridge::{Bridge, Engine, Logs, Pin, Report};
use banqi_client::Client;
use tokio::sync::mpsc;

use crate::built_in::BuiltIn;

#[derive(Clone)]
pub(crate) enum LocalPlayer {
    Bot(BuiltIn),
    Engine {
        engine: Box<Engine>,
        logs: Logs,
        pin: Option<Pin>,
        must_move: bool,
    },
}

#[derive(Clone)]
pub(super) struct Login {
    pub(super) address: SocketAddr,
    pub(super) tournament: String,
    pub(super) name: String,
    pub(super) token: String,
    pub(super) games: u32,
    pub(super) player: LocalPlayer,
}

impl Login {
    pub(super) async fn play(self, reports: mpsc::UnboundedSender<Report>) -> Result<()> {
        let Self {
            address,
            tournament,
            name,
            token,
            games,
            player,
        } = self;
        let client = Client::new(&address.to_string(), &name)
            .tournament(tournament)
            .token(token)
            .max_games(games);
        match player {
            LocalPlayer::Bot(bot) => client
                .play(move || bot)
                .await
                .context("a built-in bot stopped")?,
            LocalPlayer::Engine {
                engine,
                logs,
                pin,
                must_move,
            } => {
                let bridge = Bridge {
                    player: name,
                    engine: *engine,
                    logs,
                    games,
                    pin,
                    must_move,
                };
                bridge.play(client, reports).await?
            }
        };
        Ok(())
    }
}
