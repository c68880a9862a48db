//! The games that a client lists in `hello.open`, since it believes them unfinished.

use std::collections::{BTreeSet, HashMap};

use banqi_formats::Record;
use banqi_protocol::Hello;
use banqi_rules::GameId;
use banqi_store::StoreError;

use crate::context::Context;
use crate::net::features::Features;
use crate::wire;

/// The longest `hello` then takes some fifty queries, none of which keeps a thread for long.
const GAMES_IN_A_QUERY: usize = 256;

/// What has become of the listed games.
#[derive(Debug, Default)]
pub(crate) struct ListedGames {
    /// The games that were still open when they were looked up.
    pub(crate) open: BTreeSet<GameId>,
    /// The line `game_end` of each of the others.
    pub(crate) endings: Vec<u8>,
    /// The number of those lines.
    pub(crate) ended: usize,
}

impl ListedGames {
    pub(crate) async fn look_up(
        context: &Context,
        player: &str,
        hello: &Hello,
    ) -> Result<Self, StoreError> {
        let (live, others) = hello
            .open
            .iter()
            .partition(|&&game| context.live_games.is_playing(game, player));

        let mut listed = Self {
            open: live,
            ..Self::default()
        };
        read_own_records(context, player, &others, |game, record| {
            // A game can be open without being live, while its tournament is being taken up.
            if record.id.is_some() && record.reason.is_none() {
                listed.open.insert(game);
            } else {
                wire::game_end(game, record, Features::of(hello)).write_line(&mut listed.endings);
                listed.ended += 1;
            }
        })
        .await?;
        Ok(listed)
    }
}

/// Hands `visit` the record of each game that `player` has played in this tournament. Any other id
/// comes with an empty record, whose `game_end` tells the client to let go of that game.
pub(crate) async fn read_own_records(
    context: &Context,
    player: &str,
    games: &BTreeSet<GameId>,
    mut visit: impl FnMut(GameId, &Record),
) -> Result<(), StoreError> {
    let games: Vec<_> = games.iter().copied().collect();
    let unknown = Record::default();

    for chunk in games.chunks(GAMES_IN_A_QUERY) {
        let records = context.store.records();
        let own = records.played_by(context.id, player, chunk).await?;
        let own: HashMap<_, _> = own.iter().map(|record| (record.id, record)).collect();
        for &game in chunk {
            visit(game, own.get(&Some(game)).copied().unwrap_or(&unknown));
        }
    }
    Ok(())
}
