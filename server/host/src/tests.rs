use std::net::IpAddr;
use std::sync::Weak;
use std::time::Duration;

use banqi_protocol::ServerMessage;
use banqi_tournament::PauseCause;
use futures_util::FutureExt;
use futures_util::future::join_all;
use governor::Quota;
use nonzero_ext::nonzero;
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;

use crate::clock::{TournamentClock, real_now};
use crate::net::limiter::ConnectionLimiter;
use crate::net::login_queue::LoginQueue;
use crate::net::outbox::Outbox;

#[test]
fn the_oldest_stranger_of_the_busiest_network_makes_room() {
    let limiter = ConnectionLimiter::new(3);
    let enter =
        |address: &str| limiter.admit(address.parse::<IpAddr>().unwrap(), CancellationToken::new());
    let tickets = ["192.0.2.1", "2001:db8::1", "2001:db8::2", "192.0.2.2"].map(enter);
    let evicted = || {
        tickets
            .each_ref()
            .map(|ticket| ticket.evicted().is_cancelled())
    };
    assert_eq!(evicted(), [false, true, false, false]);
    drop(enter("192.0.2.3"));
    let _in_the_freed_place = enter("192.0.2.3");
    assert_eq!(evicted(), [true, true, false, false]);
}

#[tokio::test]
async fn of_the_logins_that_wait_only_the_newest_is_done() {
    let queue = LoginQueue::new(Quota::per_second(nonzero!(1000_u32)).allow_burst(nonzero!(1_u32)));
    // No login can be done before all have come, as if the tournament were busy.
    let all_have_come = CancellationToken::new();
    let login = &async |number| {
        if number == 6000 {
            all_have_come.cancel();
        }
        all_have_come.cancelled().await;
        number
    };

    let run = |number| queue.run(Instant::now(), Weak::new(), move |_| login(number));
    let outcomes = join_all((1..=6000).map(run)).await;
    assert_eq!(outcomes.into_iter().flatten().collect::<Vec<_>>(), [6000]);
}

#[test]
fn a_client_that_never_reads_is_dropped_at_its_limit() {
    for (asked_for, limit) in [
        (None, 32 << 10),
        (Some(0), 8 << 20),
        (Some(1 << 20), 9 << 20),
    ] {
        let outbox = Outbox::new(CancellationToken::new());
        if let Some(asked_for) = asked_for {
            outbox.enlarge(asked_for);
        }
        let send = |_: &usize| {
            outbox.send(&ServerMessage::Ping);
            outbox.closed().now_or_never().is_none()
        };
        assert_eq!(
            (0..1 << 20).take_while(send).count(),
            limit / "{\"type\":\"ping\"}\n".len() + 1
        );
    }
}

#[tokio::test(start_paused = true)]
async fn a_flag_falls_on_time_but_not_in_a_pause() {
    let clock = TournamentClock::starting_at(real_now());
    let (is_failing, health) = tokio::sync::watch::channel(false);
    let start = tokio::time::Instant::now();
    let minutes = Duration::from_mins;
    let deadline = clock.now() + minutes(15);
    let interruptions = async {
        tokio::time::sleep(minutes(1)).await;
        clock.set_paused(PauseCause::Organizer, true);
        tokio::time::sleep(minutes(60)).await;
        clock.set_paused(PauseCause::Organizer, false);
        is_failing.send_replace(true);
        tokio::time::sleep(minutes(20)).await;
        is_failing.send_replace(false);
    };
    tokio::select! {
        _ = async { tokio::join!(clock.sleep_until(Some(deadline)), interruptions) } => {}
        never = clock.run(health) => match never {},
    }
    assert_eq!(start.elapsed(), minutes(15 + 60 + 20));
}

#[tokio::test]
async fn an_accepted_socket_does_not_delay_small_writes() {
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let _client = tokio::net::TcpStream::connect(listener.local_addr().unwrap())
        .await
        .unwrap();
    let (incoming, _) = crate::Listener::new(listener, None, 1).accept(b"").await;
    let Some(crate::Stream::Left(socket)) = incoming.secure(b"").await else {
        panic!("no plain socket")
    };
    assert!(socket.nodelay().unwrap());
}
