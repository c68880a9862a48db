//! Headless Chromium or Firefox, driven over `WebDriver`.

use std::process::Command;
use std::time::Instant;

use fantoccini::elements::Element;
use fantoccini::wd::{WebDriverCompatibleCommand, WindowHandle};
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
    is_chromium: bool,
    _driver: Process,
}

/// It takes a free port of IPv6, and gives up if the same port of IPv4 is in use.
fn start_chromedriver() -> Option<(Process, String)> {
    let mut driver = Process::spawn_with_one_output(Command::new("chromedriver").arg("--port=0"));
    driver.hear("Starting ChromeDriver");
    let outcome = driver.hear(" port ");
    let (_, port) = outcome.split_once("successfully on port ")?;
    Some((driver, port.trim_end_matches('.').into()))
}

impl Browser {
    pub(crate) fn chromium() -> Self {
        Self::chromium_with("en-US", &json!({}))
    }

    /// Starts Chromium for a user who prefers `language`, and who has these settings.
    pub(crate) fn chromium_with(language: &str, preferences: &Value) -> Self {
        let started = (0..10).find_map(|_| start_chromedriver());
        let (driver, port) = started.expect("chromedriver finds no free port");

        let mut flags = FLAGS.map(String::from).to_vec();
        flags.push(format!("--accept-lang={language}"));
        // Chromium's sandbox does not start for root.
        if is_root() {
            flags.push("--no-sandbox".into());
        }
        let capabilities = json!({
            "goog:chromeOptions": {"args": flags, "prefs": preferences},
            "goog:loggingPrefs": {"browser": "ALL"},
        });
        Self::connect(driver, &format!("127.0.0.1:{port}"), capabilities, true)
    }

    pub(crate) fn firefox() -> Self {
        let mut command = Command::new("geckodriver");
        command.args(["--port=0", "--websocket-port=0"]);
        let mut driver = Process::spawn_with_one_output(&mut command);
        let address = driver.hear_address("Listening on ");

        let capabilities = json!({"moz:firefoxOptions": {
            "args": ["-headless", "--width=1280", "--height=900"],
            "prefs": {"intl.accept_languages": "en-US"},
        }});
        Self::connect(driver, &address, capabilities, false)
    }

    fn connect(driver: Process, address: &str, capabilities: Value, is_chromium: bool) -> Self {
        let runtime = Runtime::new().unwrap();
        let mut builder = ClientBuilder::new(HttpConnector::new());
        builder.capabilities(serde_json::from_value(capabilities).unwrap());
        let client = in_time(&runtime, builder.connect(&format!("http://{address}"))).unwrap();
        Self {
            client,
            runtime,
            is_chromium,
            _driver: driver,
        }
    }

    /// Gives the page this room, which may be less than a window can have. Only Chromium can.
    pub(crate) fn resize(&self, width: u32, height: u32) {
        let size =
            json!({"width": width, "height": height, "deviceScaleFactor": 1, "mobile": false});
        let command = json!({"cmd": "Emulation.setDeviceMetricsOverride", "params": size});
        self.ask_chromium("goog/cdp/execute", command);
    }

    /// Opens a window beside the others, so that all of them stay visible, and goes to it.
    pub(crate) fn new_window(&self) -> WindowHandle {
        let window = in_time(&self.runtime, self.client.new_window(false))
            .unwrap()
            .handle;
        self.switch_to(&window);
        window
    }

    pub(crate) fn switch_to(&self, window: &WindowHandle) {
        in_time(&self.runtime, self.client.switch_to_window(window.clone())).unwrap();
    }

    pub(crate) fn back(&self) {
        in_time(&self.runtime, self.client.back()).unwrap();
    }

    pub(crate) fn reload(&self) {
        in_time(&self.runtime, self.client.refresh()).unwrap();
    }

    /// Presses on one element and lets go on another, with a `"mouse"` or by `"touch"`.
    #[track_caller]
    pub(crate) fn drag(&self, pointer: &str, from: &str, to: &str) {
        let move_to = |selector| {
            let origin = self.element(selector);
            json!({"type": "pointerMove", "origin": origin, "x": 0, "y": 0, "duration": 50})
        };
        let steps = [
            move_to(from),
            json!({"type": "pointerDown", "button": 0}),
            move_to(to),
            json!({"type": "pointerUp", "button": 0}),
        ];
        let source = json!({"type": "pointer", "id": pointer, "parameters": {"pointerType": pointer}, "actions": steps});
        self.ask_chromium("actions", json!({"actions": [source]}));
    }

    /// Presses keys where the focus is.
    #[track_caller]
    pub(crate) fn press(&self, keys: &str) {
        let focused = in_time(&self.runtime, self.client.active_element()).unwrap();
        in_time(&self.runtime, focused.send_keys(keys)).unwrap();
    }

    /// Runs statements, which the page's own policy does not hinder.
    #[track_caller]
    pub(crate) fn run(&self, script: &str) -> Value {
        in_time(&self.runtime, self.client.execute(script, Vec::new())).unwrap()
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
        self.run(&format!("return {expression}"))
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

    /// Checks that no script has failed and no policy was broken. A request may have failed, since
    /// tests stop servers and ask for errors. Only Chromium's driver hands out the console.
    #[track_caller]
    pub(crate) fn assert_clean_console(&self) {
        if self.is_chromium {
            let log = self.ask_chromium("se/log", json!({"type": "browser"}));
            let mut messages = log.as_array().unwrap().clone();
            messages.retain(|message| message["source"] != "network");
            assert_eq!(messages, [] as [Value; 0]);
        }
    }

    fn ask_chromium(&self, path: &'static str, body: Value) -> Value {
        in_time(
            &self.runtime,
            self.client.issue_cmd(ChromiumCommand { path, body }),
        )
        .unwrap()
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

/// A command that the standard lacks.
#[derive(Debug)]
struct ChromiumCommand {
    path: &'static str,
    body: Value,
}

impl WebDriverCompatibleCommand for ChromiumCommand {
    fn endpoint(&self, driver: &Url, session: Option<&str>) -> Result<Url, ParseError> {
        driver.join(&format!("session/{}/{}", session.unwrap(), self.path))
    }

    fn method_and_body(&self, _: &Url) -> (Method, Option<String>) {
        (Method::POST, Some(self.body.to_string()))
    }
}
