//! The five algorithms: what each needs, how it sweeps, and the most that it asks.

use std::fmt;

use super::cover_free::{CoverFree, Shape};
use super::find_term::find_term_bound;
use super::hypothesis::Hypothesis;
use super::sweep::{self, MOST_ROWS, Sweep};
use crate::lattice::choose;
use crate::lattice::search::Cancel;

/// The default of [`Parameters::delta`].
pub const DEFAULT_DELTA: f64 = 0.01;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Algorithm {
    /// Exhaustive search.
    I,
    /// A deterministic cover-free family.
    II,
    /// A random one.
    III,
    /// The split on frequent variables, with deterministic families and d = r.
    IV,
    /// The same with random families and d = 1.
    V,
}

/// What the algorithms are told of the target.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Parameters {
    /// The number of items.
    pub n: usize,
    /// `max_edge_size`; at least 1.
    pub r: usize,
    /// `max_edges`.
    pub s: Option<usize>,
    /// The chance that a random family may miss an edge.
    pub delta: f64,
}

/// Why an algorithm cannot run. The text names the setting.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Refusal {
    #[error("max_edges: this strategy needs it; `guided`, `algorithm_1` and `algorithm_2` do not")]
    NeedsMaxEdges,
    #[error("delta: must lie between 0 and 1, but is {0}")]
    Delta(f64),
    #[error(
        "strategy: `{algorithm}` needs a sweep of about {rows:.1e} pools, and the limit is {MOST_ROWS:e}; \
         use `guided`, which needs no sweep"
    )]
    TooManyRows { algorithm: Algorithm, rows: f64 },
}

/// An algorithm, with parameters that it can honour.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Choice {
    pub algorithm: Algorithm,
    pub(super) parameters: Parameters,
}

impl Algorithm {
    pub const ALL: [Self; 5] = [Self::I, Self::II, Self::III, Self::IV, Self::V];

    /// The most queries, one at a time, for a target of at most `s` terms of at most `r` variables: `s` sweeps with
    /// the families as they are built here, and `s` runs of Find-Term. Infinite without `s`.
    pub fn bound(self, parameters: Parameters) -> f64 {
        let Parameters { n, r, s: Some(s), delta } = parameters else { return f64::INFINITY };
        let (known, terms) = (s.saturating_sub(1), s as f64);
        let width = n.min(r.saturating_mul(known));
        let split = |size: &dyn Fn(Shape) -> f64| {
            let frequent = self.frequent(r, s);
            let most_frequent = width.min(r.saturating_mul(known) / frequent);
            let inner = |rest: usize| size(Shape::new(width, (rest * (frequent - 1)).min(known), rest));
            (0..=r.min(most_frequent)).map(|i| choose(most_frequent, i) * inner(r - i)).sum::<f64>()
        };
        let sweeps = match self {
            Self::I if r == 1 => terms,
            Self::I => ((r as f64).powf(terms) - 1.0) / (r - 1) as f64,
            Self::II => terms * Shape::new(width, known, r).deterministic_bound(),
            // All sweeps share one family, and a row that answered no never needs asking again.
            Self::III => shared_shape(n, r, s, 0).random_size(delta) + terms,
            Self::IV => terms * split(&Shape::deterministic_bound),
            Self::V => terms * split(&|shape| shape.random_size(delta / terms.max(1.0))),
        };
        sweeps + terms * find_term_bound(n, r)
    }

    /// `⌈√(s/d)⌉`: the number of terms that makes a variable frequent.
    fn frequent(self, r: usize, s: usize) -> usize {
        let d = if self == Self::IV { r } else { 1 };
        (s as f64 / d as f64).sqrt().ceil().max(1.0) as usize
    }
}

/// The name of its strategy.
impl fmt::Display for Algorithm {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "algorithm_{}", *self as u8 + 1)
    }
}

/// Algorithm III's `(rs, (s - 1, r))`. Terms larger than `r` can make `h` wider than that.
fn shared_shape(n: usize, r: usize, s: usize, width: usize) -> Shape {
    Shape::new(n.min(r.saturating_mul(s)).max(width), s.saturating_sub(1), r)
}

impl Choice {
    /// Checks `wanted`, or with `None` picks the algorithm with the lowest bound.
    pub fn new(wanted: Option<Algorithm>, parameters: Parameters) -> Result<Self, Refusal> {
        let Parameters { n, r, s, delta } = parameters;
        if !(delta > 0.0 && delta < 1.0) {
            return Err(Refusal::Delta(delta));
        }
        let algorithm = match (wanted, s) {
            (Some(algorithm @ (Algorithm::I | Algorithm::II)), _) => algorithm,
            (_, None) => return Err(Refusal::NeedsMaxEdges),
            // Only this sweep is known before any term is.
            (Some(Algorithm::III), Some(s)) => match shared_shape(n, r, s, 0).random_size(delta) {
                rows if rows > MOST_ROWS => return Err(Refusal::TooManyRows { algorithm: Algorithm::III, rows }),
                _ => Algorithm::III,
            },
            (Some(algorithm), _) => algorithm,
            (None, _) => {
                let usable = Algorithm::ALL.into_iter().filter_map(|one| Self::new(Some(one), parameters).ok());
                let bounds = usable.map(|choice| (choice.algorithm, choice.algorithm.bound(parameters)));
                bounds.min_by(|one, other| one.1.total_cmp(&other.1)).map_or(Algorithm::II, |(lowest, _)| lowest)
            }
        };
        Ok(Self { algorithm, parameters })
    }

    /// Where to look for a term that `h` lacks. `None` if the algorithm relies on `s`, and `h` has that many.
    pub(super) fn sweep(&self, h: &Hypothesis, seed: u64, cancel: &Cancel) -> Option<Sweep> {
        let Parameters { n, r, s, delta } = self.parameters;
        let known = h.terms.len();
        let s = s.filter(|&s| known < s);
        Some(match self.algorithm {
            Algorithm::I => sweep::exhaustive(h, cancel),
            Algorithm::II => sweep::cover_free(&CoverFree::deterministic(Shape::new(h.width(), known, r))),
            Algorithm::III => sweep::cover_free(&CoverFree::random(shared_shape(n, r, s?, h.width()), delta, seed)),
            Algorithm::IV => {
                sweep::split_on_frequent(h, r, self.algorithm.frequent(r, s?), cancel, CoverFree::deterministic)
            }
            Algorithm::V => {
                let (delta, seed) = (delta / s? as f64, seed ^ (known as u64) << 32);
                let family = |shape| CoverFree::random(shape, delta, seed);
                sweep::split_on_frequent(h, r, self.algorithm.frequent(r, s?), cancel, family)
            }
        })
    }
}
