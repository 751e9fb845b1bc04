//! Designs for labs that have one round, or two.

use std::collections::BTreeMap;

use hyperprobe::evidence::{Noise, Rules};
use hyperprobe::lattice::ItemSet;
use hyperprobe::lattice::search::Cancel;
use hyperprobe::simulation::{Hidden, Trial, families};
use hyperprobe::strategy::Knowledge;
use hyperprobe::strategy::bounds::one_round;
use hyperprobe::strategy::guided::{self, Guided};
use itertools::Itertools;
use rand::RngExt;

use crate::reference::{checked_run, rng};

fn expecting(size: usize, count: usize) -> Knowledge {
    Knowledge { expected_edges: BTreeMap::from([(size, count)]), ..Knowledge::default() }
}

fn design(rules: Rules, wells: usize, knowledge: Knowledge) -> Vec<ItemSet> {
    Trial { budget: Some(wells), ..Trial::new(rules, wells) }.plan(&mut Guided::knowing(0, knowledge)).unwrap()
}

#[test]
fn every_sample_gets_wells_of_its_own() {
    for (wells, knowledge) in [(8, expecting(1, 1)), (20, Knowledge::default())] {
        let pools = design(Rules::new(100, 1), wells, knowledge);
        let codes = (0..100).map(|item| pools.iter().positions(|pool| pool.contains(item)).collect_vec()).collect_vec();
        assert!(codes.iter().all_unique() && codes.iter().all(|code| !code.is_empty()), "{wells} wells");
    }
}

#[test]
fn a_design_keeps_to_the_cap_and_the_bans_and_spreads_the_items_evenly() {
    let forbidden = families::uniform(&mut rng(0), 120, &[2; 30]).edges.into_iter().collect();
    let rules = Rules { cap: 12, forbidden, ..Rules::new(120, 1) };
    let pools = design(rules.clone(), 40, expecting(1, 2));
    assert!(pools.len() == 40 && pools.iter().all(|pool| rules.allows(pool)));
    let wells = (0..120).map(|item| pools.iter().filter(|pool| pool.contains(item)).count());
    assert!(wells.clone().all(|wells| wells <= 5) && wells.filter(|&wells| wells == 4).count() >= 115);
}

#[test]
fn the_forecast_number_of_wells_identifies_the_edges() {
    let noise = Noise { false_positive: 0.03, false_negative: 0.03, confidence: 0.99 };
    for (items, size, count, noise) in [(200, 1, 3, None), (50, 2, 3, None), (200, 1, 2, Some(noise))] {
        let (rules, knowledge) = (Rules { noise, ..Rules::new(items, size) }, expecting(size, count));
        let wells = one_round::wells(&rules, &knowledge.expected_edges).ceil() as usize;
        let pools = design(rules.clone(), wells, knowledge.clone());
        let is_identified = |&seed: &u64| {
            let mut rng = rng(seed);
            let hidden = families::uniform(&mut rng, items, &vec![size; count]);
            let mut trial = Trial::new(rules.clone(), wells);
            trial.answer(pools.clone(), |pool| hidden.reacts(pool) != (noise.is_some() && rng.random_bool(0.03)));
            let outlook = guided::outlook(&trial.evidence, seed, knowledge.clone(), &Cancel::default()).unwrap();
            let likely = outlook.suspects.into_iter().filter(|(_, chance)| *chance > 0.5).map(|(set, _)| set);
            likely.sorted().eq(hidden.edges_up_to(size))
        };
        let identified = (0..30).filter(is_identified).count();
        assert!(identified >= 27 && wells < 80, "{identified} of 30 with {wells} wells for {count} of {size}");
    }
}

#[test]
fn a_second_round_proves_what_the_first_identified() {
    for seed in 0..5 {
        let hidden = families::uniform(&mut rng(seed), 200, &[1; 3]);
        let mut trial = Trial { budget: Some(64), ..Trial::new(Rules::new(200, 1), 32) };
        checked_run(&mut trial, &mut Guided::knowing(seed, expecting(1, 3)), |pool| hidden.reacts(pool));
        assert_eq!((trial.edges(), trial.cost.rounds), (hidden.edges_up_to(1), 2));
    }
}

#[test]
fn sets_that_all_fit_the_round_are_tested_on_their_own() {
    let hidden = Hidden { items: 5, edges: vec![[1, 3].into(), [4].into()] };
    let mut trial = Trial { budget: Some(16), ..Trial::new(Rules::new(5, 2), 16) };
    checked_run(&mut trial, &mut Guided::new(0), |pool| hidden.reacts(pool));
    assert_eq!((trial.edges(), trial.cost.rounds), (hidden.edges_up_to(2), 1));
}
