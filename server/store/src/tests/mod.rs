mod either;
mod files;
mod queries;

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
        store.commit(entry).await.unwrap();

        Self {
            tournament,
            journal: Journal::start(&store),
            site,
            store,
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

    async fn run(&self, sql: &'static str) {
        let mut transaction = self.store.db.pool.begin_writing().await.unwrap();
        transaction.execute(sql, &[]).await.unwrap();
        transaction.commit().await.unwrap();
    }
}

fn waiting_game(id: u64, place: usize) -> ScheduledGame {
    ScheduledGame {
        id: GameId(id),
        place,
        round: 1,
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
