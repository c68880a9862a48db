//! One HTTP request to a running server.

use std::error::Error;
use std::io;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};
use banqi_client::Trust;
use banqi_store::Location;
use banqi_web::ErrorBody;
use http::Uri;
use http::header::CONTENT_TYPE;
use reqwest::redirect::Policy;
use serde::de::DeserializeOwned;
use tokio_rustls::rustls::{self, ClientConfig, RootCertStore};

use crate::draw::printable;
use crate::ports::TokenFileArgs;

/// A request may take any time, since a tournament may have any size. Meanwhile the server must
/// show this often that it is alive.
const PROBE_INTERVAL: Duration = Duration::from_secs(20);
const LONGEST_PROBE: Duration = Duration::from_secs(40);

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
    /// Asks a route under `/api/admin/`. With a body, given as its media type and its bytes, the
    /// request is a POST.
    pub(super) async fn ask<T: DeserializeOwned>(
        &self,
        db: &Location,
        route: &str,
        body: Option<(&str, Vec<u8>)>,
    ) -> Result<T> {
        let token = self.token_file.token(db)?;
        let trust = self.trust()?;
        let address = self.address()?;
        let scheme = if trust.is_some() { "https" } else { "http" };
        let site = format!("{scheme}://{address}");
        let url = format!("{site}/api/admin/{route}");

        let client = client(trust.as_ref())?;
        let request = match body {
            Some((media_type, bytes)) => client
                .post(url)
                .header(CONTENT_TYPE, media_type)
                .body(bytes),
            None => client.get(url),
        };
        let unreachable = |error| {
            anyhow!(
                "cannot reach {address}: {}; give --server the address after \"Serving\" in the server's output",
                explain(&error)
            )
        };
        let exchange = async {
            let response = request.bearer_auth(token.trim()).send().await?;
            Ok((response.status(), response.bytes().await?))
        };
        let exchanged = tokio::select! {
            exchanged = exchange => exchanged,
            error = probe_until_silent(&client, &site) => Err(error),
        };
        let (status, reply) = exchanged.map_err(unreachable)?;

        let not_banqi = || format!("{address} does not answer as a banqi server does");
        if !status.is_success() {
            let failure: ErrorBody = serde_json::from_slice(&reply).with_context(not_banqi)?;
            bail!("{}", printable(&failure.error));
        }
        serde_json::from_slice(&reply).with_context(not_banqi)
    }

    /// Returns the certificates to accept, or `None` if the server is reached without TLS.
    fn trust(&self) -> Result<Option<Trust>> {
        Ok(match (&self.tls_ca, self.server.scheme_str()) {
            (Some(file), _) => Some(Trust::from_pem_file(file)?),
            (None, Some("https")) => Some(Trust::system()?),
            _ => None,
        })
    }

    /// Returns the server's address as `HOST:PORT`.
    fn address(&self) -> Result<String> {
        let host = self
            .server
            .host()
            .context("write --server as HOST:PORT, or as a URL")?;
        let default_port = match self.server.scheme_str() {
            Some("https") => 443,
            Some("http") => 80,
            _ => banqi_web::DEFAULT_PORT,
        };
        let port = self.server.port_u16().unwrap_or(default_port);
        Ok(format!("{host}:{port}"))
    }
}

fn client(trust: Option<&Trust>) -> Result<reqwest::Client> {
    let tls = match trust {
        Some(trust) => trust.rustls_config(),
        None => accept_no_certificate()?,
    };

    // The admin token goes to the named server alone: through no proxy, and after no redirect.
    let builder = reqwest::Client::builder()
        .tls_backend_preconfigured(tls)
        .no_proxy()
        .redirect(Policy::none());
    Ok(builder.build()?)
}

/// Returns once the server no longer answers at all.
async fn probe_until_silent(client: &reqwest::Client, site: &str) -> reqwest::Error {
    loop {
        tokio::time::sleep(PROBE_INTERVAL).await;
        let probe = client.get(format!("{site}/healthz")).timeout(LONGEST_PROBE);
        if let Err(error) = probe.send().await {
            return error;
        }
    }
}

/// Returns the TLS configuration for plain HTTP, where reqwest needs one all the same.
fn accept_no_certificate() -> Result<ClientConfig, rustls::Error> {
    #[allow(
        deprecated,
        reason = "the other provider needs more than a C compiler to build"
    )]
    let provider = rustls::crypto::ring::default_provider();
    Ok(ClientConfig::builder_with_provider(provider.into())
        .with_safe_default_protocol_versions()?
        .with_root_certificates(RootCertStore::empty())
        .with_no_client_auth())
}

/// Says why a request has failed and, if TLS is the cause, what to do.
fn explain(error: &reqwest::Error) -> String {
    if error.is_timeout() {
        return "no answer".into();
    }

    let cause = root_cause(error);
    match cause.downcast_ref() {
        Some(refusal) => format!("{cause}; {}", Trust::advice_on(refusal)),
        None => cause.to_string(),
    }
}

fn root_cause<'a>(error: &'a (dyn Error + 'static)) -> &'a (dyn Error + 'static) {
    // The `source` of an `io::Error` skips the error that it wraps.
    if let Some(wrapped) = error.downcast_ref().and_then(io::Error::get_ref) {
        return root_cause(wrapped);
    }
    error.source().map_or(error, root_cause)
}
