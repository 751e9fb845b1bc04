//! Tokens, known by the digests of their secrets.

use super::rows::insert_token;
use super::{Error, Store, TokenRow, patiently};

impl Store {
    pub async fn add_token(&self, row: &TokenRow) -> Result<(), Error> {
        on_either!(&self.writers, |pool| patiently(insert_token!(pool, row)).await.map(drop))
    }

    pub async fn token(&self, digest: &str) -> Result<Option<TokenRow>, Error> {
        let select = "SELECT * FROM tokens WHERE digest = $1";
        on_either!(&self.readers, |pool| patiently(sqlx::query_as(select).bind(digest).fetch_optional(pool)).await)
    }

    /// Newest first.
    pub async fn tokens(&self) -> Result<Vec<TokenRow>, Error> {
        let select = "SELECT * FROM tokens ORDER BY created_at DESC, id";
        on_either!(&self.readers, |pool| patiently(sqlx::query_as(select).fetch_all(pool)).await)
    }

    /// False if there is no such token.
    pub async fn delete_token(&self, id: &str) -> Result<bool, Error> {
        let delete = "DELETE FROM tokens WHERE id = $1";
        Ok(on_either!(&self.writers, |pool| patiently(sqlx::query(delete).bind(id).execute(pool))
            .await?
            .rows_affected())
            == 1)
    }
}
