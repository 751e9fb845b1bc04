//! Keeps a core free for requests while they come thick and fast.
//!
//! A plate is planned on every core, and Linux lets a thread that wakes wait out a busy one's time slice: some
//! milliseconds, for a request that needs a fraction of one. A lower priority would do too, but an unprivileged
//! process cannot raise it again, so plates would starve on a busy machine.

use std::time::Duration;

use rustix::thread::{CpuSet, sched_getaffinity, sched_setaffinity};

use super::Service;

const WINDOW: Duration = Duration::from_millis(50);
/// Requests in a window. More than one client makes while it waits for its plan, which should have every core.
const BUSY: u64 = 4;

impl Service {
    pub(super) async fn keep_headroom(self) {
        let Some(all) = sched_getaffinity(None).ok().filter(|cores| cores.count() > 1) else { return };
        let mut all_but_one = all;
        (0..CpuSet::MAX_CPU).find(|&core| all.is_set(core)).into_iter().for_each(|core| all_but_one.unset(core));
        let (mut answered, mut was_busy) = (0, false);
        loop {
            tokio::time::sleep(WINDOW).await;
            let before = std::mem::replace(&mut answered, self.metrics().answered.get());
            let is_busy = answered - before >= BUSY;
            if is_busy != was_busy {
                let cores = if is_busy { all_but_one } else { all };
                rayon::spawn_broadcast(move |_| sched_setaffinity(None, &cores).unwrap_or_default());
            }
            was_busy = is_busy;
        }
    }
}
