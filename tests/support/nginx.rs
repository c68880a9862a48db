//! An nginx in front of a server, with the least that its configuration can have.

use std::net::{TcpListener, TcpStream};
use std::process::Command;

use super::{Process, Sandbox, wait_until};

pub(crate) struct Nginx {
    pub(crate) address: String,
    _process: Process,
    _folder: Sandbox,
}

impl Nginx {
    /// Passes all that is under `path`, such as `/banqi/`, on to `upstream`.
    pub(crate) fn start(path: &str, upstream: &str) -> Self {
        Self::start_with(path, &format!("proxy_pass http://{upstream}/;"))
    }

    pub(crate) fn start_with(path: &str, settings: &str) -> Self {
        let free_port = TcpListener::bind("127.0.0.1:0").unwrap();
        let address = free_port.local_addr().unwrap().to_string();
        drop(free_port);

        let temporary = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"];
        let temporary = temporary
            .map(|kind| format!("{kind}_temp_path {kind};"))
            .concat();
        let folder = Sandbox::new();
        let configuration = format!(
            "daemon off; master_process off; pid nginx.pid; events {{}}
             http {{
                 access_log off; {temporary}
                 server {{ listen {address}; location {path} {{ {settings}\n}} }}
             }}"
        );
        folder.write("nginx.conf", configuration);

        let mut command = Command::new("nginx");
        command
            .arg("-p")
            .arg(folder.path(""))
            .args(["-c", "nginx.conf", "-e", "stderr"]);
        let process = Process::spawn(&mut command);
        wait_until("nginx listens", || TcpStream::connect(&address).is_ok());
        Self {
            address,
            _process: process,
            _folder: folder,
        }
    }
}
