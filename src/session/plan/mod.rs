//! Decides what a session does next: a round, a finding about its answers, a block or the conclusion.

mod blocks;
mod controls;
mod failures;
mod opening;
mod scope;
mod search;

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use super::entry::{Basis, Conclusion, Masker, ProvedEdge};
use super::{Block, Entry, Promise, Purpose, Session, Warning, WarningCode};
use crate::evidence::audit::{self, Excess, Step};
use crate::evidence::{QueryId, Verdict};
use crate::lattice::ItemSet;
use crate::lattice::search::Cancel;
use crate::strategy::Halt;
use controls::{Controls, Occasion};
use failures::{Failures, Trouble};
use search::{Room, Search};

/// Answers between two looks at the error rates.
const ANSWERS_PER_AUDIT: usize = 25;

/// What is kept between the plans of one session. Dropping it costs time, never correctness.
#[derive(Default)]
pub struct Planner {
    /// The session's epoch that all the rest belongs to.
    epoch: u64,
    search: Search,
    controls: Controls,
    failures: Failures,
    /// The number of answers at the last look at the error rates.
    audited: usize,
}

enum Next {
    Round(Vec<(Purpose, ItemSet)>),
    /// Entries that change how the answers are read. Planning starts again after them.
    Findings(Vec<Entry>),
    Block(Block),
    Conclude(Basis),
}

impl Planner {
    /// The next entries. Empty only if the session needs no plan, or `cancel` was raised.
    pub fn plan(&mut self, session: &Session, cancel: &Cancel) -> Vec<Entry> {
        if !session.needs_plan() {
            return Vec::new();
        }
        if self.epoch != session.epoch {
            *self = Self { epoch: session.epoch, ..Self::default() };
        }
        let next = match self.next(session, cancel) {
            Ok(next) => next,
            Err(Halt::Impractical(cause)) => Next::Block(blocks::strategy(cause)),
            Err(Halt::Cancelled) => return Vec::new(),
        };
        let complete_up_to = self.search.complete_up_to(session);
        let mut entries = Vec::from_iter(self.audit_errors(session, matches!(next, Next::Conclude(_))));
        match next {
            Next::Findings(findings) => entries.extend(findings),
            Next::Round(pools) => entries.extend(issue(session, pools, complete_up_to)),
            // The pending answers may yet change the picture.
            _ if !session.pending.is_empty() => entries.extend(issue(session, Vec::new(), complete_up_to)),
            Next::Block(block) => entries.push(Entry::Blocked { block, complete_up_to }),
            Next::Conclude(basis) => {
                let edges = session.evidence().edges().iter().cloned().map(ProvedEdge).collect();
                let conclusion = Conclusion { basis, complete_up_to, edges, unexplained: session.unexplained() };
                entries.push(Entry::Completed(conclusion.into()));
            }
        }
        entries
    }

    fn next(&mut self, session: &Session, cancel: &Cancel) -> Result<Next, Halt> {
        let room = Room::of(session);
        let trouble = self.failures.review(session, room.count);
        if let Some(block) = blocks::not_monotone(session) {
            return Ok(Next::Block(block));
        }
        if let Some(next) = settle_contradictions(session, &trouble, room) {
            return Ok(next);
        }
        let verdict = self.search.advance(session, cancel)?;
        if verdict == Some(Verdict::Complete) {
            return Ok(self.finish(session, &trouble, room));
        }
        if session.promise() == Promise::Reached {
            return Ok(Next::Conclude(Basis::MaxEdges));
        }
        let stop = if room.count == 0 { Some(blocks::budget()) } else { failures::outage(session) };
        if stop.is_none() {
            let round = self.round(session, &trouble, room, cancel)?;
            if !round.is_empty() || !session.pending.is_empty() {
                return Ok(Next::Round(round));
            }
        }
        if self.search.settle(session, cancel)? == Verdict::Complete {
            return Ok(self.finish(session, &trouble, room));
        }
        if let Some(block) = stop {
            return Ok(Next::Block(block));
        }
        let mut pools = self.search.open_sets(session, &trouble, room.count);
        if pools.is_empty() {
            pools = self.failures.detours(session, &trouble, room.count);
        }
        Ok(if pools.is_empty() {
            Next::Block(blocks::untestable(session, &trouble.untestable))
        } else {
            Next::Round(labelled(Purpose::Search, pools))
        })
    }

    /// Probes of failures come first, then overdue controls, then the search, and controls again in spare wells.
    fn round(
        &mut self,
        session: &Session,
        trouble: &Trouble,
        room: Room,
        cancel: &Cancel,
    ) -> Result<Vec<(Purpose, ItemSet)>, Halt> {
        let mut pools = trouble.probes.clone();
        let mut controls = Vec::new();
        self.controls.add(session, trouble, Occasion::FullRound, room.count - pools.len(), &mut controls);
        let left = room.count - pools.len() - controls.len();
        if left > 0 {
            let mut proposed = self.search.propose(session, trouble, room.with_count(left), cancel)?;
            opening::guard(session, trouble, &mut proposed);
            pools.extend(proposed);
        }
        if !pools.is_empty() {
            self.controls.add(session, trouble, Occasion::SpareWells, room.count - pools.len(), &mut controls);
        }
        Ok([labelled(Purpose::Search, pools), labelled(Purpose::Control, controls)].concat())
    }

    /// No set is open. That ends the session, once the last controls are in.
    fn finish(&mut self, session: &Session, trouble: &Trouble, room: Room) -> Next {
        let pools = opening::remainder(session, trouble, room.count);
        if !pools.is_empty() {
            return Next::Round(labelled(Purpose::Search, pools));
        }
        let mut controls = Vec::new();
        self.controls.add(session, trouble, Occasion::End, room.count, &mut controls);
        if controls.is_empty() {
            Next::Conclude(Basis::NoOpenSet)
        } else {
            Next::Round(labelled(Purpose::Control, controls))
        }
    }

    fn audit_errors(&mut self, session: &Session, is_complete: bool) -> Option<Entry> {
        let evidence = session.evidence();
        let is_known = session.noted.iter().any(|warning| warning.code == WarningCode::MoreErrorsThanDeclared);
        if !is_complete && (is_known || evidence.len() < self.audited + ANSWERS_PER_AUDIT) {
            return None;
        }
        self.audited = evidence.len();
        let Excess { expected, wrong, tests, declared } = audit::excess_errors(evidence, is_complete)?;
        let (pools, rate, cause) = if expected {
            ("should react answered no", "false_negative", "an item masks reactions")
        } else {
            ("should not react answered yes", "false_positive", "edges larger than max_edge_size exist")
        };
        let message = format!(
            "the answers show more errors than were declared: {wrong} of {tests} pools that {pools}, where \
             error_rates.{rate} is {declared}. Either {cause}, or the rate is too low and `confidence` does not hold \
             until it is raised"
        );
        Some(Entry::Warned(Warning { code: WarningCode::MoreErrorsThanDeclared, message }))
    }
}

/// Numbers that depend only on the seed and the id of the query that they are for, `ahead` of the next.
fn rng(session: &Session, ahead: usize) -> ChaCha8Rng {
    let mut rng = ChaCha8Rng::seed_from_u64(session.seed);
    rng.set_stream(u64::from(session.next_query()) + ahead as u64);
    rng
}

fn labelled(purpose: Purpose, pools: Vec<ItemSet>) -> Vec<(Purpose, ItemSet)> {
    pools.into_iter().map(|pool| (purpose, pool)).collect()
}

/// The round's entry, and the leases of the stations that wait for it.
fn issue(session: &Session, pools: Vec<(Purpose, ItemSet)>, complete_up_to: Option<usize>) -> Vec<Entry> {
    let mut ids = (session.next_query()..).take(pools.len());
    let layout = session.settings.plate.as_ref().filter(|_| !pools.is_empty()).map(|plate| {
        let mut edges = session.evidence().edges().iter().map(|edge| &edge.items);
        let known = || edges.find(|edge| session.rules.allows(edge)).cloned();
        let positive = plate.stated_positive(&session.items).ok().flatten().or_else(known);
        plate.layout(positive.filter(|_| !plate.positives.is_empty()))
    });
    let leases = session.waiting.iter().filter_map(|&(ref lease, count)| {
        let queries: Vec<_> = ids.by_ref().take(count).collect();
        (!queries.is_empty()).then(|| Entry::Claimed {
            station: lease.station.clone(),
            queries,
            count,
            until: lease.until,
        })
    });
    std::iter::once(Entry::Issued { pools, layout, complete_up_to }).chain(leases).collect()
}

struct Bench<'a> {
    session: &'a Session,
    trouble: &'a Trouble,
}

impl audit::Lab for Bench<'_> {
    fn pool(&self, query: QueryId) -> &ItemSet {
        &self.session.known(query).pool
    }

    fn is_observation(&self, query: QueryId) -> bool {
        self.session.known(query).purpose == Purpose::Observation
    }

    fn can_test(&self, pool: &ItemSet) -> bool {
        self.session.rules.allows(pool)
            && self.session.pending().all(|query| query.pool != *pool)
            && !self.trouble.holds_untestable(pool)
            && !failures::keeps_failing(self.session, pool)
    }
}

/// Nothing else is planned while answers contradict each other.
fn settle_contradictions(session: &Session, trouble: &Trouble, room: Room) -> Option<Next> {
    let step = audit::resolve(session.evidence(), &Bench { session, trouble }, room.count.max(1))?;
    Some(match step {
        Step::Overturn { queries, by } => {
            Next::Findings(queries.into_iter().map(|query| Entry::Overturned { query, by }).collect())
        }
        Step::Masked { item, clash } => {
            Next::Findings(vec![Entry::Masked(Masker { item, yes: clash.yes, no: clash.no })])
        }
        Step::Stuck(clash) => Next::Block(blocks::contradiction(clash)),
        Step::Test(_) if room.count == 0 => Next::Block(blocks::budget()),
        Step::Test(pools) => {
            blocks::unreliable(session).map_or(Next::Round(labelled(Purpose::Retest, pools)), Next::Block)
        }
    })
}
