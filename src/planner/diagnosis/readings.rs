//! Readings that fall as pools grow show dilution before any edge is lost to it.

use itertools::Itertools;

use crate::evidence::Answer;
use crate::session::Situation;

/// An edge weakens if, in a pool so many times its size, it keeps at most that share of its signal.
const LARGER: usize = 4;
const KEPT: f64 = 0.6;
/// The last nos, whose median is the baseline, and the last edges that are looked at.
const NEGATIVES: usize = 63;
const EDGES: usize = 32;

/// Whether most edges that have readings both alone and in a large pool are much weaker there.
pub fn fall_with_size(situation: &Situation<'_>) -> bool {
    let (evidence, reading) = (situation.evidence, |answer: &Answer<'_>| situation.query(answer.query).reading);
    let nos = evidence.answers().rev().filter(|answer| !answer.yes).take(NEGATIVES);
    let nos = nos.filter_map(|no| reading(&no)).sorted_by(f64::total_cmp).collect_vec();
    let Some(baseline) = nos.get(nos.len() / 2) else { return false };
    let weakens = evidence.edges().iter().rev().take(EDGES).filter_map(|edge| {
        let yeses = evidence.around(&edge.items).filter(|answer| answer.yes);
        let signals = yeses.filter_map(|yes| Some((yes.pool.len(), (reading(&yes)? - baseline).abs())));
        let ((least, alone), (most, diluted)) = signals.minmax_by_key(|&(size, _)| size).into_option()?;
        (most >= LARGER * least).then_some(diluted <= KEPT * alone)
    });
    let (weak, all) = weakens.fold((0, 0), |(weak, all), weakens| (weak + usize::from(weakens), all + 1));
    2 * weak > all
}
