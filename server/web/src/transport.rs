//! HTTP connections, within their limits.

use std::pin::pin;
use std::time::Duration;

use axum::extract::ConnectInfo;
use axum::{Extension, Router};
use banqi_host::{Incoming, Listener};
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::task::JoinSet;
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;
use tower_layer::Layer;

/// The time allowed for a TLS handshake, and again for each request's head.
const HEAD_TIMEOUT: Duration = Duration::from_secs(15);
const LARGEST_HEAD: usize = 16 << 10;
/// The time that replies under way are given when the server stops.
const SHUTDOWN_TIMEOUT: Duration = Duration::from_secs(1);

// These two are sent before any request is read, so they are JSON whatever the path.
const NO_ROOM: &[u8] = b"HTTP/1.1 503 Service Unavailable\r\n\
    connection: close\r\ncontent-type: application/json\r\n\r\n\
    {\"error\":\"the server has too many connections; try again soon\"}\n";
const WITHOUT_TLS: &[u8] = b"HTTP/1.1 400 Bad Request\r\n\
    connection: close\r\ncontent-type: application/json\r\n\r\n\
    {\"error\":\"this server takes only TLS; put https:// before its address\"}\n";

pub(crate) async fn serve(listener: Listener, router: Router, closing: CancellationToken) {
    let connections = accept_until_closing(listener, router, closing).await;
    let _ = timeout(SHUTDOWN_TIMEOUT, connections.join_all()).await;
}

/// Returns the connections that are still open. The port is closed by then.
async fn accept_until_closing(
    mut listener: Listener,
    router: Router,
    closing: CancellationToken,
) -> JoinSet<()> {
    let mut connections = JoinSet::new();
    while let Some((incoming, ticket)) = closing.run_until_cancelled(listener.accept(NO_ROOM)).await
    {
        // A `JoinSet` keeps the tasks that have ended until they are joined.
        while connections.try_join_next().is_some() {}

        let connection = serve_connection(incoming, router.clone(), closing.clone());
        connections.spawn(async move {
            ticket.evicted().run_until_cancelled(connection).await;
        });
    }
    connections
}

async fn serve_connection(incoming: Incoming, router: Router, closing: CancellationToken) {
    let peer = ConnectInfo(incoming.address);
    let Ok(Some(stream)) = timeout(HEAD_TIMEOUT, incoming.secure(WITHOUT_TLS)).await else {
        return;
    };

    let connection = http1::Builder::new()
        .timer(TokioTimer::new())
        .header_read_timeout(HEAD_TIMEOUT)
        .max_buf_size(LARGEST_HEAD)
        .serve_connection(
            TokioIo::new(stream),
            TowerToHyperService::new(Extension(peer).layer(router)),
        )
        .with_upgrades();
    let mut connection = pin!(connection);

    if closing.run_until_cancelled(&mut connection).await.is_none() {
        connection.as_mut().graceful_shutdown();
        let _ = connection.await;
    }
}
