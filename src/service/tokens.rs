//! Issuing and revoking tokens, and the single-use code of the sign-in link.

use std::sync::Mutex;

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use uuid::Uuid;

use super::access::check_label;
use super::admin_token::digest;
use super::records::{stored_id, stored_time};
use super::{Caller, DEFAULT_TEAM, Error, Role, Service, lock, new_secret};
use crate::store::TokenRow;

const SIGN_IN_NAME: &str = "sign-in link";
const CODE_LIFE: SignedDuration = SignedDuration::from_hours(1);
const SIGN_IN_LIFE: SignedDuration = SignedDuration::from_hours(30 * 24);

/// The digest of the unused code, and when it expires.
pub type SignIn = Mutex<Option<(String, Timestamp)>>;

#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewToken {
    /// Who or what holds it. The sessions' logs show this name.
    #[schema(min_length = 1, max_length = 100, example = "robot-1")]
    pub name: String,
    /// A team exists by being named. The admin's own sessions are in the team `default`.
    #[schema(min_length = 1, max_length = 100, example = "chemistry")]
    pub team: String,
    /// Any but `admin`.
    pub role: Role,
    /// Narrows the token to this session of the team.
    pub session: Option<Uuid>,
    #[schema(value_type = Option<String>, format = DateTime)]
    pub expires_at: Option<Timestamp>,
}

#[derive(Serialize, ToSchema)]
pub struct IssuedToken {
    /// The secret. It is shown only here.
    pub token: String,
    #[serde(flatten)]
    pub holder: Caller,
}

impl TryFrom<TokenRow> for Caller {
    type Error = Error;

    fn try_from(row: TokenRow) -> Result<Self, Error> {
        Ok(Self {
            id: stored_id(&row.id)?,
            role: Role::named(&row.role).ok_or_else(|| Error::internal(format!("unknown role {:?}", row.role)))?,
            session: row.session.as_deref().map(stored_id).transpose()?,
            created_at: Some(stored_time(row.created_at)?),
            expires_at: row.expires_at.map(stored_time).transpose()?,
            name: row.name,
            team: row.team,
        })
    }
}

impl Service {
    pub async fn issue_token(&self, new: NewToken) -> Result<IssuedToken, Error> {
        let now = Timestamp::now();
        check_label("name", &new.name)?;
        check_label("team", &new.team)?;
        if new.role == Role::Admin {
            return Err(Error::Invalid("role: must be operator, station or viewer; there is one admin token".into()));
        }
        if new.expires_at.is_some_and(|end| end <= now) {
            return Err(Error::Invalid("expires_at: is in the past".into()));
        }
        let session = new.session.map(|id| id.to_string());
        if let Some(id) = &session
            && self.0.store.session(id).await?.is_none_or(|row| row.team != new.team)
        {
            return Err(Error::Invalid(format!("session: the team {:?} has no session {id}", new.team)));
        }
        let token = new_secret();
        let row = TokenRow {
            id: Uuid::new_v4().to_string(),
            digest: digest(&token),
            name: new.name,
            team: new.team,
            role: new.role.name().into(),
            session,
            created_at: now.as_microsecond(),
            expires_at: new.expires_at.map(Timestamp::as_microsecond),
        };
        let holder = row.clone().try_into()?;
        self.0.store.add_token(&row).await?;
        Ok(IssuedToken { token, holder })
    }

    /// Newest first.
    pub async fn tokens(&self) -> Result<Vec<Caller>, Error> {
        self.0.store.tokens().await?.into_iter().map(Caller::try_from).collect()
    }

    pub async fn revoke_token(&self, id: Uuid) -> Result<(), Error> {
        let found = self.0.store.delete_token(&id.to_string()).await?;
        if found { Ok(()) } else { Err(Error::NotFound(format!("there is no token {id}"))) }
    }

    /// Replaces any earlier code. Only this process knows it.
    pub fn new_sign_in_code(&self) -> String {
        let code = new_secret();
        *lock(&self.0.sign_in) = Some((digest(&code), Timestamp::now() + CODE_LIFE));
        code
    }

    /// Trades the code for an operator's token in the admin's team, which can be revoked like any other.
    pub async fn sign_in(&self, code: &str) -> Result<IssuedToken, Error> {
        let (presented, now) = (digest(code), Timestamp::now());
        if lock(&self.0.sign_in).take_if(|(known, end)| *known == presented && now < *end).is_none() {
            return Err(Error::Unauthenticated("the sign-in link is unknown, used or expired"));
        }
        let (name, team) = (SIGN_IN_NAME.into(), DEFAULT_TEAM.into());
        self.issue_token(NewToken {
            name,
            team,
            role: Role::Operator,
            session: None,
            expires_at: Some(now + SIGN_IN_LIFE),
        })
        .await
    }

    /// Revokes a token that came from a sign-in link, since only that one browser has it.
    pub async fn sign_out(&self, caller: &Caller) -> Result<(), Error> {
        if caller.name == SIGN_IN_NAME { self.revoke_token(caller.id).await } else { Ok(()) }
    }
}
