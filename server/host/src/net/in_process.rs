//! The connection of a player that runs inside the server. It logs in and plays as any other, but
//! its messages pass through channels, as they are.

use std::net::Ipv4Addr;
use std::sync::Arc;

use banqi_protocol::{ClientMessage, Hello, ServerMessage};
use tokio::sync::mpsc::{self, UnboundedReceiver, UnboundedSender};
use tokio::time::Instant;

use super::arrival::Arrival;
use super::connection::Door;
use super::logins::Logins;
use super::outbox::Outbox;

/// The client's ends of a connection. The games bound both, since each waits for its answers.
pub type Channels = (
    UnboundedSender<ClientMessage>,
    UnboundedReceiver<ServerMessage>,
);

/// Opens a connection, which lasts until either side closes it.
pub(crate) fn connect(logins: Arc<Logins>, hello: Hello) -> Channels {
    let (to_server, from_client) = mpsc::unbounded_channel();
    let (to_client, from_server) = mpsc::unbounded_channel();
    let outbox = Arc::new(Outbox::in_process(to_client));
    let arrival = Arrival {
        hello,
        peer: (Ipv4Addr::LOCALHOST, 0).into(),
        door: Door::Players,
        accepted_at: Instant::now(),
        outbox: Arc::clone(&outbox),
    };

    tokio::spawn(async move {
        let _guard = outbox.guard();
        serve(arrival, &logins, from_client).await
    });
    (to_server, from_server)
}

async fn serve(
    arrival: Arrival,
    logins: &Logins,
    mut messages: UnboundedReceiver<ClientMessage>,
) -> Option<()> {
    let logged_in = arrival.log_in(logins, &mut None).await?;
    let session = &logged_in.session;
    let play = async {
        while let Some(message) = messages.recv().await {
            session.receive(message).await;
        }
    };
    tokio::select! {
        biased;
        () = play => {}
        () = session.outbox.closed() => {}
    }
    session.outbox.close();
    Some(())
}
