//! Bounds on the number of experiments. They are floats because they outgrow every integer type.

/// The fewest pools of at most `cap` items that between them hold every set of `depth` items (Schönheim's bound):
/// what it costs to show that nothing reacts.
pub fn covering(items: usize, depth: usize, cap: usize) -> f64 {
    let cap = cap.min(items);
    (0..depth.min(cap)).rev().fold(1.0, |pools: f64, i| (pools * (items - i) as f64 / (cap - i) as f64).ceil())
}
