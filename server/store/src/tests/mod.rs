mod either;
mod faults;
mod files;
mod importing;
mod postgres_urls;
mod queries;
mod staging;

use std::time::Duration;

use banqi_formats::Record;
use banqi_rules::{BySeat, GameId, Info, Outcome, Reason, Seat, Secret};
use banqi_tournament::{
    Definition, Entrant, GameState, Hosting, PlayerId, ScheduledGame, StoredTournament, Terms,
    TournamentId, TournamentState,
};
use sqlx::{AssertSqlSafe, Connection, PgConnection};
use tempfile::TempDir;

use crate::{Access, Counter, Entry, Journal, Location, Store};

const SECRET: Secret = Secret::from_bytes([0; 32]);

/// Makes a test of `$test(Fixture)` for each database.
macro_rules! on_both {
    ($($test:ident),* $(,)?) => {$(
        mod $test {
            use crate::tests::{Fixture, Site};

            #[tokio::test]
            async fn sqlite() {
                super::$test(Fixture::new(Site::sqlite()).await).await;
            }

            #[tokio::test]
            #[ignore = "needs PostgreSQL"]
            async fn postgres() {
                super::$test(Fixture::new(Site::postgres().await).await).await;
            }
        }
    )*};
}

use on_both;

/// A place for a database that does not exist yet.
struct Site {
    location: Location,
    folder: TempDir,
}

impl Site {
    fn sqlite() -> Self {
        let folder = tempfile::tempdir().unwrap();
        Self {
            location: Location::File(folder.path().join("a b%20.db")),
            folder,
        }
    }

    async fn postgres() -> Self {
        let server = std::env::var("BANQI_TEST_POSTGRES").expect("see .ci/postgres.sh");
        let folder = tempfile::tempdir().unwrap();
        let name = format!(
            "store_{}",
            hex::encode(folder.path().file_name().unwrap().as_encoded_bytes())
        );
        let mut connection = PgConnection::connect(&format!("{server}/postgres"))
            .await
            .unwrap();
        sqlx::raw_sql(AssertSqlSafe(format!("CREATE DATABASE {name}")))
            .execute(&mut connection)
            .await
            .unwrap();
        Self {
            location: Location::Url(format!("{server}/{name}")),
            folder,
        }
    }
}

/// A served database with one pair of games that share a secret.
struct Fixture {
    site: Site,
    store: Store,
    journal: Journal,
    tournament: StoredTournament,
}

impl Fixture {
    async fn new(site: Site) -> Self {
        let store = Store::open(&site.location, Access::Serve).await.unwrap();
        let definition = Definition {
            name: "T".into(),
            terms: Terms::default(),
            entrants: ["A", "B"]
                .map(|name| Entrant {
                    name: name.into(),
                    ..Entrant::default()
                })
                .into(),
        };
        let tournament = StoredTournament {
            id: TournamentId(1),
            definition,
            state: TournamentState::default(),
            hosting: Hosting::default(),
        };
        store
            .counters()
            .reserve(Counter::Tournaments, 1)
            .await
            .unwrap();
        let ids = store.counters().reserve(Counter::Games, 2).await.unwrap();
        let mut entry = Entry::tournament(&tournament);
        for (place, id) in ids.enumerate() {
            entry.append(Entry::scheduled(&tournament, &waiting_game(id, place)));
        }
        let journal = Journal::start(&store);
        journal.commit(entry).await.unwrap();

        Self {
            site,
            store,
            journal,
            tournament,
        }
    }

    async fn open(&self, id: u64) -> Record {
        let mut record = Record::default();
        record.id = Some(GameId(id));
        record.nonces = Some(BySeat::default());
        self.journal
            .commit(Entry::opened(GameId(id), &record))
            .await
            .unwrap();
        record
    }

    async fn play(&self, id: u64) {
        let mut record = self.open(id).await;
        record.set_outcome(Outcome::loss(Seat::First, Reason::Resignation));
        self.journal
            .commit(Entry::ended(GameId(id), &record, &SECRET))
            .await
            .unwrap();
    }

    async fn record(&self, id: u64) -> Record {
        self.store.records().get(GameId(id)).await.unwrap().unwrap()
    }

    async fn run(&self, sql: &str) {
        let mut transaction = self.store.db.pool.begin_writing().await.unwrap();
        transaction.execute(AssertSqlSafe(sql), &[]).await.unwrap();
        transaction.commit().await.unwrap();
    }

    async fn count(&self, sql: &'static str) -> i64 {
        let rows: Vec<(i64,)> = self.store.db.pool.fetch(sql, &[]).await.unwrap();
        rows[0].0
    }

    /// Makes the database refuse each new row of `table` for which `condition` holds of `NEW`.
    async fn refuse_inserts(&self, table: &str, condition: &str) {
        let when = format!("BEFORE INSERT ON {table} FOR EACH ROW WHEN ({condition})");
        if self.store.db.pool.is_postgres() {
            self.run(
                "CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql
                 AS 'BEGIN RAISE EXCEPTION ''not this one''; END'",
            )
            .await;
            self.run(&format!(
                "CREATE TRIGGER refuse {when} EXECUTE FUNCTION refuse()"
            ))
            .await;
        } else {
            let body = "BEGIN SELECT RAISE(ABORT, 'not this one'); END";
            self.run(&format!("CREATE TRIGGER refuse {when} {body}"))
                .await;
        }
    }

    async fn stop_refusing(&self) {
        self.run(if self.store.db.pool.is_postgres() {
            "DROP FUNCTION refuse CASCADE"
        } else {
            "DROP TRIGGER refuse"
        })
        .await;
    }
}

fn waiting_game(id: u64, place: usize) -> ScheduledGame {
    ScheduledGame {
        id: GameId(id),
        place,
        round: 1,
        cycle: 0,
        playoff: 0,
        players: BySeat::new(PlayerId(0), PlayerId(1)),
        secret: SECRET,
        state: GameState::Waiting,
    }
}

async fn schedule_in(store: &Store) -> Vec<ScheduledGame> {
    let found = store.tournaments().with_schedule("T").await.unwrap();
    let (_, schedule) = found.unwrap();
    schedule
}

fn first_ply(info: Option<&Info>) -> Entry {
    Entry::played(
        GameId(1),
        1,
        "a1(K)".parse().unwrap(),
        Duration::from_millis(5),
        info,
    )
}
