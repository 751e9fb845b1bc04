use hyperprobe::lattice::ItemSet;
use hyperprobe::strategy::paper::cover_free::{CoverFree, Shape};
use itertools::iproduct;
use rand::RngExt;
use rand::seq::index;

use crate::reference::{random_pool, rng, sets_where};

/// The definition, word for word.
fn is_cover_free(rows: &[ItemSet], n: usize, s: usize, r: usize) -> bool {
    iproduct!(sets_where(n, |zeros| zeros.len() <= s), sets_where(n, |ones| ones.len() <= r))
        .filter(|(zeros, ones)| zeros.is_disjoint(ones))
        .all(|(zeros, ones)| rows.iter().any(|row| ones.is_subset(row) && zeros.is_disjoint(row)))
}

fn checked_rows(shape: Shape) -> Vec<ItemSet> {
    let family = CoverFree::deterministic(shape);
    let rows: Vec<ItemSet> = family.rows().collect();
    assert_eq!(rows.len() as f64, family.size(), "{shape:?}");
    assert!(family.size() <= shape.deterministic_bound(), "{shape:?}");
    rows
}

#[test]
fn the_verifier_agrees_with_the_definition() {
    let mut rng = rng(1);
    let mut verdicts = [0; 2];
    for _ in 0..600 {
        let (n, s, r) = (rng.random_range(0..6), rng.random_range(0..4), rng.random_range(0..4));
        let rows: Vec<ItemSet> = (0..rng.random_range(0..60)).map(|_| random_pool(&mut rng, n)).collect();
        let verdict = Shape::new(n, s, r).unmet(rows.clone()).is_none();
        assert_eq!(verdict, is_cover_free(&rows, n, s, r), "({n}, ({s}, {r})): {rows:?}");
        verdicts[usize::from(verdict)] += 1;
    }
    assert!(verdicts.iter().all(|&count| count > 100), "{verdicts:?}");
}

#[test]
fn every_small_deterministic_family_is_cover_free() {
    for (n, s, r) in iproduct!(0..=9, 0..=5, 0..=5) {
        assert!(is_cover_free(&checked_rows(Shape::new(n, s, r)), n, s, r), "({n}, ({s}, {r}))");
    }
}

#[test]
fn greedy_and_hashed_families_are_cover_free_and_beat_the_trivial_ones() {
    for (n, s, r) in [(24, 2, 2), (40, 2, 1), (60, 1, 1), (121, 2, 1), (122, 1, 2), (300, 1, 1), (70, 3, 1)] {
        let shape = Shape::new(n, s, r);
        let rows = checked_rows(shape);
        assert!((rows.len() as f64) < hyperprobe::lattice::choose(n, s.min(r)), "{shape:?} has {} rows", rows.len());
        assert_eq!(shape.unmet(rows), None, "{shape:?}");
    }
}

#[test]
fn a_family_on_many_variables_is_small_and_meets_sampled_demands() {
    let (n, s, r) = (5000, 3, 2);
    let rows = checked_rows(Shape::new(n, s, r));
    assert!(rows.len() < n, "{} rows", rows.len());
    let mut rng = rng(2);
    for _ in 0..2000 {
        let picked: Vec<u32> = index::sample(&mut rng, n, s + r).iter().map(|item| item as u32).collect();
        let (zeros, ones) = picked.split_at(s);
        assert!(rows.iter().any(|row| row.contains_all(ones) && !zeros.iter().any(|&zero| row.contains(zero))));
    }
}

#[test]
fn random_families_fail_no_more_often_than_delta() {
    for (n, s, r) in [(8, 2, 2), (10, 3, 1), (4, 3, 3), (6, 0, 2), (6, 2, 0), (0, 1, 1)] {
        let shape = Shape::new(n, s, r);
        let failures = |delta| {
            (0..200).filter(|&seed| shape.unmet(CoverFree::random(shape, delta, seed).rows()).is_some()).count()
        };
        assert!(failures(0.2) <= 50, "{shape:?}");
        assert_eq!(failures(1e-6), 0, "{shape:?}");
    }
}

#[test]
fn rows_are_made_as_they_are_taken() {
    let shape = Shape::new(400, 30, 12);
    for family in [CoverFree::deterministic(shape), CoverFree::random(shape, 0.01, 0)] {
        assert!(family.size() > 1e12);
        assert_eq!(family.rows().take(3).count(), 3);
    }
}
