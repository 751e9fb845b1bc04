//! Live sessions: the cache, one writer each, planning and events.

mod access;
mod admin_token;
mod limits;

use std::sync::Arc;

pub use access::{Caller, DEFAULT_TEAM, Role};
pub use admin_token::{AdminToken, new_secret};
pub use limits::Limits;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{0}")]
    Unauthenticated(&'static str),
    #[error("{0}")]
    Forbidden(String),
}

/// All that the routes share. Clones are cheap.
#[derive(Clone)]
pub struct Service(Arc<Shared>);

struct Shared {
    admin_token: AdminToken,
    limits: Limits,
}

impl Service {
    pub fn start(admin_token: AdminToken, limits: Limits) -> Self {
        Self(Arc::new(Shared { admin_token, limits }))
    }

    pub fn limits(&self) -> &Limits {
        &self.0.limits
    }
}
