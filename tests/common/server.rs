//! A server process with a scratch folder of its own.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};

use tempfile::TempDir;

use super::Client;

pub const ADMIN_TOKEN: &str = "admin-token-of-the-tests";

/// The binary, in `folder`, cut off from the developer's own settings and data. `HYPERPROBE_BINARY` names another
/// than the one that Cargo has built.
pub fn hyperprobe(folder: &Path) -> Command {
    let binary = std::env::var_os("HYPERPROBE_BINARY").unwrap_or_else(|| env!("CARGO_BIN_EXE_hyperprobe").into());
    let mut command = Command::new(std::path::absolute(binary).unwrap());
    for (name, _) in std::env::vars_os().filter(|(name, _)| name.to_string_lossy().starts_with("HYPERPROBE_")) {
        command.env_remove(name);
    }
    command.current_dir(folder).env("HOME", folder).env("XDG_DATA_HOME", folder);
    command
}

/// Derefs to a [`Client`] that holds the admin token. Killed when dropped.
pub struct Server {
    pub folder: TempDir,
    settings: Vec<(String, String)>,
    process: Child,
    admin: Client,
}

impl Server {
    pub fn start() -> Self {
        Self::with(&[])
    }

    /// With more variables, or other values for the usual ones. An empty value unsets a variable.
    pub fn with(settings: &[(&str, &str)]) -> Self {
        let folder = TempDir::new().unwrap();
        let usual = [
            ("HYPERPROBE_LISTEN", "127.0.0.1:0"),
            ("HYPERPROBE_DATABASE_URL", "sqlite://hyperprobe.db"),
            ("HYPERPROBE_ADMIN_TOKEN", ADMIN_TOKEN),
        ];
        let settings: Vec<_> = usual.iter().chain(settings).map(|&(name, value)| (name.into(), value.into())).collect();
        let (process, url) = launch(folder.path(), &settings);
        Self { folder, settings, process, admin: Client::new(&url, Some(ADMIN_TOKEN)) }
    }

    /// The binary with this server's folder and variables.
    pub fn command(&self) -> Command {
        let mut command = configured(self.folder.path(), &self.settings);
        command.env("HYPERPROBE_LISTEN", self.url.trim_start_matches("http://"));
        command
    }

    pub fn database(&self) -> PathBuf {
        self.folder.path().join("hyperprobe.db")
    }

    pub fn log(&self) -> String {
        fs::read_to_string(self.folder.path().join("server.log")).unwrap()
    }

    pub fn pid(&self) -> u32 {
        self.process.id()
    }

    /// SIGKILL.
    pub fn kill(&mut self) {
        self.process.kill().unwrap();
        self.process.wait().unwrap();
    }

    /// SIGTERM.
    pub fn terminate(&mut self) -> ExitStatus {
        assert!(Command::new("kill").arg(self.pid().to_string()).status().unwrap().success());
        self.process.wait().unwrap()
    }

    /// Kills the process and starts another on the same data. The port changes, so older clients are of no use.
    pub fn restart(&mut self) {
        self.kill();
        let (process, url) = launch(self.folder.path(), &self.settings);
        (self.process, self.admin) = (process, Client::new(&url, Some(ADMIN_TOKEN)));
    }
}

fn configured(folder: &Path, settings: &[(String, String)]) -> Command {
    let mut command = hyperprobe(folder);
    for (name, value) in settings {
        if value.is_empty() {
            command.env_remove(name)
        } else {
            command.env(name, value)
        };
    }
    command
}

fn launch(folder: &Path, settings: &[(String, String)]) -> (Child, String) {
    let log_path = folder.join("server.log");
    let log = File::options().create(true).append(true).open(&log_path).unwrap();
    let mut process = configured(folder, settings).arg("serve").stdout(Stdio::piped()).stderr(log).spawn().unwrap();
    let mut line = String::new();
    BufReader::new(process.stdout.take().unwrap()).read_line(&mut line).unwrap();
    let Some(url) = line.trim().strip_prefix("hyperprobe is listening on ") else {
        process.wait().unwrap();
        panic!("the server did not start: {}", fs::read_to_string(log_path).unwrap());
    };
    (process, url.to_owned())
}

impl Deref for Server {
    type Target = Client;

    fn deref(&self) -> &Client {
        &self.admin
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.kill();
        if std::thread::panicking() {
            let log = self.log();
            log.lines().filter(|line| !line.contains(" INFO ")).take(40).for_each(|line| eprintln!("server: {line}"));
        }
    }
}
