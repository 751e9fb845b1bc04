//! The sessions in memory.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use jiff::Timestamp;
use uuid::Uuid;

use super::live::Live;
use super::{Caller, Error, Listing, Service, lock};

const SWEEP: Duration = Duration::from_millis(500);

/// Each slot with the time of its last use.
pub type Cache = Mutex<HashMap<Uuid, (Arc<Slot>, Instant)>>;

/// A session's one place in this process.
pub struct Slot {
    pub id: Uuid,
    pub team: String,
    pub created_at: Timestamp,
    /// Whoever changes the session takes it out, and puts it back once the store agrees. So after a failed write or
    /// a panic the slot is empty, and the next request folds the log again.
    pub live: tokio::sync::Mutex<Option<Live>>,
}

impl Service {
    pub async fn check_access(&self, caller: &Caller, id: Uuid) -> Result<(), Error> {
        self.slot(caller, id).await.map(drop)
    }

    pub(super) async fn slot(&self, caller: &Caller, id: Uuid) -> Result<Arc<Slot>, Error> {
        let cached = lock(&self.0.cache).get_mut(&id).map(|(slot, used)| {
            *used = Instant::now();
            slot.clone()
        });
        match cached {
            Some(slot) => caller.check_sees(id, &slot.team).map(|()| slot),
            None => Ok(self.add_slot(self.listing(caller, id).await?, None)),
        }
    }

    /// Keeps the slot that is there already, if there is one.
    pub(super) fn add_slot(&self, listing: Listing, live: Option<Live>) -> Arc<Slot> {
        let Listing { id, team, created_at, .. } = listing;
        let slot = Arc::new(Slot { id, team, created_at, live: live.into() });
        lock(&self.0.cache).entry(id).or_insert((slot, Instant::now())).0.clone()
    }

    pub(super) async fn keep_evicting(self) {
        loop {
            tokio::time::sleep(SWEEP).await;
            let evicted = self.evict();
            if !evicted.is_empty() {
                tokio::task::spawn_blocking(|| drop(evicted));
            }
        }
    }

    /// Takes out the idle sessions, and the longest unused of any too many. One that a request or a plan holds stays.
    fn evict(&self) -> Vec<Arc<Slot>> {
        let idle = Duration::from_secs(self.limits().idle_seconds.into());
        let mut cache = lock(&self.0.cache);
        let excess = cache.len().saturating_sub(self.limits().max_loaded);
        let free = cache.values().filter(|(slot, _)| Arc::strong_count(slot) == 1);
        let mut free: Vec<_> = free.map(|(slot, used)| (*used, slot.id)).collect();
        if excess > 0 {
            free.sort_unstable();
        }
        let now = Instant::now();
        let leaving = free.iter().enumerate().filter(|(rank, (used, _))| *rank < excess || now - *used >= idle);
        let evicted = leaving.filter_map(|(_, (_, id))| Some(cache.remove(id)?.0)).collect();
        self.metrics().loaded_sessions.set(cache.len() as i64);
        evicted
    }
}
