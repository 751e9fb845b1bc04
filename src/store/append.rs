//! Group commit: the appends that arrive during one commit share the next.

use std::hash::BuildHasher;
use std::time::Instant;

use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use rustc_hash::FxBuildHasher;
use tokio::sync::{mpsc, oneshot};

use super::rows::insert_entries;
use super::{EntryRow, Error, Head, PATIENCE, Pool, Store, patiently};

const LARGEST_GROUP: usize = 128;

/// Entries for the end of a session's log, and its head after them.
pub struct Append {
    pub session: String,
    pub head: Head,
    pub entries: Vec<EntryRow>,
}

#[derive(Clone)]
pub struct CommitMetrics {
    pub seconds: Histogram,
    pub appends: Counter,
    pub failures: Counter,
}

type Waiting = (Append, oneshot::Sender<Result<bool, Error>>);

/// Each lane commits one group at a time.
pub(super) struct Lanes {
    queues: Vec<mpsc::UnboundedSender<Waiting>>,
    pub metrics: CommitMetrics,
}

impl Lanes {
    pub fn start(pool: &Pool, count: usize) -> Self {
        let seconds = Histogram::new(exponential_buckets(0.000_25, 4.0, 8));
        let metrics = CommitMetrics { seconds, appends: Counter::default(), failures: Counter::default() };
        let start_lane = |_| {
            // Unbounded, because the service sends one append at a time for each session.
            let (queue, waiting) = mpsc::unbounded_channel();
            tokio::spawn(run_lane(pool.clone(), waiting, metrics.clone()));
            queue
        };
        Self { queues: (0..count).map(start_lane).collect(), metrics }
    }
}

impl Store {
    /// False, with nothing changed, unless the log ends just where these entries begin.
    pub async fn append(&self, append: Append) -> Result<bool, Error> {
        let queues = &self.lanes.queues;
        let lane = FxBuildHasher.hash_one(&append.session) as usize % queues.len();
        let (reply, outcome) = oneshot::channel();
        queues[lane].send((append, reply)).map_err(|_| Error::Silent)?;
        tokio::time::timeout(PATIENCE, outcome).await.ok().and_then(Result::ok).ok_or(Error::Silent)?
    }
}

async fn run_lane(pool: Pool, mut waiting: mpsc::UnboundedReceiver<Waiting>, metrics: CommitMetrics) {
    let mut group = Vec::new();
    while waiting.recv_many(&mut group, LARGEST_GROUP).await > 0 {
        // Replicas that lock rows in one order cannot deadlock.
        group.sort_by(|(a, _), (b, _)| a.session.cmp(&b.session));
        let (appends, replies): (Vec<_>, Vec<_>) = group.drain(..).filter(|(_, reply)| !reply.is_closed()).unzip();
        let began = Instant::now();
        let outcome = patiently(commit(&pool, &appends)).await;
        metrics.seconds.observe(began.elapsed().as_secs_f64());
        if outcome.is_ok() { &metrics.appends } else { &metrics.failures }.inc_by(appends.len() as u64);
        for (index, reply) in replies.into_iter().enumerate() {
            reply.send(outcome.as_ref().map(|taken| taken[index]).map_err(Error::clone)).ok();
        }
    }
}

/// Says for each append whether it was taken.
async fn commit(pool: &Pool, appends: &[Append]) -> sqlx::Result<Vec<bool>> {
    on_either!(pool, |pool| {
        let mut transaction = pool.begin().await?;
        let mut taken = Vec::with_capacity(appends.len());
        for Append { session, head, entries } in appends {
            let update = sqlx::query(
                "UPDATE sessions SET version = $1, updated_at = $2, status = $3, search = $4, summary = $5
                 WHERE id = $6 AND version = $7",
            )
            .bind(head.version)
            .bind(head.updated_at)
            .bind(&head.status)
            .bind(&head.search)
            .bind(&head.summary)
            .bind(session)
            .bind(head.version - entries.len() as i64);
            taken.push(update.execute(&mut *transaction).await?.rows_affected() == 1);
        }
        let winners = appends.iter().zip(&taken).filter(|(_, taken)| **taken);
        let rows = winners.flat_map(|(append, _)| append.entries.iter().map(|entry| (&append.session, entry)));
        insert_entries!(&mut *transaction, rows);
        transaction.commit().await?;
        Ok(taken)
    })
}
