//! The sessions in memory.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use uuid::Uuid;

use super::slot::{Live, Slot};
use super::{Caller, Error, Service, lock};
use crate::api::Listing;
use crate::session::Session;

const SWEEP: Duration = Duration::from_millis(200);
/// Rough costs in memory: of a session with its planner, and of each of its items and queries.
const SESSION_BYTES: usize = 256 << 10;
const PART_BYTES: usize = 256;
/// A name is kept in the list of items and in its index.
const NAME_COPIES: usize = 2;

/// Each slot with the time of its last use.
pub type Cache = Mutex<HashMap<Uuid, (Arc<Slot>, Instant)>>;

impl Slot {
    /// None while someone holds the session.
    fn estimated_bytes(&self) -> Option<usize> {
        let bytes = |live: &mut Live| *live.bytes.get_or_insert_with(|| estimate(&live.session));
        Some(self.live.try_lock().ok()?.as_mut().map_or(PART_BYTES, bytes))
    }
}

fn estimate(session: &Session) -> usize {
    let (items, sides) = (session.items().names(), &session.settings().sides);
    let hinted: usize = session.hints().iter().map(|hint| hint.content.entries()).sum();
    let placed: usize = sides.iter().map(Vec::len).sum();
    let parts = items.len() + session.queries().len() + (hinted + placed) / 2;
    let names: usize = items.iter().chain(sides.iter().flatten()).map(String::len).sum();
    SESSION_BYTES + PART_BYTES * parts + NAME_COPIES * names + sides.len() * items.len() / 8 + session.bytes_of_sets()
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
        let mut was_evicting = false;
        loop {
            tokio::time::sleep(SWEEP).await;
            let evicted = self.evict();
            let is_evicting = !evicted.is_empty();
            if is_evicting {
                tokio::task::spawn_blocking(|| drop(evicted)).await.ok();
            } else if was_evicting {
                tokio::task::spawn_blocking(return_free_memory);
            }
            was_evicting = is_evicting;
        }
    }

    /// Takes out the idle sessions, and those that do not fit beside the ones used since. One that a request or a
    /// plan holds stays.
    fn evict(&self) -> Vec<Arc<Slot>> {
        let (idle, room) = (Duration::from_secs(self.limits().idle_seconds.into()), self.limits().cache_mib);
        let mut cache = lock(&self.0.cache);
        let free = cache.values().filter(|(slot, _)| Arc::strong_count(slot) == 1);
        let mut free: Vec<_> =
            free.filter_map(|(slot, used)| Some((*used, slot.id, slot.estimated_bytes()?))).collect();
        free.sort_unstable();
        let (now, mut taken, mut evicted) = (Instant::now(), 0, Vec::new());
        for (used, id, bytes) in free.into_iter().rev() {
            // The last one used stays even if it is larger than the cache, or each answer would fold it again.
            if now - used >= idle || taken > room.saturating_mul(1 << 20) {
                evicted.extend(cache.remove(&id).map(|(slot, _)| slot));
            }
            taken += bytes;
        }
        self.metrics().loaded_sessions.set(cache.len() as i64);
        self.metrics().evictions.inc_by(evicted.len() as u64);
        evicted
    }
}

/// Left to itself, glibc keeps freed memory unless it lies at the end of a heap.
fn return_free_memory() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    {
        unsafe extern "C" {
            safe fn malloc_trim(pad: usize) -> std::ffi::c_int;
        }
        malloc_trim(0);
    }
}
