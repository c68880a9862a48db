//! Headless Chromium, driven over `WebDriver`.

use std::process::Command;
use std::time::Instant;

use fantoccini::elements::Element;
use fantoccini::wd::WebDriverCompatibleCommand;
use fantoccini::{Client, ClientBuilder, Locator};
use hyper_util::client::legacy::connect::HttpConnector;
use serde_json::{Value, json};
use tokio::runtime::Runtime;
use tokio::time::timeout;
use ureq::http::Method;
use url::{ParseError, Url};

use super::{PATIENCE, POLL_INTERVAL, Process, is_root};

const FLAGS: [&str; 7] = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-dev-shm-usage",
    "--window-size=1280,900",
];

/// A browser with one window. Each method blocks, and fails the test if the browser refuses.
pub(crate) struct Browser {
    client: Client,
    runtime: Runtime,
    _driver: Process,
}

impl Browser {
    /// Starts a browser whose user prefers `language`.
    pub(crate) fn new(language: &str) -> Self {
        let mut driver =
            Process::spawn_with_one_output(Command::new("chromedriver").arg("--port=0"));
        let started = driver.hear("successfully on port");
        let port = started.trim_end_matches('.').rsplit(' ').next().unwrap();

        let mut flags = FLAGS.map(String::from).to_vec();
        flags.push(format!("--accept-lang={language}"));
        // Chromium's sandbox does not start for root.
        if is_root() {
            flags.push("--no-sandbox".into());
        }
        let capabilities = json!({
            "goog:chromeOptions": {"args": flags},
            "goog:loggingPrefs": {"browser": "ALL"},
        });

        let runtime = Runtime::new().unwrap();
        let mut builder = ClientBuilder::new(HttpConnector::new());
        builder.capabilities(serde_json::from_value(capabilities).unwrap());
        let address = format!("http://127.0.0.1:{port}");
        let client = in_time(&runtime, builder.connect(&address)).unwrap();
        Self {
            client,
            runtime,
            _driver: driver,
        }
    }

    #[track_caller]
    pub(crate) fn open(&self, url: &str) {
        in_time(&self.runtime, self.client.goto(url)).unwrap();
    }

    #[track_caller]
    pub(crate) fn click(&self, selector: &str) {
        in_time(&self.runtime, self.element(selector).click()).unwrap();
    }

    #[track_caller]
    pub(crate) fn type_into(&self, selector: &str, keys: &str) {
        in_time(&self.runtime, self.element(selector).send_keys(keys)).unwrap();
    }

    /// The value of a JavaScript expression.
    #[track_caller]
    pub(crate) fn evaluate(&self, expression: &str) -> Value {
        let script = format!("return {expression}");
        in_time(&self.runtime, self.client.execute(&script, Vec::new())).unwrap()
    }

    #[track_caller]
    pub(crate) fn wait_for(&self, expression: &str, expected: impl Into<Value>) {
        let expected = expected.into();
        let started = Instant::now();
        loop {
            let found = self.evaluate(expression);
            if found == expected {
                return;
            }
            let is_in_time = started.elapsed() < PATIENCE;
            assert!(is_in_time, "{expression} is {found}, not {expected}");
            std::thread::sleep(POLL_INTERVAL);
        }
    }

    #[track_caller]
    pub(crate) fn wait_for_text(&self, selector: &str, text: &str) {
        let expression = format!("document.querySelector({})?.textContent", json!(selector));
        self.wait_for(&expression, text);
    }

    #[track_caller]
    pub(crate) fn assert_clean_console(&self) {
        let log = in_time(&self.runtime, self.client.issue_cmd(ReadConsole));
        assert_eq!(log.unwrap(), json!([]));
    }

    /// Waits until the page has such an element.
    #[track_caller]
    fn element(&self, selector: &str) -> Element {
        let wait = self
            .client
            .wait()
            .at_most(PATIENCE / 2)
            .every(POLL_INTERVAL);
        in_time(&self.runtime, wait.for_element(Locator::Css(selector))).unwrap()
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        // Chromium would outlive a driver that is only killed.
        let closing = async { timeout(PATIENCE, self.client.clone().close()).await };
        let _ = self.runtime.block_on(closing);
    }
}

#[track_caller]
fn in_time<T>(runtime: &Runtime, work: impl Future<Output = T>) -> T {
    let done = runtime.block_on(async { timeout(PATIENCE, work).await });
    done.expect("the browser hangs")
}

/// Takes the messages of the console. The standard has no command for this, but Chromium has.
#[derive(Debug)]
struct ReadConsole;

impl WebDriverCompatibleCommand for ReadConsole {
    fn endpoint(&self, driver: &Url, session: Option<&str>) -> Result<Url, ParseError> {
        driver.join(&format!("session/{}/se/log", session.unwrap()))
    }

    fn method_and_body(&self, _: &Url) -> (Method, Option<String>) {
        (Method::POST, Some(json!({"type": "browser"}).to_string()))
    }
}
