//! Taking an upload back.

use axum::extract::State;
use jiff::Timestamp;
use uuid::Uuid;

use crate::api::Undo;
use crate::http::sessions::{Reply, View};
use crate::http::{Json, Operator, Path, Problem, Query};
use crate::service::Service;
use crate::session::{self, Command};

/// Undo a round's last upload
///
/// Its queries get back the answers that they had before, or wait again; one that was corrected since stays as it is.
/// Unanswered rounds that were planned since are withdrawn. The file can then go to another round.
#[utoipa::path(post, path = "/sessions/{id}/rounds/{round}/results/undo", tag = "files",
    params(("id" = Uuid, Path), ("round" = u32, Path), View),
    request_body = Undo,
    responses((status = 200, description = "The new state", body = session::State)))]
pub async fn undo_upload(
    State(service): State<Service>,
    Operator(caller): Operator,
    Path((id, round)): Path<(Uuid, u32)>,
    Query(view): Query<View>,
    Json(Undo { reason }): Json<Undo>,
) -> Result<Reply, Problem> {
    let undo = Command::Undo { round, reason };
    let decide = move |session: &session::Session| session.decide(undo.clone(), Timestamp::now());
    Ok(Reply::new(&service.command(&caller, id, decide).await?, view.shown()))
}
