//! A study whose plan does not end, however fast the machine.

use itertools::Itertools;
use serde_json::{Value, json};

const HOLES: usize = 30;

/// The pigeonhole principle, which takes a search exponentially long to prove.
///
/// An item puts a pigeon in a hole, and two in one hole are forbidden. Each pool that leaves out one pigeon has
/// answered no, so an open set would seat them all. There is none, and an ideal lab is asked nothing else.
pub fn endless_study() -> Value {
    let item = |pigeon: usize, hole: usize| (pigeon * HOLES + hole + 1).to_string();
    let shared = (0..HOLES).cartesian_product((0..=HOLES).array_combinations());
    let without = |absent| {
        let pool = (0..=HOLES).filter(|&pigeon| pigeon != absent).cartesian_product(0..HOLES);
        json!({"items": pool.map(|(pigeon, hole)| item(pigeon, hole)).collect_vec(), "answer": false})
    };
    json!({
        "items": (HOLES + 1) * HOLES,
        "max_edge_size": "any",
        "forbidden": shared.map(|(hole, [one, other])| [item(one, hole), item(other, hole)]).collect_vec(),
        "observations": (0..=HOLES).map(without).collect_vec(),
        "error_rates": {"false_positive": 0, "false_negative": 0},
        "spot_checks": false,
    })
}
