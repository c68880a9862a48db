use std::path::{Path, PathBuf};
use std::time::Duration;

use banqi_formats::{Reader, Record};
use banqi_rules::{BySeat, GameId, GameResult, Info, Outcome, Reason, Seat, Secret};
use banqi_tournament::{Definition, Terms};
use tempfile::TempDir;

use crate::{Access, Entry, Fault, GameState, Imported, Journal, Planned, Store, TournamentId};

const SECRET: Secret = Secret::from_bytes([0; 32]);

/// A served database with one pair of games that share a secret.
struct Fixture {
    _folder: TempDir,
    path: PathBuf,
    store: Store,
    journal: Journal,
    tournament: TournamentId,
}

impl Fixture {
    async fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a b%20.db");
        let store = Store::open(&path, Access::Serve).await.unwrap();
        let definition = Definition { name: "T".into(), terms: Terms::default(), entrants: vec![] };
        let plan = |place| Planned {
            place,
            round: 1,
            players: BySeat::new("A".into(), "B".into()),
            secret: SECRET,
        };
        let tournament = store.create_tournament(&definition, &[plan(0), plan(1)]).await.unwrap();
        Self { journal: Journal::start(&store), _folder: folder, path, store, tournament }
    }

    async fn open(&self, id: u64) -> Record {
        let mut record = Record::default();
        (record.id, record.nonces) = (Some(GameId(id)), Some(BySeat::default()));
        self.journal.commit(Entry::opened(GameId(id), &record)).await.unwrap();
        record
    }

    async fn play(&self, id: u64) {
        let mut record = self.open(id).await;
        record.set_outcome(Outcome::loss(Seat::First, Reason::Resignation));
        self.journal.commit(Entry::ended(GameId(id), &record, &SECRET)).await.unwrap();
    }

    async fn record(&self, id: u64) -> Record {
        self.store.record(GameId(id)).await.unwrap().unwrap()
    }

    async fn closed(self) -> (TempDir, PathBuf) {
        self.store.close().await;
        let Self { _folder: folder, path, .. } = self;
        (folder, path)
    }
}

/// Why `path` cannot be served, having checked that trying changes nothing in it.
async fn refusal(path: &Path) -> Fault {
    let before = std::fs::read(path).unwrap();
    let fault = Store::open(path, Access::Serve).await.unwrap_err().fault;
    assert!(std::fs::read(path).unwrap() == before, "the file was changed");
    fault
}

fn first_ply(info: Option<&Info>) -> Entry {
    Entry::played(GameId(1), 1, "a1(K)".parse().unwrap(), Duration::from_millis(5), info)
}

#[tokio::test]
async fn an_open_game_shows_its_plies_but_not_its_secret_or_info() {
    let fixture = Fixture::new().await;
    fixture.open(1).await;
    let mut info = Info::default();
    info.comment = Some("my plan".into());
    for _ in 0..2 {
        fixture.journal.commit(first_ply(Some(&info))).await.unwrap();
    }
    let reader = Store::open(&fixture.path, Access::Read).await.unwrap();
    let mut public = reader.record(GameId(1)).await.unwrap().unwrap();
    assert_eq!((&public.secret, &public.deal, &public.plies[0].info), (&None, &None, &None));
    public.plies[0].info = Some(Box::new(info));
    assert_eq!(fixture.store.open_game(GameId(1)).await.unwrap(), public);
    assert_eq!((public.plies.len(), public.plies[0].clock), (1, Some(Duration::from_millis(5))));
    assert_eq!(reader.record(GameId(2)).await.unwrap(), None);
}

#[tokio::test]
async fn a_shared_secret_is_hidden_until_both_games_have_ended() {
    let fixture = Fixture::new().await;
    let is_finished =
        async || fixture.store.tournament(Some("T")).await.unwrap().unwrap().is_finished;
    fixture.play(1).await;
    assert_eq!((fixture.record(1).await.secret, is_finished().await), (None, false));
    fixture.play(2).await;
    assert_eq!((fixture.record(1).await.secret, is_finished().await), (Some(SECRET), true));
    assert!(fixture.record(1).await.deal.is_some());
}

#[tokio::test]
async fn a_restarted_game_is_kept_and_its_pair_gets_a_new_secret() {
    let fixture = Fixture::new().await;
    fixture.open(1).await;
    let renewed = Secret::from_bytes([1; 32]);
    fixture.store.restart_open_games(fixture.tournament, |_| renewed.clone()).await.unwrap();
    let schedule = fixture.store.schedule(fixture.tournament).await.unwrap();
    let games: Vec<_> =
        schedule.iter().map(|game| (game.id.0, game.state, &game.plan.secret)).collect();
    assert_eq!(games, [(3, GameState::Scheduled, &renewed), (2, GameState::Scheduled, &renewed)]);
    let old = fixture.record(1).await;
    assert_eq!((old.reason, old.superseded_by), (Some(Reason::Aborted), Some(GameId(3))));
}

#[tokio::test]
async fn a_commit_that_fails_waits_and_is_tried_again() {
    let fixture = Fixture::new().await;
    fixture.open(1).await;
    let run =
        async |sql: &'static str| sqlx::query(sql).execute(&fixture.store.pool).await.unwrap();
    run("CREATE TRIGGER full BEFORE INSERT ON plies BEGIN SELECT RAISE(FAIL, 'full'); END").await;
    let mut commit = std::pin::pin!(fixture.journal.commit(first_ply(None)));
    assert!(tokio::time::timeout(Duration::from_millis(100), &mut commit).await.is_err());
    run("DROP TRIGGER full").await;
    commit.await.unwrap();
    assert_eq!(fixture.record(1).await.plies.len(), 1);
}

#[tokio::test]
async fn a_second_server_is_refused_but_an_import_is_not() {
    let fixture = Fixture::new().await;
    assert!(matches!(
        Store::open(&fixture.path, Access::Serve).await.unwrap_err().fault,
        Fault::AlreadyServed
    ));

    let text = include_str!("../../../examples/olympiad-2022.txt");
    let games: Vec<_> = Reader::new(text.as_bytes()).map(Result::unwrap).collect();
    let mut unfinished = games[0].clone();
    unfinished.result = GameResult::Unfinished;
    let importer = Store::open(&fixture.path, Access::Write).await.unwrap();
    let mut count = Imported::default();
    for batch in [vec![unfinished.clone()], games.clone(), games, vec![unfinished]] {
        importer.import(batch, &mut count).await.unwrap();
    }
    assert_eq!(count, Imported { new: 2, completed: 1, already_there: 3 });
    assert_eq!(fixture.record(3).await.result, GameResult::FirstWins);
}

#[tokio::test]
async fn a_newer_database_is_refused_untouched() {
    let fixture = Fixture::new().await;
    let newer =
        "INSERT INTO _sqlx_migrations (version, description, success, checksum, execution_time)
                 VALUES (999, 'later', true, x'00', 0)";
    sqlx::query(newer).execute(&fixture.store.pool).await.unwrap();
    let (_folder, path) = fixture.closed().await;
    assert!(matches!(refusal(&path).await, Fault::Newer { found: 999, .. }));
}

#[tokio::test]
async fn a_damaged_or_foreign_file_is_refused_untouched() {
    let (folder, path) = Fixture::new().await.closed().await;
    let mut bytes = std::fs::read(&path).unwrap();
    let last_page = bytes.len() - 4096;
    bytes[last_page..].fill(0xa5);
    std::fs::write(&path, &bytes).unwrap();
    assert!(matches!(refusal(&path).await, Fault::Damaged(_)));
    std::fs::write(&path, "name = \"not a database\"\n".repeat(100)).unwrap();
    assert!(matches!(refusal(&path).await, Fault::Foreign));

    let other = folder.path().join("other.db");
    let options =
        sqlx::sqlite::SqliteConnectOptions::new().filename(&other).create_if_missing(true);
    let pool = sqlx::SqlitePool::connect_with(options).await.unwrap();
    sqlx::query("CREATE TABLE recipes (name TEXT)").execute(&pool).await.unwrap();
    pool.close().await;
    assert!(matches!(refusal(&other).await, Fault::Foreign));
}

#[tokio::test]
async fn a_read_only_database_is_read_but_not_served() {
    let (_folder, path) = Fixture::new().await.closed().await;
    let mut permissions = std::fs::metadata(&path).unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(&path, permissions).unwrap();
    assert!(matches!(refusal(&path).await, Fault::ReadOnly));
    let reader = Store::open(&path, Access::Read).await.unwrap();
    assert_eq!(reader.tournament(None).await.unwrap().unwrap().definition.name, "T");
}

#[tokio::test]
async fn reading_creates_no_database() {
    let folder = tempfile::tempdir().unwrap();
    let error = Store::open(&folder.path().join("x.db"), Access::Read).await.unwrap_err();
    assert!(matches!(error.fault, Fault::Missing));
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}
