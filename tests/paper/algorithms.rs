use hyperprobe::evidence::{Observation, Rules};
use hyperprobe::lattice::search::Cancel;
use hyperprobe::lattice::{Item, ItemSet};
use hyperprobe::simulation::{Hidden, Trial, families};
use hyperprobe::strategy::paper::{Algorithm, Choice, Paper, Parameters, Refusal, find_term_bound};
use hyperprobe::strategy::{Halt, Proposal, Request, Strategy, bounds};
use itertools::{Itertools, iproduct};
use rand::RngExt;

use crate::reference::{checked_round, checked_run, random_evidence, random_target, request, rng};

/// An algorithm with no closing proof behind it.
struct Alone(Paper);

impl Strategy for Alone {
    fn propose(&mut self, request: &Request<'_>) -> Result<Proposal, Halt> {
        Ok(self.0.own_pools(request)?.expect("the algorithm ended while a set was open").into())
    }
}

fn parameters(n: usize, r: usize, s: usize) -> Parameters {
    Parameters { n, r, s: Some(s), delta: 1e-6 }
}

fn paper(algorithm: Algorithm, parameters: Parameters) -> Paper {
    Paper::new(Choice::new(Some(algorithm), parameters).unwrap(), 7)
}

/// A trial that knows `edges` and nothing else but their subsets.
fn knowing(n: usize, r: usize, edges: impl IntoIterator<Item = ItemSet>) -> Trial {
    let mut trial = Trial::new(Rules::new(n, r), 1);
    for edge in edges {
        let pools = edge.iter().map(|item| edge.without(item)).chain([edge.clone()]).collect();
        trial.answer(pools, |pool| *pool == edge);
    }
    trial
}

/// Find-Term on the pool of all items: the term, and the queries that it took.
fn first_term(hidden: &Hidden, r: usize) -> (ItemSet, usize) {
    let n = hidden.items;
    let (mut trial, mut strategy) = (Trial::new(Rules::new(n, r), 1), paper(Algorithm::I, parameters(n, r, 1)));
    while trial.evidence.edges().is_empty() {
        let pools = strategy.own_pools(&request(&trial, &[], &Cancel::default())).unwrap().unwrap();
        trial.answer(pools, |pool| hidden.reacts(pool));
    }
    (trial.evidence.edges()[0].items.clone(), trial.cost.experiments - 1)
}

#[test]
fn find_term_keeps_to_lemma_6() {
    assert_eq!([find_term_bound(4, 2), find_term_bound(5, 2), find_term_bound(96, 2)], [4.0, 8.0, 24.0]);
    let mut rng = rng(1);
    for (n, r, s) in iproduct!((6..40).chain([64, 65, 500]), 1..=6, 1..=3) {
        let hidden = families::uniform(&mut rng, n, &vec![r; s]);
        let (term, queries) = first_term(&hidden, r);
        assert!(hidden.edges.contains(&term));
        assert!(queries as f64 <= find_term_bound(n, r), "n = {n}, r = {r}: {queries}");
    }
}

#[test]
fn find_term_ends_on_a_term_larger_than_r() {
    for size in [3, 5, 20, 60] {
        let hidden = families::uniform(&mut rng(2), 60, &[size]);
        assert_eq!(first_term(&hidden, 1).0, hidden.edges[0]);
    }
}

#[test]
fn each_algorithm_finds_every_edge_by_its_own_queries_within_its_bound() {
    for (seed, algorithm) in iproduct!(0..150, Algorithm::ALL) {
        let mut rng = rng(seed);
        let (r, most) = [(1, 8), (2, 10), (3, 6), (5, 3)][seed as usize % 4];
        let n = rng.random_range(r..30);
        let hidden = random_target(&mut rng, n, r, most);
        // One more than there are, so that the last sweep must also prove that none is left.
        let parameters = parameters(n, r, hidden.edges.len() + 1);
        let mut trial = Trial::new(Rules::new(n, r), 1);
        checked_run(&mut trial, &mut Alone(paper(algorithm, parameters)), |pool| hidden.reacts(pool));
        assert_eq!(trial.edges(), hidden.edges_up_to(r), "{algorithm}, seed {seed}");
        assert!(trial.cost.experiments as f64 <= algorithm.bound(parameters), "{algorithm}, seed {seed}");
    }
}

#[test]
fn each_algorithm_finds_the_edge_that_the_hard_families_hide() {
    for (seed, algorithm) in iproduct!(0..5, Algorithm::ALL) {
        let rng = &mut rng(seed);
        for hidden in [families::cliques(rng, 14, 3, 3).unwrap(), families::needle(rng, 12, 2, 3).unwrap()] {
            let (n, r, s) = (hidden.items, hidden.depth(), hidden.edges.len());
            assert!(bounds::cliques(n, r, s) >= 26.0 || bounds::needle(n, r, s) >= 9.0);
            let mut trial = knowing(n, r, hidden.edges[..s - 1].to_vec());
            checked_run(&mut trial, &mut Alone(paper(algorithm, parameters(n, r, s + 1))), |pool| hidden.reacts(pool));
            assert_eq!(trial.edges(), hidden.edges_up_to(r), "{algorithm}, seed {seed}");
        }
    }
    assert_eq!(families::cliques(&mut rng(0), 8, 3, 3), None);
    assert_eq!(families::needle(&mut rng(0), 8, 1, 3), None);
}

#[test]
fn a_reacting_blank_is_the_one_edge() {
    for algorithm in Algorithm::ALL {
        let mut trial = Trial::new(Rules::new(50, 2), 1);
        checked_run(&mut trial, &mut Alone(paper(algorithm, parameters(50, 2, 3))), |_| true);
        assert_eq!(trial.edges(), [ItemSet::new()]);
    }
}

#[test]
fn broken_assumptions_and_unlucky_families_never_give_a_wrong_result() {
    for (seed, algorithm) in iproduct!(0..12, Algorithm::ALL) {
        let mut rng = rng(seed);
        let hidden = families::uniform(&mut rng, 14, &[2, 2, 2, 2, 3, 5]);
        let parameters = Parameters { delta: 0.999, ..parameters(14, 2, rng.random_range(1..8)) };
        let mut trial = Trial::new(Rules::new(14, 2), rng.random_range(1..5));
        checked_run(&mut trial, &mut paper(algorithm, parameters), |pool| hidden.reacts(pool));
        assert_eq!(trial.edges(), hidden.edges_up_to(2), "{algorithm}, seed {seed}");
    }
}

#[test]
fn each_algorithm_starts_from_any_evidence_in_rounds_of_any_size() {
    for (seed, algorithm) in iproduct!(0..40, Algorithm::ALL) {
        let mut rng = rng(seed);
        let hidden = random_target(&mut rng, 16, 3, 5);
        let mut trial = Trial::new(Rules::new(16, 3), rng.random_range(1..20));
        trial.evidence = random_evidence(&mut rng, Rules::new(16, 3), 30, |pool| hidden.reacts(pool));
        checked_run(&mut trial, &mut Alone(paper(algorithm, parameters(16, 3, 6))), |pool| hidden.reacts(pool));
        assert_eq!(trial.edges(), hidden.edges_up_to(3), "{algorithm}, seed {seed}");
    }
}

#[test]
fn a_restart_before_every_query_changes_none_of_them() {
    let hidden = families::hubs(&mut rng(3), 24, &[2, 2, 2, 3, 3]);
    for algorithm in Algorithm::ALL {
        let start = || paper(algorithm, parameters(24, 3, 6));
        let mut trial = Trial::new(Rules::new(24, 3), 1);
        for pool in checked_run(&mut Trial::new(Rules::new(24, 3), 1), &mut start(), |pool| hidden.reacts(pool)) {
            assert_eq!(checked_round(&mut trial, &mut start(), |pool| hidden.reacts(pool)), [pool], "{algorithm}");
        }
    }
}

#[test]
fn a_sweep_fills_a_round_around_the_pending_pools() {
    let trial = Trial { batch: 4, ..knowing(30, 2, (0..6).map(|pair| ItemSet::from([2 * pair, 2 * pair + 1]))) };
    for algorithm in Algorithm::ALL {
        let mut strategy = paper(algorithm, parameters(30, 2, 8));
        let mut propose = |pending: &[ItemSet], cancel: &Cancel| strategy.propose(&request(&trial, pending, cancel));
        let cancelled = Cancel::default();
        cancelled.raise();
        assert_eq!(propose(&[], &cancelled).unwrap_err(), Halt::Cancelled);
        let first = propose(&[], &Cancel::default()).unwrap().pools;
        let second = propose(&first, &Cancel::default()).unwrap().pools;
        assert_eq!(first.iter().chain(&second).unique().count(), 8, "{algorithm}");
    }
}

#[test]
fn a_contradiction_ends_the_algorithm() {
    let mut trial = knowing(6, 2, [ItemSet::from([0, 1])]);
    trial.evidence.record([Observation { query: 4, pool: ItemSet::full(6), yes: false }]);
    assert_eq!(paper(Algorithm::I, parameters(6, 2, 3)).own_pools(&request(&trial, &[], &Cancel::default())), Ok(None));
}

#[test]
fn a_sweep_is_refused_for_its_actual_rows_and_never_for_its_bound() {
    let matching = (0..24).map(|pair| ItemSet::from([2 * pair, 2 * pair + 1]));
    let halt = knowing(48, 2, matching).plan(&mut paper(Algorithm::I, parameters(48, 2, 30))).unwrap_err().to_string();
    assert!(halt.contains("1.7e7") && halt.contains("`guided`"), "{halt}");

    // 2^66 choices of an item from each edge, but only 12 minimal ones.
    let clique = Hidden { items: 14, edges: (0..12 as Item).combinations(2).map(ItemSet::from_iter).collect() };
    for algorithm in [Algorithm::I, Algorithm::IV, Algorithm::V] {
        let parameters = parameters(14, 3, 5000);
        assert!(algorithm.bound(parameters) > 1e7);
        let mut trial = Trial::new(Rules::new(14, 3), 1);
        checked_run(&mut trial, &mut Alone(paper(algorithm, parameters)), |pool| clique.reacts(pool));
        assert_eq!(trial.edges(), clique.edges_up_to(3));
    }
}

#[test]
fn a_choice_is_checked_and_paper_takes_the_lowest_bound() {
    let pick = |wanted, parameters| Choice::new(wanted, parameters).map(|choice| choice.algorithm);
    let unbounded = Parameters { s: None, ..parameters(96, 2, 0) };
    for wanted in [None, Some(Algorithm::III), Some(Algorithm::IV), Some(Algorithm::V)] {
        assert_eq!(pick(wanted, unbounded), Err(Refusal::NeedsMaxEdges));
    }
    assert_eq!(pick(Some(Algorithm::II), unbounded), Ok(Algorithm::II));
    for delta in [0.0, 1.0, f64::NAN] {
        assert!(matches!(pick(Some(Algorithm::I), Parameters { delta, ..unbounded }), Err(Refusal::Delta(_))));
    }
    assert!(matches!(pick(Some(Algorithm::III), parameters(1000, 16, 16)), Err(Refusal::TooManyRows { .. })));
    assert_eq!(pick(None, parameters(100, 8, 3)), Ok(Algorithm::I));
    for (n, r, s) in iproduct!([1, 20, 100_000], [1, 2, 5, 16], [0, 1, 10, 1000, usize::MAX]) {
        let parameters = parameters(n, r, s);
        let lowest = pick(None, parameters).unwrap().bound(parameters);
        for other in Algorithm::ALL.into_iter().filter(|&other| pick(Some(other), parameters).is_ok()) {
            assert!(lowest <= other.bound(parameters), "{other} for {parameters:?}");
        }
    }
}
