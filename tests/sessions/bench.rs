//! Drives a session in memory, and checks everything it issues and concludes by brute force.

use std::collections::BTreeSet;

use hyperprobe::lattice::search::Cancel;
use hyperprobe::lattice::{Item, ItemSet};
use hyperprobe::planner::Planner;
use hyperprobe::session::{
    Answer, Command, Entry, NewSession, Purpose, Query, Reading, Refusal, Session, Shown, Status,
};
use hyperprobe::simulation::{Hidden, families};
use jiff::Timestamp;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use uuid::Uuid;

/// More queries than any test needs, so that a session that loops fails and does not hang.
const GIVE_UP: usize = 5000;

pub struct Bench {
    pub session: Session,
    /// As it would be stored.
    pub log: Vec<String>,
    pub now: Timestamp,
    planner: Planner,
}

pub fn parse<T: DeserializeOwned>(value: Value) -> T {
    serde_json::from_value(value).unwrap()
}

/// `settings` for a lab whose answers are taken as true, with no second looks.
pub fn ideal(mut settings: Value) -> Value {
    settings["error_rates"] = json!({"false_positive": 0, "false_negative": 0});
    settings["spot_checks"] = false.into();
    settings
}

pub fn rng(seed: u64) -> ChaCha8Rng {
    ChaCha8Rng::seed_from_u64(seed)
}

pub fn hidden(items: usize, edges: &[&[Item]]) -> Hidden {
    Hidden { items, edges: edges.iter().map(|&edge| edge.into()).collect() }
}

/// Up to `most` edges of 1 to 4 items.
pub fn random_hidden(rng: &mut ChaCha8Rng, items: usize, most: usize) -> Hidden {
    let sizes: Vec<usize> = (0..rng.random_range(0..=most)).map(|_| rng.random_range(1..=4)).collect();
    families::uniform(rng, items, &sizes)
}

/// The names that a session of numbered items gives them.
pub fn names(set: &ItemSet) -> Vec<String> {
    set.iter().map(|item| (item + 1).to_string()).collect()
}

pub fn positions(names: &Value) -> ItemSet {
    names.as_array().unwrap().iter().map(|name| name.as_str().unwrap().parse::<Item>().unwrap() - 1).collect()
}

pub fn observation(items: &[Item], yes: bool) -> Value {
    json!({"items": names(&items.into()), "answer": yes})
}

/// Every set of at most `depth` of the items.
pub fn all_sets(items: usize, depth: usize) -> Vec<ItemSet> {
    let mut sets = vec![ItemSet::new()];
    for item in 0..items as Item {
        sets.extend(sets.iter().filter(|set| set.len() < depth).map(|set| set.with(item)).collect::<Vec<_>>());
    }
    sets
}

impl Drop for Bench {
    /// A test that fails shows how its session ended.
    fn drop(&mut self) {
        let shown = if std::thread::panicking() { 400 } else { 0 };
        self.log.iter().skip(self.log.len().saturating_sub(shown)).for_each(|entry| println!("{entry}"));
    }
}

impl Bench {
    pub fn new(settings: Value) -> Self {
        Self::from_entries(parse::<NewSession>(settings).into_entries(0).unwrap())
    }

    pub fn from_entries(entries: Vec<Entry>) -> Self {
        let log = entries.iter().map(|entry| serde_json::to_string(entry).unwrap()).collect();
        let session = Session::fold(entries).unwrap();
        let mut bench = Self { session, log, now: Timestamp::UNIX_EPOCH, planner: Planner::default() };
        bench.plan();
        bench
    }

    fn append(&mut self, entries: Vec<Entry>) {
        for entry in entries {
            if let Entry::Issued(round) = &entry {
                self.check_round(&round.pools);
            }
            self.session.apply(&entry).unwrap();
            self.log.push(serde_json::to_string(&entry).unwrap());
        }
    }

    fn plan(&mut self) {
        while self.session.needs_plan() {
            let entries = self.planner.plan(&self.session, &Cancel::default());
            assert!(!entries.is_empty() && self.session.queries().len() < GIVE_UP, "the session does not end");
            self.append(entries);
        }
    }

    /// Forgets all but the log, which must give the same state.
    pub fn restart(&mut self) {
        let before = self.state();
        self.session = Session::fold(self.log.iter().map(|entry| serde_json::from_str(entry).unwrap())).unwrap();
        self.planner = Planner::default();
        assert_eq!(self.state(), before);
    }

    pub fn try_send(&mut self, command: Command) -> Result<(), Refusal> {
        let entries = self.session.decide(command, self.now)?;
        self.append(entries);
        self.plan();
        Ok(())
    }

    pub fn send(&mut self, command: Command) {
        self.try_send(command).unwrap();
    }

    pub fn answer(&mut self, query: u32, answer: impl Into<Answer>) {
        self.send(Command::Answer(vec![Reading::new(query, answer.into())]));
    }

    pub fn correct(&mut self, query: u32, answer: impl Into<Answer>) {
        self.send(Command::Correct { query, answer: answer.into(), reason: None });
    }

    pub fn patch(&mut self, patch: Value) {
        self.send(Command::Patch(parse(patch)));
    }

    pub fn observe(&mut self, observations: Value) {
        self.send(Command::Observe(parse(observations)));
    }

    /// The ids of the queries that the station then holds.
    pub fn claim(&mut self, station: &str, count: usize, seconds: u32) -> Vec<u32> {
        self.send(Command::Claim(parse(json!({"station": station, "count": count, "lease_seconds": seconds}))));
        self.held_by(station)
    }

    pub fn held_by(&self, station: &str) -> Vec<u32> {
        let state = self.session.state(Uuid::nil(), Shown::Station(station));
        state.queries.unwrap().iter().map(|query| query.id).collect()
    }

    pub fn pending(&self) -> Vec<Query> {
        self.session.queries().iter().filter(|query| query.answer.is_none() && !query.withdrawn).cloned().collect()
    }

    /// Answers every pending query.
    pub fn step<A: Into<Answer>>(&mut self, lab: impl FnMut(&Query) -> A) {
        let pending = self.pending();
        let answers = pending.iter().map(lab).zip(&pending);
        let readings = answers.map(|(answer, query)| Reading::new(query.id, answer.into()));
        self.send(Command::Answer(readings.collect()));
    }

    /// Answers for as long as the session is running.
    pub fn run<A: Into<Answer>>(&mut self, mut lab: impl FnMut(&Query) -> A) -> Status {
        while self.session.status() == Status::Running {
            self.step(&mut lab);
        }
        self.session.status()
    }

    /// Answers truly to the end, and checks the result.
    #[track_caller]
    pub fn finish(&mut self, hidden: &Hidden) {
        self.run(|query| hidden.reacts(&query.pool));
        self.assert_proved(hidden);
    }

    pub fn state(&self) -> Value {
        json!(self.session.state(Uuid::nil(), Shown::All))
    }

    pub fn findings(&self) -> Value {
        json!(self.session.findings(&Default::default()))
    }

    pub fn warns(&self, code: &str) -> bool {
        self.state()["warnings"].as_array().unwrap().iter().any(|warning| warning["code"] == code)
    }

    pub fn count(&self, purpose: Purpose) -> usize {
        self.session.queries().iter().filter(|query| query.purpose == purpose).count()
    }

    pub fn edges(&self) -> BTreeSet<ItemSet> {
        self.session.edges().into_iter().map(|edge| edge.items).collect()
    }

    fn results(&self) -> Vec<(&Query, bool)> {
        self.session.queries().iter().filter_map(|query| Some((query, query.answer?.result()?))).collect()
    }

    fn bans(&self) -> Vec<ItemSet> {
        self.session.settings().forbidden.iter().map(|ban| self.session.items().pool("ban", ban).unwrap()).collect()
    }

    /// Whether the answer for `larger` says anything of `smaller`, or the other way round.
    fn carries_over(&self, smaller: &ItemSet, larger: &ItemSet) -> bool {
        smaller.is_subset(larger) && larger.difference(smaller).is_disjoint(&self.session.evidence().rules().maskers)
    }

    fn check_round(&self, pools: &[(Purpose, ItemSet)]) {
        let (settings, bans, results) = (self.session.settings(), self.bans(), self.results());
        assert!(pools.len() <= settings.batch_size);
        for (purpose, pool) in pools {
            assert!(pool.len() <= settings.max_pool_size.unwrap_or(usize::MAX), "{pool:?} is over the cap");
            assert!(!bans.iter().any(|ban| ban.is_subset(pool)), "{pool:?} is forbidden");
            let implies = |&(query, yes): &(&Query, bool)| {
                if yes { self.carries_over(&query.pool, pool) } else { self.carries_over(pool, &query.pool) }
            };
            let implied = results.iter().find(|result| implies(result)).map(|(_, yes)| *yes);
            let evidence = self.session.evidence();
            if evidence.rules().is_ideal() && evidence.contradictions().next().is_none() && *purpose == Purpose::Search
            {
                assert!(implied.is_none() || !evidence.rules().masked.is_empty(), "{pool:?} is implied");
            }
        }
    }

    /// The session is complete, its edges are the true ones, and the answers alone prove both.
    #[track_caller]
    pub fn assert_proved(&self, hidden: &Hidden) {
        assert_eq!(self.session.status(), Status::Complete, "{}", self.state());
        let (findings, results, found, bans) = (self.findings(), self.results(), self.edges(), self.bans());
        let depth = self.session.settings().max_edge_size.of(hidden.items);
        let sides: Vec<_> = self.session.settings().sides.iter().map(|side| positions(&json!(side))).collect();
        let is_banned =
            |set: &ItemSet| bans.iter().any(|ban| ban.is_subset(set)) || sides.iter().any(|side| side.common(set) > 1);
        assert!(found.iter().all(|edge| hidden.edges.contains(edge)), "{found:?} of {hidden:?}");
        assert!(
            hidden.edges_up_to(depth).iter().all(|edge| found.contains(edge) || is_banned(edge)),
            "{found:?} of {hidden:?}"
        );

        for edge in self.session.edges() {
            assert!(results.iter().any(|&(query, yes)| yes && query.id == edge.yes && query.pool == edge.items));
            let cited: Vec<_> = results.iter().filter(|(query, yes)| !yes && edge.no.contains(&query.id)).collect();
            for item in &edge.items {
                assert!(cited.iter().any(|(query, _)| self.carries_over(&edge.items.without(item), &query.pool)));
            }
        }
        let is_explained = |set: &ItemSet| found.iter().any(|edge| edge.is_subset(set));
        let net = |pool: &ItemSet| {
            results
                .iter()
                .filter(|(query, _)| query.pool == *pool)
                .map(|(_, yes)| if *yes { 1 } else { -1 })
                .sum::<i32>()
        };
        let unexplained =
            results.iter().filter(|(query, yes)| *yes && !is_explained(&query.pool) && net(&query.pool) > 0);
        assert_eq!(findings["unexplained"], json!(unexplained.map(|(query, _)| query.id).collect::<Vec<_>>()));

        self.session.check_conclusion(&Cancel::default()).unwrap();
        if findings["complete_by"] == "no_open_set" {
            assert_eq!(findings["complete_up_to"], depth);
            // Where answers can be wrong, no one of them may hide an edge.
            let least = if findings["rests_on"]["error_rates"]["false_negative"].as_f64() > Some(0.0) { 2 } else { 1 };
            for set in all_sets(hidden.items, depth).iter().filter(|set| !is_explained(set) && !is_banned(set)) {
                let nos = results.iter().filter(|(query, yes)| !yes && self.carries_over(set, &query.pool));
                assert!(nos.count() >= least, "{set:?} is open");
            }
        }
    }
}
