//! What a strategy believes of the search that is left, and how far that can be trusted.

use crate::lattice::ItemSet;

/// The truth against the estimate, at least and at most. Between them they held it more than nine times in ten
/// over whole runs on real hypergraphs, whose edges cluster in ways that no sample of them shows.
const EDGES: [f64; 2] = [0.25, 5.0];
const EXPERIMENTS: [f64; 2] = [0.18, 2.0];
const EXPERIMENTS_ON_PLATES: [f64; 2] = [0.3, 4.0];
const SMALLEST_PLATE: usize = 32;
/// Added before scaling and taken off after, so that a small estimate has a range too.
const SPARE_EDGES: f64 = 2.0;
const SPARE_EXPERIMENTS: f64 = 10.0;
/// The last rounds are seldom full.
const SPARE_ROUNDS: f64 = 2.0;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Outlook {
    /// The likeliest unconfirmed edges with their chances, likeliest first.
    pub suspects: Vec<(ItemSet, f64)>,
    /// The expected number of edges within the depth that are not yet confirmed.
    pub edges_left: f64,
    /// A rough estimate of the experiments still needed.
    pub experiments_left: f64,
    /// About how many sets could still be edges.
    pub open_sets: f64,
    /// Whether the estimates rest on the answers more than on a first guess.
    pub is_informed: bool,
}

/// What is left, at least and at most.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ranges {
    pub edges: [f64; 2],
    pub experiments: [f64; 2],
    pub rounds: [f64; 2],
}

impl Outlook {
    /// For rounds of `batch`. `None` while that is not known yet.
    pub fn ranges(&self, batch: usize) -> Option<Ranges> {
        let around = |estimate: f64, spare: f64, [low, high]: [f64; 2]| {
            [((estimate + spare) * low - spare).max(0.0).floor(), ((estimate + spare) * high - spare).ceil()]
        };
        let factors = if batch >= SMALLEST_PLATE { EXPERIMENTS_ON_PLATES } else { EXPERIMENTS };
        let experiments = around(self.experiments_left, SPARE_EXPERIMENTS, factors).map(|count| count.max(1.0));
        let [fewest, most] = experiments.map(|count| (count / batch as f64).ceil());
        self.is_informed.then_some(Ranges {
            edges: around(self.edges_left, SPARE_EDGES, EDGES).map(|count| count.min(self.open_sets.ceil())),
            experiments,
            rounds: [fewest, most + if batch > 1 { SPARE_ROUNDS } else { 0.0 }],
        })
    }

    /// The suspects with at least this chance.
    pub fn suspects_from(&self, least: f64) -> impl Iterator<Item = ItemSet> {
        self.suspects.iter().filter(move |(_, chance)| *chance >= least).map(|(set, _)| set.clone())
    }
}
