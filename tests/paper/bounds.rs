use hyperprobe::evidence::{Noise, Rules};
use hyperprobe::simulation::{Trial, families};
use hyperprobe::strategy::bounds;
use hyperprobe::strategy::guided::Guided;
use itertools::{Itertools, iproduct};

use crate::reference::{minimal, rng, sets_where};

#[test]
fn the_counting_bound_never_exceeds_the_bits_of_the_whole_class() {
    for (n, r, s) in iproduct!(1..=5, 1..=4, 0..=4) {
        let sets = sets_where(n, |set| set.len() <= r);
        let families = (0..=s).flat_map(|edges| sets.iter().cloned().combinations(edges));
        let class = families.filter(|edges| minimal(edges).len() == edges.len()).count();
        assert!(bounds::counting(n, r, s) <= (class as f64).log2().ceil(), "({n}, {r}, {s})");
    }
    // log2 of 4560 choose 10 is 99.7.
    assert_eq!((bounds::counting(96, 2, 10), bounds::counting_randomised(96, 2, 10)), (100.0, 99.0));
}

#[test]
fn theorems_4_and_5_take_the_best_parameters_that_fit() {
    for (n, r, s) in iproduct!([3, 8, 20], 1..=7, 0..=25) {
        let fitting = || iproduct!(1..=n, 2..=n).filter(|&(parts, size)| parts * size <= n);
        let best = |values: Vec<usize>| values.into_iter().max().unwrap_or(0) as f64;
        let cliques = fitting().filter(|&(l, k)| l.max(2) <= r && k * (k - 1) / 2 * l < s);
        assert_eq!(bounds::cliques(n, r, s), best(cliques.map(|(l, k)| k.pow(l as u32) - 1).collect()));
        let needles = fitting().filter(|&(m, t)| t.max(m * t - m) <= r && m < s);
        assert_eq!(bounds::needle(n, r, s), best(needles.map(|(m, t)| t.pow(m as u32)).collect()));
    }
}

#[test]
fn the_covering_bound_meets_the_known_designs() {
    // The Fano plane, the affine plane of order 3, and the Steiner systems S(3, 4, 8) and S(5, 8, 24).
    for (items, depth, cap, blocks) in [(7, 2, 3, 7.0), (9, 2, 3, 12.0), (8, 3, 4, 14.0), (24, 5, 8, 759.0)] {
        assert_eq!(bounds::covering(items, depth, cap), blocks);
    }
    assert_eq!(bounds::covering(96, 3, 500), 1.0);
}

#[test]
fn exhaustive_testing_counts_every_set() {
    for (n, depth) in iproduct!(0..10, 0..12) {
        assert_eq!(bounds::exhaustive(n, depth), sets_where(n, |set| set.len() <= depth).len() as f64);
    }
    assert_eq!(bounds::exhaustive(100_000, 100_000), f64::INFINITY);
}

#[test]
fn the_forecast_is_within_a_quarter_of_what_guided_spends() {
    const DRAWS: u64 = 3;
    for (items, size, count, cap) in [(200, 1, 6, 200), (48, 2, 5, 48), (48, 2, 5, 8), (30, 3, 3, 30)] {
        let rules = Rules { cap, ..Rules::new(items, size) };
        let spent = (0..DRAWS).map(|seed| {
            let hidden = families::uniform(&mut rng(seed), items, &vec![size; count]);
            Trial::new(rules.clone(), 1).run(&mut Guided::new(seed), |pool| hidden.reacts(pool)).unwrap().experiments
        });
        let mean = spent.sum::<usize>() as f64 / DRAWS as f64;
        let forecast = bounds::forecast(&rules, &[(size, count)].into(), 1).experiments;
        assert!((forecast / mean - 1.0).abs() <= 0.25, "{items} items, cap {cap}: {forecast} against {mean}");
    }
}

#[test]
fn a_forecast_is_always_a_number_and_errors_never_lower_it() {
    let rates = [0.0, 0.01, 0.49];
    for (items, size, count, p, q) in iproduct!([3, 100_000], [1, 3], [0, 1], rates, rates) {
        let forecast = |noise| {
            let rules = Rules { noise, cap: items.min(50), ..Rules::new(items, size) };
            bounds::forecast(&rules, &[(size, count)].into(), 8)
        };
        let (exact, noisy) =
            (forecast(None), forecast(Some(Noise { false_positive: p, false_negative: q, confidence: 0.99 })));
        assert!(1.0 <= exact.rounds && exact.experiments <= noisy.experiments && noisy.rounds.is_finite());
    }
}
