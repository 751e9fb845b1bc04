use hyperprobe::evidence::{
    Assurance, Evidence, Noise, Observation, OpenSets, Proof, QueryId, Reach, Rules, Sides, Standard, Verdict,
};
use hyperprobe::lattice::ItemSet;
use hyperprobe::lattice::search::Work;
use itertools::{Itertools, iproduct};
use rand::seq::SliceRandom;

use crate::history::{History, Lab, NOISE};
use crate::reference::{maximal, random_target, rng, sets_where};

const SEEDS: u64 = 300;

fn listed(evidence: &Evidence) -> Vec<ItemSet> {
    evidence.edges().iter().map(|edge| edge.items.clone()).sorted().collect()
}

fn unexplained(evidence: &Evidence) -> Vec<QueryId> {
    evidence.unexplained().map(|answer| answer.query).sorted().collect()
}

fn record(evidence: &mut Evidence, pools: impl IntoIterator<Item = ItemSet>, yes: bool) {
    let queries = evidence.len() as QueryId + 1..;
    evidence.record(queries.zip(pools).map(|(query, pool)| Observation { query, pool, yes }));
}

fn every_set(history: &History) -> Vec<ItemSet> {
    sets_where(history.rules.items, |_| true)
}

#[test]
fn after_every_answer_the_edges_are_those_that_the_answers_prove() {
    for (lab, seed) in iproduct!(Lab::EXACT, 0..SEEDS) {
        let history = History::new(lab, seed);
        let mut so_far = History { answers: Vec::new(), ..history.clone() };
        let mut evidence = so_far.evidence();
        for answer in history.answers {
            so_far.answers.push(answer.clone());
            evidence.record([answer]);
            assert_eq!(listed(&evidence), so_far.edges(), "{lab:?} {seed}");
        }
    }
}

#[test]
fn an_edge_cites_answers_that_prove_it() {
    for lab in Lab::all() {
        let mut edges = 0;
        for seed in 0..SEEDS {
            let history = History::new(lab, seed);
            let evidence = history.evidence();
            assert!(lab == Lab::Noisy || evidence.edges().is_sorted_by_key(|edge| edge.confirmed_at), "{lab:?} {seed}");
            for edge in evidence.edges() {
                let (yes, no) = (history.query(edge.yes), edge.no.iter().map(|&no| history.query(no)).collect_vec());
                assert!(yes.yes && yes.pool == edge.items && no.iter().all(|no| !no.yes), "{lab:?} {seed}");
                for rest in edge.items.iter().map(|item| edge.items.without(item)) {
                    assert!(no.iter().any(|no| history.settles(no, &rest)), "{lab:?} {seed}");
                }
                let last = edge.no.iter().copied().fold(edge.yes, QueryId::max);
                assert_eq!(evidence.answer(edge.confirmed_at).query, last);
                let Assurance { checked, probability, .. } = evidence.assurance(edge);
                assert_eq!(probability.is_some(), lab == Lab::Noisy);
                assert!(!checked || probability.is_none_or(|chance| chance >= NOISE.confidence), "{seed}: {edge:?}");
                edges += 1;
            }
        }
        assert!(edges > 50, "{lab:?} proved only {edges} edges");
    }
}

#[test]
fn a_yes_is_unexplained_until_it_holds_an_edge() {
    for (lab, seed) in iproduct!(Lab::all(), 0..SEEDS) {
        let history = History::new(lab, seed);
        let evidence = history.evidence();
        let edges = listed(&evidence);
        let due = history.answers.iter().filter(|it| it.yes && !edges.iter().any(|edge| edge.is_subset(&it.pool)));
        assert_eq!(unexplained(&evidence), due.map(|answer| answer.query).collect_vec(), "{lab:?} {seed}");
    }
}

#[test]
fn each_yes_that_clashes_is_paired_with_the_first_no_around_it() {
    let mut clashes = 0;
    for (lab, seed) in iproduct!(Lab::EXACT, 0..SEEDS) {
        let history = History::new(lab, seed);
        let first = |yes: &Observation| {
            Some((yes.query, history.answers.iter().find(|no| !no.yes && history.settles(no, &yes.pool))?.query))
        };
        let found = history.evidence().contradictions().map(|clash| (clash.yes, clash.no)).collect_vec();
        assert_eq!(found, history.answers.iter().filter(|answer| answer.yes).filter_map(first).collect_vec());
        clashes += found.len();
    }
    assert!(clashes > 50);
}

#[test]
fn a_pool_is_implied_when_the_answers_say_just_one_thing_of_it() {
    for (lab, seed) in iproduct!(Lab::EXACT, 0..SEEDS) {
        let history = History::new(lab, seed);
        let (evidence, edges) = (history.evidence(), history.edges());
        for set in every_set(&history) {
            // A no in which an edge should have shown says nothing of the other sets in it.
            let tells = |no: &Observation| !no.yes && !edges.iter().any(|edge| history.carries_over(edge, &no.pool));
            let settling = || history.answers.iter().filter(|answer| history.settles(answer, &set));
            let (yes, no) = (settling().any(|it| it.yes && history.reacts(&it.pool)), settling().any(tells));
            let barred = edges.iter().any(|edge| edge.is_subset(&set))
                || history.rules.forbidden.sets().any(|ban| set.contains_all(ban));
            assert_eq!((evidence.is_cleared(&set), evidence.is_open(&set)), (no, !no && !barred), "{lab:?} {seed}");
            let implied = evidence.implied(&set);
            assert_eq!(implied.as_ref().map(|implied| implied.0), (yes != no).then_some(yes), "{lab:?} {seed}");
            if let Some((_, queries)) = implied {
                let cited = history.query(queries.into_iter().exactly_one().unwrap());
                assert!(cited.yes == yes && history.settles(cited, &set), "{lab:?} {seed}");
            }
        }
    }
}

#[test]
fn the_grouping_of_answers_changes_nothing_and_nor_does_their_order() {
    for (lab, seed) in iproduct!(Lab::all(), 0..SEEDS) {
        let mut history = History::new(lab, seed);
        let sets = every_set(&history);
        let conclusions = |evidence: &Evidence| {
            let verdicts = sets.iter().map(|set| (evidence.is_open(set), evidence.implied(set).map(|it| it.0)));
            (listed(evidence), unexplained(evidence), evidence.contradictions().count(), verdicts.collect_vec())
        };
        let mut at_once = history.evidence();
        // Other weights and back again, which weighs all answers afresh.
        assert!(at_once.reweigh(history.rules.noise, Standard::FirstLook));
        at_once.reweigh(history.rules.noise, history.rules.standard);
        history.answers.shuffle(&mut rng(seed));
        let mut piecemeal = Evidence::new(history.rules);
        history.answers.chunks(3).for_each(|answers| piecemeal.record(answers.to_vec()));
        assert_eq!(conclusions(&piecemeal), conclusions(&at_once), "{lab:?} {seed}");
    }
}

#[test]
fn a_part_of_an_edge_that_reacts_without_its_maskers_takes_its_place() {
    let mut evidence = Evidence::new(Rules { maskers: [1, 2].into(), ..Rules::new(3, 3) });
    record(&mut evidence, [[0, 1, 2].into()], true);
    record(&mut evidence, [[0, 1], [0, 2], [1, 2]].map(ItemSet::from), false);
    assert_eq!(listed(&evidence), [[0, 1, 2].into()]);
    record(&mut evidence, [[0].into()], true);
    record(&mut evidence, [ItemSet::new()], false);
    assert_eq!(listed(&evidence), [[0].into()]);
}

#[test]
fn under_noise_an_edge_is_listed_at_once_and_needs_more_yeses_the_more_inert_sets_were_tried() {
    let noise = Noise { false_positive: 0.02, false_negative: 0.02, confidence: 0.99 };
    let mut evidence = Evidence::new(Rules { noise: Some(noise), ..Rules::new(3002, 1) });
    let is_checked = |evidence: &Evidence| evidence.assurance(&evidence.edges()[0]).checked;
    record(&mut evidence, vec![ItemSet::new(); 5], false);
    record(&mut evidence, [[0].into()], true);
    assert!(!is_checked(&evidence));
    record(&mut evidence, [[0].into()], true);
    assert!(is_checked(&evidence));
    // Among 3,000 inert sets, some would give three false yeses in a row about once in 40 screens.
    record(&mut evidence, (2..3002).map(|item| [item].into()), false);
    record(&mut evidence, [[0].into()], true);
    assert!(!is_checked(&evidence));
    record(&mut evidence, [[0].into()], true);
    assert!(is_checked(&evidence));
}

#[test]
fn any_inert_pool_could_have_been_taken_for_an_edge_that_is_not_sought() {
    let noise = Noise { false_positive: 0.02, false_negative: 0.02, confidence: 0.99 };
    let sided = Rules { sides: Sides::new(vec![[0, 1].into()]), ..Rules::new(200, 2) };
    for rules in [Rules::new(200, 1), sided] {
        let (mut evidence, edge) = (Evidence::new(Rules { noise: Some(noise), ..rules }), ItemSet::from([0, 1]));
        record(&mut evidence, (2..100).flat_map(|item| [[0, item, 100].into(), [1, item, 101].into()]), false);
        // Among 200 inert pools, one gives two false yeses in a row about once in 13 screens.
        record(&mut evidence, [edge.clone(), edge.clone()], true);
        assert!(!evidence.assurance(&evidence.edges()[0]).checked);
        record(&mut evidence, [edge], true);
        assert!(evidence.assurance(&evidence.edges()[0]).checked);
    }
}

#[test]
fn under_noise_the_unseen_sets_are_those_in_no_no_pool_whatever_reacted() {
    for seed in 0..SEEDS {
        let history = History::new(Lab::Noisy, seed);
        let (evidence, depth) = (history.evidence(), history.rules.depth);
        let mut search = OpenSets::new(&evidence, depth, Reach::All).unseen();
        let found = std::iter::from_fn(|| search.next(&mut Work::unlimited()).unwrap()).sorted().collect_vec();
        let is_unseen = |set: &ItemSet| set.len() <= depth && evidence.is_open(set) && evidence.against(set).is_empty();
        assert_eq!(found, every_set(&history).into_iter().filter(is_unseen).sorted().collect_vec(), "{seed}");
    }
}

#[test]
fn a_no_beyond_the_reach_clears_nothing() {
    let mut evidence = Evidence::new(Rules { reach: 3, ..Rules::new(6, 2) });
    record(&mut evidence, [[0, 1, 2].into(), [2, 3, 4, 5].into()], false);
    assert!(evidence.is_cleared(&[0, 2].into()) && evidence.is_open(&[3].into()));
    assert_eq!(evidence.largest_no(), 3);
}

#[test]
fn the_two_borders_prove_a_hypergraph_and_no_answer_can_be_spared() {
    for seed in 0..100 {
        let hidden = random_target(&mut rng(seed), 7, 3, 4);
        let borders = [hidden.edges.clone(), maximal(&sets_where(7, |set| !hidden.reacts(set)))].concat();
        for spared in (0..borders.len()).map(Some).chain([None]) {
            let mut evidence = Evidence::new(Rules::new(7, 7));
            let pools = borders.iter().enumerate().filter(|&(at, _)| Some(at) != spared).map(|(_, pool)| pool.clone());
            evidence.record((1..).zip(pools).map(|(query, pool)| Observation {
                query,
                yes: hidden.reacts(&pool),
                pool,
            }));
            let verdict = Proof::default().advance(&evidence, &mut Work::unlimited());
            assert_eq!(verdict == Ok(Verdict::Complete), spared.is_none(), "{seed}");
            assert!(spared.is_some() || listed(&evidence) == hidden.edges_up_to(7), "{seed}");
        }
    }
}

#[test]
fn under_noise_a_set_is_cleared_by_its_likelihood_ratio() {
    let (p, q) = (NOISE.false_positive, NOISE.false_negative);
    for seed in 0..SEEDS {
        let history = History::new(Lab::Noisy, seed);
        let evidence = history.evidence();
        assert_eq!(evidence.contradictions().count(), 0);
        // A pool that reacts anyway says nothing of the sets inside it.
        let reacts_anyway = |pool| evidence.edges().iter().any(|edge| edge.items.is_subset(pool));
        let telling = history.answers.iter().filter(|answer| !reacts_anyway(&answer.pool)).collect_vec();
        let bar = evidence.bounds().unwrap().clear;
        assert!(evidence.bounds().unwrap().nos_to_clear(0) >= 2);
        for set in every_set(&history) {
            let around = telling.iter().filter(|answer| set.is_subset(&answer.pool));
            let odds = |p: f64| -> f64 {
                around.clone().map(|answer| if answer.yes { p / (1.0 - q) } else { (1.0 - p) / q }).product()
            };
            let against = f64::max(0.98 * odds(p), 0.02 * odds((p + 1.0 - q) / 2.0));
            assert_eq!(evidence.is_cleared(&set), against.ln() >= bar, "{seed}: {set:?}");
        }
    }
}
