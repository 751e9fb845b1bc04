use hyperprobe::evidence::Rules;
use hyperprobe::simulation::{Trial, families};
use hyperprobe::strategy::sieve::Sieve;
use rand::RngExt;

use crate::reference::{checked_run, random_evidence, random_target, rng};

#[test]
fn it_finds_every_allowed_edge_from_any_evidence_within_the_rules() {
    for seed in 0..200 {
        let mut rng = rng(seed);
        let (items, depth) = (rng.random_range(3..16), rng.random_range(1..5));
        let hidden = random_target(&mut rng, items, 4, 5);
        let forbidden = families::uniform(&mut rng, items, &[2, 3]).edges.into_iter().collect();
        let rules = Rules { cap: rng.random_range(depth..16), forbidden, ..Rules::new(items, depth) };
        let mut trial = Trial::new(rules.clone(), [1, 7, 96][seed as usize % 3]);
        trial.evidence = random_evidence(&mut rng, rules.clone(), seed as u32 % 2 * 6, |pool| hidden.reacts(pool));
        checked_run(&mut trial, &mut Sieve::new(seed), |pool| hidden.reacts(pool));
        let allowed = |edges: Vec<_>| Vec::from_iter(edges.into_iter().filter(|edge| rules.allows(edge)));
        assert_eq!(allowed(trial.edges()), allowed(hidden.edges_up_to(depth)), "seed {seed}");
    }
}

#[test]
fn it_takes_a_few_times_the_counting_bound() {
    for (items, size, edges, batch) in
        [(96, 2, 10, 1), (96, 2, 10, 200), (150, 2, 60, 200), (1000, 2, 5, 200), (200, 3, 10, 200)]
    {
        let hidden = families::uniform(&mut rng(1), items, &vec![size; edges]);
        let mut trial = Trial::new(Rules::new(items, size), batch);
        let cost = trial.run(&mut Sieve::new(1), |pool| hidden.reacts(pool)).unwrap();
        assert_eq!(trial.edges(), hidden.edges_up_to(size));
        let bits = (edges * size) as f64 * (items as f64).log2();
        assert!((cost.experiments as f64) < 6.0 * bits, "{cost:?} for {items} items");
    }
}
