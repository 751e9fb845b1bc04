use hyperprobe::evidence::version_space::{Criteria, Cut, Listing, Suspect};
use hyperprobe::evidence::{Evidence, Noise, Observation, Rules};
use hyperprobe::lattice::ItemSet;
use hyperprobe::lattice::search::Work;
use hyperprobe::simulation::families;
use rand::RngExt;

use crate::reference::{maximal, minimal, random_evidence, random_pool, random_target, rng, sets_where};

const ANY: Criteria = Criteria { min_yes: 1, max_no: usize::MAX, max_size: usize::MAX };

fn whole<T>(found: Vec<T>) -> Listing<T> {
    Listing { found, cut: None }
}

fn pools_around(evidence: &Evidence, set: &ItemSet, yes: bool) -> usize {
    evidence.answers().filter(|answer| answer.yes == yes && set.is_subset(answer.pool)).count()
}

fn holds_a_yes(evidence: &Evidence, set: &ItemSet) -> bool {
    evidence.answers().any(|answer| answer.yes && answer.pool.is_subset(set))
}

/// Answers with no errors, under up to two bans.
fn exact_case(seed: u64) -> Evidence {
    let mut rng = rng(seed);
    let items = rng.random_range(1..9);
    let hidden = random_target(&mut rng, items, 3, 4);
    let forbidden = random_target(&mut rng, items, 3, 2).edges.into_iter().collect();
    let rules = Rules { forbidden, ..Rules::new(items, rng.random_range(1..=items)) };
    random_evidence(&mut rng, rules, 30, |pool| hidden.reacts(pool))
}

/// Answers of which some are wrong, and criteria for them.
fn noisy_case(seed: u64) -> (Evidence, Criteria, Vec<ItemSet>) {
    let (mut errors, mut rng) = (rng(!seed), rng(seed));
    let items = rng.random_range(1..9);
    let hidden = random_target(&mut rng, items, 3, 3);
    let lab = |pool: &ItemSet| hidden.reacts(pool) != errors.random_bool(0.15);
    let evidence = random_evidence(&mut rng, Rules::new(items, 3), 30, lab);
    let (min_yes, max_no, max_size) = (rng.random_range(0..5), rng.random_range(0..4), rng.random_range(0..10));
    let patterns = sets_where(items, |set| {
        let around = |yes| pools_around(&evidence, set, yes);
        set.len() <= max_size && around(true) >= min_yes && around(false) <= max_no
    });
    (evidence, Criteria { min_yes, max_no, max_size }, patterns)
}

#[test]
fn borders_equal_generate_and_test() {
    for seed in 0..400 {
        let (evidence, work) = (exact_case(seed), &mut Work::unlimited());
        let Rules { items, depth, ref forbidden, .. } = *evidence.rules();
        let reacting = minimal(&sets_where(items, |set| holds_a_yes(&evidence, set)));
        let cleared = sets_where(items, |set| pools_around(&evidence, set, false) > 0);
        let edges = reacting.iter().filter(|set| set.iter().all(|item| cleared.contains(&set.without(item))));
        let barriers: Vec<ItemSet> = edges.cloned().chain(forbidden.sets().map(ItemSet::from)).collect();
        let open = sets_where(items, |set| {
            set.len() <= depth && !cleared.contains(set) && !barriers.iter().any(|barrier| barrier.is_subset(set))
        });
        assert_eq!(evidence.minimal_yes(999, work), whole(reacting), "seed {seed}");
        assert_eq!(evidence.maximal_no(999, work), whole(maximal(&cleared)), "seed {seed}");
        assert_eq!(evidence.minimal_open(999, work), whole(minimal(&open)), "seed {seed}");
    }
}

#[test]
fn a_prediction_is_what_every_hypergraph_that_fits_the_answers_says() {
    const ITEMS: usize = 4;
    let pools = sets_where(ITEMS, |_| true);
    let says = |table: u32, pool: &ItemSet| table >> pool.words().first().unwrap_or(&0) & 1 == 1;
    let is_monotone = |&table: &u32| {
        pools.iter().all(|pool| says(table, pool) || pool.iter().all(|item| !says(table, &pool.without(item))))
    };
    let monotone: Vec<u32> = (0..1 << pools.len()).filter(is_monotone).collect();
    assert_eq!(monotone.len(), 168, "the Dedekind number");
    for (seed, &truth) in (0..).zip(&monotone) {
        let evidence = random_evidence(&mut rng(seed), Rules::new(ITEMS, 2), 8, |pool| says(truth, pool));
        let fits = |&table: &u32| evidence.answers().all(|answer| says(table, answer.pool) == answer.yes);
        let version_space: Vec<u32> = monotone.iter().copied().filter(fits).collect();
        for pool in &pools {
            let agreed = version_space.iter().all(|&table| says(table, pool) == says(truth, pool));
            assert_eq!(evidence.implied(pool).map(|(yes, _)| yes), agreed.then(|| says(truth, pool)));
        }
    }
}

#[test]
fn borders_respect_maskers_and_noise() {
    let answered = |rules, answers: &[(&[u32], bool)]| {
        let mut evidence = Evidence::new(rules);
        evidence.record((1..).zip(answers).map(|(query, &(pool, yes))| Observation { query, pool: pool.into(), yes }));
        evidence
    };
    let work = &mut Work::unlimited();
    let masked = Rules { maskers: [2].into(), ..Rules::new(3, 2) };
    let evidence = answered(masked, &[(&[0, 1, 2], false), (&[0, 2], false), (&[0], false)]);
    assert_eq!(evidence.maximal_no(9, work), whole(vec![[0].into(), [0, 1, 2].into()]));

    let noise = Some(Noise { false_positive: 0.05, false_negative: 0.05, confidence: 0.99 });
    let answers = [
        vec![(&[0, 1][..], true); 4],
        vec![(&[2], true), (&[1], false), (&[1], false), (&[1, 2], false)],
        vec![(&[0], false); 4],
    ]
    .concat();
    let evidence = answered(Rules { noise, ..Rules::new(3, 2) }, &answers);
    assert_eq!(evidence.minimal_yes(9, work), whole(vec![[0, 1].into()]));
    assert_eq!(evidence.maximal_no(9, work), whole(vec![[0].into(), [1].into()]));
}

#[test]
fn patterns_equal_generate_and_test() {
    for seed in 0..1500 {
        let ((evidence, criteria, patterns), work) = (noisy_case(seed), &mut Work::unlimited());
        assert_eq!(evidence.general_patterns(criteria, 999, work), whole(minimal(&patterns)), "seed {seed}");
        assert_eq!(evidence.specific_patterns(criteria, 999, work), whole(maximal(&patterns)), "seed {seed}");
    }
}

#[test]
fn branch_and_bound_equals_generate_and_test() {
    for seed in 0..1500 {
        let (evidence, criteria, patterns) = noisy_case(seed);
        let around = |set: &ItemSet, yes| pools_around(&evidence, set, yes);
        let mut expected: Vec<Suspect> = patterns
            .into_iter()
            .filter(|set| set.iter().all(|item| around(&set.without(item), false) > around(set, false)))
            .map(|items| {
                let loss = evidence.answers().filter(|answer| items.is_subset(answer.pool) != answer.yes).count();
                Suspect { yes: around(&items, true), no: around(&items, false), loss, items }
            })
            .collect();
        expected.sort_by_key(|suspect| suspect.loss);
        let top = 1 + seed as usize % 12;
        expected.truncate(top);
        assert_eq!(evidence.suspects(criteria, top, &mut Work::unlimited()), whole(expected), "seed {seed}");
    }
}

#[test]
fn the_beam_finds_a_planted_edge_in_noisy_data_that_is_too_large_to_search() {
    let mut rng = rng(1);
    let hidden = families::uniform(&mut rng, 300, &[3]);
    let mut evidence = Evidence::new(Rules::new(300, 3));
    evidence.record((1..=400).map(|query| {
        let pool = random_pool(&mut rng, 300);
        Observation { query, yes: hidden.reacts(&pool) != rng.random_bool(0.1), pool }
    }));
    let best = evidence.suspects(ANY, 5, &mut Work::steps(2_000_000));
    assert_eq!(best.cut, Some(Cut::Work));
    assert!(hidden.edges[0].is_subset(&best.found[0].items), "{:?}", best.found);
}

#[test]
fn a_listing_says_why_it_was_cut() {
    let mut evidence = Evidence::new(Rules::new(30, 2));
    evidence.record([Observation { query: 1, pool: [0].into(), yes: false }]);
    let open = |limit, steps| evidence.minimal_open(limit, &mut Work::steps(steps));
    assert_eq!((open(29, 99_999).found.len(), open(29, 99_999).cut), (29, None));
    assert_eq!((open(28, 99_999).found.len(), open(28, 99_999).cut), (28, Some(Cut::Limit)));
    assert_eq!(open(29, 50).cut, Some(Cut::Work));
    assert_eq!(evidence.maximal_no(9, &mut Work::steps(0)).cut, Some(Cut::Work));
}
