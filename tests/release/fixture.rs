//! The files that a release has left in `tests/fixtures`.

use std::path::PathBuf;

use serde_json::Value;

use crate::support::{Sandbox, repository};

/// A folder of `tests/fixtures`.
#[derive(Clone, Copy)]
pub(super) struct Release(&'static str);

pub(super) const RELEASES: [Release; 1] = [Release("207de44")];

impl Release {
    fn folder(self) -> PathBuf {
        repository("tests/fixtures").join(self.0)
    }

    pub(super) fn read(self, name: &str) -> String {
        std::fs::read_to_string(self.folder().join(name)).unwrap()
    }

    pub(super) fn json(self, name: &str) -> Value {
        serde_json::from_str(&self.read(name)).unwrap()
    }

    /// A sandbox with the release's files, and its database as `banqi.db`.
    pub(super) fn on_sqlite(self) -> Sandbox {
        let sandbox = self.copy_files(Sandbox::new());
        std::fs::rename(sandbox.path("banqi.sqlite"), sandbox.path("banqi.db")).unwrap();
        sandbox
    }

    /// A sandbox with the release's files, and its dump restored in a new database.
    pub(super) fn on_postgres(self) -> Sandbox {
        let sandbox = self.copy_files(Sandbox::with_postgres());
        sandbox.run_sql(&self.read("postgres.sql"));
        sandbox
    }

    fn copy_files(self, sandbox: Sandbox) -> Sandbox {
        for entry in self.folder().read_dir().unwrap() {
            let entry = entry.unwrap();
            let name = entry.file_name().into_string().unwrap();
            sandbox.write(&name, std::fs::read(entry.path()).unwrap());
        }
        sandbox.install_mock("mock");
        sandbox
    }
}

/// Checks that `now` equals `released`, but for fields that have been added since.
#[track_caller]
pub(super) fn assert_keeps(now: &Value, released: &Value, path: &str) {
    match (now, released) {
        (Value::Object(now), Value::Object(released)) => {
            for (key, released) in released {
                assert!(now.contains_key(key), "{path}.{key} is gone");
                assert_keeps(&now[key], released, &format!("{path}.{key}"));
            }
        }
        (Value::Array(now), Value::Array(released)) => {
            assert_eq!(now.len(), released.len(), "the length of {path}");
            for (index, (now, released)) in now.iter().zip(released).enumerate() {
                assert_keeps(now, released, &format!("{path}[{index}]"));
            }
        }
        _ => assert_eq!(now, released, "{path}"),
    }
}
