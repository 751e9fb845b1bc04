//! Which database a URL names.

use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;

use sqlx::postgres::PgConnectOptions;

/// Shown without its password.
#[derive(Clone)]
pub enum Location {
    /// An absolute path.
    Sqlite(PathBuf),
    Postgres(Box<PgConnectOptions>),
}

impl FromStr for Location {
    type Err = String;

    /// The error never repeats the URL, which may hold a password.
    fn from_str(url: &str) -> Result<Self, String> {
        match url.split_once(':') {
            Some(("sqlite", rest)) => {
                let path = rest.strip_prefix("//").unwrap_or(rest);
                if path.is_empty() || path.contains(":memory:") || path.contains('?') {
                    return Err("a SQLite URL is sqlite://PATH, with the path of a file and no options".into());
                }
                std::path::absolute(path).map(Self::Sqlite).map_err(|error| error.to_string())
            }
            Some(("postgres" | "postgresql", _)) => match url.parse::<PgConnectOptions>() {
                Ok(options) => Ok(Self::Postgres(Box::new(options))),
                Err(error) => Err(format!("the PostgreSQL URL cannot be read: {error}")),
            },
            _ => Err("a database URL starts with sqlite:// or postgres://".into()),
        }
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Sqlite(path) => write!(f, "{}", path.display()),
            Self::Postgres(to) => {
                write!(f, "postgres://{}:{}/{}", to.get_host(), to.get_port(), to.get_database().unwrap_or_default())
            }
        }
    }
}
