use std::time::{Duration, Instant};

use crate::{PauseCause, Timeline};

const fn ms(milliseconds: u64) -> Duration {
    Duration::from_millis(milliseconds)
}

#[test]
fn time_stands_still_until_every_cause_of_a_pause_is_gone() {
    let start = Instant::now();
    let mut timeline = Timeline::new(start, start);
    timeline.set(PauseCause::Organizer, true, start + ms(100));
    timeline.set(PauseCause::Database, true, start + ms(200));
    timeline.set(PauseCause::Organizer, false, start + ms(300));
    assert_eq!(timeline.now(start + ms(9000)), start + ms(100));
    assert_eq!(timeline.real_time_of(start + ms(150)), None);
    timeline.set(PauseCause::Database, false, start + ms(9500));
    assert_eq!(
        timeline.real_time_of(start + ms(150)),
        Some(start + ms(9550))
    );
    assert_eq!(
        (timeline.now(start + ms(9600)), timeline.pauses()),
        (start + ms(200), 1)
    );
}

#[test]
fn a_freeze_of_over_a_second_is_a_pause() {
    let start = Instant::now();
    let mut timeline = Timeline::new(start, start);
    assert_eq!(
        (timeline.now(start + ms(1000)), timeline.pauses()),
        (start + ms(1000), 0)
    );
    assert_eq!(
        (timeline.now(start + ms(2001)), timeline.pauses()),
        (start + ms(1000), 1)
    );
    assert_eq!(timeline.now(start + ms(2101)), start + ms(1100));
}
