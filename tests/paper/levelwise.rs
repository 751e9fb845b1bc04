use hyperprobe::evidence::{Noise, Rules};
use hyperprobe::lattice::ItemSet;
use hyperprobe::lattice::search::{Cancel, Work};
use hyperprobe::simulation::{Trial, families};
use hyperprobe::strategy::Strategy;
use hyperprobe::strategy::levelwise::Levelwise;
use rand::RngExt;

use crate::reference::{checked_run, minimal, random_evidence, random_target, request, rng, sets_where};

#[test]
fn it_asks_exactly_the_open_sets_above_no_edge_and_no_ban() {
    for seed in 0..200 {
        let mut rng = rng(seed);
        let (items, depth) = (rng.random_range(3..12), rng.random_range(1..6));
        let hidden = random_target(&mut rng, items, 4, 5);
        let forbidden = families::uniform(&mut rng, items, &[2, 3]).edges.into_iter().collect();
        let rules = Rules { cap: depth, forbidden, ..Rules::new(items, depth) };
        let mut trial = Trial::new(rules.clone(), [1, 7, 96][seed as usize % 3]);
        trial.evidence = random_evidence(&mut rng, rules.clone(), seed as u32 % 2 * 6, |pool| hidden.reacts(pool));
        let expected = sets_where(items, |set| {
            let above_an_edge = set.iter().any(|item| hidden.reacts(&set.without(item)));
            rules.allows(set) && !above_an_edge && trial.evidence.implied(set).is_none()
        });

        let mut asked = checked_run(&mut trial, &mut Levelwise::new(), |pool| hidden.reacts(pool));
        assert!(asked.is_sorted_by_key(ItemSet::len), "seed {seed}");
        asked.sort();
        assert_eq!(asked, expected, "seed {seed}");
    }
}

#[test]
fn it_fills_its_plates_over_many_refills() {
    let hidden = families::uniform(&mut rng(1), 80, &[2; 40]);
    let mut trial = Trial::new(Rules::new(80, 2), 96);
    checked_run(&mut trial, &mut Levelwise::new(), |pool| hidden.reacts(pool));
    assert_eq!(trial.edges(), hidden.edges_up_to(2));
    assert_eq!((trial.cost.experiments, trial.cost.rounds), (1 + 80 + 3160, 2 + 3160_usize.div_ceil(96)));
}

#[test]
fn it_goes_on_around_a_pending_pool_and_comes_back_if_that_is_given_up() {
    let (mut trial, mut strategy) = (Trial::new(Rules::new(5, 2), 10), Levelwise::new());
    trial.answer(vec![ItemSet::from([1]), ItemSet::from([2]), ItemSet::from([3]), ItemSet::from([4])], |_| false);
    trial.proof.advance(&trial.evidence, &mut Work::unlimited()).unwrap();
    let mut pools = strategy.propose(&request(&trial, &[ItemSet::from([0])], &Cancel::default())).unwrap().pools;
    pools.sort();
    assert_eq!(pools, sets_where(5, |set| set.len() == 2 && !set.contains(0)));

    trial.answer(pools, |_| false);
    assert_eq!(checked_run(&mut trial, &mut strategy, |_| false).len(), 5);
}

#[test]
fn with_direct_tests_only_it_finds_the_minimal_pools_of_a_lab_that_is_not_monotone() {
    for seed in 0..60 {
        let mut rng = rng(seed);
        let reacting = families::uniform(&mut rng, 8, &[1, 2, 2, 3, 3]).edges;
        let lab = |pool: &ItemSet| reacting.contains(pool);
        let rules = Rules { maskers: ItemSet::full(8), ..Rules::new(8, 3) };
        let mut trial = Trial::new(rules.clone(), rng.random_range(1..30));
        trial.evidence = random_evidence(&mut rng, rules, 10, lab);
        checked_run(&mut trial, &mut Levelwise::new(), lab);
        assert_eq!(trial.edges(), minimal(&sets_where(8, lab)), "seed {seed}");
    }
}

#[test]
fn under_noise_it_repeats_tests_until_they_settle() {
    let noise = Some(Noise { false_positive: 0.05, false_negative: 0.1, confidence: 0.999 });
    for seed in 0..20 {
        let mut rng = rng(seed);
        let hidden = random_target(&mut rng, 8, 2, 4);
        let mut trial = Trial::new(Rules { noise, ..Rules::new(8, 2) }, 12);
        let lab = |pool: &ItemSet| rng.random_bool(if hidden.reacts(pool) { 0.9 } else { 0.05 });
        trial.run(&mut Levelwise::new(), lab).unwrap();
        assert_eq!(trial.edges(), hidden.edges_up_to(2), "seed {seed}");
    }
}
