//! A running server, and its HTTP port.

use serde_json::Value;
use ureq::http::{Request, request};

use super::http::{self, Reply};
use super::{Process, Ran, Sandbox, wait_until};

/// `banqi run --json` or `banqi serve`, listening.
pub(crate) struct Server {
    pub(crate) process: Process,
    /// Where players connect.
    pub(crate) address: String,
    pub(crate) http: String,
}

impl Server {
    /// Waits until both ports are open.
    pub(crate) fn new(mut process: Process) -> Self {
        let http = process.hear_address("Serving ");
        let address = process.hear_address("Listening on ");
        Self {
            process,
            address,
            http,
        }
    }

    /// Runs `banqi admin` with these arguments.
    pub(crate) fn admin(&self, sandbox: &Sandbox, arguments: &str) -> Ran {
        sandbox.run(&format!("admin --server {} {arguments}", self.http))
    }

    /// The status of the first tournament that it hosts.
    pub(crate) fn status(&self, sandbox: &Sandbox) -> Value {
        self.admin(sandbox, "status --json").json()[0].take()
    }

    /// The whole reply, head and body.
    pub(crate) fn get(&self, path: &str, token: Option<&str>) -> String {
        self.request("GET", path, token)
    }

    /// The whole reply, head and body.
    pub(crate) fn request(&self, method: &str, path: &str, token: Option<&str>) -> String {
        self.send(method, path, token).whole()
    }

    /// Waits until `/healthz` has this status and holds `text`, and returns its body. The port may
    /// be closed meanwhile.
    #[track_caller]
    pub(crate) fn wait_for_health(&self, status: u16, text: &str) -> String {
        let mut body = String::new();
        wait_until(&format!("/healthz says {status} and {text:?}"), || {
            let request = self.head("GET", "/healthz", None).body(()).unwrap();
            let reply = http::try_send(request).filter(|reply| reply.status() == status);
            body = reply.map(Reply::text).unwrap_or_default();
            body.contains(text)
        });
        body
    }

    pub(crate) fn json(&self, path: &str) -> Value {
        self.send("GET", path, None).json()
    }

    pub(crate) fn events(&self, path: &str) -> impl Iterator<Item = Value> + use<> {
        self.send("GET", path, None).events()
    }

    pub(crate) fn send(&self, method: &str, path: &str, token: Option<&str>) -> Reply {
        http::send(self.head(method, path, token).body(()).unwrap())
    }

    pub(crate) fn post(
        &self,
        path: &str,
        token: Option<&str>,
        media_type: &str,
        body: &str,
    ) -> Reply {
        let head = self.head("POST", path, token);
        http::send(head.header("content-type", media_type).body(body).unwrap())
    }

    fn head(&self, method: &str, path: &str, token: Option<&str>) -> request::Builder {
        let head = Request::builder()
            .method(method)
            .uri(format!("http://{}{path}", self.http));
        match token {
            Some(token) => head.header("authorization", format!("Bearer {token}")),
            None => head,
        }
    }

    /// Waits for the tournament to end, and gives each name with its points, best first.
    pub(crate) fn table(self) -> String {
        let table = self.process.wait().json();
        assert_eq!(table["finished"], true);

        let rows = table["standings"].as_array().unwrap();
        let rows: Vec<_> = rows
            .iter()
            .map(|row| format!("{} {}", row["name"].as_str().unwrap(), row["points"]))
            .collect();
        rows.join(", ")
    }
}
