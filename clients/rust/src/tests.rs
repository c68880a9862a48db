use std::time::Duration;

use banqi_protocol::{ClientMessage, Clock, GameEnd, GameStart, Move, ServerMessage, YourTurn};
use banqi_rules::{BySeat, GameId, Info, Nonce, Outcome, Ply, Position, Reason, Seat, Secret};
use futures_util::FutureExt;
use tokio::sync::mpsc;

use crate::DealCheck;
use crate::connection::with_port;
use crate::open_games::{OpenGames, Step};
use crate::table::{Answer, Table, TableEvent, TableKey};

const GAME: GameId = GameId(7);
const SECRET: Secret = Secret::from_bytes([0; 32]);

fn plies(text: &str) -> Vec<Ply> {
    text.split_whitespace()
        .map(|ply| ply.parse().unwrap())
        .collect()
}

fn start(played: &str) -> GameStart {
    let mut start = GameStart::new(
        GAME,
        Seat::First,
        "B".into(),
        Clock::default(),
        SECRET.commitment(),
    );
    start.plies = plies(played);
    start
}

/// A client that has said `ready` and has been asked for its first ply.
struct Fixture {
    games: OpenGames,
    answers: mpsc::UnboundedReceiver<(TableKey, Answer)>,
    ready: ClientMessage,
}

impl Fixture {
    fn new() -> (Self, Table) {
        let (to_client, answers) = mpsc::unbounded_channel();
        let mut fixture = Self {
            games: OpenGames::new(to_client),
            answers,
            ready: ClientMessage::Ping,
        };
        let Ok(Some(Step::Play(mut table))) =
            fixture.games.receive(ServerMessage::GameStart(start("")))
        else {
            panic!("no table");
        };

        table.ready();
        fixture.ready = fixture.pass_answer().unwrap();
        assert_eq!(fixture.prompt(), None);
        assert_eq!(
            events(&mut table),
            [TableEvent::YourTurn {
                clocks: BySeat::from_fn(|_| Duration::ZERO)
            }]
        );
        (fixture, *table)
    }

    fn pass_answer(&mut self) -> Option<ClientMessage> {
        let (key, answer) = self.answers.try_recv().unwrap();
        sent(self.games.answer(key, answer))
    }

    fn prompt(&mut self) -> Option<ClientMessage> {
        let turn = YourTurn::new(GAME, 1, Position::START, Clock::default());
        sent(self.games.receive(ServerMessage::YourTurn(turn)).unwrap())
    }

    fn come_back(&mut self, played: &str) {
        let reply = sent(
            self.games
                .receive(ServerMessage::GameStart(start(played)))
                .unwrap(),
        );
        assert_eq!(
            reply.as_ref(),
            Some(&self.ready),
            "the nonce must not change"
        );
    }
}

fn sent(step: Option<Step>) -> Option<ClientMessage> {
    step.map(|step| match step {
        Step::Send(message) => message,
        other => panic!("{other:?}"),
    })
}

fn events(table: &mut Table) -> Vec<TableEvent> {
    std::iter::from_fn(|| table.next().now_or_never().flatten()).collect()
}

#[test]
fn a_move_made_while_away_is_sent_when_asked_for_and_the_bot_thinks_once() {
    let (mut fixture, mut table) = Fixture::new();
    assert_eq!(fixture.games.reconnect(), [GAME]);
    table.play("a1", Info::default());
    assert_eq!(fixture.pass_answer(), None);
    fixture.come_back("");
    assert_eq!(
        fixture.prompt(),
        Some(ClientMessage::Move(Move::new(GAME, 1, "a1")))
    );
    assert_eq!(events(&mut table), []);
}

#[test]
fn plies_missed_while_away_reach_the_table() {
    let (mut fixture, mut table) = Fixture::new();
    fixture.games.reconnect();
    fixture.come_back("a1(M) b1(p)");
    assert_eq!(events(&mut table).len(), 2);
    assert_eq!(table.game().plies(), plies("a1(M) b1(p)"));
}

#[test]
fn a_table_dropped_in_mid_game_resigns_as_crashed() {
    let (mut fixture, table) = Fixture::new();
    drop(table);
    assert!(matches!(fixture.pass_answer(), Some(ClientMessage::Resign(resign)) if resign.crashed));
}

#[test]
fn a_dishonest_deal_is_caught() {
    let nonce = |text: &str| text.parse::<Nonce>().unwrap();
    let mut start = start("");
    start.nonces = Some(BySeat::new(nonce("a"), nonce("b")));
    let mut honest = GameEnd::new(
        GAME,
        Outcome::loss(Seat::First, Reason::Timeout),
        plies("a1(M)"),
    );
    honest.secret = Some(SECRET.reveal());
    honest.nonces = start.nonces.clone();

    let check = |own: &str, seen: &str, change: fn(&mut GameEnd)| {
        let mut end = honest.clone();
        change(&mut end);
        match DealCheck::of(&start, Some(&nonce(own)), &plies(seen), &end) {
            DealCheck::Failed(how) => how,
            DealCheck::Passed => "passed",
            DealCheck::Withheld => "withheld",
        }
    };

    assert_eq!(check("a", "a1(M)", |_| {}), "passed");
    assert_eq!(check("a", "", |end| end.nonces = None), "withheld");
    assert!(check("a", "a1(K)", |_| {}).starts_with("a flip"));
    assert!(check("z", "a1(M)", |_| {}).contains("nonce was not used"));
    assert!(check("a", "a1(M)", |end| end.secret = None).contains("not revealed"));
    assert!(check("a", "a1(M)", |end| end.secret = Some("1".repeat(64))).contains("commitment"));
    assert!(
        check("a", "a1(M)", |end| end.nonces = Some(BySeat::default())).contains("nonces changed")
    );
    assert!(check("a", "a1(M)", |end| end.deal = Some("K".into())).contains("stated deal"));
}

#[test]
fn an_address_without_a_port_gets_the_default() {
    let addresses = ["host", "host:1", "127.0.0.1", "::1", "[::1]", "[::1]:1"].map(with_port);
    assert_eq!(
        addresses,
        [
            "host:7733",
            "host:1",
            "127.0.0.1:7733",
            "[::1]:7733",
            "[::1]:7733",
            "[::1]:1"
        ]
    );
}

#[tokio::test]
async fn the_socket_does_not_delay_small_writes() {
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let socket = crate::connection::dial(&listener.local_addr().unwrap().to_string())
        .await
        .unwrap();
    assert!(socket.nodelay().unwrap());
}
