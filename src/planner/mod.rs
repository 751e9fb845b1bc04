//! Decides what a session does next: a round, a finding about its assay, a block or the conclusion.
//!
//! Three parts share each round. `diagnosis` traces surprises and failures to their cause, `search` runs the
//! strategy until no set is open, and `check` takes the second looks that the result needs.

mod blocks;
mod check;
mod diagnosis;
mod round;
mod search;
#[cfg(test)]
mod testing;

use crate::evidence::{Standard, Verdict};
use crate::lattice::search::Cancel;
use crate::session::{Basis, Decision, Entry, ErrorRates, Purpose, Session, Situation, Step, StrategyName, Weights};
use crate::strategy::{Halt, Outlook};
use check::{Check, Expected};
use diagnosis::{Failures, Rates, Surprises, Trouble, follow_up, follow_up_strays};
use round::Round;
use search::Search;

/// On a plate, the nos around a suspect with this chance are traced while it is being confirmed.
const ANTICIPATED: f64 = 0.5;

/// What is kept between the plans of one session. Dropping it costs time, never correctness.
#[derive(Default)]
pub struct Planner {
    /// The session's epoch that all the rest belongs to.
    epoch: u64,
    search: Search,
    check: Check,
    failures: Failures,
    surprises: Surprises,
    rates: Rates,
    outlook: Option<Outlook>,
}

impl Planner {
    /// The next entries. Empty only if the session needs no plan, or `cancel` was raised.
    pub fn plan(&mut self, session: &Session, cancel: &Cancel) -> Vec<Entry> {
        let decision = session.needs_plan().then(|| self.decide(&session.situation(), cancel)).flatten();
        decision.map_or_else(Vec::new, |decision| session.entries_for(decision))
    }

    fn decide(&mut self, situation: &Situation<'_>, cancel: &Cancel) -> Option<Decision> {
        if self.epoch != situation.epoch {
            *self = Self { epoch: situation.epoch, ..Self::default() };
        }
        let step = match self.step(situation, cancel) {
            Ok(step) => step,
            Err(Halt::Impractical(cause)) => Step::Block(blocks::strategy(cause)),
            Err(Halt::Cancelled) => return None,
        };
        let shown_up_to = self.search.shown_up_to().filter(|_| situation.evidence.contradictions().next().is_none());
        (!cancel.is_raised()).then(|| Decision { step, shown_up_to, outlook: self.outlook.take() })
    }

    fn step(&mut self, situation: &Situation<'_>, cancel: &Cancel) -> Result<Step, Halt> {
        if let Some(block) = blocks::not_monotone(situation) {
            return Ok(Step::Block(block));
        }
        let trouble = self.failures.review(situation);
        if let Some(limit) = trouble.limit {
            return Ok(Step::Finding(Entry::Limited(limit)));
        }
        let mut round = Round::new(situation, &trouble, cancel);
        trouble.probes.iter().for_each(|probe| round.probe(probe.clone()));
        if let Some(finding) = self.surprises.diagnose(&mut round, &self.rates.slips(situation)) {
            return Ok(Step::Finding(finding));
        }
        let is_found = self.search.advance(situation, cancel)? == Some(Verdict::Complete);
        let checking = is_found || situation.has_promised_edges || situation.checking;
        let weights = Weights {
            error_rates: self.rates.review(
                situation,
                self.surprises.suspected(),
                is_found || situation.has_promised_edges,
            ),
            strict: situation.assay.weights(situation.settings).strict || proves_as_it_searches(situation),
        };
        if weights != situation.assay.weights(situation.settings) {
            return Ok(Step::Finding(Entry::Weighed(weights)));
        }
        if let Some(block) = blocks::unreliable(situation) {
            return Ok(Step::Block(block));
        }
        let is_found = self.fill(&mut round, situation, &trouble, is_found)?;
        // Once the checks leave room, nothing more is likely to turn up, and the proof may as well share their round.
        let is_first_look_over = situation.evidence.rules().standard == Standard::FirstLook
            && situation.pending.is_empty()
            && (round.is_empty() || is_found && round.room() > 0);
        let is_clashing = situation.evidence.contradictions().next().is_some();
        Ok(if is_first_look_over && !is_clashing {
            Step::Finding(Entry::Weighed(Weights { strict: true, ..weights }))
        } else if !round.is_empty() || !situation.pending.is_empty() {
            self.issue(round, situation, checking || is_found)
        } else if is_clashing {
            // No cause was found, so the answers are not exact after all.
            Step::Finding(Entry::Weighed(Weights { error_rates: ErrorRates::USUAL, strict: false }))
        } else {
            end(situation, &trouble, is_found)
        })
    }

    /// Adds the search's pools, and checks where the search is over or may be after this round. True if no set is open.
    fn fill(
        &mut self,
        round: &mut Round<'_>,
        situation: &Situation<'_>,
        trouble: &Trouble,
        mut is_found: bool,
    ) -> Result<bool, Halt> {
        let mut expected = Some(Expected::default());
        if !is_found && !situation.has_promised_edges && round.room() > 0 {
            check::doubtful_edges(round);
            follow_up_strays(round);
            // Once edges fade, a cover is lost whenever a weaker one lowers the limit, so each is tried at once.
            if round.rules.edges_fade() {
                self.check.control(round, situation, &Expected::default());
            }
            let purpose = if situation.checking { Purpose::Retest } else { Purpose::Search };
            self.outlook = self.search.propose(round, situation, purpose)?;
            if let Some(outlook) = self.outlook.as_ref().filter(|_| round.is_plate()) {
                let likely: Vec<_> = outlook.suspects_from(ANTICIPATED).collect();
                self.surprises.anticipate(round, &likely, &self.rates.slips(situation));
            }
            if round.wells().next().is_some() {
                expected = self.outlook.as_ref().and_then(Expected::if_search_may_end);
            } else {
                is_found = self.search.settle(situation, round.cancel)? == Verdict::Complete;
                self.search.test_open_sets(round, purpose);
                self.failures.detours(round, situation, trouble);
            }
        }
        if let Some(expected) = expected {
            follow_up(round, &expected.suspects);
            self.check.add(round, situation, &Expected { maskers: self.surprises.suspected().len(), ..expected });
        }
        Ok(is_found)
    }

    fn issue(&self, round: Round<'_>, situation: &Situation<'_>, checking: bool) -> Step {
        let stop = if situation.room.count == 0 { Some(blocks::budget()) } else { diagnosis::outage(situation) };
        let stand_in = situation.is_the_papers() && self.outlook.is_some();
        stop.map_or_else(|| Step::Round { pools: round.into_pools(), checking, stand_in }, Step::Block)
    }
}

/// Nothing is left to ask.
fn end(situation: &Situation<'_>, trouble: &Trouble, is_found: bool) -> Step {
    let evidence = situation.evidence;
    let mut edges = evidence.edges().iter().filter(|edge| evidence.rules().allows(&edge.items));
    let is_held_up = !trouble.untestable.is_empty() && edges.any(|edge| !evidence.assurance(edge).checked);
    let is_ideal = evidence.rules().is_ideal();
    match blocks::dead_assay(situation) {
        Some(block) => Step::Block(block),
        None if is_held_up => Step::Block(blocks::untestable(situation, &trouble.untestable)),
        None if situation.has_promised_edges && !(is_found && is_ideal) => Step::Conclude(Basis::MaxEdges),
        None if is_found => Step::Conclude(Basis::NoOpenSet),
        None => Step::Block(blocks::untestable(situation, &trouble.untestable)),
    }
}

/// Where rounds or room in the wells are scarce, covering twice at once is cheaper than covering again.
fn proves_as_it_searches(situation: &Situation<'_>) -> bool {
    let (settings, rules) = (situation.settings, situation.evidence.rules());
    let is_scarce = settings.batch_size > 1 || 2 * rules.cap < rules.items;
    // A limit that was set by dilution may yet fall, and the cover be lost.
    rules.noise.is_some() && !rules.edges_fade() && settings.strategy == StrategyName::Guided && is_scarce
}
