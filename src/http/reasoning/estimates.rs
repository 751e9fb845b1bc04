//! What a session would cost, by formula.

use std::collections::BTreeMap;

use axum::extract::State;
use serde::{Serialize, Serializer};

use utoipa::ToSchema;

use crate::evidence::Rules;
use crate::http::{Json, Problem, Viewer};

use crate::service::Service;
use crate::session::{Guess, NewSession, Settings, StrategyName};
use crate::strategy::bounds::{self, Forecast, one_round};
use crate::strategy::paper::{Algorithm, Choice, DEFAULT_DELTA, Parameters};

/// A whole number, rounded up. Null if it is too large for a floating-point number.
#[derive(ToSchema)]
#[schema(value_type = Option<f64>)]
struct Count(f64);

/// Numbers of experiments.
#[derive(Serialize, ToSchema)]
pub struct Estimate {
    /// The forecast for `guided`, if the edges lie at random. Real hypergraphs have structure, and often cost less.
    guided: Cost,
    /// Testing every set of at most `max_edge_size` items on its own, once.
    exhaustive: Cost,
    one_round: OneRound,
    lower_bounds: LowerBounds,
    /// The most that each of the paper's algorithms asks, one query at a time, with `max_edges` or else one more
    /// than `expected_edges`. Empty if they cannot honour the settings.
    upper_bounds: BTreeMap<String, Count>,
    /// The algorithm that the strategy `paper` would pick.
    #[schema(required)]
    paper: Option<String>,
}

#[derive(Serialize, ToSchema)]
struct Cost {
    experiments: Count,
    rounds: Count,
}

/// One round that identifies the edges 19 times in 20, without proving them: see `budget`.
#[derive(Serialize, ToSchema)]
struct OneRound {
    wells: Count,
    /// The items in each well.
    pool_size: Count,
}

/// For each of these there is a hypergraph within the guess on which no strategy does better.
#[derive(Serialize, ToSchema)]
struct LowerBounds {
    /// Lemma 1: log2 of the number of hypergraphs.
    counting: Count,
    /// Lemma 2: the same for a randomised strategy.
    counting_randomised: Count,
    /// Theorem 4: one edge hidden across cliques.
    cliques: Count,
    /// Theorem 5: one long edge hidden across short ones.
    needle: Count,
    /// The pools of at most `max_pool_size` items that it takes to show that nothing reacts.
    covering: Count,
    /// The largest of these, in rounds of `batch_size`.
    rounds: Count,
}

/// Estimate the cost
///
/// For a session with these settings that starts with no answers and runs to its end. It needs `expected_edges`, or
/// else `max_edges`, and takes no account of `hints`. Nothing is stored.
#[utoipa::path(post, path = "/estimates", tag = "reasoning", request_body = NewSession,
    responses((status = 200, description = "The forecast and the bounds", body = Estimate)))]
pub async fn estimate(
    State(service): State<Service>,
    Viewer(caller): Viewer,
    Json(new): Json<NewSession>,
) -> Result<Json<Estimate>, Problem> {
    let estimate = service.compute(&caller, move |_| {
        let (items, settings) = new.check()?;
        let rules = settings.rules(&items)?;
        let guess = settings.expected_edges.clone().or(settings.max_edges.map(Guess::AtDepth));
        let guess = guess.ok_or_else(|| Problem::invalid(format!("expected_edges: {}", Guess::FORMS)))?;
        let edges = guess.by_size(settings.max_edge_size.limit(), items.len())?;
        Ok(Json(Estimate::new(new, &settings, &rules, &edges)))
    });
    estimate.await?
}

impl Serialize for Count {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let is_exact = self.0 < (1u64 << f64::MANTISSA_DIGITS) as f64;
        if is_exact { (self.0.ceil() as u64).serialize(serializer) } else { self.0.serialize(serializer) }
    }
}

impl Estimate {
    fn new(request: NewSession, settings: &Settings, rules: &Rules, edges: &BTreeMap<usize, usize>) -> Self {
        let (n, r, s) = (rules.items, rules.depth, edges.values().sum::<usize>());
        let in_rounds = |experiments: f64| Count(experiments / settings.batch_size as f64);
        let Forecast { experiments, rounds } = bounds::forecast(rules, edges, settings.batch_size);
        let exhaustive = bounds::sought(rules);

        let largest = edges.keys().last().copied().unwrap_or(1);
        let lower @ [counting, cliques, needle, covering] = if rules.sides.is_empty() {
            [
                bounds::counting(n, largest, s),
                bounds::cliques(n, largest, s),
                bounds::needle(n, largest, s),
                bounds::covering(n, r, rules.cap),
            ]
        } else {
            // The hard cases of the two theorems need not respect the sides.
            [bounds::counting_across(rules, largest, s), 0.0, 0.0, bounds::covering_across(rules)]
        };

        let delta = settings.delta.unwrap_or(DEFAULT_DELTA);
        let parameters = Parameters { n, r, s: Some(settings.max_edges.unwrap_or(s + 1)), delta };
        let as_paper = NewSession { strategy: Some(StrategyName::Paper), max_edges: parameters.s, ..request };
        let pick = as_paper.check().ok().and_then(|_| Choice::new(None, parameters).ok());
        let usable = Algorithm::ALL.into_iter().filter(|_| pick.is_some());
        Self {
            guided: Cost { experiments: Count(experiments), rounds: Count(rounds.round()) },
            exhaustive: Cost { experiments: Count(exhaustive), rounds: in_rounds(exhaustive) },
            one_round: OneRound {
                wells: Count(one_round::wells(rules, edges)),
                pool_size: Count((one_round::share(rules, edges) * n as f64).round()),
            },
            lower_bounds: LowerBounds {
                counting: Count(counting),
                counting_randomised: Count((counting - 1.0).max(0.0)),
                cliques: Count(cliques),
                needle: Count(needle),
                covering: Count(covering),
                rounds: in_rounds(lower.into_iter().fold(0.0, f64::max)),
            },
            upper_bounds: usable.map(|one| (one.to_string(), Count(one.bound(parameters)))).collect(),
            paper: pick.map(|choice| choice.algorithm.to_string()),
        }
    }
}
