//! Finding an engine on the disk, before anything depends on it.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf, absolute};

use crate::process::Process;
use crate::protocol::Protocol;
use crate::usage::Meter;

const INTERPRETERS: [&str; 11] = [
    "python", "pypy", "py", "java", "node", "dotnet", "ruby", "perl", "lua", "sh", "bash",
];
const SCRIPT_EXTENSIONS: [&str; 8] = ["py", "jar", "js", "dll", "rb", "pl", "lua", "sh"];
const WINDOWS_PROGRAMS: [&str; 4] = ["exe", "com", "bat", "cmd"];
const MAKE_EXECUTABLE: &str = if cfg!(windows) {
    "name an .exe or a .bat file"
} else {
    "run `chmod +x` on it"
};

/// An engine that exists and may be started.
#[derive(Clone, Debug)]
pub struct Engine {
    pub(crate) protocol: Protocol,
    /// The path is absolute, so that it means the same from `dir`.
    pub(crate) program: PathBuf,
    pub(crate) args: Vec<String>,
    pub(crate) env: BTreeMap<String, String>,
    /// The most resident memory, in bytes.
    pub(crate) memory_cap: Option<u64>,
    /// The core that it keeps to. Each game sets this in its own copy.
    pub(crate) core: Option<usize>,
    /// What measures it. Each game sets this in its own copy.
    pub(crate) meter: Option<Meter>,
    pub(crate) dir: PathBuf,
    /// The script, if `program` is an interpreter.
    pub(crate) script: Option<PathBuf>,
    /// A copy of `dir` leaves out every path that begins with this one.
    pub(crate) private: Option<PathBuf>,
}

#[derive(Debug, thiserror::Error)]
pub enum EngineError {
    #[error("{0}")]
    Protocol(&'static str),
    #[error("the command is empty; name the program, then its arguments")]
    Empty,
    #[error("there is no program {}; build it, or correct the path", .0.display())]
    Missing(PathBuf),
    #[error("there is no program {0:?}; give each argument apart from the program's path")]
    Unsplit(String),
    #[error("there is no program {0:?} on the PATH; give its path, such as ./{0}")]
    NotOnPath(String),
    #[error(
        "there is no script {}; correct its path, or give the folder to run in as `dir` or --dir",
        .0.display()
    )]
    NoScript(PathBuf),
    #[error("{} is a folder; name the program in it", .0.display())]
    Folder(PathBuf),
    #[error(
        "{} is not executable; {MAKE_EXECUTABLE}, or name its interpreter before it",
        .0.display()
    )]
    NotExecutable(PathBuf),
    #[error("there is no folder {} for the engine to run in", .0.display())]
    NoDir(PathBuf),
    #[error("cannot read {}: {cause}", path.display())]
    Unreadable {
        path: PathBuf,
        cause: std::io::Error,
    },
    #[error(
        "{} cannot be started: {cause}; check that it was built for this system, or that its first \
         line names an interpreter that exists and has no Windows line end",
        path.display()
    )]
    CannotStart {
        path: PathBuf,
        cause: std::io::Error,
    },
}

impl EngineError {
    /// The cause for a game's record, which names no path.
    pub const fn for_record(&self) -> &'static str {
        match self {
            Self::NotExecutable(_) => "the engine's program is not executable",
            Self::Protocol(_) => "the engine's protocol is unknown",
            Self::NoScript(_) => "the engine's script is missing",
            Self::NoDir(_) => "the engine's folder is missing",
            Self::Unreadable { .. } => "the engine's program cannot be read",
            Self::CannotStart { .. } => "the engine's program cannot be started on this system",
            Self::Empty
            | Self::Missing(_)
            | Self::Unsplit(_)
            | Self::NotOnPath(_)
            | Self::Folder(_) => "the engine's program is missing",
        }
    }
}

impl Engine {
    /// Paths in `command[0]` and `dir` are relative to `base`. Without `dir`, the engine runs
    /// beside a program that is given by path, and otherwise in `base`.
    pub fn locate(
        protocol: Protocol,
        command: &[String],
        base: &Path,
        dir: Option<&Path>,
    ) -> Result<Self, EngineError> {
        let (name, args) = command
            .split_first()
            .filter(|(name, _)| !name.is_empty())
            .ok_or(EngineError::Empty)?;
        let base = absolute(base.join(".")).map_err(|cause| EngineError::Unreadable {
            path: base.into(),
            cause,
        })?;
        let is_path = name.contains(std::path::is_separator);
        let program = find(name, is_path, &base)?;
        let dir = match dir {
            Some(dir) => within(&base, dir),
            None if is_path => program.parent().unwrap_or(&base).to_owned(),
            None => base,
        };

        if !dir.is_dir() {
            return Err(EngineError::NoDir(dir));
        }
        let script = script(&program, is_path, args, &dir)?;
        Ok(Self {
            protocol,
            program,
            args: args.to_vec(),
            env: BTreeMap::new(),
            memory_cap: None,
            core: None,
            meter: None,
            dir,
            script,
            private: None,
        })
    }

    /// Gives the engine these variables besides those that it inherits.
    #[must_use]
    pub fn with_env(self, env: BTreeMap<String, String>) -> Self {
        Self { env, ..self }
    }

    /// Kills the engine if it and its descendants hold more than so many bytes of memory.
    #[must_use]
    pub fn with_memory_cap(self, memory_cap: Option<u64>) -> Self {
        Self { memory_cap, ..self }
    }

    /// Keeps `database` and its side files out of any copy of the engine's folder. Merely opening
    /// and closing it would drop the server's locks.
    #[must_use]
    pub fn away_from(self, database: Option<&Path>) -> Self {
        let Some(database) = database else {
            return self;
        };
        let folder = absolute(database)
            .ok()
            .and_then(|path| path.parent()?.canonicalize().ok());
        let private = folder
            .zip(database.file_name())
            .map(|(folder, name)| folder.join(name));
        Self { private, ..self }
    }

    pub const fn protocol(&self) -> Protocol {
        self.protocol
    }

    /// The file that holds the engine's own code.
    pub fn source(&self) -> &Path {
        self.script.as_ref().unwrap_or(&self.program)
    }

    /// Starts the program and kills it at once, since only the system can tell whether it can run.
    pub fn check_starts(&self) -> Result<(), EngineError> {
        Process::try_start(self).map_err(|cause| EngineError::CannotStart {
            path: self.program.clone(),
            cause,
        })
    }

    /// The files besides [`Engine::source`] that its arguments name, and whether each is code.
    pub(crate) fn other_files(&self) -> Vec<(PathBuf, bool)> {
        let values = self.args.iter().flat_map(|arg| {
            let after_option = arg.split_once('=').map(|(_, value)| value);
            after_option.into_iter().chain([arg.as_str()])
        });
        // A wrapper such as `confine.sh FOLDER ./engine` runs the engine in a folder that it is given.
        let named = values.clone().map(|value| within(&self.dir, value));
        let mut folders: Vec<_> = named.filter(|path| path.is_dir()).collect();
        folders.push(self.dir.clone());

        values
            .flat_map(|value| folders.iter().map(move |folder| within(folder, value)))
            .filter(|path| path.is_file() && path != self.source() && !self.is_private(path))
            .map(|path| {
                let is_code = has_script_extension(&path) || runnable(&path).is_some();
                (path, is_code)
            })
            .collect()
    }

    /// Whether `path` is the database or one of its side files.
    pub(crate) fn is_private(&self, path: &Path) -> bool {
        let bytes = |path: &Path| path.as_os_str().as_encoded_bytes().to_owned();
        self.private.as_ref().is_some_and(|private| {
            let real = path.canonicalize().unwrap_or_else(|_| path.into());
            bytes(&real).starts_with(&bytes(private))
        })
    }
}

fn within(base: &Path, path: impl AsRef<Path>) -> PathBuf {
    base.join(path)
        .components()
        .filter(|part| *part != Component::CurDir)
        .collect()
}

fn find(name: &str, is_path: bool, base: &Path) -> Result<PathBuf, EngineError> {
    let path = within(base, name);
    if let Some(found) = runnable(if is_path { &path } else { Path::new(name) })
        && let Ok(program) = absolute(found)
    {
        return Ok(program);
    }

    let has_arguments = name
        .split_once(' ')
        .is_some_and(|(first, _)| is_program(first, base));
    Err(if is_path && path.is_dir() {
        EngineError::Folder(path)
    } else if is_path && path.exists() {
        EngineError::NotExecutable(path)
    } else if has_arguments {
        EngineError::Unsplit(name.into())
    } else if is_path {
        EngineError::Missing(path)
    } else {
        EngineError::NotOnPath(name.into())
    })
}

/// The first argument that is a file, if `program` looks like something that runs one.
fn script(
    program: &Path,
    is_path: bool,
    args: &[String],
    dir: &Path,
) -> Result<Option<PathBuf>, EngineError> {
    let stem = program.file_stem().unwrap_or_default().to_string_lossy();
    let without_version = stem.trim_end_matches(|c: char| !c.is_alphabetic());
    let is_interpreter = INTERPRETERS.contains(&without_version);

    // An argument with a space is most likely inline code, as after `sh -c`.
    let paths: Vec<_> = args
        .iter()
        .filter(|arg| !arg.contains(' ') || dir.join(arg).is_file())
        .map(|arg| within(dir, arg))
        .collect();

    if let Some(file) = paths.iter().find(|path| path.is_file()) {
        return Ok((is_interpreter || !is_path).then(|| file.clone()));
    }
    match paths.into_iter().find(|path| has_script_extension(path)) {
        Some(missing) if is_interpreter => Err(EngineError::NoScript(missing)),
        _ => Ok(None),
    }
}

/// The program of that name, if the system can start it. On Windows its extension may be left out.
fn runnable(name: &Path) -> Option<PathBuf> {
    // On Windows, `which` takes any file that has an extension.
    let found = which::which(name).ok();
    found.filter(|path| !cfg!(windows) || has_extension(path, &WINDOWS_PROGRAMS))
}

fn has_script_extension(path: &Path) -> bool {
    has_extension(path, &SCRIPT_EXTENSIONS)
}

fn has_extension(path: &Path, known: &[&str]) -> bool {
    let extension = path.extension().unwrap_or_default();
    known
        .iter()
        .any(|known| extension.eq_ignore_ascii_case(known))
}

fn is_program(name: &str, base: &Path) -> bool {
    base.join(name).is_file() || which::which(name).is_ok()
}
