use std::time::Duration;

use banqi_rules::{BySeat, Game, GameId, Info, Repetition, Secret, TimeControl};
use jiff::Timestamp;
use proptest::option::of as maybe;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::read_all;
use crate::{Format, Record, RecordedPly};

fn awkward_text() -> impl Strategy<Value = String> {
    r#"([a-z =%;"\\{}\[\]\n\r\t帥\u{a0}\u{feff}]|<script>|\[%clk 1\]|1-0|\\n){0,8}"#
}

prop_compose! {
    fn info()(
        win_rate in maybe(0.0..=1.0),
        depth in any::<Option<u32>>(),
        nodes in any::<Option<u64>>(),
        comment in maybe(awkward_text()),
    ) -> Option<Box<Info>> {
        let mut info = Info::default();
        info.win_rate = win_rate;
        info.depth = depth;
        info.nodes = nodes;
        info.comment = comment;
        (!info.is_empty()).then(|| Box::new(info))
    }
}

prop_compose! {
    fn record()(
        [tournament, first, second, note, source, site] in prop::array::uniform6(maybe(awkward_text())),
        [id, superseded_by] in any::<[Option<u64>; 2]>(),
        [round, no_progress] in any::<[Option<u32>; 2]>(),
        result in "1-0|0-1|1/2-1/2|0-0|\\*",
        reason in maybe("timeout|no_pieces"),
        repetition in maybe(Just(Repetition::Cycle)),
        control in maybe((0..10_000_000u64, prop_oneof![Just(0), 0..5000u64])),
        started in maybe(prop_oneof![Just(0), 0..2_000_000_000_000i64]),
        secret in any::<Option<[u8; 32]>>(),
        nonces in maybe(("[a-z0-9]{0,4}", "[A-Z]{0,4}")),
        picks in prop::collection::vec((any::<usize>(), maybe(0..9_000_000u64), info()), 0..12),
    ) -> Record {
        let mut record = Record {
            id: id.map(GameId),
            superseded_by: superseded_by.map(GameId),
            players: BySeat::new(first, second),
            result: result.parse().unwrap(),
            reason: reason.map(|reason| reason.parse().unwrap()),
            time_control: control.map(|(base, increment)| {
                TimeControl::new(Duration::from_millis(base), Duration::from_millis(increment))
            }),
            started: started.map(|ms| Timestamp::from_millisecond(ms).unwrap()),
            nonces: nonces.map(|(a, b)| BySeat::new(a.parse().unwrap(), b.parse().unwrap())),
            tags: site.map(|site| ("Site".to_owned(), site)).into_iter().collect(),
            tournament, round, note, no_progress, repetition, source,
            ..Record::default()
        };

        if let Some(secret) = secret.map(Secret::from_bytes) {
            record.commitment = Some(secret.commitment());
            record.reveal(secret);
        }

        let deal = banqi_rules::Deal::derive(&Secret::from_bytes([0; 32]), &BySeat::default());
        let mut game = Game::with_draws(None, None);
        for (pick, clock, info) in picks {
            let actions = game.position().legal_actions();
            let ply = deal.resolve(actions[pick % actions.len()]);
            game.play(ply).unwrap();
            record.plies.push(RecordedPly { ply, clock: clock.map(Duration::from_millis), info });
        }
        record
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(2022),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn writing_then_reading_loses_nothing(records in prop::collection::vec(record(), 1..3)) {
        for format in [Format::Cdc, Format::JsonLines] {
            let text: String = records.iter().map(|record| format.write(record)).collect();
            let read: Result<Vec<_>, _> = read_all(&text).into_iter().collect();
            prop_assert_eq!(read.as_ref(), Ok(&records), "{}", text);
        }
    }

    #[test]
    fn the_platform_and_csv_keep_names_plies_and_results(
        mut records in prop::collection::vec(record(), 1..3),
        names in prop::array::uniform2(r#"(vs|[=a帥*",']|wins|Draw|1\.|Resign|#)( ?(vs|[a,]|wins|0,1)){0,3}"#),
        is_self_play: bool,
    ) {
        let [first, other] = names;
        let second = if is_self_play { first.clone() } else { other };
        records[0].players = BySeat::new(Some(first), Some(second));
        records[0].reason = None;
        for format in [Format::Platform, Format::Csv] {
            let mut text = format.header();
            text.extend(records.iter().map(|record| format.write(record)));
            let read: Vec<_> = read_all(&text).into_iter().map(Result::unwrap).collect();
            prop_assert_eq!(read.len(), records.len());
            prop_assert_eq!(&read[0].players, &records[0].players, "{}", text);
            if format == Format::Csv || records[0].result != banqi_rules::GameResult::BothLose {
                prop_assert_eq!(read[0].result, records[0].result, "{}", text);
            }
            for (read, record) in read.iter().zip(&records) {
                prop_assert!(read.bare_plies().eq(record.bare_plies()));
            }
        }
    }

    #[test]
    fn whatever_is_read_from_a_mangled_file_can_be_written_again(
        record in record(),
        edits in prop::collection::vec((any::<usize>(), any::<u8>()), 1..6),
    ) {
        for format in [Format::Cdc, Format::JsonLines, Format::Platform, Format::Csv] {
            let mut bytes = (format.header() + &format.write(&record)).into_bytes();
            let length = bytes.len();
            for &(at, byte) in &edits {
                bytes[at % length] = byte;
            }
            for read in read_all(bytes).into_iter().flatten() {
                let _ = read.verify();
                prop_assert_eq!(read_all(Format::JsonLines.write(&read)), [Ok(read)]);
            }
        }
    }
}

#[test]
fn a_record_with_nothing_in_it_is_still_read() {
    assert_eq!(
        read_all(Format::Cdc.write(&Record::default())),
        [Ok(Record::default())]
    );
}
