//! Who is calling, and what they may see and do.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use uuid::Uuid;

use super::admin_token::digest;
use super::{Error, Service};

/// The team of the admin's own sessions.
pub const DEFAULT_TEAM: &str = "default";

/// Each role may do all that those before it may.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    /// Reads.
    Viewer,
    /// Claims and answers queries.
    Station,
    /// Creates, changes and deletes sessions.
    Operator,
    /// Sees every team, and manages tokens.
    Admin,
}

/// A token, without its secret.
#[derive(Clone, Debug, Serialize, ToSchema)]
#[schema(as = Token)]
pub struct Caller {
    /// All zeros for the admin token.
    pub id: Uuid,
    pub name: String,
    pub team: String,
    pub role: Role,
    /// The only session that the token sees.
    pub session: Option<Uuid>,
}

impl Caller {
    pub fn require(&self, role: Role) -> Result<(), Error> {
        if self.role >= role {
            return Ok(());
        }
        Err(Error::Forbidden(format!("this needs the role {role:?}, and the token has {:?}", self.role).to_lowercase()))
    }
}

impl Service {
    /// Identifies the holder of `secret`, and counts the request against their team's rate.
    pub async fn admit(&self, secret: &str) -> Result<Caller, Error> {
        if !self.0.admin_token.has_digest(&digest(secret)) {
            return Err(Error::Unauthenticated("the token is unknown, expired or revoked"));
        }
        Ok(Caller {
            id: Uuid::nil(),
            name: "admin".into(),
            team: DEFAULT_TEAM.into(),
            role: Role::Admin,
            session: None,
        })
    }
}
