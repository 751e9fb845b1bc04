//! Each team's share of this server, so that no team can starve another.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use super::{Error, Limits, Service, lock};

/// A team may spend this much of its rate at once.
const BURST: Duration = Duration::from_secs(1);

pub type Teams = Mutex<HashMap<String, Arc<Team>>>;

pub struct Team {
    /// Plans that have just begun. Slow ones move on to `slow_plans`, so that quick ones never queue behind them.
    pub new_plans: Arc<Semaphore>,
    pub slow_plans: Arc<Semaphore>,
    pub reads: Arc<Semaphore>,
    pub streams: Arc<Semaphore>,
    /// When the requests so far would have ended, had they come at the full rate.
    busy_until: Mutex<Instant>,
}

impl Team {
    fn new(limits: &Limits) -> Self {
        let turns = |count: u16| Arc::new(Semaphore::new(count.into()));
        Self {
            new_plans: turns(limits.max_jobs.get()),
            slow_plans: turns(limits.max_jobs.get()),
            reads: turns(limits.max_jobs.get()),
            streams: turns(limits.max_streams),
            busy_until: Mutex::new(Instant::now()),
        }
    }

    pub fn count_request(&self, limits: &Limits) -> Result<(), Error> {
        let (now, mut busy_until) = (Instant::now(), lock(&self.busy_until));
        let next = now.max(*busy_until) + Duration::from_secs(1) / limits.max_rate.get();
        if next > now + BURST {
            return Err(Error::OverLimit(format!("the team is over its {} requests a second", limits.max_rate)));
        }
        *busy_until = next;
        Ok(())
    }
}

impl Service {
    pub(super) fn team(&self, name: &str) -> Arc<Team> {
        let mut teams = lock(&self.0.teams);
        match teams.get(name) {
            Some(team) => team.clone(),
            None => teams.entry(name.into()).or_insert(Arc::new(Team::new(self.limits()))).clone(),
        }
    }
}

/// First come, first served.
pub async fn take_turn(turns: &Arc<Semaphore>) -> OwnedSemaphorePermit {
    turns.clone().acquire_owned().await.expect("turns are never closed")
}
