//! A session in memory.

use std::ops::Deref;
use std::sync::Arc;

use futures_util::future::{BoxFuture, Shared};
use jiff::Timestamp;
use tokio::time::Instant;
use uuid::Uuid;

use super::{Author, Error, Record};
use crate::planner::Planner;
use crate::session::{Corrupt, Entry, Session};
use crate::store::EntryRow;

/// A session's one place in this process.
pub struct Slot {
    pub id: Uuid,
    pub team: String,
    pub created_at: Timestamp,
    /// Whoever changes the session takes it out, and puts it back once the store agrees. So after a failed write or
    /// a panic the slot is empty, and the next request folds the log again.
    pub live: tokio::sync::Mutex<Option<Live>>,
}

/// A session as it stood on disk at one moment. Drop it soon: while it is held, the next change must copy it.
#[derive(Clone)]
pub struct Snapshot {
    pub id: Uuid,
    pub team: String,
    pub created_at: Timestamp,
    /// The time of its last entry. A version comes again after a restore, but not with the same time.
    pub written_at: Timestamp,
    session: Arc<Session>,
}

impl From<Snapshot> for Arc<Session> {
    fn from(snapshot: Snapshot) -> Self {
        snapshot.session
    }
}

impl Deref for Snapshot {
    type Target = Session;

    fn deref(&self) -> &Session {
        &self.session
    }
}

/// A session in memory, with its planner.
pub struct Live {
    pub session: Arc<Session>,
    pub planning: Planning,
    /// The memory that the cache reckons for it, until it changes.
    pub bytes: Option<usize>,
    written_at: Timestamp,
}

impl Live {
    pub fn new(session: Session) -> Self {
        Self {
            session: Arc::new(session),
            planning: Planning::default(),
            bytes: None,
            written_at: Timestamp::default(),
        }
    }

    pub fn fold(records: Vec<Record>) -> Result<Self, Corrupt> {
        let written_at = records.last().map(|record| record.at).unwrap_or_default();
        let session = Session::fold(records.into_iter().map(|record| record.entry))?;
        Ok(Self { written_at, ..Self::new(session) })
    }

    pub fn snapshot(&self, slot: &Slot) -> Snapshot {
        let (session, written_at) = (self.session.clone(), self.written_at);
        Snapshot { id: slot.id, team: slot.team.clone(), created_at: slot.created_at, written_at, session }
    }

    /// Stops any plan, which was made for an older log.
    pub fn apply(&mut self, records: &[Record]) -> Result<(), Error> {
        (self.planning.under_way, self.bytes) = (None, None);
        let session = Arc::make_mut(&mut self.session);
        for record in records {
            session.apply(&record.entry).map_err(Error::internal)?;
            self.written_at = record.at;
        }
        // Built here, off the async threads, and not by whoever reads it first.
        session.evidence();
        Ok(())
    }

    /// Applies new entries, and gives the rows that must now be stored.
    pub fn extend(&mut self, entries: Vec<Entry>, by: Option<Author>) -> Result<Vec<EntryRow>, Error> {
        let records = Record::stamp(entries, self.session.version(), by);
        self.apply(&records)?;
        records.iter().map(Record::to_row).collect()
    }
}

/// A plan that was cancelled holds the lock until it notices, and the next one waits for it.
pub type KeptPlanner = Arc<tokio::sync::Mutex<Planner>>;

#[derive(Default)]
pub struct Planning {
    pub planner: KeptPlanner,
    pub under_way: Option<UnderWay>,
}

pub struct UnderWay {
    /// Tells it from the plans before and after it.
    pub began: Instant,
    pub job: tokio::task::AbortHandle,
    /// Ends when the plan is stored, or was given up.
    pub ended: Shared<BoxFuture<'static, Result<(), Error>>>,
}

impl Drop for UnderWay {
    fn drop(&mut self) {
        self.job.abort();
    }
}
