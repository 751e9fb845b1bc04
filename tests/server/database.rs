//! An empty database of either kind. PostgreSQL gets a cluster of its own, so that a test may crash it.

use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Child, Command};

use hyperprobe::store::Location;
use tempfile::TempDir;

use crate::common::Server;

/// PostgreSQL refuses to run as root.
const NOBODY: u32 = 65_534;

pub struct Database {
    pub url: String,
    folder: TempDir,
}

impl Database {
    pub fn sqlite() -> Self {
        let folder = TempDir::new().unwrap();
        Self { url: format!("sqlite://{}/lab.db", folder.path().display()), folder }
    }

    pub fn postgres() -> Self {
        let folder = TempDir::new().unwrap();
        if rustix::process::geteuid().is_root() {
            std::os::unix::fs::chown(folder.path(), Some(NOBODY), Some(NOBODY)).unwrap();
        }
        let database = Self { url: format!("postgres:///postgres?user=lab&host={}", folder.path().display()), folder };
        database.run("initdb", &["--username=lab", "--auth=trust", "--encoding=UTF8", "--no-locale", "--no-sync"]);
        database.start();
        database
    }

    pub fn is_postgres(&self) -> bool {
        self.url.starts_with("postgres")
    }

    pub fn location(&self) -> Location {
        self.url.parse().unwrap()
    }

    pub fn server(&self) -> Server {
        Server::with(&[("HYPERPROBE_DATABASE_URL", &self.url)])
    }

    pub fn start(&self) {
        // The server must rely on neither default: that commits are on disk, or the level of isolation.
        let defaults = "-c synchronous_commit=off -c default_transaction_isolation=serializable";
        let options = format!("-k {} -c listen_addresses= {defaults}", self.folder.path().display());
        self.run("pg_ctl", &["start", "--wait", "--log=log", "--options", &options]);
    }

    /// With no checkpoint, so the next start must recover from the log.
    pub fn crash(&self) {
        self.run("pg_ctl", &["stop", "--mode=immediate"]);
    }

    /// PgBouncer in front of this cluster, with these lines in its settings.
    pub fn pooler(&self, settings: &str) -> Pooler {
        let folder = self.folder.path().display();
        let settings = format!(
            "[databases]\npostgres = host={folder} user=lab\n\
             [pgbouncer]\nunix_socket_dir = {folder}\nlisten_port = 6432\nauth_type = any\n{settings}\n"
        );
        let socket = self.folder.path().join(".s.PGSQL.6432");
        std::fs::remove_file(&socket).ok();
        std::fs::write(self.folder.path().join("pooler.ini"), settings).unwrap();
        let process = self.command("pgbouncer").args(["-q", "pooler.ini"]).spawn().expect("PgBouncer is not installed");
        crate::eventually(|| socket.exists());
        Pooler { url: format!("{}&port=6432", self.url), process }
    }

    /// Runs SQL behind the server's back.
    pub fn execute(&self, sql: &'static str) {
        tokio::runtime::Runtime::new().unwrap().block_on(async {
            if self.is_postgres() {
                let pool = sqlx::PgPool::connect(&self.url).await.unwrap();
                sqlx::raw_sql(sql).execute(&pool).await.unwrap();
            } else {
                let pool = sqlx::SqlitePool::connect(&self.url).await.unwrap();
                sqlx::raw_sql(sql).execute(&pool).await.unwrap();
                pool.close().await;
            }
        });
    }

    fn run(&self, program: &str, arguments: &[&str]) {
        let output = self.command(program).args(arguments).output().expect("PostgreSQL is not installed");
        assert!(output.status.success(), "{program}: {}", String::from_utf8_lossy(&output.stderr));
    }

    fn command(&self, program: &str) -> Command {
        // Debian keeps these programs off the PATH.
        let releases = std::fs::read_dir("/usr/lib/postgresql").into_iter().flatten().flatten();
        let folders = releases.map(|release| release.path().join("bin")).chain(["/usr/sbin".into()]);
        let found = folders.map(|folder| folder.join(program)).filter(|path| path.exists()).max();
        let mut command = Command::new(found.unwrap_or_else(|| PathBuf::from(program)));
        command.current_dir(self.folder.path()).env("PGDATA", self.folder.path().join("data"));
        if rustix::process::geteuid().is_root() {
            command.uid(NOBODY).gid(NOBODY);
        }
        command
    }
}

impl Drop for Database {
    fn drop(&mut self) {
        if self.is_postgres() {
            self.command("pg_ctl").args(["stop", "--mode=immediate"]).output().ok();
        }
    }
}

pub struct Pooler {
    pub url: String,
    process: Child,
}

impl Drop for Pooler {
    fn drop(&mut self) {
        self.process.kill().ok();
        self.process.wait().ok();
    }
}
