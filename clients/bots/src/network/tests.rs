use std::collections::HashMap;

use banqi_rules::{BySeat, Deal, Game, Position, Repetition, Rules, Secret};
use fearless_simd::Level;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use safetensors::SafeTensors;

use super::policy::actor;
use super::*;
use crate::board::Board;
use crate::{Clock, LoadedBot};

const NNUE: &[u8] = include_bytes!("../../networks/nnue.safetensors");
const ZERO: &[u8] = include_bytes!("../../networks/zero.safetensors");

/// The positions of a few games, in order.
fn boards() -> Vec<Board> {
    let bot: LoadedBot = "greedy".parse().unwrap();
    let mut boards = Vec::new();
    for seed in 0..4 {
        let deal = Deal::derive(&Secret::from_bytes([seed; 32]), &BySeat::default());
        let mut game = Game::new(Rules::new(20, Repetition::Position));
        while game.outcome().is_none() {
            boards.push(Board::of(&game));
            let choice = bot.choose(&game, Clock::ENDLESS, seed.into()).unwrap();
            game.play(deal.resolve(choice.action)).unwrap();
        }
    }
    boards
}

/// Every set of instructions that this machine has.
fn levels() -> Vec<Level> {
    let best = Level::new();
    let mut levels = vec![best, Level::baseline(), Level::fallback()];
    #[cfg(target_arch = "x86_64")]
    levels.extend(best.as_avx2().map(Level::Avx2));
    #[cfg(target_arch = "x86_64")]
    levels.extend(best.as_sse4_2().map(Level::Sse4_2));
    levels
}

/// A network whose sums overflow, as those of a file from elsewhere may.
fn wild_network() -> Arc<Network> {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let mut network = Network::from_bytes(ZERO).unwrap();
    let policy = network.policy.iter_mut().flatten();
    let tables = [
        &mut network.relations,
        &mut network.census,
        &mut network.hidden,
    ];
    for row in tables.into_iter().flatten().chain(policy) {
        row.0.fill_with(|| random.random());
    }
    Arc::new(network)
}

#[test]
fn every_vector_path_gives_exactly_the_scalar_value() {
    let boards = boards();
    for network in [Network::of_nnue(), Network::of_zero(), wild_network()] {
        let expected: Vec<_> = boards
            .iter()
            .map(|board| network.scalar_output(board))
            .collect();
        assert!(expected.iter().any(|&output| output != expected[0]));

        for level in levels() {
            let mut sums = Accumulators::new(Arc::clone(&network));
            sums.level = level;
            // The plies run on and jump back, so the sums come from near and from distant boards.
            for plies in [1, 3, 50] {
                for (index, board) in boards.iter().enumerate() {
                    assert_eq!(
                        sums.output(board, index % plies),
                        expected[index],
                        "{level:?}"
                    );
                }
            }
        }
    }
}

#[test]
fn every_vector_path_gives_exactly_the_scalar_policy() {
    let network = Network::of_zero();
    let policy = network.policy.as_ref().unwrap();
    for board in boards().iter().step_by(5) {
        let logit = |&step| -> i32 {
            let (viewer, slot) = actor(board, step);
            let row = network.scalar_row(board, viewer).into_iter();
            row.zip(policy[slot].0)
                .map(|(unit, weight)| unit * i32::from(weight))
                .sum()
        };
        let expected: Vec<_> = board.moves().iter().map(logit).collect();

        for level in levels() {
            let mut sums = Accumulators::new(Arc::clone(&network));
            sums.level = level;
            assert_eq!(sums.logits(board, &board.moves()), expected, "{level:?}");
        }
    }
}

#[test]
fn mirrors_and_swapped_colours_keep_the_value() {
    let network = Network::of_nnue();
    let output = |text: &str| network.scalar_output(&Board::at(&text.parse::<Position>().unwrap()));
    let original = output("X2r/1c2/4/2G1/4/4/P3/K2X r Cp");
    for image in [
        "r2X/2c1/4/1G2/4/4/3P/X2K r Cp",
        "K2X/P3/4/4/2G1/4/1c2/X2r r Cp",
        "X2R/1C2/4/2g1/4/4/p3/k2X b Pc",
    ] {
        assert_eq!(output(image), original, "{image}");
    }
    assert_ne!(output("X2r/1c2/4/2G1/4/4/P3/K2X b Cp"), original);
}

#[test]
fn the_built_in_networks_are_small_and_of_their_kinds() {
    assert!(NNUE.len() + ZERO.len() < 4 << 20);
    assert!(!Network::of_nnue().has_policy() && Network::of_zero().has_policy());
}

#[test]
fn a_damaged_or_foreign_file_is_refused_with_its_cause() {
    let (_, header) = SafeTensors::read_metadata(NNUE).unwrap();
    let rewritten = |without: &str, changes: &[(&str, &str)]| {
        let mut tensors = SafeTensors::deserialize(NNUE).unwrap().tensors();
        tensors.retain(|(name, _)| name != without);
        tensors.sort_by(|a, b| a.0.cmp(&b.0));
        let data: Vec<_> = tensors
            .iter()
            .flat_map(|(_, tensor)| tensor.data())
            .copied()
            .collect();

        let mut metadata: HashMap<_, _> = header.metadata().clone().unwrap();
        metadata.insert("crc32".into(), crc32fast::hash(&data).to_string());
        metadata.extend(
            changes
                .iter()
                .map(|&(key, value)| (key.into(), value.into())),
        );
        safetensors::serialize(tensors, Some(metadata)).unwrap()
    };
    assert!(Network::from_bytes(&rewritten("", &[])).is_ok());

    let mut flipped = NNUE.to_vec();
    flipped[NNUE.len() / 2] ^= 1;
    for (bytes, cause) in [
        (Vec::new(), "no safetensors file"),
        (b"<html>Not found</html>".to_vec(), "no safetensors file"),
        (NNUE[..NNUE.len() - 1].to_vec(), "cut short"),
        (flipped, "checksum does not match"),
        (rewritten("", &[("format", "pt")]), "another program"),
        (
            rewritten("", &[("version", "2")]),
            "version 2 of the format",
        ),
        (rewritten("census", &[]), "lacks census"),
    ] {
        let message = Network::from_bytes(&bytes).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}
