use std::collections::BTreeSet;

use proptest::prelude::*;

use crate::{History, PlayerId};

type Met = BTreeSet<(PlayerId, PlayerId)>;

/// By trying every pairing.
fn fewest_rematches(players: &[PlayerId], met: &Met) -> usize {
    let Some((&top, rest)) = players.split_first() else {
        return 0;
    };
    let with = |place: usize| {
        let others = [&rest[..place], &rest[place + 1..]].concat();
        usize::from(met.contains(&(top, rest[place]))) + fewest_rematches(&others, met)
    };
    (0..rest.len()).map(with).min().unwrap()
}

proptest! {
    #![proptest_config(super::seeded(100))]

    #[test]
    fn no_rematch_that_could_be_avoided_and_one_bye_each(
        rankings in (2..=9_usize).prop_flat_map(|players| {
            let ranking = Just((0..players).map(PlayerId).collect::<Vec<_>>()).prop_shuffle();
            prop::collection::vec(ranking, players)
        })
    ) {
        let (mut history, mut met, mut byes) = (History::default(), Met::new(), BTreeSet::new());
        for ranking in &rankings {
            let round = history.pair(ranking);
            let paired: Vec<_> = round.meetings.iter().flat_map(|&(a, b)| [a, b]).collect();
            let all: BTreeSet<_> = paired.iter().chain(&round.bye).collect();
            prop_assert_eq!((all.len(), paired.len()), (ranking.len(), ranking.len() / 2 * 2));
            let rematches = round.meetings.iter().filter(|meeting| met.contains(meeting)).count();
            prop_assert_eq!(rematches, fewest_rematches(&paired, &met));
            for (a, b) in round.meetings {
                history.add_meeting(a, b);
                met.extend([(a, b), (b, a)]);
            }
            if let Some(bye) = round.bye {
                prop_assert!(byes.insert(bye));
                history.add_bye(bye);
            }
        }
    }
}

#[test]
fn neighbours_meet_and_the_last_has_the_bye() {
    let ranking: Vec<_> = (0..501).map(PlayerId).collect();
    let mut history = History::default();
    history.add_meeting(PlayerId(0), PlayerId(1));
    let round = history.pair(&ranking);
    let top: Vec<_> = round.meetings[..3]
        .iter()
        .map(|(a, b)| (a.0, b.0))
        .collect();
    assert_eq!(
        (top, round.bye),
        (vec![(0, 2), (1, 3), (4, 5)], Some(PlayerId(500)))
    );
}
