//! Mining the answers for sets that go with a yes.

use axum::extract::State;
use axum::response::{IntoResponse, Response};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use uuid::Uuid;

use super::{Cuts, allowance, list_limit};
use crate::evidence::version_space::{Criteria, Suspect};
use crate::http::{Json, Path, Problem, Viewer};
use crate::lattice::search::Cancel;
use crate::service::Service;
use crate::session::{Named, Session};

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({"min_yes": 3, "max_no": 0, "max_size": 3}), json!({"top": 10})))]
pub struct PatternSearch {
    /// A pattern lies in at least this many yes-pools. By default 1.
    min_yes: Option<usize>,
    /// It lies in at most this many no-pools. By default 0, or any number with `top`.
    max_no: Option<usize>,
    /// It has at most this many items. By default any number, or `max_edge_size` with `top`.
    max_size: Option<usize>,
    /// The most sets in each border. By default 1,000, and fewer past 10,000 items.
    #[schema(minimum = 1, maximum = 10_000)]
    limit: Option<usize>,
    /// Asks for this many of the most accurate patterns, in place of the borders.
    #[schema(minimum = 1, maximum = 10_000)]
    top: Option<usize>,
}

#[derive(Serialize, ToSchema)]
#[serde(untagged)]
enum Patterns {
    /// The patterns are the sets that hold a general one and lie in a specific one.
    Borders { general: Vec<Named>, specific: Vec<Named>, cut: Cuts },
    /// Most accurate first, and smaller first among equals.
    Best { best: Vec<RankedPattern>, cut: Cuts },
}

#[derive(Serialize, ToSchema)]
struct RankedPattern {
    items: Named,
    /// The yes-pools that hold it.
    yes: usize,
    /// The no-pools that hold it.
    no: usize,
    /// The answers that the rule "a pool reacts if and only if it holds these items" gets wrong.
    loss: usize,
    /// The share of all answers that it gets right.
    accuracy: f64,
}

/// Find patterns
///
/// Counts the answers as they are, so it also works on noisy or contradictory data. A pattern is a suspect, and
/// proves nothing.
#[utoipa::path(post, path = "/sessions/{id}/patterns", tag = "reasoning", params(("id" = Uuid, Path)),
    request_body = PatternSearch, responses((status = 200, description = "The patterns", body = Patterns)))]
pub async fn find_patterns(
    State(service): State<Service>,
    Viewer(caller): Viewer,
    Path(id): Path<Uuid>,
    Json(search): Json<PatternSearch>,
) -> Result<Response, Problem> {
    let session = service.read(&caller, id).await?;
    let reply = move |cancel: &Cancel| search.run(&session, cancel).map(|patterns| Json(patterns).into_response());
    service.compute(&caller, reply).await?
}

impl PatternSearch {
    fn run(&self, session: &Session, cancel: &Cancel) -> Result<Patterns, Problem> {
        let (evidence, mut cut) = (session.evidence(), Cuts::default());
        let criteria = |max_no, max_size| Criteria {
            min_yes: self.min_yes.unwrap_or(1),
            max_no: self.max_no.unwrap_or(max_no),
            max_size: self.max_size.unwrap_or(max_size),
        };
        if self.top.is_none() {
            let (criteria, limit) = (criteria(0, usize::MAX), list_limit("limit", self.limit, session)?);
            let general = evidence.general_patterns(criteria, limit, &mut allowance(cancel));
            let specific = evidence.specific_patterns(criteria, limit, &mut allowance(cancel));
            let (general, specific) =
                (cut.named("general", general, session), cut.named("specific", specific, session));
            return Ok(Patterns::Borders { general, specific, cut });
        }
        if self.limit.is_some() {
            return Err(Problem::invalid("limit: leave it out, since `top` is the length of the list"));
        }
        let top = list_limit("top", self.top, session)?;
        let best = evidence.suspects(criteria(usize::MAX, evidence.rules().depth), top, &mut allowance(cancel));
        let ranked = |Suspect { items, yes, no, loss }| RankedPattern {
            items: session.items().named(items),
            yes,
            no,
            loss,
            accuracy: 1.0 - loss as f64 / evidence.len().max(1) as f64,
        };
        Ok(Patterns::Best { best: cut.note("best", best).into_iter().map(ranked).collect(), cut })
    }
}
