//! Questions about a session's evidence, and about what a session would cost.

mod borders;
mod estimates;
mod patterns;
mod predictions;

use std::collections::BTreeMap;

use serde::Serialize;
use utoipa::ToSchema;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::Problem;
use crate::evidence::version_space::{Cut, Listing};
use crate::lattice::search::{Cancel, Work};
use crate::service::Service;
use crate::session::{Named, Session};

const DEFAULT_LIMIT: usize = 1000;
const MAX_LIMIT: usize = 10_000;
/// Bounds the size of a reply, since a listed set can hold every item.
const MAX_ITEMS_TIMES_LIMIT: usize = 10_000_000;
/// For one list: about a second.
const STEPS: u64 = 100_000_000;

pub fn routes() -> OpenApiRouter<Service> {
    OpenApiRouter::new()
        .routes(routes!(borders::get_borders))
        .routes(routes!(predictions::predict))
        .routes(routes!(patterns::find_patterns))
        .routes(routes!(estimates::estimate))
}

/// Why a list was cut: there are more than `limit`, or the search ran out of `work`.
#[derive(Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
enum CutReason {
    Limit,
    Work,
}

/// The lists that may lack something, each with the reason. Empty when all are whole.
#[derive(Default, Serialize, ToSchema)]
struct Cuts(#[schema(inline)] BTreeMap<String, CutReason>);

impl Cuts {
    /// What `listing` found. If that is not all, it is noted under `name`.
    fn note<T>(&mut self, name: &str, listing: Listing<T>) -> Vec<T> {
        let reason = listing.cut.map(|cut| match cut {
            Cut::Limit => CutReason::Limit,
            Cut::Work => CutReason::Work,
        });
        self.0.extend(reason.map(|reason| (name.into(), reason)));
        listing.found
    }

    fn named(&mut self, name: &str, listing: Listing, session: &Session) -> Vec<Named> {
        self.note(name, listing).into_iter().map(|set| session.items().named(set)).collect()
    }
}

fn allowance(cancel: &Cancel) -> Work {
    Work::new(STEPS, cancel)
}

/// The length that `field` asks of a list, or the default.
fn list_limit(field: &str, asked: Option<usize>, session: &Session) -> Result<usize, Problem> {
    let most = MAX_LIMIT.min(MAX_ITEMS_TIMES_LIMIT / session.items().len());
    match asked {
        None => Ok(DEFAULT_LIMIT.min(most)),
        Some(limit) if (1..=most).contains(&limit) => Ok(limit),
        Some(limit) => Err(Problem::invalid(format!("{field}: must be 1 to {most} in this session, not {limit}"))),
    }
}
