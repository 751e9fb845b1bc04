//! Creating, finding, reading and deleting sessions.

use sqlx::QueryBuilder;

use super::rows::{ROWS_AT_ONCE, insert_entries, insert_session};
use super::{EntryRow, Error, SessionRow, Store, patiently};

pub(super) const SELECT_ENTRIES: &str = "SELECT seq, at, token_id, token_name, body FROM entries WHERE session = $1 AND seq > $2 AND seq <= $3 ORDER BY seq";

#[derive(Debug, PartialEq, Eq)]
pub enum Created {
    New,
    /// The session that the team made with the same retry key.
    Earlier(Box<SessionRow>),
    TeamIsFull,
}

/// Which sessions to list, newest first.
#[derive(Clone, Copy, Default)]
pub struct Selection<'a> {
    pub team: Option<&'a str>,
    pub id: Option<&'a str>,
    pub status: Option<&'a str>,
    /// Text that [`Head::search`](super::Head::search) must hold.
    pub search: Option<&'a str>,
    /// The time of creation and the id of the previous page's last session.
    pub after: Option<(i64, &'a str)>,
    pub limit: i64,
}

impl Store {
    pub async fn create(&self, row: &SessionRow, entries: &[EntryRow], most_in_team: i64) -> Result<Created, Error> {
        patiently(async {
            on_either!(&self.writers, |pool| {
                let mut transaction = pool.begin().await?;
                // The team's row is locked first here and in `delete`, so the two cannot deadlock.
                let count: i64 = sqlx::query_scalar(
                    "INSERT INTO teams (name, sessions) VALUES ($1, 1)
                     ON CONFLICT (name) DO UPDATE SET sessions = teams.sessions + 1 RETURNING sessions",
                )
                .bind(&row.team)
                .fetch_one(&mut *transaction)
                .await?;
                if !insert_session!(&mut *transaction, row) {
                    let earlier = sqlx::query_as("SELECT * FROM sessions WHERE team = $1 AND retry_key = $2");
                    let earlier = earlier.bind(&row.team).bind(&row.retry_key).fetch_one(&mut *transaction).await?;
                    return Ok(Created::Earlier(Box::new(earlier)));
                }
                if count > most_in_team {
                    return Ok(Created::TeamIsFull);
                }
                insert_entries!(&mut *transaction, entries.iter().map(|entry| (&row.id, entry)));
                transaction.commit().await?;
                Ok(Created::New)
            })
        })
        .await
    }

    /// False, with nothing changed, if the log has moved on since `row` was read.
    pub async fn delete(&self, row: &SessionRow) -> Result<bool, Error> {
        patiently(async {
            on_either!(&self.writers, |pool| {
                let mut transaction = pool.begin().await?;
                let uncount = sqlx::query("UPDATE teams SET sessions = sessions - 1 WHERE name = $1").bind(&row.team);
                uncount.execute(&mut *transaction).await?;
                let delete = sqlx::query("DELETE FROM sessions WHERE id = $1 AND version = $2");
                if delete.bind(&row.id).bind(row.head.version).execute(&mut *transaction).await?.rows_affected() == 0 {
                    return Ok(false);
                }
                transaction.commit().await?;
                Ok(true)
            })
        })
        .await
    }

    pub async fn session(&self, id: &str) -> Result<Option<SessionRow>, Error> {
        let select = "SELECT * FROM sessions WHERE id = $1";
        on_either!(&self.readers, |pool| patiently(sqlx::query_as(select).bind(id).fetch_optional(pool)).await)
    }

    /// The ids and versions of those of the sessions that exist.
    pub async fn versions(&self, ids: &[String]) -> Result<Vec<(String, i64)>, Error> {
        let mut versions = Vec::new();
        for chunk in ids.chunks(ROWS_AT_ONCE) {
            versions.extend(on_either!(&self.readers, |pool| {
                let mut select = QueryBuilder::new("SELECT id, version FROM sessions WHERE id IN (");
                let mut list = select.separated(", ");
                for id in chunk {
                    list.push_bind(id);
                }
                // Each length is another statement, which would push the useful ones out of the cache.
                patiently(select.push(")").build_query_as::<(String, i64)>().persistent(false).fetch_all(pool)).await?
            }));
        }
        Ok(versions)
    }

    pub async fn sessions(&self, selection: Selection<'_>) -> Result<Vec<SessionRow>, Error> {
        on_either!(&self.readers, |pool| {
            let mut select = QueryBuilder::new("SELECT * FROM sessions WHERE TRUE");
            for (column, value) in [("team", selection.team), ("id", selection.id), ("status", selection.status)] {
                if let Some(value) = value {
                    select.push(format_args!(" AND {column} = ")).push_bind(value);
                }
            }
            if let Some(text) = selection.search {
                let literal = text.replace('!', "!!").replace('%', "!%").replace('_', "!_");
                select.push(" AND search LIKE ").push_bind(format!("%{literal}%")).push(" ESCAPE '!'");
            }
            if let Some((created_at, id)) = selection.after {
                select.push(" AND (created_at, id) < (").push_bind(created_at).push(", ").push_bind(id).push(")");
            }
            select.push(" ORDER BY created_at DESC, id DESC LIMIT ").push_bind(selection.limit);
            patiently(select.build_query_as().fetch_all(pool)).await
        })
    }

    /// The entries whose `seq` is over `after` and at most `through`, in order.
    pub async fn entries(&self, session: &str, after: i64, through: i64) -> Result<Vec<EntryRow>, Error> {
        on_either!(&self.readers, |pool| {
            let select = sqlx::query_as(SELECT_ENTRIES);
            patiently(select.bind(session).bind(after).bind(through).fetch_all(pool)).await
        })
    }
}
