//! What the open sets are worth to the planner.

use crate::strategy::guided::belief::Posterior;
use crate::strategy::guided::effort::is_capped;
use crate::strategy::guided::prior::Candidate;
use crate::strategy::guided::tuning::value::*;

impl Posterior<'_> {
    /// All open sets, the `drawn` ones too, with the worth of settling each.
    ///
    /// A set is worth more the fewer of its size are open, so that the few small ones, which confirm edges, are not
    /// drowned by the many large ones. While edges remain, the likeliest sets are worth most: an edge found next to
    /// known ones is cheap, and makes others predictable. Under a cap, covering evenly matters more.
    pub fn valued<'b>(&'b self, drawn: &'b [Candidate]) -> Vec<(&'b Candidate, f64)> {
        let sets = || self.inside.iter().chain(&self.outside).chain(drawn);
        // An item in many edges fits in few pools, so its sets are the hard ones to cover.
        let crowding = |item| (1.0 + self.evidence.barriers().column(item).len() as f64).sqrt();
        let crowding: Vec<f64> = (0..self.evidence.rules().items as u32).map(crowding).collect();
        let hardness =
            |set: &Candidate| set.members.iter().fold(set.copies, |hardness, &item| hardness * crowding[item as usize]);
        let mut counts = vec![1.0f64; self.sizes() + 1];
        sets().for_each(|set| counts[set.members.len()] += hardness(set));
        let each: Vec<f64> = counts.into_iter().map(|count| SCALE * count.powf(-EVENNESS)).collect();
        let cover = |set: &Candidate| hardness(set) * each[set.members.len()];
        let promise = |set: &Candidate| set.mass() * set.chance();
        let (mut covers, mut promises, mut edges) = (0.0, f64::MIN_POSITIVE, 0.0);
        for set in sets().filter(|set| self.is_small(set)) {
            covers += cover(set);
            promises += promise(set);
            edges += set.copies * set.chance();
        }
        let eagerness = if is_capped(self.evidence) { 0.0 } else { (EAGERNESS * edges).min(MOST_EAGERNESS) };
        let value = |set: &Candidate| cover(set) + eagerness * covers * (promise(set) / promises);
        sets().map(|set| (set, if self.is_small(set) { value(set) } else { 0.0 })).collect()
    }
}
