//! The state, which most routes answer with.

use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use uuid::Uuid;

use crate::formats::worklist::Worklist;
use crate::http::{Json, Problem};
use crate::service::{Caller, Service, Snapshot};
use crate::session::{Command, Shown, State, Status};

/// A reply that spells out more items than this is written off the async threads.
const QUICK_ITEMS: usize = 20_000;

#[derive(Clone, Copy, Debug, Default, Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct View {
    /// `summary` leaves the queries out.
    #[param(inline, nullable = false)]
    view: Option<Detail>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
enum Detail {
    Full,
    Summary,
}

impl View {
    pub fn shown(self) -> Shown<'static> {
        if self.view == Some(Detail::Summary) { Shown::None } else { Shown::All }
    }
}

/// A session's state as a response, with `Retry-After` while it is planning.
pub struct Reply(Response);

impl Reply {
    pub fn new(session: &Snapshot, shown: Shown<'_>) -> Self {
        Self::wrapped(session, shown, |state| state)
    }

    /// With the body that `wrap` makes of the state.
    pub fn wrapped<T: Serialize>(session: &Snapshot, shown: Shown<'_>, wrap: impl FnOnce(State) -> T) -> Self {
        let queries = if shown == Shown::None { 0 } else { session.progress().pending };
        by_size(session.items().len() * (queries + 1), || {
            let mut state = session.state(session.id, shown);
            state.warnings.extend((shown != Shown::None).then(|| Worklist::warning(session.id, session)).flatten());
            let wait = (state.status == Status::Planning).then_some([(header::RETRY_AFTER, "1")]);
            Self((wait, Json(wrap(state))).into_response())
        })
    }

    /// The answer to a request that created `session`.
    pub fn created(session: &Snapshot, view: View) -> Response {
        let location = [(header::LOCATION, format!("/sessions/{}", session.id))];
        (StatusCode::CREATED, location, Self::new(session, view.shown())).into_response()
    }

    pub fn tagged(mut self, tag: HeaderValue) -> Self {
        self.0.headers_mut().insert(header::ETAG, tag);
        self
    }
}

impl IntoResponse for Reply {
    fn into_response(self) -> Response {
        self.0
    }
}

/// A JSON response that spells out about `items` items.
pub fn json_of_size<T: Serialize>(items: usize, body: impl FnOnce() -> T) -> Response {
    by_size(items, || Json(body()).into_response())
}

fn by_size<T>(items: usize, write: impl FnOnce() -> T) -> T {
    if items <= QUICK_ITEMS { write() } else { tokio::task::block_in_place(write) }
}

/// Stores what `command` comes to, and answers with the new state.
pub async fn carry_out(
    service: &Service,
    caller: &Caller,
    id: Uuid,
    command: Command,
    shown: Shown<'_>,
) -> Result<Reply, Problem> {
    let session = service.command(caller, id, move |session| session.decide(command.clone(), Timestamp::now())).await?;
    Ok(Reply::new(&session, shown))
}
