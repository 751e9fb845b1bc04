//! A session's past: its queries, its rounds and its log.

use axum::extract::State;
use axum::response::Response;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use uuid::Uuid;

use super::replaced::{self, Replaced};
use super::reply::json_of_size;
use crate::evidence::QueryId;
use crate::formats::worklist::{Format, Worklist};
use crate::http::{Json, Path, Problem, Query, Viewer};
use crate::service::{Author, Record, Service};
use crate::session::{Curve, Event, QueryRecord, RoundRecord};

const MAX_PAGE: usize = 1000;

pub fn page_size(limit: Option<usize>) -> Result<usize, Problem> {
    let size = Some(limit.unwrap_or(MAX_PAGE)).filter(|size| (1..=MAX_PAGE).contains(size));
    size.ok_or_else(|| Problem::invalid(format!("limit: must be 1 to {MAX_PAGE}")))
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Order {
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
    /// By default 1000.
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
    fn page(&self, total: usize) -> Result<Page, Problem> {
        let (size, order) = (page_size(self.limit)?, self.order.unwrap_or_default());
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
    let page = paging.page(session.rounds().len())?;
    let records = session.rounds()[page.positions.clone()].iter().map(|round| session.round_record(round));
    Ok(Json(RoundPage { rounds: page.ordered(records), next: page.next }))
}

#[derive(Serialize, ToSchema)]
pub struct RoundDetail {
    #[serde(flatten)]
    record: RoundRecord,
    /// The name that the worklists give its plate.
    label: String,
}

/// Read a round
#[utoipa::path(get, path = "/sessions/{id}/rounds/{round}", tag = "history",
    params(("id" = Uuid, Path), ("round" = u32, Path)),
    responses((status = 200, description = "The round", body = RoundDetail)))]
pub async fn get_round(
    State(service): State<Service>,
    Viewer(caller): Viewer,
    Path((id, round)): Path<(Uuid, u32)>,
) -> Result<Json<RoundDetail>, Problem> {
    let session = service.read(&caller, id).await?;
    let round = session.round(round)?;
    let label = Worklist::new(id, &session, round).file_stem(Format::default());
    Ok(Json(RoundDetail { record: session.round_record(round), label }))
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
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    replaced: Option<Replaced>,
}

/// Read the log
///
/// Which token did what, when and why. Entries are only ever added, so a corrected answer is still there. A
/// correction or a change of settings comes with what it `replaced`.
#[utoipa::path(get, path = "/sessions/{id}/log", tag = "history", params(("id" = Uuid, Path), Paging),
    responses((status = 200, description = "A page", body = LogPage)))]
pub async fn read_log(
    State(service): State<Service>,
    Viewer(caller): Viewer,
    Path(id): Path<Uuid>,
    Query(paging): Query<Paging>,
) -> Result<Response, Problem> {
    let session = service.read(&caller, id).await?;
    let page = paging.page(session.version() as usize)?;
    let records = service.log(&caller, id, page.positions.start as u64, page.positions.len()).await?;
    let size = records.len() * session.settings().batch_size;
    let entries = records.into_iter().map(|Record { seq, at, by, entry }| LogEntry {
        seq,
        at,
        by,
        event: session.event(seq, entry),
        replaced: None,
    });
    let entries: Vec<LogEntry> = entries.collect();
    let events: Vec<&Event> = entries.iter().map(|entry| &entry.event).collect();
    let replaced = replaced::by_each(&service, &caller, &session, page.positions.start, &events).await?;
    let entries = entries.into_iter().zip(replaced).map(|(entry, replaced)| LogEntry { replaced, ..entry });
    Ok(json_of_size(size, || LogPage { entries: page.ordered(entries), next: page.next }))
}
