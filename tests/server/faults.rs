//! Two replicas under load, while either one, or PostgreSQL, is killed at random.

use std::collections::BTreeMap;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::{Value, json};

use crate::common::{Client, Lab};
use crate::database::Database;

const ANSWERS: usize = 10_000;
const CLIENTS: u64 = 8;
/// For each replica, and for PostgreSQL.
const FAULTS: usize = 4;

struct Load {
    lab: Lab,
    replicas: Mutex<[Client; 2]>,
    acknowledged: AtomicUsize,
    is_over: AtomicBool,
}

/// A session's path, and the pool and answer of each query whose answer was acknowledged.
type Ledger = (String, BTreeMap<u64, (Value, bool)>);

impl Load {
    /// Sends to a random replica until one takes it, as a client behind a load balancer would.
    fn post(&self, rng: &mut ChaCha8Rng, path: &str, key: &str, body: &Value) -> Value {
        for _ in 0..5_000 {
            let replica = self.replicas.lock().unwrap()[rng.random_range(0..2)].clone();
            match replica.try_send("POST", path, &[("Idempotency-Key", key)], body.to_string().as_bytes()) {
                Ok(reply) if reply.status != 503 => return reply.ok(),
                _ => std::thread::sleep(Duration::from_millis(10)),
            }
        }
        panic!("the replicas did not recover");
    }

    fn run_study(&self, rng: &mut ChaCha8Rng) -> Ledger {
        let (seed, strategy) = (rng.random::<u32>(), if rng.random() { "guided" } else { "levelwise" });
        let settings = json!({"items": 20, "max_edge_size": 2, "strategy": strategy, "seed": seed});
        let key = seed.to_string();
        let mut state = self.post(rng, "/sessions", &key, &settings);
        let (path, mut answers) = (format!("/sessions/{}", state["id"].as_str().unwrap()), BTreeMap::new());
        while state["status"] != "complete" {
            assert_ne!(state["status"], "blocked");
            let query = state["queries"][0].clone();
            let body = if query.is_null() { json!({}) } else { self.lab.answers(&state) };
            state = self.post(rng, &format!("{path}/answer"), &key, &body);
            if let Some(id) = query["id"].as_u64() {
                let earlier = answers.insert(id, (query["items"].clone(), self.lab.reacts(&query)));
                assert_eq!(earlier, None, "query {id} of {path} was asked again");
                self.acknowledged.fetch_add(1, Relaxed);
            }
        }
        (path, answers)
    }
}

/// Raises the flag even on a panic, so that the clients stop.
struct Raise<'a>(&'a AtomicBool);

impl Drop for Raise<'_> {
    fn drop(&mut self) {
        self.0.store(true, Relaxed);
    }
}

#[test]
#[ignore = "needs PostgreSQL's initdb and pg_ctl"]
fn no_acknowledged_answer_is_lost() {
    let database = Database::postgres();
    let mut servers = [database.server(), database.server()];
    let load = &Load {
        lab: Lab::new(&[&[1, 2], &[3, 19], &[7], &[8, 12], &[12, 15]]),
        replicas: Mutex::new([servers[0].clone(), servers[1].clone()]),
        acknowledged: AtomicUsize::new(0),
        is_over: AtomicBool::new(false),
    };
    let mut faults = [0; 3];
    let ledgers: Vec<Ledger> = std::thread::scope(|scope| {
        let client = |seed| {
            let mut rng = ChaCha8Rng::seed_from_u64(seed);
            let _stop_all = Raise(&load.is_over);
            std::iter::from_fn(|| (!load.is_over.load(Relaxed)).then(|| load.run_study(&mut rng))).collect::<Vec<_>>()
        };
        let clients: Vec<_> = (0..CLIENTS).map(|seed| scope.spawn(move || client(seed))).collect();
        let (stop_all, mut rng) = (Raise(&load.is_over), ChaCha8Rng::seed_from_u64(CLIENTS));
        let is_enough = |faults: [usize; 3]| {
            load.acknowledged.load(Relaxed) >= ANSWERS && faults.iter().all(|&count| count >= FAULTS)
        };
        while !is_enough(faults) && !load.is_over.load(Relaxed) {
            // Counted in answers, so that each fault meets a working system on a machine of any speed.
            let next = load.acknowledged.load(Relaxed) + rng.random_range(50..600);
            crate::eventually(|| load.acknowledged.load(Relaxed) >= next || load.is_over.load(Relaxed));
            let victim = rng.random_range(0..3);
            faults[victim] += 1;
            if let Some(server) = servers.get_mut(victim) {
                server.restart();
                load.replicas.lock().unwrap()[victim] = server.clone();
            } else {
                database.crash();
                database.start();
            }
        }
        drop(stop_all);
        clients.into_iter().flat_map(|client| client.join().unwrap()).collect()
    });

    let witness = database.server();
    for (path, answers) in &ledgers {
        let history = witness.get(&format!("{path}/queries?limit=1000")).ok();
        let stored =
            history["queries"].as_array().unwrap().iter().filter_map(|query| {
                Some((query["id"].as_u64()?, (query["items"].clone(), query["answer"].as_bool()?)))
            });
        assert_eq!(&stored.collect::<BTreeMap<_, _>>(), answers, "{path}");
        load.lab.finish(&witness, path);
    }
    let listed = witness.get("/sessions?limit=1000").ok()["sessions"].as_array().unwrap().len();
    assert_eq!(listed, ledgers.len(), "a retry made a second session");
    println!("{} answers in {listed} sessions; faults {faults:?}", load.acknowledged.load(Relaxed));
}
