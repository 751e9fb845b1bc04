//! What a session would cost, by formula.

use std::collections::BTreeMap;

use axum::extract::State;
use serde::{Serialize, Serializer};
use serde_json::{Map, Value};
use utoipa::openapi::schema::{ObjectBuilder, OneOfBuilder, Type};
use utoipa::openapi::{RefOr, Schema};
use utoipa::{PartialSchema, ToSchema};

use crate::evidence::Rules;
use crate::http::{Json, Problem, Viewer};
use crate::lattice::choose;
use crate::service::Service;
use crate::session::{Depth, NewSession, Settings, StrategyName};
use crate::strategy::bounds::{self, Forecast};
use crate::strategy::paper::{Algorithm, Choice, DEFAULT_DELTA, Parameters};

const GUESS: &str = "expected_edges";
const MAX_GUESS: usize = 1_000_000;
/// Keeps the number of sets of one size within a float.
const MAX_SIZE: usize = 64;

/// The schema of the body. Serde cannot refuse unknown fields beside a flattened struct, so it is read in two parts.
struct EstimateRequest;

/// A whole number, rounded up. Null if it is too large for a floating-point number.
#[derive(ToSchema)]
#[schema(value_type = Option<f64>)]
struct Count(f64);

/// Numbers of experiments, controls aside.
#[derive(Serialize, ToSchema)]
pub struct Estimate {
    /// The forecast for `guided`, if the edges lie at random. Real hypergraphs have structure, and often cost less.
    guided: Cost,
    /// Testing every set of at most `max_edge_size` items on its own, once.
    exhaustive: Cost,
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
/// For a session with these settings that starts with no answers and runs to its end. Nothing is stored.
#[utoipa::path(post, path = "/estimates", tag = "reasoning", request_body = EstimateRequest,
    responses((status = 200, description = "The forecast and the bounds", body = Estimate)))]
pub async fn estimate(
    State(service): State<Service>,
    Viewer(caller): Viewer,
    Json(mut body): Json<Map<String, Value>>,
) -> Result<Json<Estimate>, Problem> {
    let estimate = service.compute(&caller, move |_| {
        let guess = body.remove(GUESS).filter(|guess| !guess.is_null());
        let new: NewSession = serde_path_to_error::deserialize(Value::Object(body)).map_err(Problem::invalid)?;
        let (items, settings) = new.check()?;
        let rules = settings.rules(&items)?;
        let edges = edges_by_size(guess, &settings, &rules);
        let edges = edges.map_err(|cause| Problem::invalid(format!("{GUESS}: {cause}")))?;
        Ok(Json(Estimate::new(new, &settings, &rules, &edges)))
    });
    estimate.await?
}

fn edges_by_size(guess: Option<Value>, settings: &Settings, rules: &Rules) -> Result<BTreeMap<usize, usize>, String> {
    const FORMS: &str = r#"give a number of edges, or one for each size such as {"1": 2, "2": 10}"#;
    let edges: BTreeMap<usize, usize> = match guess.or(settings.max_edges.map(Value::from)).ok_or(FORMS)? {
        by_size @ Value::Object(_) => serde_json::from_value(by_size).map_err(|_| FORMS)?,
        _ if settings.max_edge_size == Depth::Any => {
            return Err(r#"with max_edge_size "any", give a number for each size, such as {"2": 10}"#.into());
        }
        count => [(rules.depth, serde_json::from_value(count).map_err(|_| FORMS)?)].into(),
    };
    let largest = rules.depth.min(MAX_SIZE);
    for (&size, &count) in &edges {
        if !(1..=largest).contains(&size) {
            return Err(format!("a size must be 1 to {largest}, not {size}"));
        }
        if count as f64 > choose(rules.items, size).round() {
            return Err(format!("{} items have fewer than {count} sets of {size}", rules.items));
        }
    }
    if edges.values().fold(0, |sum: usize, &count| sum.saturating_add(count)) > MAX_GUESS {
        return Err(format!("at most {MAX_GUESS} edges in all"));
    }
    Ok(edges)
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
        let exhaustive = bounds::exhaustive(n, r);

        let largest = edges.keys().last().copied().unwrap_or(1);
        let lower @ [counting, cliques, needle, covering] = [
            bounds::counting(n, largest, s),
            bounds::cliques(n, largest, s),
            bounds::needle(n, largest, s),
            bounds::covering(n, r, rules.cap),
        ];

        let delta = settings.delta.unwrap_or(DEFAULT_DELTA);
        let parameters = Parameters { n, r, s: Some(settings.max_edges.unwrap_or(s + 1)), delta };
        let as_paper = NewSession { strategy: Some(StrategyName::Paper), max_edges: parameters.s, ..request };
        let pick = as_paper.check().ok().and_then(|_| Choice::new(None, parameters).ok());
        let usable = Algorithm::ALL.into_iter().filter(|_| pick.is_some());
        Self {
            guided: Cost { experiments: Count(experiments), rounds: Count(rounds.round()) },
            exhaustive: Cost { experiments: Count(exhaustive), rounds: in_rounds(exhaustive) },
            lower_bounds: LowerBounds {
                counting: Count(counting),
                counting_randomised: Count(bounds::counting_randomised(n, largest, s)),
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

impl PartialSchema for EstimateRequest {
    fn schema() -> RefOr<Schema> {
        let count = || ObjectBuilder::new().schema_type(Type::Integer).minimum(Some(0)).maximum(Some(MAX_GUESS));
        let guess = OneOfBuilder::new().item(count()).item(ObjectBuilder::new().additional_properties(Some(count())));
        let guess = guess.description(Some(
            "How many edges of `max_edge_size` items you expect, or how many of each size. By default `max_edges`.",
        ));
        let mut schema = NewSession::schema();
        if let RefOr::T(Schema::Object(settings)) = &mut schema {
            settings.properties.insert(GUESS.into(), guess.into());
            settings.description = Some("The settings of a session, and a guess at its edges.".into());
            settings.examples = vec![serde_json::json!({"items": 96, "max_edge_size": 2, GUESS: 10})];
        }
        schema
    }
}

impl ToSchema for EstimateRequest {}
