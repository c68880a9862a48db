use std::collections::BTreeSet;

use banqi_rules::BySeat;
use proptest::prelude::*;

use crate::PlayerId;
use crate::formats::History;

type Met = BTreeSet<(PlayerId, PlayerId)>;

/// Finds the fewest rematches by trying every pairing.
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

    /// The longest Swiss is a round-robin, which leaves no choice to spare.
    #[test]
    fn no_round_leads_into_a_rematch_in_a_later_one(
        rankings in (2..=14_usize).prop_flat_map(|players| {
            let ranking = Just((0..players).map(PlayerId).collect::<Vec<_>>()).prop_shuffle();
            prop::collection::vec(ranking, 1..players.next_multiple_of(2))
        })
    ) {
        let mut history = History::default();
        let mut met = Met::new();
        let mut byes = BTreeSet::new();
        for (before, ranking) in rankings.iter().enumerate() {
            let rounds_left = u32::try_from(rankings.len() - before).unwrap();
            let round = history.pair(ranking, rounds_left);
            prop_assert_eq!(round.meetings.len(), ranking.len() / 2);
            for meeting @ BySeat { first, second } in round.meetings {
                prop_assert!(met.insert((first.min(second), first.max(second))));
                history.add_meeting(meeting);
            }
            if let Some(bye) = round.bye {
                prop_assert!(byes.insert(bye));
                history.add_bye(bye);
            }
        }
    }

    #[test]
    fn no_rematch_that_could_be_avoided_and_one_bye_each(
        rankings in (2..=9_usize).prop_flat_map(|players| {
            let ranking = Just((0..players).map(PlayerId).collect::<Vec<_>>()).prop_shuffle();
            prop::collection::vec(ranking, players)
        })
    ) {
        let mut history = History::default();
        let mut met = Met::new();
        let mut byes = BTreeSet::new();
        for ranking in &rankings {
            let round = history.pair(ranking, 1);
            let paired: Vec<_> = round.meetings.iter().flat_map(|meeting| [meeting.first, meeting.second]).collect();
            let all: BTreeSet<_> = paired.iter().chain(&round.bye).collect();
            prop_assert_eq!((all.len(), paired.len()), (ranking.len(), ranking.len() / 2 * 2));
            let rematches = round.meetings.iter().filter(|meeting| met.contains(&(meeting.first, meeting.second))).count();
            prop_assert_eq!(rematches, fewest_rematches(&paired, &met));
            for BySeat { first: a, second: b } in round.meetings {
                history.add_meeting(BySeat::new(a, b));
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
    history.add_meeting(BySeat::new(0, 1).map(PlayerId));
    let round = history.pair(&ranking, 1);
    let top: Vec<_> = round.meetings[..3]
        .iter()
        .map(|meeting| (meeting.first.0, meeting.second.0))
        .collect();
    assert_eq!(
        (top, round.bye),
        (vec![(0, 2), (1, 3), (4, 5)], Some(PlayerId(500)))
    );
}
