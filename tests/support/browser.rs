//! Headless Chromium, driven over `WebDriver`.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::{PATIENCE, is_root};

pub(crate) struct Browser {
    driver: Child,
    address: String,
    session: String,
}

impl Browser {
    /// One whose user prefers `language`.
    pub(crate) fn new(language: &str) -> Self {
        let mut driver = Command::new("chromedriver")
            .arg("--port=0")
            .stdout(Stdio::piped())
            .spawn()
            .expect("chromedriver is on the PATH");
        let mut lines = BufReader::new(driver.stdout.take().unwrap())
            .lines()
            .map_while(Result::ok);
        let started = lines
            .find(|line| line.contains("successfully on port"))
            .unwrap();
        std::thread::spawn(|| lines.count());
        let address = format!(
            "127.0.0.1:{}",
            started.trim_end_matches('.').rsplit(' ').next().unwrap()
        );
        let mut browser = Self {
            driver,
            address,
            session: "/session".into(),
        };
        let flags = format!(
            "--headless --disable-gpu --disable-quic --disable-background-networking --disable-component-update \
             --disable-dev-shm-usage --window-size=1280,900 --accept-lang={language}"
        );
        // Chromium's sandbox does not start for root.
        let flags: Vec<_> = flags
            .split(' ')
            .chain(is_root().then_some("--no-sandbox"))
            .collect();
        let wanted =
            json!({"goog:chromeOptions": {"args": flags}, "goog:loggingPrefs": {"browser": "ALL"}});
        let session = browser.post("", json!({"capabilities": {"alwaysMatch": wanted}}));
        browser.session = format!("/session/{}", session["sessionId"].as_str().unwrap());
        browser
    }

    pub(crate) fn open(&self, url: &str) {
        self.post("/url", json!({"url": url}));
    }

    pub(crate) fn click(&self, selector: &str) {
        self.post(&format!("{}/click", self.element(selector)), json!({}));
    }

    pub(crate) fn type_into(&self, selector: &str, keys: &str) {
        self.post(
            &format!("{}/value", self.element(selector)),
            json!({"text": keys}),
        );
    }

    pub(crate) fn evaluate(&self, expression: &str) -> Value {
        self.post(
            "/execute/sync",
            json!({"script": format!("return {expression}"), "args": []}),
        )
    }

    #[track_caller]
    pub(crate) fn wait_for(&self, expression: &str, expected: impl Into<Value>) {
        let (began, expected) = (Instant::now(), expected.into());
        loop {
            let found = self.evaluate(expression);
            if found == expected {
                return;
            }
            assert!(
                began.elapsed() < PATIENCE,
                "{expression} is {found}, not {expected}"
            );
            std::thread::sleep(Duration::from_millis(50));
        }
    }

    #[track_caller]
    pub(crate) fn wait_for_text(&self, selector: &str, text: &str) {
        self.wait_for(
            &format!("document.querySelector({})?.textContent", json!(selector)),
            text,
        );
    }

    #[track_caller]
    pub(crate) fn assert_clean_console(&self) {
        assert_eq!(self.post("/se/log", json!({"type": "browser"})), json!([]));
    }

    fn element(&self, selector: &str) -> String {
        let found = self.post(
            "/element",
            json!({"using": "css selector", "value": selector}),
        );
        format!(
            "/element/{}",
            found
                .as_object()
                .unwrap()
                .values()
                .next()
                .unwrap()
                .as_str()
                .unwrap()
        )
    }

    fn post(&self, path: &str, body: Value) -> Value {
        let reply = self.request("POST", path, &body.to_string()).unwrap();
        let value = serde_json::from_slice::<Value>(&reply).unwrap()["value"].take();
        assert!(
            value.get("error").is_none(),
            "{path} {body}: {}",
            value["message"]
        );
        value
    }

    fn request(&self, method: &str, path: &str, body: &str) -> std::io::Result<Vec<u8>> {
        let (mut socket, session) = (TcpStream::connect(&self.address)?, &self.session);
        socket.set_read_timeout(Some(PATIENCE))?;
        let head = format!(
            "{method} {session}{path} HTTP/1.1\r\nhost: localhost\r\ncontent-length: {}\r\n\r\n",
            body.len()
        );
        socket.write_all((head + body).as_bytes())?;
        let mut reader = BufReader::new(socket);
        let head = reader
            .by_ref()
            .lines()
            .map_while(Result::ok)
            .take_while(|line| !line.is_empty());
        let length: usize = head
            .filter_map(|line| {
                line.to_lowercase()
                    .strip_prefix("content-length:")?
                    .trim()
                    .parse::<usize>()
                    .ok()
            })
            .sum();
        let mut reply = vec![0; length];
        reader.read_exact(&mut reply).map(|()| reply)
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        let _ = self.request("DELETE", "", "");
        let _ = self.driver.kill();
        let _ = self.driver.wait();
    }
}
