//! The log, in SQLite or PostgreSQL.

mod location;

pub use location::Location;
