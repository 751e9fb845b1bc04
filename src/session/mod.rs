//! A session as a state machine over its log, with no I/O and no clock.
//!
//! Only [`Session::apply`] changes a session. Entries come from two places, and neither changes anything itself:
//! [`Session::decide`] turns a request into entries, and [`Session::entries_for`] a planner's decision.
//! Entries may be appended only at the [`Session::version`] that they were made from.

mod assay;
mod command;
mod conclusion;
mod entry;
mod fold;
mod guess;
mod hints;
mod history;
mod import;
mod items;
mod merge;
mod observations;
mod patch;
mod plate;
mod pools;
mod query;
mod request;
mod result;
mod settings;
mod situation;
mod state;
mod statement;
mod uploads;
mod warnings;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex, OnceLock};

pub use assay::{Assay, LimitCause, Masker, PoolLimit, Weights};
pub use command::{Claim, Command};
pub use conclusion::{Grounds, ProvedEdge};
pub use entry::{Basis, Block, BlockReason, Entry, File as UploadedFile, Issued, Warning, WarningCode};
pub use fold::Corrupt;
pub use guess::Guess;
pub use hints::{HintKind, HintReport, Hints, MAX_HINTS, MAX_SCORES, NamedHint, Score, Trait};
pub use history::{Curve, Event, QueryRecord, RoundRecord};
pub use items::{ItemList, Items, MAX_ITEMS, Named, Reagent};
pub use merge::merge;
pub use observations::Experiment;
pub use patch::Patch;
pub use plate::{Layout, Plate, PlateSize, Source, Well};
pub use query::{Answer, Purpose, Query, Reading, Round};
pub use request::NewSession;
pub use result::Findings;
pub use settings::{Budget, Depth, ErrorRates, Settings, StrategyName};
pub use situation::{Decision, Room, Situation, Step};
pub use state::{OpenQuery, Phase, Progress, Shown, State, Status, Summary};
pub use uploads::Upload;

use crate::evidence::{Evidence, QueryId, Rules};
use crate::lattice::{Item, ItemSet};
use crate::strategy::Outlook;
use crate::strategy::hint::Hint;
use conclusion::Conclusion;

/// Why a request was turned down. The text names the field and the cause.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Refusal {
    #[error("{0}")]
    Invalid(String),
    /// It disagrees with what the log holds.
    #[error("{0}")]
    Conflict(String),
    #[error("{0}")]
    NotFound(String),
}

/// Refuses with `detail` unless `holds`.
fn require(holds: bool, detail: impl FnOnce() -> String) -> Result<(), Refusal> {
    if holds { Ok(()) } else { Err(Refusal::Invalid(detail())) }
}

/// The fold of one log.
#[derive(Clone, Debug)]
pub struct Session {
    version: u64,
    items: Arc<Items>,
    seed: u64,
    settings: Settings,
    hints: Arc<[NamedHint]>,
    /// The same as the strategy reads them, built on first use.
    read_hints: Arc<OnceLock<Arc<[Hint]>>>,
    /// The ids of the answers that were brought, not asked for.
    observations: ItemSet,
    /// The settings as rules, without what was found out since.
    rules: Rules,
    /// Query `id` is at `id - 1`, and likewise the rounds.
    queries: Vec<Query>,
    rounds: Vec<Round>,
    pending: BTreeSet<QueryId>,
    tally: Tally,
    /// The queries that have failed, but for those before the last time that failures blocked the session.
    failures: Vec<QueryId>,
    /// The ids that observations came with.
    experiment_ids: BTreeMap<QueryId, String>,
    /// From logs of format 1: the queries whose answer a repeat overturned, each with that repeat.
    overturned: BTreeMap<QueryId, QueryId>,
    assay: Assay,
    /// Whether searching has given way to checking.
    checking: bool,
    uploads: Vec<uploads::Recorded>,
    leases: BTreeMap<QueryId, command::Lease>,
    /// Stations that found no free query.
    waiting: Vec<(command::Lease, usize)>,
    /// Nothing more is worth asking until another answer is in.
    saturated: bool,
    /// What the last plan showed.
    complete_up_to: Option<usize>,
    noted: Vec<Warning>,
    halt: Option<Halt>,
    /// Built on first use, so that a fold with many corrections builds it once.
    evidence: OnceLock<Arc<Evidence>>,
    /// The version at which the evidence last had to be built afresh.
    epoch: u64,
    /// The strategy's beliefs with the number of answers behind them: a cache that is never stored.
    outlook: Arc<Mutex<Option<(usize, Outlook)>>>,
}

/// Counts that are kept up so that no request walks the queries.
#[derive(Clone, Copy, Debug, Default)]
struct Tally {
    /// Queries and observations with any answer.
    answered: usize,
    failed: usize,
    observed: usize,
    /// Rounds with an answer.
    rounds: usize,
    pool_bytes: usize,
    /// Answers ever recorded, which orders them.
    arrivals: usize,
}

/// Why no more queries are issued.
#[derive(Clone, Debug)]
enum Halt {
    Blocked(Block),
    Complete(Arc<Conclusion>),
    Cancelled,
}

impl Session {
    /// The number of entries so far.
    pub fn version(&self) -> u64 {
        self.version
    }

    pub fn items(&self) -> &Arc<Items> {
        &self.items
    }

    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// Where the robot draws `item` from: as the plate setting says, or else the reagent list.
    pub fn source(&self, item: Item) -> Option<&Source> {
        let moved = self.settings.plate.as_ref().and_then(|plate| plate.sources.get(self.items.name(item)));
        moved.or(self.items.source(item))
    }

    /// The reagents that go into every well, each with its source.
    pub fn always(&self) -> impl Iterator<Item = (&str, Option<Source>)> {
        self.settings.always().iter().map(|Reagent { name, well, plate }| {
            let moved = self.settings.plate.as_ref().and_then(|plate| plate.sources.get(name)).cloned();
            (name.as_str(), moved.or(well.map(|well| Source::new(well, plate.clone()))))
        })
    }

    pub fn queries(&self) -> &[Query] {
        &self.queries
    }

    pub fn query(&self, id: QueryId) -> Result<&Query, Refusal> {
        let found = id.checked_sub(1).and_then(|at| self.queries.get(at as usize));
        found.ok_or_else(|| Refusal::NotFound(format!("query_id: this session has no query {id}")))
    }

    pub fn rounds(&self) -> &[Round] {
        &self.rounds
    }

    pub fn round(&self, number: u32) -> Result<&Round, Refusal> {
        let found = number.checked_sub(1).and_then(|at| self.rounds.get(at as usize));
        found.ok_or_else(|| Refusal::NotFound(format!("round: this session has no round {number}")))
    }

    pub fn queries_of(&self, round: &Round) -> &[Query] {
        &self.queries[round.queries.start as usize - 1..round.queries.end as usize - 1]
    }

    /// About the memory that its pools and bans take, with the copies in the evidence and in a planner.
    pub fn bytes_of_sets(&self) -> usize {
        const COPIES: usize = 5;
        let names = self.settings.forbidden.iter().flatten().map(|name| size_of::<String>() + name.len().max(32));
        COPIES * (self.tally.pool_bytes + self.rules.forbidden.bytes()) + 2 * names.sum::<usize>()
    }

    /// Whether a planner has something to add.
    pub fn needs_plan(&self) -> bool {
        self.halt.is_none() && (self.pending.is_empty() || !self.waiting.is_empty())
    }

    /// The answers that stand. The first call after a correction or a change of rules reads them all again.
    pub fn evidence(&self) -> &Arc<Evidence> {
        self.evidence.get_or_init(|| self.read_answers(self.assay.rules(&self.rules, &self.settings), |_| true).into())
    }

    fn read_answers(&self, rules: Rules, counts: impl Fn(&Query) -> bool) -> Evidence {
        let mut queries: Vec<&Query> = self.queries.iter().filter(|query| counts(query)).collect();
        queries.sort_by_key(|query| query.arrival);
        let mut evidence = Evidence::new(rules);
        evidence.record(queries.into_iter().filter_map(Query::observation));
        evidence
    }

    fn known(&self, id: QueryId) -> &Query {
        &self.queries[id as usize - 1]
    }

    fn pending(&self) -> impl Iterator<Item = &Query> {
        self.pending.iter().map(|&id| self.known(id))
    }

    /// The experiments that were asked for and not given up.
    fn spent(&self) -> usize {
        self.tally.answered - self.tally.observed + self.pending.len()
    }

    /// The rounds that still await an answer.
    fn open_rounds(&self) -> impl Iterator<Item = &Round> {
        let numbers: BTreeSet<u32> = self.pending().filter_map(|query| query.round).collect();
        numbers.into_iter().map(|number| &self.rounds[number as usize - 1])
    }

    fn is_blocked_by_failures(&self) -> bool {
        matches!(&self.halt, Some(Halt::Blocked(block)) if block.reason == BlockReason::FailedPools)
    }

    /// How the answers stand to `max_edges`.
    fn promise(&self) -> Promise {
        let evidence = self.evidence();
        let Some(most) = self.settings.max_edges.filter(|&most| evidence.edges().len() >= most) else {
            return Promise::Open;
        };
        let reacts = |pool| evidence.implied(pool).is_some_and(|(yes, _)| yes);
        let refuted = evidence.edges().len() > most || evidence.unexplained().any(|answer| reacts(answer.pool));
        if refuted { Promise::Refuted } else { Promise::Reached }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Promise {
    Open,
    Reached,
    Refuted,
}
