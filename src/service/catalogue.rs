//! Creating, listing and deleting sessions, and reading their stored logs.

use jiff::Timestamp;
use serde_json::value::RawValue;
use tokio::time::Instant;
use uuid::Uuid;

use super::access::check_label;
use super::admin_token::digest;
use super::records::{head_of, search_text, status_text};
use super::slot::Live;
use super::{Caller, Error, Record, Service, Snapshot, lock};
use crate::api::Listing;
use crate::lattice::search::Cancel;
use crate::session::{Entry, Session, Status};
use crate::store::{Created, EntryRow, Selection, SessionRow};

/// Makes it safe to send a request that creates a session twice.
pub struct Retry {
    key: String,
    digest: String,
}

impl Retry {
    pub fn new(key: &str, request: &[u8]) -> Self {
        Self { key: key.into(), digest: digest(request) }
    }
}

/// Narrows the sessions that a caller sees.
#[derive(Default)]
pub struct Filter {
    /// Part of the name, in any letter case.
    pub search: Option<String>,
    pub status: Option<Status>,
    pub team: Option<String>,
    /// The previous page's [`Page::next`].
    pub after: Option<String>,
    pub limit: usize,
}

pub struct Page {
    pub sessions: Vec<Listing>,
    pub next: Option<String>,
}

impl Service {
    /// Stores a new session in the caller's team, or the one that the admin names, and waits for its first plan.
    pub async fn create(
        &self,
        caller: &Caller,
        team: Option<String>,
        retry: Option<Retry>,
        entries: Vec<Entry>,
    ) -> Result<Snapshot, Error> {
        let (team, records) = (caller.team_of_new_session(team)?, Record::stamp(entries, 0, Some(caller.into())));
        let fold = move |_: &_| {
            let rows = records.iter().map(Record::to_row).collect::<Result<Vec<_>, _>>()?;
            Ok::<_, Error>((Live::fold(records).map_err(|cause| Error::Invalid(cause.to_string()))?, rows))
        };
        self.store_new(caller, team, retry, fold).await
    }

    /// As [`Self::create`], from the log of the session `from`, which keeps its own authors and times.
    pub async fn import(
        &self,
        caller: &Caller,
        team: Option<String>,
        retry: Option<Retry>,
        from: Uuid,
        mut records: Vec<Record<Box<RawValue>>>,
    ) -> Result<Snapshot, Error> {
        let (team, importer) = (caller.team_of_new_session(team)?, caller.into());
        let fold = move |cancel: &_| {
            for (record, seq) in records.iter().zip(1..) {
                if record.seq != seq {
                    return Err(Error::Invalid(format!("seq: entry {seq} of the log is numbered {}", record.seq)));
                }
                record.by.iter().try_for_each(|by| check_label("by.name", &by.name))?;
            }
            let mut live = Live::new(Session::import(records.iter_mut().map(|record| &mut record.entry), cancel)?);
            let mut rows = records.into_iter().map(|record| record.to_row()).collect::<Result<Vec<_>, _>>()?;
            rows.extend(live.extend(vec![Entry::Imported { from }], Some(importer))?);
            Ok((live, rows))
        };
        self.store_new(caller, team, retry, fold).await
    }

    async fn store_new(
        &self,
        caller: &Caller,
        team: String,
        retry: Option<Retry>,
        fold: impl FnOnce(&Cancel) -> Result<(Live, Vec<EntryRow>), Error> + Send + 'static,
    ) -> Result<Snapshot, Error> {
        let begun = Instant::now();
        let (live, entries) = self.compute(caller, fold).await??;
        let (retry_key, retry_digest) = retry.map(|retry| (retry.key, retry.digest)).unzip();
        let (id, created_at) = (Uuid::new_v4().to_string(), Timestamp::now().as_microsecond());
        let row = SessionRow { id, team, created_at, retry_key, retry_digest, head: head_of(&live.session)? };
        let most = self.limits().max_sessions;
        let slot = match self.0.store.create(&row, &entries, most.into()).await? {
            Created::New => self.add_slot(row.try_into()?, Some(live)),
            Created::Earlier(earlier) if earlier.retry_digest == row.retry_digest => {
                return self.read(caller, Listing::try_from(*earlier)?.id).await;
            }
            Created::Earlier(_) => {
                return Err(Error::Invalid("Idempotency-Key: the team has used it for a different request".into()));
            }
            Created::TeamIsFull => {
                return Err(Error::OverQuota(format!("the team has its limit of {most} sessions; delete some")));
            }
        };
        drop(entries);
        self.await_plan(&slot, slot.live.lock().await, begun).await
    }

    /// The session's stored summary. It is not loaded for this.
    pub async fn listing(&self, caller: &Caller, id: Uuid) -> Result<Listing, Error> {
        self.row(caller, id).await?.try_into()
    }

    async fn row(&self, caller: &Caller, id: Uuid) -> Result<SessionRow, Error> {
        let row = self.0.store.session(&id.to_string()).await?.ok_or_else(|| Error::no_session(id))?;
        caller.check_sees(id, &row.team)?;
        Ok(row)
    }

    /// Newest first.
    pub async fn list(&self, caller: &Caller, filter: Filter) -> Result<Page, Error> {
        filter.team.iter().try_for_each(|team| check_label("team", team))?;
        if caller.confined_to().zip(filter.team.as_deref()).is_some_and(|(own, named)| own != named) {
            return Ok(Page { sessions: Vec::new(), next: None });
        }
        let after = filter.after.as_deref().map(read_cursor).transpose()?;
        let (id, status) = (caller.session.map(|id| id.to_string()), filter.status.map(status_text).transpose()?);
        let search = filter.search.as_deref().map(search_text);
        let selection = Selection {
            team: caller.confined_to().or(filter.team.as_deref()),
            id: id.as_deref(),
            status: status.as_deref(),
            search: search.as_deref(),
            after: after.as_ref().map(|(created_at, id)| (*created_at, id.as_str())),
            limit: filter.limit as i64 + 1,
        };
        let mut rows = self.0.store.sessions(selection).await?;
        let has_more = rows.len() > filter.limit;
        rows.truncate(filter.limit);
        let next = rows.last().filter(|_| has_more).map(|last| format!("{}_{}", last.created_at, last.id));
        Ok(Page { sessions: rows.into_iter().map(Listing::try_from).collect::<Result<_, _>>()?, next })
    }

    /// At most `limit` records of the log, from the one after `after`.
    pub async fn log(&self, caller: &Caller, id: Uuid, after: u64, limit: usize) -> Result<Vec<Record>, Error> {
        let version = self.row(caller, id).await?.head.version as u64;
        self.records(id, after, version.min(after.saturating_add(limit as u64))).await
    }

    /// The whole log, with each entry as it is stored.
    pub async fn export(&self, caller: &Caller, id: Uuid) -> Result<Vec<Record<Box<RawValue>>>, Error> {
        self.records(id, 0, self.row(caller, id).await?.head.version as u64).await
    }

    /// Removes a session that has ended, with its log.
    pub async fn delete(&self, caller: &Caller, id: Uuid) -> Result<(), Error> {
        loop {
            let row = self.row(caller, id).await?;
            if !Listing::try_from(row.clone())?.summary.status.has_ended() {
                let detail = format!("the session is {}; cancel it before you delete it", row.head.status);
                return Err(Error::Conflict(detail));
            }
            if self.0.store.delete(&row).await? {
                lock(&self.0.cache).remove(&id);
                self.announce(id);
                return Ok(());
            }
        }
    }
}

fn read_cursor(cursor: &str) -> Result<(i64, String), Error> {
    let parts = cursor.split_once('_').and_then(|(time, id)| time.parse().ok().zip(id.parse::<Uuid>().ok()));
    let (created_at, id) =
        parts.ok_or_else(|| Error::Invalid("after: must be the `next` of an earlier page".into()))?;
    Ok((created_at, id.to_string()))
}
