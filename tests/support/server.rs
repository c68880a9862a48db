use std::io::{BufRead, BufReader, Write};
use std::net::TcpStream;

use serde_json::Value;

use super::{Process, Ran, Sandbox};

/// `banqi run --json` or `banqi serve`, listening.
pub(crate) struct Server {
    pub(crate) process: Process,
    pub(crate) address: String,
    pub(crate) http: String,
}

impl Server {
    pub(crate) fn new(mut process: Process) -> Self {
        let mut address_after = |text: &str| {
            let line = process.hear(text);
            let rest = line
                .split_once(text)
                .unwrap()
                .1
                .rsplit("://")
                .next()
                .unwrap();
            rest.split([';', '"']).next().unwrap().to_owned()
        };
        let (http, address) = (address_after("Serving "), address_after("Listening on "));
        Self {
            process,
            address,
            http,
        }
    }

    pub(crate) fn admin(&self, sandbox: &Sandbox, arguments: &str) -> Ran {
        sandbox.run(&format!("admin --server {} {arguments}", self.http))
    }

    pub(crate) fn get(&self, path: &str, token: Option<&str>) -> String {
        self.request("GET", path, token)
    }

    pub(crate) fn json(&self, path: &str) -> Value {
        serde_json::from_str(self.get(path, None).split_once("\r\n\r\n").unwrap().1).unwrap()
    }

    pub(crate) fn events(&self, path: &str) -> impl Iterator<Item = Value> + use<> {
        let lines = BufReader::new(self.send("GET", path, None))
            .lines()
            .map_while(Result::ok);
        lines.filter_map(|line| serde_json::from_str(line.strip_prefix("data: ")?).ok())
    }

    /// The whole reply, head and body.
    pub(crate) fn request(&self, method: &str, path: &str, token: Option<&str>) -> String {
        std::io::read_to_string(self.send(method, path, token)).unwrap()
    }

    pub(crate) fn send(&self, method: &str, path: &str, token: Option<&str>) -> TcpStream {
        let token = token.map_or_else(String::new, |token| {
            format!("authorization: Bearer {token}\r\n")
        });
        let mut socket = TcpStream::connect(&self.http).unwrap();
        let head =
            format!("{method} {path} HTTP/1.1\r\nhost: x\r\nconnection: close\r\n{token}\r\n");
        socket.write_all(head.as_bytes()).unwrap();
        socket.set_read_timeout(Some(super::PATIENCE)).unwrap();
        socket
    }

    /// Waits for the tournament to end, and gives each name with its points, best first.
    pub(crate) fn table(self) -> String {
        let table = self.process.wait().json();
        assert_eq!(table["finished"], true);
        let row = |row: &Value| format!("{} {}", row["name"].as_str().unwrap(), row["points"]);
        table["standings"]
            .as_array()
            .unwrap()
            .iter()
            .map(row)
            .collect::<Vec<_>>()
            .join(", ")
    }
}
