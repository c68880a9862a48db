//! HTTP connections, within their limits.

use std::pin::pin;
use std::time::Duration;

use axum::Router;
use banqi_host::{Gate, Visitor};
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::task::JoinSet;
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;

/// For a TLS handshake, and again for each request's head.
const PATIENCE: Duration = Duration::from_secs(15);
const LARGEST_HEAD: usize = 16 << 10;
const LAST_REPLY: Duration = Duration::from_secs(1);
const NO_ROOM: &[u8] =
    b"HTTP/1.1 503 Service Unavailable\r\nconnection: close\r\ncontent-length: 0\r\n\r\n";
const WITHOUT_TLS: &[u8] = b"HTTP/1.1 400 Bad Request\r\nconnection: close\r\n\r\n\
    {\"error\":\"this server takes only TLS; put https:// before its address\"}\n";

pub(crate) async fn serve(mut gate: Gate, routes: Router, closing: CancellationToken) {
    let mut connections = JoinSet::new();
    while let Some((visitor, ticket)) = closing.run_until_cancelled(gate.accept(NO_ROOM)).await {
        while connections.try_join_next().is_some() {}
        let conversation = converse(visitor, routes.clone(), closing.clone());
        connections.spawn(async move { ticket.evicted().run_until_cancelled(conversation).await });
    }
    drop(gate);
    let _ = timeout(LAST_REPLY, connections.join_all()).await;
}

async fn converse(visitor: Visitor, routes: Router, closing: CancellationToken) -> Option<()> {
    let stream = timeout(PATIENCE, visitor.secure(WITHOUT_TLS))
        .await
        .ok()??;
    let mut connection = pin!(
        http1::Builder::new()
            .timer(TokioTimer::new())
            .header_read_timeout(PATIENCE)
            .max_buf_size(LARGEST_HEAD)
            .serve_connection(TokioIo::new(stream), TowerToHyperService::new(routes))
    );
    if closing.run_until_cancelled(&mut connection).await.is_none() {
        connection.as_mut().graceful_shutdown();
        connection.await.ok()?;
    }
    Some(())
}
