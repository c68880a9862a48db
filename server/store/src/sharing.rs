//! A worker's dealings with the database of a shared match, which must be PostgreSQL.
//!
//! A worker stores nothing while it plays. In one transaction, under the match's lock, it hands in
//! the pairs that it has finished, renews its claims on the others, and takes new ones. So a pair is
//! stored whole or not at all, and by one worker only, whoever else has played it meanwhile.

use std::collections::BTreeSet;

use banqi_formats::Record;
use banqi_rules::Secret;
use banqi_tournament::{
    ABORTED, Definition, GameState, Hosting, Pair, Refusal, ScheduledGame, SharedMatch,
    StoredTournament, TournamentId, join_shared_match,
};

use crate::db::{Database, Pool, Transaction, values};
use crate::entry::{self, Entry};
use crate::error::{Fault, StoreError};
use crate::store::Store;
use crate::tables::claims::{self, Claims};
use crate::tables::counters::{self, Counter};
use crate::tables::{games, tournaments};

/// One run of one worker, and what it last saw of the match.
#[derive(Clone, Debug)]
pub struct Worker {
    db: Database,
    id: i64,
    state: SharedMatch,
}

/// What a worker has to say.
#[derive(Clone, Debug, Default)]
pub struct Work {
    /// The pairs that it has finished, by number, with the records in the order of their games.
    pub played: Vec<(usize, [Record; 2])>,
    /// The pairs that it has been given, and has not finished.
    pub playing: BTreeSet<usize>,
    /// How many more pairs it would like.
    pub wanted: usize,
}

impl Worker {
    /// Stores the match unless it is there already, and reads how it stands.
    pub async fn join(
        store: &Store,
        definition: &Definition,
        hosting: &Hosting,
    ) -> Result<Result<Self, Refusal>, StoreError> {
        let db = &store.db;
        let join = async {
            let stored = match find_or_create(db, definition, hosting).await? {
                Ok(stored) => stored,
                Err(refusal) => return Ok(Err(refusal)),
            };

            // A long match is read without the lock, so that the other workers do not wait.
            let mut state = SharedMatch::new(stored, &Secret::from_bytes(rand::random()));
            catch_up(&mut db.pool.begin_reading().await?, &mut state).await?;
            Ok(Ok(Self {
                db: db.clone(),
                id: rand::random(),
                state,
            }))
        };
        db.run(join).await
    }

    pub const fn state(&self) -> &SharedMatch {
        &self.state
    }

    /// Reports `work`. Returns this worker as it is afterwards, and the pairs that it is given.
    ///
    /// It may be tried again with the same `work`, even if it has failed only in appearance.
    pub async fn exchange(&self, work: &Work) -> Result<(Self, Vec<Pair>), StoreError> {
        let exchange = async {
            let mut worker = self.clone();
            let name = &self.state.stored.definition.name;
            let mut transaction = begin(&self.db.writer, name).await?;
            let given = worker.exchange_in(&mut transaction, work).await?;
            transaction.commit().await?;
            Ok((worker, given))
        };
        self.db.run(exchange).await
    }

    /// Lets others play this worker's pairs at once, and not only when its claims run out.
    ///
    /// An exchange that was cut short may still be committing new claims on the writer's
    /// connection. So this waits for the match's lock, on another one.
    pub async fn leave(&self) -> Result<(), StoreError> {
        let leave = async {
            let name = &self.state.stored.definition.name;
            let mut transaction = begin(&self.db.pool, name).await?;
            claims::release(&mut transaction, self.id).await?;
            transaction.commit().await
        };
        self.db.run(leave).await
    }

    async fn exchange_in(
        &mut self,
        transaction: &mut Transaction,
        work: &Work,
    ) -> Result<Vec<Pair>, Fault> {
        let state = &mut self.state;
        let stored = tournaments::named(transaction, &state.stored.definition.name).await?;
        state.stored = stored.ok_or_else(|| Fault::Damaged("the match is gone".into()))?;
        catch_up(transaction, state).await?;
        let claims = Claims::read(transaction, state.stored.id, self.id).await?;

        let mut entry = Entry::default();
        let mut kept = Vec::new();
        let mut given = Vec::new();
        let unended: Vec<_> = state.unended_pairs().collect();
        for pair in unended
            .into_iter()
            .filter(|pair| !claims.is_taken(pair.number))
        {
            let played = work
                .played
                .iter()
                .find(|(number, _)| *number == pair.number);
            if let Some((_, records)) = played {
                entry.append(end_pair(state, pair, records));
            } else if work.playing.contains(&pair.number) {
                kept.push(pair.number);
            } else if given.len() < work.wanted {
                given.push(pair);
            }
        }

        let new_pairs = state.room_for_pairs().min(work.wanted - given.len());
        if new_pairs > 0 {
            let ids = counters::take_ids(transaction, Counter::Games, 2 * new_pairs).await?;
            for first_id in ids.step_by(2) {
                let pair = state.schedule_pair(first_id);
                let scheduled = |game| Entry::scheduled(&state.stored, game);
                entry.append(pair.games.iter().map(scheduled).collect());
                given.push(pair);
            }
        }
        if state.is_played_out() && !state.stored.state.is_finished {
            state.stored.state.is_finished = true;
            state.stored.state.revision += 1;
            entry.append(Entry::tournament(&state.stored));
        }

        entry::write_rows(transaction, &[&entry]).await?;
        let held = kept.into_iter().chain(given.iter().map(|pair| pair.number));
        claims.hold(transaction, held).await?;
        Ok(given)
    }
}

/// Begins a transaction that has the match to itself.
async fn begin(pool: &Pool, name: &str) -> Result<Transaction, Fault> {
    let mut transaction = pool.begin_writing().await?;
    // A worker that freezes with the lock must lose it long before the others' claims run out.
    let sql = "SELECT set_config('idle_in_transaction_session_timeout', '3s', true),
                      pg_advisory_xact_lock(1650552433, hashtext($1))";
    transaction.execute(sql, values![name]).await?;
    Ok(transaction)
}

async fn find_or_create(
    db: &Database,
    definition: &Definition,
    hosting: &Hosting,
) -> Result<Result<StoredTournament, Refusal>, Fault> {
    let mut transaction = begin(&db.writer, &definition.name).await?;
    let joined = if let Some(stored) =
        tournaments::named(&mut transaction, &definition.name).await?
    {
        join_shared_match(definition, stored)
    } else {
        let id = counters::take_id(&mut transaction, Counter::Tournaments).await?;
        let mut new = StoredTournament::new(TournamentId(id), definition.clone(), hosting.clone());
        new.hosting.is_shared = true;
        new.state.is_started = true;
        definition
            .check_new_names()
            .map(|()| new)
            .map_err(Into::into)
    };

    if let Ok(stored) = &joined {
        tournaments::upsert(stored).run(&mut transaction).await?;
        transaction.commit().await?;
    }
    Ok(joined)
}

/// Reads the games that are new, and those that may have ended, so the cost does not grow with the
/// length of the match.
async fn catch_up(transaction: &mut Transaction, state: &mut SharedMatch) -> Result<(), Fault> {
    let unended = state.unended_pairs().flat_map(|pair| pair.games);
    let unended: Vec<_> = unended.map(|game| game.id).collect();
    let read = games::read_news(transaction, &state.stored, &unended, state.next_place());
    for game in read.await? {
        state.learn(game);
    }
    Ok(())
}

fn end_pair(state: &mut SharedMatch, pair: Pair, records: &[Record; 2]) -> Entry {
    let mut entry = Entry::default();
    for (game, record) in pair.games.into_iter().zip(records) {
        entry.append(Entry::ended(game.id, record, &game.secret));
        state.learn(ScheduledGame {
            state: GameState::Ended(record.outcome().unwrap_or(ABORTED)),
            ..game
        });
    }
    entry
}
