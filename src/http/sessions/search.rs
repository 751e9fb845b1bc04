//! A session's queries, all of them or those that match.

use axum::extract::State;
use axum::response::Response;
use itertools::Either;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use uuid::Uuid;

use super::history::{Order, page_size};
use super::reply::json_of_size;
use crate::http::{Path, Problem, Query, Viewer};
use crate::service::Service;
use crate::session::{self, Answer, QueryRecord, Session, Well};

/// A page is cut short at about this many items in all.
const MAX_ITEMS_PER_PAGE: usize = 2_000_000;

#[derive(Clone, Copy, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
enum Outcome {
    Yes,
    No,
    Failed,
    None,
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct Search {
    /// The `next` of the page before, which is the number of its last element.
    #[param(nullable = false)]
    after: Option<usize>,
    /// By default 1000. A page of very large pools may be shorter.
    #[param(nullable = false, minimum = 1, maximum = 1000)]
    limit: Option<usize>,
    /// Which come first. By default the oldest.
    #[param(inline, nullable = false)]
    order: Option<Order>,
    /// Only the pools that hold the item of this name.
    #[param(nullable = false)]
    item: Option<String>,
    #[param(inline, nullable = false)]
    well: Option<Well>,
    #[param(nullable = false)]
    round: Option<u32>,
    #[param(inline, nullable = false)]
    answer: Option<Outcome>,
    /// Only those that answered yes and hold no confirmed edge.
    #[serde(default)]
    unexplained: bool,
}

impl Search {
    /// The matches after the cursor, in order.
    fn matches<'a>(&self, session: &'a Session) -> Result<impl Iterator<Item = &'a session::Query>, Problem> {
        let item = self.item.as_ref().map(|name| session.items().find("item", name)).transpose()?;
        let unexplained = self.unexplained.then(|| session.proved().unexplained);
        let answer = self.answer.map(|outcome| match outcome {
            Outcome::Yes => Some(Answer::Yes),
            Outcome::No => Some(Answer::No),
            Outcome::Failed => Some(Answer::Failed),
            Outcome::None => None,
        });
        let (all, well, round) = (session.queries(), self.well, self.round);
        let rest = if self.order == Some(Order::Newest) {
            Either::Left(all.iter().take(self.after.map_or(all.len(), |after| after.saturating_sub(1))).rev())
        } else {
            Either::Right(all.iter().skip(self.after.unwrap_or(0)))
        };
        Ok(rest.filter(move |query| {
            item.is_none_or(|item| query.pool.contains(item))
                && well.is_none_or(|well| query.well == Some(well))
                && round.is_none_or(|round| query.round == Some(round))
                && answer.is_none_or(|answer| query.answer == answer)
                && unexplained.as_ref().is_none_or(|ids| ids.binary_search(&query.id).is_ok())
        }))
    }
}

#[derive(Serialize, ToSchema)]
pub struct QueryPage {
    queries: Vec<QueryRecord>,
    /// Null on the last page.
    #[schema(required)]
    next: Option<usize>,
}

/// List queries
///
/// Every query and observation, each with its answer, or those that match every filter.
#[utoipa::path(get, path = "/sessions/{id}/queries", tag = "history", params(("id" = Uuid, Path), Search),
    responses((status = 200, description = "A page", body = QueryPage)))]
pub async fn list_queries(
    State(service): State<Service>,
    Viewer(caller): Viewer,
    Path(id): Path<Uuid>,
    Query(search): Query<Search>,
) -> Result<Response, Problem> {
    let session = service.read(&caller, id).await?;
    let items = session.items().len();
    let size = page_size(search.limit)?.min(MAX_ITEMS_PER_PAGE / items);
    let mut matches = search.matches(&session)?;
    let page: Vec<_> = matches.by_ref().take(size).collect();
    let next = matches.next().and(page.last()).map(|query| query.id as usize);
    let records = page.iter().map(|query| session.query_record(query));
    Ok(json_of_size(items * page.len(), || QueryPage { queries: records.collect(), next }))
}
