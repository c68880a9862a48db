//! One HTTP request to a running server.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};
use banqi_client::Trust;
use banqi_store::Location;
use banqi_web::ErrorBody;
use http_body_util::{BodyExt, Full};
use hyper::body::Bytes;
use hyper::{Method, Request, Uri, header};
use hyper_util::rt::TokioIo;
use serde::de::DeserializeOwned;
use tokio::net::TcpStream;
use tokio_util::either::Either;

use crate::draw::printable;
use crate::hosting::admin_token::{self, TokenFileArgs};

const PATIENCE: Duration = Duration::from_mins(1);

#[derive(clap::Args)]
#[command(next_help_heading = "The server")]
pub(super) struct Remote {
    /// The server's HTTP address, as HOST:PORT or a URL
    #[arg(
        long,
        global = true,
        env = "BANQI_SERVER",
        value_name = "ADDR",
        default_value = "127.0.0.1:7780"
    )]
    server: Uri,
    /// Use TLS, and trust only the certificate or authority in this PEM file
    #[arg(long, global = true, env = "BANQI_TLS_CA", value_name = "FILE")]
    tls_ca: Option<PathBuf>,
    #[command(flatten)]
    token_file: TokenFileArgs,
}

impl Remote {
    pub(super) async fn ask<T: DeserializeOwned>(
        &self,
        db: &Location,
        route: &str,
        body: Option<(&str, Vec<u8>)>,
    ) -> Result<T> {
        let token = std::env::var("BANQI_ADMIN_TOKEN")
            .or_else(|_| admin_token::read(&self.token_file.path(db)))?;
        let trust = match (&self.tls_ca, self.server.scheme_str()) {
            (Some(file), _) => Some(Trust::from_pem_file(file)?),
            (None, Some("https")) => Some(Trust::system()?),
            _ => None,
        };
        let host = self
            .server
            .host()
            .context("write --server as HOST:PORT, or as a URL")?;
        let port = self
            .server
            .port_u16()
            .unwrap_or(match self.server.scheme_str() {
                Some("https") => 443,
                Some("http") => 80,
                _ => banqi_web::DEFAULT_PORT,
            });
        let address = format!("{host}:{port}");
        let (method, (kind, body)) = (
            if body.is_some() {
                Method::POST
            } else {
                Method::GET
            },
            body.unzip(),
        );
        let request = Request::builder()
            .method(method)
            .uri(format!("/api/admin/{route}"))
            .header(header::HOST, &address)
            .header(header::CONTENT_TYPE, kind.unwrap_or("text/plain"))
            .header(header::AUTHORIZATION, format!("Bearer {}", token.trim()))
            .body(Full::from(body.unwrap_or_default()))?;

        let exchanged = tokio::time::timeout(PATIENCE, exchange(&address, trust, request)).await;
        let (is_success, reply) = exchanged.unwrap_or_else(|_| Err(anyhow!("no answer"))).map_err(|cause| {
            anyhow!("cannot reach {address}: {cause}; give --server the address after \"Serving\" in the server's output")
        })?;
        let not_banqi = || format!("{address} does not answer as a banqi server does");
        if is_success {
            return serde_json::from_slice(&reply).with_context(not_banqi);
        }
        bail!(
            "{}",
            printable(
                &serde_json::from_slice::<ErrorBody>(&reply)
                    .with_context(not_banqi)?
                    .error
            )
        )
    }
}

async fn exchange(
    address: &str,
    trust: Option<Trust>,
    request: Request<Full<Bytes>>,
) -> Result<(bool, Bytes)> {
    let socket = TcpStream::connect(address).await?;
    let stream = match trust {
        Some(trust) => Either::Left(trust.secure(address, socket).await?),
        None => Either::Right(socket),
    };
    let (mut sender, connection) =
        hyper::client::conn::http1::handshake(TokioIo::new(stream)).await?;
    tokio::spawn(connection);
    let response = sender.send_request(request).await?;
    Ok((
        response.status().is_success(),
        response.into_body().collect().await?.to_bytes(),
    ))
}
