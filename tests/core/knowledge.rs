//! What a lab knows beforehand changes the cost, and never the result.

use hyperprobe::evidence::{Rules, Sides};
use hyperprobe::lattice::{Item, ItemSet};
use hyperprobe::simulation::{Hidden, Trial, families};
use hyperprobe::strategy::Knowledge;
use hyperprobe::strategy::guided::Guided;
use hyperprobe::strategy::hint::{Hint, Members};
use itertools::{Itertools, iproduct};
use rand::RngExt;
use rand_chacha::ChaCha8Rng;

use crate::reference::{checked_run, random_pool, random_target, rng};

fn members(sets: &[ItemSet]) -> Vec<Members> {
    sets.iter().filter(|set| !set.is_empty()).unique().map(|set| set.iter().collect()).collect()
}

fn scored(items: usize, sets: &[ItemSet], mut score: impl FnMut() -> f64) -> Hint {
    Hint::scores(items, members(sets).into_iter().map(|set| (set, score())).collect())
}

fn hinted(hints: impl IntoIterator<Item = Hint>) -> Knowledge {
    Knowledge { hints: hints.into_iter().collect(), ..Knowledge::default() }
}

/// The experiments to the right result.
#[track_caller]
fn cost(hidden: &Hidden, rules: Rules, batch: usize, knowledge: Knowledge) -> usize {
    let mut due = hidden.edges_up_to(rules.depth);
    due.retain(|edge| rules.sides.seeks(edge));
    let mut trial = Trial::new(rules.clone(), batch);
    let pools = checked_run(&mut trial, &mut Guided::knowing(0, knowledge), |pool| hidden.reacts(pool));
    assert_eq!(trial.edges().into_iter().filter(|edge| rules.sides.seeks(edge)).collect_vec(), due);
    pools.len()
}

/// Hints of every kind that have nothing to do with `hidden`, or that say the opposite.
fn nonsense(hidden: &Hidden, rng: &mut ChaCha8Rng) -> Knowledge {
    let items = hidden.items;
    let sets = (0..rng.random_range(0..30)).map(|_| random_pool(rng, items)).collect_vec();
    let numbers = (0..items).map(|_| rng.random_bool(0.8).then(|| rng.random_range(-1e300..1e300))).collect_vec();
    let hints = [
        Hint::labels((0..items).map(|_| rng.random_bool(0.8).then(|| rng.random_range(0..3)))),
        Hint::numbers(&numbers),
        scored(items, &sets, || rng.random()),
        Hint::study(items, members(&random_target(rng, items, 3, 5).edges), hidden.edges.clone()),
    ];
    Knowledge { expected_edges: [(rng.random_range(1..=3), rng.random_range(0..20))].into(), ..hinted(hints) }
}

#[test]
fn no_hint_or_guess_however_wrong_changes_a_result() {
    for (seed, batch) in iproduct!(0..24, [1, 12]) {
        let mut rng = rng(seed);
        let items = rng.random_range(6..16);
        let hidden = random_target(&mut rng, items, 3, 5);
        let rules = Rules { cap: rng.random_range(3..=items), ..Rules::new(items, 3) };
        cost(&hidden, rules, batch, nonsense(&hidden, &mut rng));
    }
}

#[test]
fn good_scores_save_much_among_too_many_sets_to_list_and_useless_ones_cost_little() {
    let (mut rng, items) = (rng(0), 2000);
    let hidden = families::uniform(&mut rng, items, &[2; 8]);
    let others = families::uniform(&mut rng, items, &[2; 100]).edges;
    let cost = |knowledge| cost(&hidden, Rules::new(items, 2), 1, knowledge);
    let plain = cost(Knowledge::default());
    let good = cost(hinted([scored(items, &[&others[..], &hidden.edges].concat(), || 1.0)]));
    let useless = cost(hinted([scored(items, &others, || 1.0)]));
    assert!(3 * good < 2 * plain && 10 * useless < 11 * plain, "{good} and {useless} against {plain}");
}

#[test]
fn the_first_plate_keeps_clear_of_the_edges_of_an_earlier_study() {
    let hidden = families::uniform(&mut rng(0), 100, &[2; 80]);
    let mut guided = Guided::knowing(0, hinted([Hint::study(100, members(&hidden.edges), [])]));
    let wells = Trial::new(Rules::new(100, 2), 96).plan(&mut guided).unwrap();
    let (reacting, quiet): (Vec<_>, Vec<_>) =
        wells.iter().filter(|well| well.len() > 2).partition(|well| hidden.reacts(well));
    assert!(reacting.len() < quiet.len(), "{} of the pools react, and {} do not", reacting.len(), quiet.len());
}

#[test]
fn it_learns_that_low_scores_are_the_good_ones() {
    let (mut rng, items) = (rng(1), 40);
    let hidden = families::uniform(&mut rng, items, &[2; 30]);
    let score = |pair: Members| {
        let bonus = f64::from(hidden.reacts(&pair[..].into()));
        (pair, rng.random::<f64>() - bonus)
    };
    let reversed = Hint::scores(items, (0..items as Item).combinations(2).map(Members::from).map(score).collect());
    assert!(reversed.auc(items, &hidden.edges.iter().collect_vec()).unwrap() < 0.05);
    let [helped, plain] =
        [hinted([reversed]), hinted([])].map(|knowledge| cost(&hidden, Rules::new(items, 2), 1, knowledge));
    assert!(4 * helped < 3 * plain, "{helped} against {plain}");
}

#[test]
fn labels_are_judged_by_the_other_edges_that_share_them() {
    let acids_with_bases = iproduct!(0..4, 4..8).map(|(acid, base)| ItemSet::from([acid, base])).collect_vec();
    let edges = acids_with_bases.iter().collect_vec();
    assert!(Hint::labels((0..40).map(|item| Some(item / 4))).auc(40, &edges).unwrap() > 0.95);
    let alone = Hint::labels((0..40).map(|item| Some(item / 4))).auc(40, &edges[..1]).unwrap();
    assert!((alone - 0.5).abs() < 0.02, "{alone}");
    assert_eq!(Hint::labels([Some(1), Some(1)]).auc(2, &[]), None);
}

#[test]
fn hits_that_a_user_brings_make_the_search_cheaper() {
    for batch in [1, 48] {
        let (mut helped, mut plain) = (0, 0);
        for seed in 0..6 {
            let hidden = families::uniform(&mut rng(seed), 60, &[2; 12]);
            let mut trial = Trial::new(Rules::new(60, 2), batch);
            trial.answer(hidden.edges[..8].to_vec(), |_| true);
            let knowledge = Knowledge { observations: (1..=8).collect(), ..Knowledge::default() };
            helped += checked_run(&mut trial, &mut Guided::knowing(0, knowledge), |pool| hidden.reacts(pool)).len();
            plain += cost(&hidden, Rules::new(60, 2), batch, Knowledge::default());
        }
        assert!(5 * helped < 4 * plain, "{helped} against {plain}, {batch} a round");
    }
}

#[test]
fn sides_save_wells_under_a_cap_and_edges_within_a_side_only_get_in_the_way() {
    let sides = Sides::new(vec![(0..6).collect(), (6..60).collect()]);
    let across = vec![[0, 10].into(), [3, 20].into(), [3, 41].into()];
    let capped = Rules { cap: 6, ..Rules::new(60, 2) };
    let hidden = Hidden { items: 60, edges: across.clone() };
    let plain = cost(&hidden, capped.clone(), 1, Knowledge::default());
    let sided = cost(&hidden, Rules { sides: sides.clone(), ..capped }, 1, Knowledge::default());
    assert!(2 * sided < plain, "{sided} against {plain}");

    let within = (0..6).map(|at| ItemSet::from([11 + at, 50 + at])).chain([[1, 2].into()]);
    let hidden = Hidden { items: 60, edges: across.into_iter().chain(within).collect() };
    for batch in [1, 16] {
        let plain = cost(&hidden, Rules::new(60, 2), batch, Knowledge::default());
        let sided = cost(&hidden, Rules { sides: sides.clone(), ..Rules::new(60, 2) }, batch, Knowledge::default());
        assert!(2 * sided < 3 * plain, "{sided} against {plain}, {batch} a round");
    }
}
