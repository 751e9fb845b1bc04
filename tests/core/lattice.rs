use std::collections::BTreeSet;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use hyperprobe::lattice::{Family, Item, ItemSet};
use rand::RngExt;
use rand_chacha::ChaCha8Rng;

use crate::reference::rng;

type Plain = BTreeSet<Item>;

/// On both sides of the end of a word, of the words that need no allocation, and of the sets that are kept as lists.
const BORDERS: [Item; 14] = [0, 1, 63, 64, 65, 127, 255, 256, 700, 1023, 1024, 1500, 2100, 9000];

fn random_item(rng: &mut ChaCha8Rng) -> Item {
    if rng.random_bool(0.9) { BORDERS[rng.random_range(0..BORDERS.len())] } else { rng.random_range(0..800) }
}

fn random_set(rng: &mut ChaCha8Rng) -> Plain {
    (0..rng.random_range(0..12)).map(|_| random_item(rng)).collect()
}

fn packed(plain: &Plain) -> ItemSet {
    plain.iter().copied().collect()
}

#[track_caller]
fn assert_same(set: &ItemSet, plain: &Plain) {
    assert_eq!(Vec::from_iter(set), Vec::from_iter(plain.iter().copied()));
    let hasher = BuildHasherDefault::<DefaultHasher>::new();
    for same in [packed(plain), plain.iter().rev().copied().collect(), ItemSet::from_words(&set.words())] {
        assert!(*set == same && set.words() == same.words() && hasher.hash_one(set) == hasher.hash_one(same));
    }
    assert_eq!(set.width(), set.words().len());
    assert_eq!((set.len(), set.is_empty()), (plain.len(), plain.is_empty()));
    assert_eq!((set.first(), set.last()), (plain.first().copied(), plain.last().copied()));
    for rank in 0..=plain.len() {
        assert_eq!(set.nth(rank), plain.iter().nth(rank).copied());
    }
}

#[test]
fn a_set_follows_insertions_and_removals() {
    for seed in 0..100 {
        let (mut rng, mut set, mut plain) = (rng(seed), ItemSet::new(), Plain::new());
        for _ in 0..60 {
            let item = random_item(&mut rng);
            assert_eq!(set.contains(item), plain.contains(&item));
            if rng.random_bool(0.4) {
                plain.insert(item);
                assert_same(&set.with(item), &plain);
                set.insert(item);
            } else {
                plain.remove(&item);
                assert_same(&set.without(item), &plain);
                set.remove(item);
            }
            assert_same(&set, &plain);
            assert_same(&ItemSet::from_words(&[&set.words()[..], &[0, 0]].concat()), &plain);
        }
    }
}

#[test]
fn a_small_set_takes_small_memory_among_many_items() {
    assert_eq!(ItemSet::from([3, 99_999]).bytes(), 8);
    assert_eq!((0..100).map(|at| at * 1000).collect::<ItemSet>().bytes(), 400);
    assert_eq!((0..100_000).step_by(2).collect::<ItemSet>().bytes(), 12_504);
}

#[test]
fn two_sets_combine_and_compare_as_plain_sets_do() {
    let mut rng = rng(0);
    for _ in 0..3000 {
        let (a, b) = (random_set(&mut rng), random_set(&mut rng));
        let (ours, theirs) = (packed(&a), packed(&b));
        assert_same(&ours.union(&theirs), &(&a | &b));
        assert_same(&ours.intersection(&theirs), &(&a & &b));
        assert_same(&ours.difference(&theirs), &(&a - &b));
        assert_eq!(ours.common(&theirs), (&a & &b).len());
        assert_eq!(ours.is_subset(&theirs), a.is_subset(&b));
        assert_eq!(ItemSet::have_common_item(&[&ours, &theirs, &ours]), !a.is_disjoint(&b));
        assert_eq!(ours.is_disjoint(&theirs), a.is_disjoint(&b));
        assert_eq!(ours.contains_all(&Vec::from_iter(&theirs)), a.is_superset(&b));
        assert_eq!(ours.cmp(&theirs), (a.len(), &a).cmp(&(b.len(), &b)));
    }
}

#[test]
fn a_full_set_holds_every_item_below_its_count() {
    for count in BORDERS {
        assert_same(&ItemSet::full(count as usize), &(0..count).collect());
    }
}

#[test]
fn a_family_finds_what_a_scan_finds() {
    for seed in 0..200 {
        let mut rng = rng(seed);
        let size = if seed % 4 == 0 { 300 } else { rng.random_range(0..6) };
        let sets: Vec<Plain> = (0..size).map(|_| random_set(&mut rng)).collect();
        let family: Family = sets.iter().map(packed).collect();
        let scan =
            |test: &dyn Fn(&Plain) -> bool| -> Plain { (0..size).filter(|&at| test(&sets[at as usize])).collect() };
        assert_eq!(family.sets(), Vec::from_iter(sets.iter().map(packed)));
        for _ in 0..10 {
            let (plain, item) = (random_set(&mut rng), random_item(&mut rng));
            let (pool, inside) = (packed(&plain), scan(&|set| set.is_subset(&plain)));
            assert_same(family.column(item), &scan(&|set| set.contains(&item)));
            assert_same(&family.supersets(&pool), &scan(&|set| set.is_superset(&plain)));
            assert_same(&family.subsets(&pool).collect(), &inside);
            assert_eq!(family.has_subset_of(&pool), !inside.is_empty());
            assert_eq!(family.completed_by(item, &pool), inside.iter().any(|&at| sets[at as usize].contains(&item)));
        }
    }
}

#[test]
fn small_sets_are_found_in_a_pool_as_a_scan_finds_them() {
    use rand::RngExt;
    for seed in 0..200 {
        let rng = &mut crate::reference::rng(seed);
        let mut draw =
            |most: usize| -> ItemSet { (0..rng.random_range(0..=most)).map(|_| rng.random_range(0..80)).collect() };
        let mut sets: Vec<_> = (0..40).map(|_| draw(3)).filter(|set| set.len() > 1).collect();
        sets.extend((0..seed % 9).map(|_| draw(12)));
        let family: hyperprobe::lattice::SmallSets = sets.iter().cloned().collect();
        assert!(family.sets().map(ItemSet::from).eq(sets.iter().cloned()));
        for pool in [draw(10), draw(20), draw(60)] {
            let inside: Vec<_> = sets.iter().filter(|set| set.is_subset(&pool)).collect();
            assert_eq!(family.has_subset_of(&pool), !inside.is_empty());
            assert!(
                pool.iter().all(|item| family.completed_by(item, &pool) == inside.iter().any(|set| set.contains(item)))
            );
        }
    }
}
