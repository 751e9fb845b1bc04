//! Plans are made on threads of their own, from a snapshot, while the session stays open to requests.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use tokio::sync::{MutexGuard, OwnedSemaphorePermit, Semaphore};
use tokio::task::block_in_place;
use tokio::time::{Instant, timeout, timeout_at};
use tokio_util::task::AbortOnDropHandle;

use super::slot::{KeptPlanner, Live, Slot, UnderWay};
use super::teams::take_turn;
use super::{Error, Service, Snapshot, StopOnDrop, lock};
use crate::session::{Entry, Session};
use crate::store::EntryRow;

/// How long a commit waits for the next plan, to spare that a commit of its own.
const BRIEF: Duration = Duration::from_millis(10);
/// When a plan counts as slow.
const SLOW: Duration = Duration::from_millis(500);
/// How long after a plan was begun requests wait for it. Later ones see `planning`.
const PATIENCE: Duration = Duration::from_secs(2);
/// How often a slow plan checks that it is still wanted.
const RECHECK: Duration = Duration::from_secs(1);

/// Dropping it cancels the plan.
type Job = AbortOnDropHandle<Result<Vec<Entry>, Error>>;

struct Attempt {
    thread: BoxFuture<'static, Result<Vec<Entry>, Error>>,
    /// Shared with the thread, so that a cancelled plan counts against its team until it has stopped.
    turn: Arc<Mutex<OwnedSemaphorePermit>>,
    _stop: StopOnDrop,
}

impl Service {
    /// Plans as far as it can in a moment, and gives the rows. What takes longer goes on, and is stored later.
    pub(super) async fn plan_briefly(&self, slot: &Arc<Slot>, live: &mut Live) -> Result<Vec<EntryRow>, Error> {
        let (deadline, mut rows) = (Instant::now() + BRIEF, Vec::new());
        while live.session.needs_plan() {
            let mut job = self.begin_plan(slot, live);
            match timeout_at(deadline, &mut job).await {
                Ok(Ok(Ok(entries))) => rows.extend(block_in_place(|| live.extend(entries, None))?),
                // The answer is kept even if the planner fails. The next attempt reports that.
                Ok(_) => break,
                Err(_) => {
                    live.planning.under_way = Some(self.store_later(slot, job));
                    break;
                }
            }
        }
        Ok(rows)
    }

    /// The session once it needs no plan, or once its plan is overdue. Whichever replica is asked makes the plan.
    ///
    /// The time that the request has taken since it was `begun` counts as waiting.
    pub(super) async fn await_plan<'a>(
        &self,
        slot: &'a Arc<Slot>,
        mut held: MutexGuard<'a, Option<Live>>,
        begun: Instant,
    ) -> Result<Snapshot, Error> {
        let latest = begun + PATIENCE;
        loop {
            let live = match &mut *held {
                Some(live) => live,
                empty => self.catch_up(slot, empty).await?,
            };
            if !live.session.needs_plan() {
                return Ok(live.snapshot(slot));
            }
            let plan = match live.planning.under_way.take() {
                Some(plan) => plan,
                None => self.store_later(slot, self.begin_plan(slot, live)),
            };
            let (deadline, ended) = (latest.min(plan.began + PATIENCE), plan.ended.clone());
            live.planning.under_way = Some(plan);
            if deadline <= Instant::now() {
                return Ok(live.snapshot(slot));
            }
            drop(held);
            timeout_at(deadline, ended).await.unwrap_or(Ok(()))?;
            held = slot.live.lock().await;
        }
    }

    fn store_later(&self, slot: &Arc<Slot>, job: Job) -> UnderWay {
        let (service, slot, began, abort) = (self.clone(), slot.clone(), Instant::now(), job.abort_handle());
        let task = tokio::spawn(async move {
            let outcome = service.store_plan(&slot, began, job).await;
            outcome.inspect_err(|cause| tracing::warn!(session = %slot.id, %cause, "a plan was not stored"))
        });
        UnderWay { began, job: abort, ended: task.map(|ended| ended.map_err(Error::internal)?).boxed().shared() }
    }

    /// Boxed, because a commit can begin another plan, which makes this future's type recursive.
    fn store_plan<'a>(&'a self, slot: &'a Arc<Slot>, began: Instant, mut job: Job) -> BoxFuture<'a, Result<(), Error>> {
        Box::pin(async move {
            let entries = loop {
                match timeout(RECHECK, &mut job).await {
                    Ok(entries) => break entries,
                    // This stops the plan if another replica has moved the log on.
                    Err(_) => drop(self.catch_up(slot, &mut *slot.live.lock().await).await),
                }
            };
            let mut held = slot.live.lock().await;
            let is_awaited = |live: &mut Live| live.planning.under_way.take_if(|plan| plan.began == began).is_some();
            let Some(version) = held.as_mut().and_then(|live| is_awaited(live).then(|| live.session.version())) else {
                return Ok(());
            };
            let entries = entries.map_err(Error::internal)??;
            // Another replica may have planned too. Finding out now is cheaper than folding the log again after.
            self.catch_up(slot, &mut held).await?;
            if let Some(mut live) = held.take_if(|live| live.session.version() == version) {
                let rows = block_in_place(|| live.extend(entries, None))?;
                *held = self.commit(slot, live, rows).await?;
            }
            Ok(())
        })
    }

    fn begin_plan(&self, slot: &Slot, live: &Live) -> Job {
        let (service, team, name) = (self.clone(), self.team(&slot.team), slot.team.clone());
        let (planner, session) = (live.planning.planner.clone(), live.session.clone());
        AbortOnDropHandle::new(tokio::spawn(async move {
            let mut attempt = service.attempt(&planner, &session, &name, &team.new_plans).await?;
            let entries = match timeout(SLOW, &mut attempt.thread).await {
                Ok(entries) => entries,
                Err(_) => {
                    if let Ok(turn) = team.slow_plans.clone().try_acquire_owned() {
                        *lock(&attempt.turn) = turn;
                    } else {
                        // A thread cannot be paused, so the plan begins again when its turn comes.
                        drop(attempt);
                        attempt = service.attempt(&planner, &session, &name, &team.slow_plans).await?;
                    }
                    (&mut attempt.thread).await
                }
            };
            let entries = entries?;
            if entries.is_empty() { Err(Error::internal("the planner gave nothing")) } else { Ok(entries) }
        }))
    }

    async fn attempt(
        &self,
        planner: &KeptPlanner,
        session: &Arc<Session>,
        team: &str,
        turns: &Arc<Semaphore>,
    ) -> Result<Attempt, Error> {
        let mut kept = planner.clone().lock_owned().await;
        let turn = Arc::new(Mutex::new(take_turn(turns).await));
        let (service, session, held_turn) = (self.clone(), session.clone(), turn.clone());
        let (_stop, cancel) = StopOnDrop::new();
        let thread = self.0.cores.run(team, move || {
            let _turn = held_turn;
            // Taken out, so that a panic leaves a fresh planner.
            let mut planner = std::mem::take(&mut *kept);
            let entries = service.metrics().time_plan(|| planner.plan(&session, &cancel));
            *kept = planner;
            entries
        });
        Ok(Attempt { thread: thread?.boxed(), turn, _stop })
    }
}
