use hyperprobe::evidence::{Noise, Rules};
use hyperprobe::lattice::ItemSet;
use hyperprobe::lattice::search::Cancel;
use hyperprobe::simulation::{Hidden, Trial, families};
use hyperprobe::strategy::guided::Guided;
use hyperprobe::strategy::{Halt, Request, Strategy};
use itertools::{Itertools, iproduct};
use rand::RngExt;

use crate::reference::{checked_round, checked_run, random_target, request, rng};

const SEEDS: u64 = 6;

/// Up to five edges of up to three items.
fn target(seed: u64) -> Hidden {
    let mut rng = rng(seed);
    let items = rng.random_range(6..16);
    random_target(&mut rng, items, 3, 5)
}

/// Plays checked rounds to the end, and requires the edges that are within the depth and hold no ban.
#[track_caller]
fn solve(hidden: &Hidden, rules: Rules, batch: usize, seed: u64) -> Vec<ItemSet> {
    let mut due = hidden.edges_up_to(rules.depth);
    due.retain(|edge| rules.allows(edge));
    let mut trial = Trial::new(rules, batch);
    let pools = checked_run(&mut trial, &mut Guided::new(seed), |pool| hidden.reacts(pool));
    assert_eq!(trial.edges(), due, "seed {seed}, {batch} a round");
    assert!(pools.iter().all_unique());
    pools
}

#[test]
fn it_finds_the_hypergraph_at_any_batch_size() {
    for (seed, batch) in iproduct!(0..SEEDS, [1, 2, 8, 96]) {
        let hidden = target(seed);
        solve(&hidden, Rules::new(hidden.items, 3), batch, seed);
    }
}

#[test]
fn plates_stay_few_among_too_many_sets_to_list() {
    for (items, sizes, most) in [(6000, [2; 4], 5), (4000, [3; 4], 11)] {
        let rounds = [0, 1, 2].map(|seed| {
            let hidden = families::uniform(&mut rng(seed), items, &sizes);
            let mut trial = Trial::new(Rules::new(items, sizes[0]), 96);
            let cost = trial.run(&mut Guided::new(seed), |pool| hidden.reacts(pool)).unwrap();
            assert_eq!(trial.edges(), hidden.edges_up_to(3));
            cost.rounds
        });
        assert!(rounds.iter().sum::<usize>() <= most * rounds.len(), "{items} items: {rounds:?}");
    }
}

/// Twins stand in for each other, as the parts of a complex do. Taken one by one, these cost about 650 experiments.
#[test]
fn families_of_larger_edges_among_twins_cost_little() {
    let class = |at: u32| 8 * at..8 * at + 8;
    let pairs = iproduct!(0..32, 0..2).map(|(twin, partner)| ItemSet::from([twin, 32 + 2 * (twin / 8) + partner]));
    let family = |([one, other], key): ([u32; 2], u32)| {
        iproduct!(class(one), class(other), 50..54).map(move |(a, b, c)| ItemSet::from([a, b, key, c]))
    };
    let hidden =
        Hidden { items: 54, edges: pairs.chain((0..4).array_combinations().zip(40..).flat_map(family)).collect() };
    let mut trial = Trial::new(Rules::new(hidden.items, 3), 1);
    let cost = trial.run(&mut Guided::new(0), |pool| hidden.reacts(pool)).unwrap();
    assert_eq!(trial.edges(), hidden.edges_up_to(3));
    assert!(cost.experiments < 500, "{cost:?}");
}

#[test]
fn it_keeps_to_a_cap() {
    for (seed, batch) in iproduct!(0..SEEDS, [1, 8]) {
        let hidden = random_target(&mut rng(seed), 9, 2, 4);
        let cap = 2 + seed as usize % 4;
        let pools = solve(&hidden, Rules { cap, ..Rules::new(9, 2) }, batch, seed);
        assert!(pools.iter().all(|pool| pool.len() <= cap));
    }
}

#[test]
fn it_keeps_to_bans_even_where_they_hide_an_edge() {
    for (seed, batch) in iproduct!(0..SEEDS, [1, 8]) {
        let hidden = families::uniform(&mut rng(seed), 10, &[2, 2, 3]);
        let mut bans = families::uniform(&mut rng(!seed), 10, &[1, 2, 3]).edges;
        bans.push(hidden.edges[0].clone());
        let pools =
            solve(&hidden, Rules { forbidden: bans.iter().cloned().collect(), ..Rules::new(10, 3) }, batch, seed);
        assert!(iproduct!(&bans, &pools).all(|(ban, pool)| !ban.is_subset(pool)));
    }
}

#[test]
fn with_any_depth_it_finds_edges_of_any_size() {
    let shapes: [(usize, &[usize]); 4] = [(8, &[1, 3, 5]), (6, &[6]), (20, &[2, 7]), (12, &[10])];
    for ((seed, (items, sizes)), batch) in iproduct!((0..).zip(shapes), [1, 8]) {
        solve(&families::uniform(&mut rng(seed), items, sizes), Rules::new(items, items), batch, seed);
    }
}

#[test]
fn edges_beyond_the_depth_do_not_mislead_it() {
    for (seed, batch) in iproduct!(0..SEEDS, [1, 8]) {
        let hidden = families::uniform(&mut rng(seed), 12, &[1, 2, 3, 3, 5]);
        solve(&hidden, Rules::new(12, 1 + seed as usize % 2), batch, seed);
    }
}

#[test]
fn it_ends_soon_when_nothing_reacts_or_the_blank_does() {
    for (edges, batch) in iproduct!([vec![], vec![ItemSet::new()]], [1, 8]) {
        let pools = solve(&Hidden { items: 40, edges }, Rules::new(40, 2), batch, 0);
        assert!(pools.len() <= 25, "{} experiments", pools.len());
    }
}

#[test]
fn it_solves_every_hypergraph_of_one_or_two_items() {
    let [blank, a, b, both] = [0, 1, 2, 3].map(|mask| ItemSet::from_words(&[mask]));
    let of_one = [vec![], vec![blank], vec![a.clone()]];
    let of_two = [vec![b.clone()], vec![a, b], vec![both]];
    let cases = iproduct!([1, 2], of_one).chain(iproduct!([2], of_two));
    for ((items, edges), batch) in iproduct!(cases, [1, 8]) {
        solve(&Hidden { items, edges }, Rules::new(items, items), batch, 0);
    }
}

#[test]
fn it_finds_the_edges_behind_a_masker() {
    for (seed, batch) in iproduct!(0..3, [1, 8]) {
        let hidden = families::uniform(&mut rng(seed), 9, &[1, 2, 2]);
        let mut trial = Trial::new(Rules { maskers: [9].into(), ..Rules::new(10, 2) }, batch);
        checked_run(&mut trial, &mut Guided::new(seed), |pool| hidden.reacts(pool) && !pool.contains(9));
        assert_eq!(trial.edges(), hidden.edges_up_to(2), "seed {seed}, {batch} a round");
    }
}

#[test]
fn a_short_budget_confirms_the_small_edges_first() {
    for seed in 0..3 {
        let hidden = families::uniform(&mut rng(seed), 30, &[[1; 2].as_slice(), &[3; 12]].concat());
        let mut trial = Trial { budget: Some(45), ..Trial::new(Rules::new(30, 3), 1) };
        let pools = checked_run(&mut trial, &mut Guided::new(seed), |pool| hidden.reacts(pool));
        assert_eq!(pools.len(), 45);
        assert!(trial.edges().starts_with(&hidden.edges_up_to(1)), "seed {seed}: {:?}", trial.edges());
        assert!(trial.edges().iter().all(|edge| hidden.edges.contains(edge)));
    }
}

#[test]
fn it_plans_around_pools_that_await_their_answers() {
    let (cancel, mut overlaps) = (Cancel::default(), 0);
    for seed in 0..SEEDS {
        let hidden = target(seed);
        let (mut trial, mut guided) = (Trial::new(Rules::new(hidden.items, 3), 2), Guided::new(seed));
        loop {
            let pending = trial.plan(&mut guided).unwrap();
            if pending.is_empty() {
                break;
            }
            let more = guided.propose(&request(&trial, &pending, &cancel)).unwrap().pools;
            assert!(more.len() <= 2 && more.iter().all(|pool| trial.evidence.implied(pool).is_none()));
            assert!(pending.iter().chain(&more).all_unique(), "seed {seed}: {pending:?}, then {more:?}");
            overlaps += more.len();
            trial.answer([more, pending].concat(), |pool| hidden.reacts(pool));
        }
        assert_eq!(trial.edges(), hidden.edges_up_to(3), "seed {seed}");
    }
    assert!(overlaps > 0);
}

#[test]
fn a_raised_cancel_halts_a_plan_and_spoils_no_later_one() {
    let (hidden, cancel) = (families::uniform(&mut rng(0), 14, &[1, 2, 3]), Cancel::default());
    cancel.raise();
    for batch in [1, 8] {
        let (mut trial, mut guided) = (Trial::new(Rules::new(14, 3), batch), Guided::new(0));
        while !checked_round(&mut trial, &mut guided, |pool| hidden.reacts(pool)).is_empty() {
            let halt = guided.propose(&Request { budget_after: Some(9), ..request(&trial, &[], &cancel) });
            assert_eq!(halt.err(), Some(Halt::Cancelled));
        }
        assert_eq!(trial.edges(), hidden.edges_up_to(3));
    }
}

#[test]
fn the_seed_fixes_the_queries() {
    let hidden = families::uniform(&mut rng(0), 16, &[2, 2, 3]);
    for batch in [1, 8] {
        let [first, again, other] = [7, 7, 8].map(|seed| solve(&hidden, Rules::new(16, 3), batch, seed));
        assert_eq!(first, again);
        assert_ne!(first, other);
    }
}

#[test]
fn a_fresh_planner_can_take_over_before_every_query() {
    for seed in 0..SEEDS {
        let hidden = target(seed);
        let mut trial = Trial::new(Rules::new(hidden.items, 3), 1);
        while !checked_round(&mut trial, &mut Guided::new(seed), |pool| hidden.reacts(pool)).is_empty() {}
        assert_eq!(trial.edges(), hidden.edges_up_to(3), "seed {seed}");
    }
}

#[test]
fn under_noise_it_ends_with_the_right_edges() {
    const STALLED: usize = 600;
    for (seed, (false_positive, false_negative), batch) in
        iproduct!(0..2, [(0.05, 0.05), (0.0, 0.1), (0.1, 0.0)], [1, 16])
    {
        let mut rng = rng(seed);
        let hidden = families::uniform(&mut rng, 12, &[1, 2, 2]);
        let noise = Noise { false_positive, false_negative, confidence: 0.9999 };
        let rules = Rules { noise: Some(noise), cap: 12 - 6 * seed as usize, ..Rules::new(12, 2) };
        let (mut trial, mut guided) = (Trial::new(rules.clone(), batch), Guided::new(seed));
        trial
            .run(&mut guided, {
                let (hidden, mut experiments) = (&hidden, 0);
                move |pool| {
                    experiments += 1;
                    assert!(rules.allows(pool) && experiments < STALLED, "seed {seed}, {batch} a round, {noise:?}");
                    if hidden.reacts(pool) { !rng.random_bool(false_negative) } else { rng.random_bool(false_positive) }
                }
            })
            .unwrap();
        assert_eq!(trial.edges(), hidden.edges_up_to(2), "seed {seed}, {batch} a round, {noise:?}");
    }
}

#[test]
fn heavy_noise_costs_a_few_times_the_experiments_and_few_rounds_more() {
    let noise = Noise { false_positive: 0.1, false_negative: 0.1, confidence: 0.99 };
    for (seed, batch) in iproduct!(0..3, [1, 48]) {
        let mut rng = rng(seed);
        let hidden = families::uniform(&mut rng, 32, &[2; 4]);
        let exact = solve(&hidden, Rules::new(32, 2), 1, seed).len();
        let mut trial = Trial::new(Rules { noise: Some(noise), ..Rules::new(32, 2) }, batch);
        let cost = trial.run(&mut Guided::new(seed), |pool| hidden.reacts(pool) != rng.random_bool(0.1)).unwrap();
        assert!(cost.rounds <= 3 + 6 * exact / batch, "seed {seed}: {cost:?} against {exact}");
    }
}

#[test]
fn under_a_cap_wells_are_full_and_share_few_sets_even_when_those_are_too_many_to_list() {
    let (items, cap, wells) = (1000, 20, 200);
    let mut trial = Trial::new(Rules { cap, ..Rules::new(items, 2) }, wells);
    let pools = trial.plan(&mut Guided::new(0)).unwrap();
    let pairs = pools.iter().flat_map(|pool| pool.iter().combinations(2)).unique().count();
    // Random wells would repeat one pair in 27.
    assert!(pairs * 100 >= 99 * wells * cap * (cap - 1) / 2, "{pairs} pairs");
}

#[test]
fn under_noise_edges_beyond_the_depth_do_not_keep_it_from_ending() {
    let noise = Noise { false_positive: 0.05, false_negative: 0.05, confidence: 0.999 };
    for (seed, batch) in iproduct!(0..2, [1, 24]) {
        let mut rng = rng(seed);
        let hidden = families::uniform(&mut rng, 30, &[2, 2, 4, 4, 4]);
        let rules = Rules { noise: Some(noise), ..Rules::new(30, 2) };
        let mut trial = Trial { budget: Some(400), ..Trial::new(rules, batch) };
        let cost = trial.run(&mut Guided::new(seed), |pool| hidden.reacts(pool) != rng.random_bool(0.05)).unwrap();
        assert!(cost.experiments < 400, "seed {seed}, {batch} a round");
        assert_eq!(trial.edges(), hidden.edges_up_to(2), "seed {seed}, {batch} a round");
    }
}

#[test]
fn a_loose_cap_costs_little() {
    for seed in 0..2 {
        let hidden = families::uniform(&mut rng(seed), 1500, &[2; 6]);
        let cost = |cap| {
            let mut trial = Trial::new(Rules { cap, ..Rules::new(1500, 2) }, 1);
            trial.run(&mut Guided::new(seed), |pool| hidden.reacts(pool)).unwrap().experiments
        };
        let (capped, free) = (cost(600), cost(1500));
        assert!(4 * capped <= 5 * free, "seed {seed}: {capped} against {free}");
    }
}
