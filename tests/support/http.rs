//! Requests to a server's HTTP port.

use std::fmt::Write;
use std::io::{BufRead, BufReader};

use serde_json::Value;
use ureq::http::{Request, Response};
use ureq::{Agent, Body};

use super::PATIENCE;

/// A reply whose body is still to be read.
pub(crate) struct Reply(Response<Body>);

/// Sends a request. A status such as 404 is a reply like any other.
pub(crate) fn send(request: Request<impl ureq::AsSendBody>) -> Reply {
    Reply(agent().run(request).unwrap())
}

/// The same, but it gives `None` if no reply comes.
pub(crate) fn try_send(request: Request<()>) -> Option<Reply> {
    agent().run(request).ok().map(Reply)
}

fn agent() -> Agent {
    Agent::config_builder()
        .http_status_as_error(false)
        .max_redirects(0)
        .proxy(None)
        .timeout_global(Some(PATIENCE))
        .build()
        .into()
}

impl Reply {
    pub(crate) fn status(&self) -> u16 {
        self.0.status().as_u16()
    }

    /// The content type, without its parameters.
    pub(crate) fn media_type(&self) -> &str {
        self.0.body().mime_type().unwrap_or_default()
    }

    pub(crate) fn text(mut self) -> String {
        self.0.body_mut().read_to_string().unwrap()
    }

    #[track_caller]
    pub(crate) fn json(self) -> Value {
        serde_json::from_str(&self.text()).unwrap()
    }

    /// The data of each server-sent event.
    pub(crate) fn events(self) -> impl Iterator<Item = Value> {
        BufReader::new(self.0.into_body().into_reader())
            .lines()
            .map_while(Result::ok)
            .filter_map(|line| serde_json::from_str(line.strip_prefix("data: ")?).ok())
    }

    /// The status line, the headers and the body, as they look on the wire.
    pub(crate) fn whole(self) -> String {
        let mut text = format!("{:?} {}\r\n", self.0.version(), self.0.status());
        for (name, value) in self.0.headers() {
            write!(text, "{name}: {}\r\n", value.to_str().unwrap()).unwrap();
        }
        text + "\r\n" + &self.text()
    }
}
