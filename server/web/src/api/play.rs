//! `/api/play`: the players' protocol over a WebSocket, with a message for each line.
//!
//! The lines are relayed as they are, so a person is judged and told exactly what a program is.

use std::net::SocketAddr;
use std::time::Duration;

use axum::extract::ws::{Message, WebSocket};
use axum::extract::{ConnectInfo, WebSocketUpgrade};
use axum::http::header::{HOST, ORIGIN};
use axum::http::{HeaderMap, StatusCode, Uri};
use axum::response::Response;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader, DuplexStream};
use tokio::time::timeout;

use crate::app::AppState;
use crate::audience::Audience;
use crate::error::HttpError;

/// This is the longest line of the protocol.
const LONGEST_MESSAGE: usize = 64 << 10;
const BUFFER: usize = 4 << 10;
/// A browser that takes nothing for this long is gone.
const SEND_TIMEOUT: Duration = Duration::from_secs(15);

pub(super) async fn connect(
    app: AppState,
    ConnectInfo(peer): ConnectInfo<SocketAddr>,
    headers: HeaderMap,
    upgrade: WebSocketUpgrade,
) -> Result<Response, HttpError> {
    if is_from_another_site(&headers) {
        let message = "only this server's own pages may play; a proxy must pass the Host header on";
        return Err(HttpError::new(StatusCode::FORBIDDEN, message));
    }

    let upgrade = upgrade
        .read_buffer_size(BUFFER)
        .max_frame_size(LONGEST_MESSAGE)
        .max_message_size(LONGEST_MESSAGE);
    Ok(upgrade.on_upgrade(async move |socket| {
        let (near_end, far_end) = tokio::io::duplex(BUFFER);
        tokio::join!(
            relay(socket, near_end, &app.audience),
            app.server
                .serve_browser(far_end, peer, app.closing.child_token()),
        );
    }))
}

/// A browser lets any page open a WebSocket to any server, but says which page that is.
fn is_from_another_site(headers: &HeaderMap) -> bool {
    let Some(origin) = headers.get(ORIGIN) else {
        return false;
    };
    let origin = Uri::try_from(origin.as_bytes()).ok();
    let site = origin.as_ref().and_then(Uri::authority);
    site.zip(headers.get(HOST))
        .is_none_or(|(site, host)| site.as_str() != host)
}

/// Passes lines both ways until either side closes.
async fn relay(mut socket: WebSocket, pipe: DuplexStream, audience: &Audience) -> Option<()> {
    let (from_host, mut to_host) = tokio::io::split(pipe);
    let mut lines = BufReader::new(from_host).lines();
    loop {
        tokio::select! {
            line = lines.next_line() => {
                // A server that is about to end then waits until the page has heard all.
                audience.note_spectator();
                let Ok(Some(line)) = line else {
                    let _ = timeout(SEND_TIMEOUT, socket.send(Message::Close(None))).await;
                    return None;
                };
                timeout(SEND_TIMEOUT, socket.send(Message::text(line))).await.ok()?.ok()?;
            }
            message = socket.recv() => {
                if let Message::Text(text) = message?.ok()? {
                    to_host.write_all(format!("{text}\n").as_bytes()).await.ok()?;
                }
            }
        }
    }
}
