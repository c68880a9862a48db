//! Bots that claim names, and visitors who take seats.

use std::time::Duration;

use super::fake_host::{FakeHost, add, withdraw};
use super::ladder::ladder;
use crate::{
    ABORTED, Applicant, Command, Format, OpenRegistration, PlayerKind, Refusal, Registration,
    TokenHash,
};

const TOKEN: &str = "sixteen letters.";
const OTHER_TOKEN: &str = "sixteen others..";

fn open_ladder(terms: OpenRegistration) -> FakeHost {
    let mut file = ladder("a");
    file.hosting.registration = Registration::Open(terms);
    FakeHost::new(file)
}

impl FakeHost {
    /// Returns the name that the applicant gets.
    fn apply_as(&mut self, applicant: Applicant) -> Result<String, Refusal> {
        let command = Command::Register(applicant);
        let player = self
            .tournament
            .decide(&command, self.now)?
            .registered()
            .unwrap();
        self.send(&command)?;
        Ok(self.database.tournament.definition.name_of(player).into())
    }

    fn register(&mut self, name: &str, token: &str, from: u8) -> Result<String, Refusal> {
        self.apply_as(Applicant::new(
            name,
            Some(token),
            None,
            [10, 0, 0, from].into(),
        ))
    }
}

#[track_caller]
fn assert_refused(answer: Result<String, impl ToString>, cause: &str) {
    let refusal = answer.map_err(|refusal| refusal.to_string()).unwrap_err();
    assert!(refusal.contains(cause), "{refusal}");
}

#[test]
fn names_that_differ_only_in_case_width_or_form_are_one() {
    let mut host = open_ladder(OpenRegistration::default());
    for spellings in [
        ["Poyo", "POYO", "ｐｏｙｏ"],
        ["Zoë", "ZOE\u{308}", "zoe\u{308}"],
        ["Straße", "STRASSE", "STRAẞE"],
        ["ΟΔΟΣ", "οδος", "οδοσ"],
        ["バンチ", "ﾊﾞﾝﾁ", "ハ\u{3099}ンチ\u{200d}"],
    ] {
        for name in spellings {
            assert_eq!(host.register(name, TOKEN, 1).unwrap(), spellings[0]);
            assert_refused(host.register(name, OTHER_TOKEN, 2), "is taken");
        }
    }
    assert_refused(host.register("A", TOKEN, 1), "is taken");
    assert_refused(host.act(add("POYO", TOKEN)), "are one name");

    host.restart().unwrap();
    assert_eq!(host.tournament.ranking().unwrap().placings().len(), 6);
    assert_refused(host.register("Poyo", OTHER_TOKEN, 1), "is taken");
}

#[test]
fn a_name_needs_a_long_token_a_sound_form_and_the_join_code() {
    let mut host = open_ladder(OpenRegistration {
        join_code: Some(TokenHash::of("CS101")),
        ..OpenRegistration::default()
    });
    let mut apply =
        |name, token, code| host.apply_as(Applicant::new(name, token, code, [10, 0, 0, 1].into()));
    assert_refused(apply("B", Some(TOKEN), None), "join code");
    assert_refused(apply("B", Some(TOKEN), Some("cs101")), "join code");
    assert_refused(apply("B", None, Some("CS101")), "16 characters");
    assert_refused(
        apply("B", Some(&TOKEN[1..]), Some("CS101")),
        "16 characters",
    );
    assert_refused(apply("B\u{200b}", Some(TOKEN), Some("CS101")), "invisible");
    assert_refused(apply("", Some(TOKEN), Some("CS101")), "1 to 64");
    assert_eq!(apply("B", Some(TOKEN), Some("CS101")).unwrap(), "B");
    assert_eq!(apply("b", Some(TOKEN), None).unwrap(), "B");
}

#[test]
fn there_is_a_limit_for_each_address_and_one_in_all() {
    let mut host = open_ladder(OpenRegistration {
        max_players: 4,
        max_players_per_address: 2,
        join_code: None,
    });
    host.register("B", TOKEN, 1).unwrap();
    host.register("C", TOKEN, 1).unwrap();
    host.restart().unwrap();
    assert_refused(host.register("D", TOKEN, 1), "from your address");
    host.register("D", TOKEN, 2).unwrap();
    assert_refused(host.register("E", TOKEN, 3), "is full");

    host.act(withdraw("B")).unwrap();
    assert_refused(host.register("E", TOKEN, 1), "from your address");
    host.register("E", TOKEN, 3).unwrap();
}

#[test]
fn the_file_cannot_take_a_name_that_has_been_claimed() {
    let mut host = open_ladder(OpenRegistration::default());
    host.register("b", TOKEN, 1).unwrap();
    host.file.definition = ladder("ab").definition;
    assert!(
        host.restart()
            .unwrap_err()
            .to_string()
            .contains("give the new player another")
    );
}

/// Two seats, A and B, and the bots c and d.
fn visitors() -> FakeHost {
    let mut file = ladder("ABcd");
    file.definition.terms.format = Format::Casual;
    file.hosting.registration = Registration::Visitors;
    for entrant in &mut file.definition.entrants[..2] {
        entrant.kind = PlayerKind::Human;
    }
    let mut host = FakeHost::new(file);
    host.log_in("cd");
    host
}

#[test]
fn a_visitor_keeps_its_seat_through_its_game_unless_it_stays_away() {
    let mut host = visitors();
    let third = "a third long token";
    assert_eq!(host.register("", TOKEN, 1).unwrap(), "A");
    assert_eq!(host.register("", OTHER_TOKEN, 1), Err(Refusal::NoFreeSeat));
    assert_eq!(host.register("", OTHER_TOKEN, 2).unwrap(), "B");
    assert_eq!(host.register("", third, 3), Err(Refusal::NoFreeSeat));

    host.log_in("AB");
    host.wait(Duration::from_secs(1));
    let bots: Vec<_> = host
        .open_games()
        .iter()
        .map(|game| game.players.second.0)
        .collect();
    assert!(
        bots == [2, 3] || bots == [3, 2],
        "each person begins, against a bot: {bots:?}"
    );

    host.log_out(host.id("A"));
    host.wait(Duration::from_mins(9));
    assert_eq!(host.register("", third, 3), Err(Refusal::NoFreeSeat));
    assert_eq!(host.register("", OTHER_TOKEN, 4).unwrap(), "B");
    host.wait(Duration::from_mins(1));
    assert_eq!(host.register("", third, 3).unwrap(), "A");
    assert_eq!(host.database.schedule()[0].outcome(), Some(ABORTED));
    assert_eq!(host.register("", TOKEN, 1), Err(Refusal::NoFreeSeat));
}
