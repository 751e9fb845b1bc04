//! The suggested threshold, on simulated plates. `-- --nocapture` prints the rates.

use hyperprobe::formats::results::{Direction, Sample, Suggestion, Threshold};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use rand_distr::{Distribution, Normal};

const PLATES: usize = 2000;
const NEGATIVE: (f64, f64) = (0.11, 0.03);
const HIT: (f64, f64) = (1.1, 0.25);

fn wells(count: usize, (mean, spread): (f64, f64), random: &mut ChaCha8Rng) -> Vec<f64> {
    let values = Normal::new(mean, spread).unwrap().sample_iter(random);
    values.take(count).map(|value| (value * 1e3).round() / 1e3).collect()
}

fn suggest(groups: &[&[f64]], yes: Direction) -> Suggestion {
    Sample { queries: groups.concat(), ..Sample::default() }.suggest(yes).unwrap()
}

#[test]
fn a_hit_is_seldom_lost_whatever_the_share_of_hits_or_the_outliers() {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    for (count, outliers) in
        [(1, &[][..]), (3, &[40.0]), (10, &[]), (24, &[40.0, -3.0]), (48, &[]), (70, &[]), (85, &[])]
    {
        let (mut lost, mut unclear, mut false_yes, mut again) = (0, 0, 0, 0);
        for _ in 0..PLATES {
            let (hits, negatives) = (wells(count, HIT, &mut random), wells(96 - count, NEGATIVE, &mut random));
            let Suggestion { value, yes, clear, .. } = suggest(&[&hits, &negatives, outliers], Direction::Above);
            let threshold = Threshold::among(value, yes, &[&hits, &negatives, outliers].concat(), false);
            lost += usize::from(hits.iter().any(|&hit| hit <= value && !threshold.is_near(hit)));
            unclear += usize::from(!clear);
            false_yes += negatives.iter().filter(|&&negative| clear && negative > value).count();
            again += negatives.iter().filter(|&&negative| threshold.is_near(negative)).count();
        }
        println!(
            "{count} hits, {PLATES} plates: {lost} lose one, {unclear} unclear, {false_yes} false yes, {again} retests"
        );
        assert!(100 * lost < PLATES && 100 * unclear < PLATES && 10 * false_yes < PLATES && again < 2 * PLATES);
    }
}

#[test]
fn a_plate_without_hits_has_no_clear_signal() {
    let mut random = ChaCha8Rng::seed_from_u64(2);
    for count in [8, 24, 96, 384] {
        let (mut clear, mut yeses) = (0, 0);
        for _ in 0..PLATES / 4 {
            let negatives = wells(count, NEGATIVE, &mut random);
            let suggestion = suggest(&[&negatives], Direction::Above);
            clear += usize::from(suggestion.clear);
            yeses += negatives.iter().filter(|&&negative| suggestion.clear && negative > suggestion.value).count();
        }
        println!("{count} negatives, {} plates: {clear} clear, with {yeses} yeses", PLATES / 4);
        assert!(20 * clear < PLATES / 4 && 10 * yeses < PLATES / 4);
    }
}

#[test]
fn a_yes_may_be_a_loss_of_signal() {
    let mut random = ChaCha8Rng::seed_from_u64(3);
    for spread in [0.05, 0.15] {
        let (dead, alive) = (wells(20, NEGATIVE, &mut random), wells(76, (1.1, spread), &mut random));
        let Suggestion { value, clear, .. } = suggest(&[&dead, &alive], Direction::Below);
        assert!(clear && dead.iter().all(|&well| well < value) && alive.iter().all(|&well| well > value));
    }
}

#[test]
fn wide_negatives_do_not_reach_into_tight_hits() {
    let mut random = ChaCha8Rng::seed_from_u64(5);
    for count in [5, 30] {
        let mut lost = 0;
        for _ in 0..PLATES / 4 {
            let (dead, alive) = (wells(count, NEGATIVE, &mut random), wells(96 - count, HIT, &mut random));
            let Suggestion { value, yes, clear, .. } = suggest(&[&dead, &alive], Direction::Below);
            let threshold = Threshold::among(value, yes, &[&dead[..], &alive].concat(), false);
            lost += usize::from(clear && dead.iter().any(|&well| well >= value && !threshold.is_near(well)));
        }
        println!("{count} wells without signal, {} plates: {lost} lose one", PLATES / 4);
        assert!(100 * lost < PLATES / 4);
    }
}

#[test]
fn controls_tell_the_side_and_whether_a_flat_plate_is_all_yes_or_all_no() {
    let mut random = ChaCha8Rng::seed_from_u64(4);
    for (level, is_yes) in [(NEGATIVE, false), ((1.1, 0.1), true)] {
        let queries = wells(40, level, &mut random);
        let sample = Sample { queries, blanks: vec![0.1], positives: vec![1.2], ..Sample::default() };
        let Suggestion { value, clear, .. } = sample.suggest(sample.direction().unwrap()).unwrap();
        assert!(clear && sample.queries.iter().all(|&well| (well > value) == is_yes));
    }
    let unfilled = [0.0; 3];
    assert!(!suggest(&[&unfilled, &wells(90, (0.11, 0.01), &mut random)], Direction::Above).clear);
}
