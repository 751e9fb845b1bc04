//! Who is calling, and what they may see and do.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use uuid::Uuid;

use super::admin_token::digest;
use super::{Error, Service};

const LONGEST_LABEL: usize = 100;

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
    #[schema(value_type = Option<String>, format = DateTime)]
    pub created_at: Option<Timestamp>,
    #[schema(value_type = Option<String>, format = DateTime)]
    pub expires_at: Option<Timestamp>,
}

impl Role {
    const ALL: [Self; 4] = [Self::Viewer, Self::Station, Self::Operator, Self::Admin];

    pub(super) fn name(self) -> &'static str {
        ["viewer", "station", "operator", "admin"][self as usize]
    }

    pub(super) fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|role| role.name() == name)
    }
}

impl Caller {
    pub fn require(&self, role: Role) -> Result<(), Error> {
        if self.role >= role {
            return Ok(());
        }
        Err(Error::Forbidden(format!("this needs the role {}, and the token has {}", role.name(), self.role.name())))
    }

    /// The team whose sessions alone it sees; none for the admin.
    pub(super) fn confined_to(&self) -> Option<&str> {
        (self.role != Role::Admin).then_some(&self.team)
    }

    /// A session that it may not see looks like one that does not exist.
    pub(super) fn check_sees(&self, id: Uuid, team: &str) -> Result<(), Error> {
        let sees = self.confined_to().is_none_or(|own| own == team) && self.session.is_none_or(|own| own == id);
        if sees { Ok(()) } else { Err(Error::no_session(id)) }
    }

    /// The team of a session that it creates.
    pub(super) fn team_of_new_session(&self, named: Option<String>) -> Result<String, Error> {
        if self.session.is_some() {
            return Err(Error::Forbidden("a token that is narrowed to one session cannot create another".into()));
        }
        let team = named.unwrap_or_else(|| self.team.clone());
        if self.confined_to().is_some_and(|own| own != team) {
            return Err(Error::Forbidden("team: only the admin may name another team".into()));
        }
        check_label("team", &team)?;
        Ok(team)
    }
}

/// Names of teams and tokens go into logs and indexes, and a stray space must not make another team.
pub(super) fn check_label(field: &str, label: &str) -> Result<(), Error> {
    if (1..=LONGEST_LABEL).contains(&label.chars().count())
        && label.trim() == label
        && !label.contains(char::is_control)
    {
        return Ok(());
    }
    Err(Error::Invalid(format!(
        "{field}: must be 1 to {LONGEST_LABEL} characters, with no control character and no space at either end"
    )))
}

impl Service {
    /// Identifies the holder of `secret`, and counts the request against their team's rate.
    pub async fn admit(&self, secret: &str) -> Result<Caller, Error> {
        let caller = self.identify(secret).await?;
        self.team(&caller.team).count_request(self.limits())?;
        Ok(caller)
    }

    /// Asks the database each time, by one indexed read, so that a revocation holds at once on every replica.
    pub async fn identify(&self, secret: &str) -> Result<Caller, Error> {
        let digest = digest(secret);
        if self.0.admin_token.has_digest(&digest) {
            return Ok(Caller {
                id: Uuid::nil(),
                name: "admin".into(),
                team: DEFAULT_TEAM.into(),
                role: Role::Admin,
                session: None,
                created_at: None,
                expires_at: None,
            });
        }
        let row = self.0.store.token(&digest).await?;
        let caller = Caller::try_from(row.ok_or(Error::Unauthenticated("the token is unknown or revoked"))?)?;
        if caller.expires_at.is_some_and(|end| end <= Timestamp::now()) {
            return Err(Error::Unauthenticated("the token has expired"));
        }
        Ok(caller)
    }
}
