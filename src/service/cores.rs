//! The threads that plans and heavy reads run on, and each team's share of the cores.
//!
//! Each job has a crew of threads to itself, so none waits behind another's parallel work. The kernel shares the cores
//! by thread. On Linux, the long jobs of one team are therefore given, between them, the weight of one job.

use std::collections::HashMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex};
use std::time::Instant;

use rayon::{ThreadPool, ThreadPoolBuilder};
use uuid::Uuid;

use super::{Error, lock};

/// Crews that are kept for the next jobs.
const MOST_IDLE: usize = 16;

/// Clones share the crews.
#[derive(Clone, Default)]
pub struct Cores(Arc<Mutex<Crews>>);

#[derive(Default)]
struct Crews {
    idle: Vec<Crew>,
    at_work: HashMap<Uuid, Job>,
}

struct Crew {
    pool: ThreadPool,
    #[cfg(target_os = "linux")]
    threads: Arc<Mutex<Vec<rustix::thread::Pid>>>,
}

#[cfg_attr(not(target_os = "linux"), expect(dead_code))]
struct Job {
    crew: Crew,
    team: String,
    began: Instant,
    /// A process without privileges cannot raise a thread's priority again, so such a crew is not kept.
    is_held_back: bool,
}

impl Cores {
    /// Begins `work` at once. It runs to its end even if the future is dropped.
    pub fn run<T: Send + 'static, Work: FnOnce() -> T + Send + 'static>(
        &self,
        team: &str,
        work: Work,
    ) -> Result<impl Future<Output = Result<T, Error>> + Unpin + use<T, Work>, Error> {
        let idle = lock(&self.0).idle.pop();
        let crew = idle.map_or_else(Crew::new, Ok)?;
        let (cores, id, (reply, outcome)) = (self.clone(), Uuid::new_v4(), tokio::sync::oneshot::channel());
        let mut crews = lock(&self.0);
        crew.pool.spawn(move || {
            let outcome = catch_unwind(AssertUnwindSafe(work));
            cores.release(id);
            if let Ok(value) = outcome {
                reply.send(value).ok();
            }
        });
        crews.at_work.insert(id, Job { crew, team: team.into(), began: Instant::now(), is_held_back: false });
        Ok(futures_util::TryFutureExt::map_err(outcome, |_| Error::internal("a job panicked")))
    }

    fn release(&self, id: Uuid) {
        let mut crews = lock(&self.0);
        let job = crews.at_work.remove(&id).filter(|job| !job.is_held_back && crews.idle.len() < MOST_IDLE);
        crews.idle.extend(job.map(|job| job.crew));
    }
}

impl Crew {
    #[cfg(not(target_os = "linux"))]
    fn new() -> Result<Self, Error> {
        Ok(Self { pool: ThreadPoolBuilder::new().build().map_err(Error::internal)? })
    }

    #[cfg(target_os = "linux")]
    fn new() -> Result<Self, Error> {
        let threads = Arc::new(Mutex::new(Vec::new()));
        let enrolled = Arc::clone(&threads);
        let builder = ThreadPoolBuilder::new().start_handler(move |_| lock(&enrolled).push(rustix::thread::gettid()));
        Ok(Self { pool: builder.build().map_err(Error::internal)?, threads })
    }
}

#[cfg(target_os = "linux")]
mod sharing {
    use std::time::Duration;

    use itertools::Itertools;
    use prometheus_client::metrics::counter::Counter;
    use rustix::process::{getpriority_process, setpriority_process};
    use rustix::thread::{CpuSet, sched_getaffinity, sched_setaffinity};

    use super::{Cores, lock};

    const WINDOW: Duration = Duration::from_millis(50);
    /// When a job counts as long.
    const LONG: Duration = Duration::from_millis(100);
    /// Requests in a window. More than one client makes while it waits for its plan, which should have every core.
    const BUSY: u64 = 4;
    /// What each step of niceness divides a thread's weight by.
    const WEIGHT_PER_STEP: f64 = 1.25;

    impl Cores {
        /// Also keeps long jobs off one core while `requests` come thick and fast: Linux lets a thread that wakes
        /// wait out a busy one's time slice, some milliseconds, for a request that needs a fraction of one.
        pub async fn keep_sharing(self, requests: Counter) {
            let (Ok(all), Ok(niceness)) = (sched_getaffinity(None), getpriority_process(None)) else { return };
            let mut all_but_one = all;
            let spared = (0..CpuSet::MAX_CPU).find(|&core| all.is_set(core)).filter(|_| all.count() > 1);
            spared.into_iter().for_each(|core| all_but_one.unset(core));
            let mut answered = 0;
            loop {
                tokio::time::sleep(WINDOW).await;
                let before = std::mem::replace(&mut answered, requests.get());
                self.hold_back(niceness, if answered - before >= BUSY { &all_but_one } else { &all });
            }
        }

        fn hold_back(&self, niceness: i32, cores: &CpuSet) {
            let mut crews = lock(&self.0);
            let long = crews.at_work.values_mut().filter(|job| job.began.elapsed() >= LONG);
            for jobs in long.into_group_map_by(|job| job.team.clone()).into_values() {
                let niceness = niceness + (jobs.len() as f64).log(WEIGHT_PER_STEP).round() as i32;
                for job in jobs {
                    job.is_held_back = true;
                    for &thread in lock(&job.crew.threads).iter() {
                        // Where this is refused, the job only keeps the share that it has.
                        setpriority_process(Some(thread), niceness).ok();
                        sched_setaffinity(Some(thread), cores).ok();
                    }
                }
            }
        }
    }

    #[cfg(test)]
    mod tests {
        use std::sync::{Arc, Barrier};

        use super::*;

        #[tokio::test]
        async fn the_long_jobs_of_a_team_share_the_weight_of_one() {
            let (cores, usual) = (Cores::default(), getpriority_process(None).unwrap());
            let (gate, niceness) = (Arc::new(Barrier::new(4)), || getpriority_process(None).unwrap());
            let jobs = ["large", "large", "small"].map(|team| {
                let gate = gate.clone();
                cores.run(team, move || [gate.wait(), gate.wait()].map(|_| niceness())[1]).unwrap()
            });
            gate.wait();
            tokio::time::sleep(LONG).await;
            cores.hold_back(usual, &sched_getaffinity(None).unwrap());
            gate.wait();
            let halved = (usual + 3).min(19);
            assert_eq!(futures_util::future::try_join_all(jobs).await.unwrap(), [halved, halved, usual]);
            assert_eq!(cores.run("large", niceness).unwrap().await.unwrap(), usual, "the next job starts afresh");
            assert!(cores.run("large", || panic!("a fault")).unwrap().await.is_err());
        }
    }
}
