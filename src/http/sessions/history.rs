//! A session's past: its queries, its rounds and its log.

use axum::extract::State;
use axum::response::Response;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use uuid::Uuid;

use super::reply::json_of_size;
use crate::evidence::QueryId;
use crate::http::{Json, Path, Problem, Query, Viewer};
use crate::service::{Author, Record, Service};
use crate::session::{Curve, Event, QueryRecord, RoundRecord};

const MAX_PAGE: usize = 1000;
/// A page of queries is cut short at about this many items in all.
const MAX_ITEMS_PER_PAGE: usize = 2_000_000;

pub fn page_size(limit: Option<usize>) -> Result<usize, Problem> {
    let size = Some(limit.unwrap_or(MAX_PAGE)).filter(|size| (1..=MAX_PAGE).contains(size));
    size.ok_or_else(|| Problem::invalid(format!("limit: must be 1 to {MAX_PAGE}")))
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
enum Order {
    #[default]
    Oldest,
    Newest,
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct Paging {
    /// The `next` of the page before, which is the number of its last element.
    #[param(nullable = false)]
    after: Option<usize>,
    /// By default 1000. A page of very large pools may be shorter.
    #[param(nullable = false, minimum = 1, maximum = 1000)]
    limit: Option<usize>,
    /// Which come first. By default the oldest.
    #[param(inline, nullable = false)]
    order: Option<Order>,
}

/// Part of a list whose elements are numbered from 1.
struct Page {
    positions: std::ops::Range<usize>,
    order: Order,
    next: Option<usize>,
}

impl Paging {
    fn page(&self, total: usize, most: usize) -> Result<Page, Problem> {
        let (size, order) = (page_size(self.limit)?.min(most), self.order.unwrap_or_default());
        Ok(if order == Order::Newest {
            let end = self.after.map_or(total, |after| after.saturating_sub(1).min(total));
            let start = end.saturating_sub(size);
            Page { positions: start..end, order, next: (start > 0).then_some(start + 1) }
        } else {
            let start = self.after.unwrap_or(0).min(total);
            let end = total.min(start + size);
            Page { positions: start..end, order, next: (end < total).then_some(end) }
        })
    }
}

impl Page {
    fn ordered<T>(&self, oldest_first: impl DoubleEndedIterator<Item = T>) -> Vec<T> {
        if self.order == Order::Newest { oldest_first.rev().collect() } else { oldest_first.collect() }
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
/// Every query and observation, each with its answer.
#[utoipa::path(get, path = "/sessions/{id}/queries", tag = "history", params(("id" = Uuid, Path), Paging),
    responses((status = 200, description = "A page", body = QueryPage)))]
pub async fn list_queries(
    State(service): State<Service>,
    Viewer(caller): Viewer,
    Path(id): Path<Uuid>,
    Query(paging): Query<Paging>,
) -> Result<Response, Problem> {
    let session = service.read(&caller, id).await?;
    let items = session.items().len();
    let page = paging.page(session.queries().len(), MAX_ITEMS_PER_PAGE / items)?;
    let records = session.queries()[page.positions.clone()].iter().map(|query| session.query_record(query));
    Ok(json_of_size(items * records.len(), || QueryPage { queries: page.ordered(records), next: page.next }))
}

/// Read a query
#[utoipa::path(get, path = "/sessions/{id}/queries/{query}", tag = "history",
    params(("id" = Uuid, Path), ("query" = u32, Path)),
    responses((status = 200, description = "The query and its answer", body = QueryRecord)))]
pub async fn get_query(
    State(service): State<Service>,
    Viewer(caller): Viewer,
    Path((id, query)): Path<(Uuid, QueryId)>,
) -> Result<Json<QueryRecord>, Problem> {
    let session = service.read(&caller, id).await?;
    Ok(Json(session.query_record(session.query(query)?)))
}

#[derive(Serialize, ToSchema)]
pub struct RoundPage {
    rounds: Vec<RoundRecord>,
    /// Null on the last page.
    #[schema(required)]
    next: Option<usize>,
}

/// List rounds
#[utoipa::path(get, path = "/sessions/{id}/rounds", tag = "history", params(("id" = Uuid, Path), Paging),
    responses((status = 200, description = "A page", body = RoundPage)))]
pub async fn list_rounds(
    State(service): State<Service>,
    Viewer(caller): Viewer,
    Path(id): Path<Uuid>,
    Query(paging): Query<Paging>,
) -> Result<Json<RoundPage>, Problem> {
    let session = service.read(&caller, id).await?;
    let page = paging.page(session.rounds().len(), MAX_PAGE)?;
    let records = session.rounds()[page.positions.clone()].iter().map(|round| session.round_record(round));
    Ok(Json(RoundPage { rounds: page.ordered(records), next: page.next }))
}

/// Read a round
#[utoipa::path(get, path = "/sessions/{id}/rounds/{round}", tag = "history",
    params(("id" = Uuid, Path), ("round" = u32, Path)),
    responses((status = 200, description = "The round", body = RoundRecord)))]
pub async fn get_round(
    State(service): State<Service>,
    Viewer(caller): Viewer,
    Path((id, round)): Path<(Uuid, u32)>,
) -> Result<Json<RoundRecord>, Problem> {
    let session = service.read(&caller, id).await?;
    Ok(Json(session.round_record(session.round(round)?)))
}

/// Read edges found against experiments spent
#[utoipa::path(get, path = "/sessions/{id}/curve", tag = "history", params(("id" = Uuid, Path)),
    responses((status = 200, description = "The series", body = Curve)))]
pub async fn get_curve(
    State(service): State<Service>,
    Viewer(caller): Viewer,
    Path(id): Path<Uuid>,
) -> Result<Json<Curve>, Problem> {
    Ok(Json(service.read(&caller, id).await?.curve()))
}

#[derive(Serialize, ToSchema)]
pub struct LogPage {
    entries: Vec<LogEntry>,
    /// Null on the last page.
    #[schema(required)]
    next: Option<usize>,
}

#[derive(Serialize, ToSchema)]
pub struct LogEntry {
    /// Counts up from 1.
    seq: u64,
    #[schema(value_type = String, format = DateTime)]
    at: Timestamp,
    /// The token that did it. Null for what the planner wrote.
    #[schema(required)]
    by: Option<Author>,
    event: Event,
}

/// Read the log
///
/// Which token did what, when and why. Entries are only ever added, so a corrected answer is still there.
#[utoipa::path(get, path = "/sessions/{id}/log", tag = "history", params(("id" = Uuid, Path), Paging),
    responses((status = 200, description = "A page", body = LogPage)))]
pub async fn read_log(
    State(service): State<Service>,
    Viewer(caller): Viewer,
    Path(id): Path<Uuid>,
    Query(paging): Query<Paging>,
) -> Result<Response, Problem> {
    let session = service.read(&caller, id).await?;
    let page = paging.page(session.version() as usize, MAX_PAGE)?;
    let records = service.log(&caller, id, page.positions.start as u64, page.positions.len()).await?;
    let size = records.len() * session.settings().batch_size;
    let entries = records.into_iter().map(|Record { seq, at, by, entry }| LogEntry {
        seq,
        at,
        by,
        event: session.event(seq, entry),
    });
    Ok(json_of_size(size, || LogPage { entries: page.ordered(entries), next: page.next }))
}
