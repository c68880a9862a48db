//! A bad network between a server and PostgreSQL, on loopback.

use std::io::{Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

use url::Url;

/// Passes connections on to a database. Its threads end with the test's process.
pub(crate) struct Proxy {
    /// The database's URL, through this proxy.
    pub(crate) url: String,
    silencing: Arc<Mutex<Option<Silencing>>>,
}

/// A connection goes silent when its client sends `text`. It stays open, as behind a NAT that has
/// forgotten it.
struct Silencing {
    text: &'static str,
    connections_left: usize,
}

impl Proxy {
    /// Each answer of the database comes `delay` late.
    pub(crate) fn to(database: &str, delay: Duration) -> Self {
        let mut url = Url::parse(database).unwrap();
        let target = format!("{}:{}", url.host_str().unwrap(), url.port().unwrap_or(5432));
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        url.set_host(Some("127.0.0.1")).unwrap();
        url.set_port(Some(listener.local_addr().unwrap().port()))
            .unwrap();

        let silencing = Arc::default();
        let shared = Arc::clone(&silencing);
        thread::spawn(move || {
            for client in listener.incoming().map_while(Result::ok) {
                let database = TcpStream::connect(&target).unwrap();
                connect(&client, &database, delay, Arc::clone(&shared));
            }
        });
        Self {
            url: format!("{url}?sslmode=disable"),
            silencing,
        }
    }

    /// Makes the next `connections` that send `text` go silent.
    pub(crate) fn silence(&self, text: &'static str, connections: usize) {
        *self.silencing.lock().unwrap() = Some(Silencing {
            text,
            connections_left: connections,
        });
    }
}

fn connect(
    client: &TcpStream,
    database: &TcpStream,
    delay: Duration,
    silencing: Arc<Mutex<Option<Silencing>>>,
) {
    let is_silent = Arc::new(AtomicBool::new(false));
    let has_gone_silent = Arc::clone(&is_silent);

    pump(client, database, move |request| {
        if !is_silent.load(Ordering::Relaxed)
            && let Some(rule) = &mut *silencing.lock().unwrap()
            && rule.connections_left > 0
            && String::from_utf8_lossy(request).contains(rule.text)
        {
            rule.connections_left -= 1;
            is_silent.store(true, Ordering::Relaxed);
        }
        !is_silent.load(Ordering::Relaxed)
    });
    pump(database, client, move |_answer| {
        thread::sleep(delay);
        !has_gone_silent.load(Ordering::Relaxed)
    });
}

/// Copies the bytes that `passes` lets through. The end of the stream is shown to it as no bytes.
fn pump(from: &TcpStream, to: &TcpStream, mut passes: impl FnMut(&[u8]) -> bool + Send + 'static) {
    let mut from = from.try_clone().unwrap();
    let mut to = to.try_clone().unwrap();
    to.set_nodelay(true).unwrap();
    thread::spawn(move || {
        let mut buffer = vec![0; 1 << 16];
        while let Ok(length @ 1..) = from.read(&mut buffer) {
            if passes(&buffer[..length]) && to.write_all(&buffer[..length]).is_err() {
                break;
            }
        }
        if passes(&[]) {
            let _ = to.shutdown(Shutdown::Both);
        }
    });
}
