use hyperprobe::evidence::{Evidence, Observation, OpenSets, Proof, Reach, Rules, Verdict};
use hyperprobe::lattice::ItemSet;
use hyperprobe::lattice::search::{Cancel, Work};
use itertools::{Itertools, iproduct};

use crate::history::{History, Lab};
use crate::reference::{minimal, random_evidence, rng, sets_where};

const SEEDS: u64 = 200;

fn open_sets(evidence: &Evidence, depth: usize) -> Vec<ItemSet> {
    sets_where(evidence.rules().items, |set| set.len() <= depth && evidence.is_open(set))
}

/// What a search yields, sorted, when it is stopped and resumed every `steps`.
fn exhaust(search: &mut OpenSets<'_>, steps: u64) -> Vec<ItemSet> {
    let finds = std::iter::repeat_with(|| search.next(&mut Work::steps(steps)));
    finds.flatten().map_while(|set| set).sorted().collect()
}

#[test]
fn the_full_search_yields_each_open_set_once_even_if_it_is_interrupted() {
    for (lab, seed, steps) in iproduct!(Lab::all(), 0..SEEDS, [5, u64::MAX]) {
        let evidence = History::new(lab, seed).evidence();
        for depth in 0..=evidence.rules().items {
            let found = exhaust(&mut OpenSets::new(&evidence, depth, Reach::All), steps);
            assert_eq!(found, open_sets(&evidence, depth), "{lab:?} {seed}, depth {depth}");
        }
    }
}

#[test]
fn the_short_search_yields_every_minimal_open_set_and_knows_if_depth_cut_it() {
    for (lab, seed) in iproduct!(Lab::all(), 0..SEEDS) {
        let evidence = History::new(lab, seed).evidence();
        let open = open_sets(&evidence, usize::MAX);
        for depth in 0..=evidence.rules().items {
            let mut search = OpenSets::new(&evidence, depth, Reach::Minimal);
            let found = exhaust(&mut search, u64::MAX);
            let case = format!("{lab:?} {seed}, depth {depth}: {found:?}");
            assert!(found.iter().all_unique(), "{case}");
            assert!(found.iter().all(|set| set.len() <= depth && open.contains(set)), "{case}");
            for set in minimal(&open) {
                assert!(found.contains(&set) || set.len() > depth && search.was_cut_by_depth(), "{case} lacks {set:?}");
            }
        }
    }
}

#[test]
fn after_every_answer_the_proof_reaches_up_to_the_smallest_open_set() {
    for lab in Lab::all() {
        let mut completed = 0;
        for seed in 0..SEEDS {
            let History { rules, answers } = History::new(lab, seed);
            let (depth, mut evidence, mut proof) = (rules.depth, Evidence::new(rules), Proof::default());
            for answer in answers {
                evidence.record([answer]);
                let smallest = open_sets(&evidence, depth).first().map(ItemSet::len);
                let verdict = proof.advance(&evidence, &mut Work::unlimited()).unwrap();
                assert_eq!(verdict == Verdict::Complete, smallest.is_none(), "{lab:?} {seed}");
                assert_eq!(proof.witnesses(&evidence).next().map(ItemSet::len), smallest, "{lab:?} {seed}");
                assert_eq!(proof.complete_up_to(), smallest.unwrap_or(depth + 1).checked_sub(1), "{lab:?} {seed}");
                completed += usize::from(verdict == Verdict::Complete);
            }
        }
        assert!(completed > 20, "{lab:?} was complete only {completed} times");
    }
}

#[test]
fn a_proof_that_runs_out_of_work_claims_only_what_is_true() {
    let mut stops = 0;
    for (lab, seed) in iproduct!(Lab::all(), 0..SEEDS) {
        let evidence = History::new(lab, seed).evidence();
        let smallest = open_sets(&evidence, evidence.rules().depth).first().map(ItemSet::len);
        let mut proof = Proof::default();
        let verdict = (0..).find_map(|power| {
            let verdict = proof.advance(&evidence, &mut Work::steps(1 << power)).ok();
            assert!(smallest.is_none() || proof.complete_up_to() < smallest, "{lab:?} {seed}");
            stops += usize::from(verdict.is_none());
            verdict
        });
        assert_eq!(verdict == Some(Verdict::Complete), smallest.is_none(), "{lab:?} {seed}");
    }
    assert!(stops > 100);
}

#[test]
fn a_raised_cancel_stops_a_proof() {
    let (evidence, cancel) = (Evidence::new(Rules::new(5, 2)), Cancel::default());
    cancel.raise();
    assert!(Proof::default().advance(&evidence, &mut Work::new(u64::MAX, &cancel)).is_err());
}

#[test]
fn the_cleared_shares_of_a_small_shelf_are_exact() {
    for (lab, seed) in iproduct!(Lab::all(), 0..SEEDS) {
        let evidence = History::new(lab, seed).evidence();
        let shares = evidence.cleared_shares();
        assert!(shares.iter().map(|coverage| coverage.size).eq(1..=evidence.rules().depth));
        for coverage in shares {
            let sets = sets_where(evidence.rules().items, |set| set.len() == coverage.size);
            let due = sets.iter().filter(|set| !evidence.is_open(set)).count() as f64 / sets.len() as f64;
            assert!(coverage.exact && (coverage.share - due).abs() < 1e-9, "{lab:?} {seed}: {coverage:?}, not {due}");
        }
    }
}

#[test]
fn a_sampled_share_is_close_and_never_whole() {
    let (items, cleared) = (2000, 1500);
    let mut evidence = Evidence::new(Rules::new(items, 4));
    evidence.record([Observation { query: 1, pool: ItemSet::full(cleared), yes: false }]);
    let shares = evidence.cleared_shares();
    assert!(shares[0].exact && !shares[3].exact);
    for coverage in shares {
        let due: f64 = (0..coverage.size).map(|taken| (cleared - taken) as f64 / (items - taken) as f64).product();
        assert!((coverage.share - due).abs() < 0.04, "{coverage:?}, not {due}");
    }
    let nearly_all = random_evidence(&mut rng(0), Rules::new(items, 4), 400, |_| false).cleared_shares();
    assert!(nearly_all.iter().any(|coverage| !coverage.exact && coverage.share > 0.99));
    assert!(nearly_all.iter().all(|coverage| coverage.exact || coverage.share < 1.0));
}
