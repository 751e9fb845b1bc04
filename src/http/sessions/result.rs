//! The result, as JSON or as a file.

use axum::extract::State;
use axum::response::{IntoResponse, Response};
use serde::Deserialize;
use utoipa::openapi::schema::{ArrayBuilder, ObjectBuilder, OneOfBuilder};
use utoipa::openapi::{Ref, RefOr, Schema};
use utoipa::{IntoParams, PartialSchema, ToSchema};
use uuid::Uuid;

use crate::api::Hypergraph;
use crate::formats::export::drawing::{Drawing, Frame, View};
use crate::formats::export::{self, Format};
use crate::http::download::{download, stem};
use crate::http::{Json, Path, Problem, Query, Viewer};
use crate::lattice::search::Cancel;
use crate::service::{Service, Snapshot};
use crate::session::Status;

/// The name of a schema: client generators cannot name an inline one.
const HIF: &str = "Hif";
/// The least and the greatest side of a drawing's frame.
const SIDES: std::ops::RangeInclusive<u32> = 100..=10_000;
/// More would stall a browser.
const MAX_DRAWN: usize = 3000;

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct Export {
    /// Exports the confirmed edges in place of the JSON.
    #[param(inline, nullable = false)]
    format: Option<Format>,
    /// With `false`, leaves out `suspects`, `cleared` and `remaining`, which can take as long as a plan.
    #[param(nullable = false)]
    outlook: Option<bool>,
    /// For `svg`, as for `/drawing`.
    #[param(inline, nullable = false)]
    view: Option<View>,
    /// For `svg`, as for `/drawing`.
    #[param(nullable = false, minimum = 100, maximum = 10_000)]
    width: Option<u32>,
    /// For `svg`, as for `/drawing`.
    #[param(nullable = false, minimum = 100, maximum = 10_000)]
    height: Option<u32>,
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct Framing {
    /// By default a network, unless the result is dense. One that is too large to lay out is always a matrix.
    #[param(inline, nullable = false)]
    view: Option<View>,
    /// The pixels to fit into, by default 880. The drawing runs over rather than cut a name.
    #[param(nullable = false, minimum = 100, maximum = 10_000)]
    width: Option<u32>,
    /// By default 480.
    #[param(nullable = false, minimum = 100, maximum = 10_000)]
    height: Option<u32>,
}

impl Framing {
    fn frame(self) -> Result<Frame, Problem> {
        let side = |field: &str, given: Option<u32>, usual: f64| match given {
            Some(side) if !SIDES.contains(&side) => {
                Err(Problem::invalid(format!("{field}: must be {} to {}", SIDES.start(), SIDES.end())))
            }
            _ => Ok(given.map_or(usual, f64::from)),
        };
        let Frame { width, height, .. } = Frame::default();
        Ok(Frame {
            view: self.view,
            width: side("width", self.width, width)?,
            height: side("height", self.height, height)?,
        })
    }
}

/// The result, or with `format=hif`, a document in the Hypergraph Interchange Format.
enum JsonResult {}

impl PartialSchema for JsonResult {
    fn schema() -> RefOr<Schema> {
        OneOfBuilder::new().item(Ref::from_schema_name(Hypergraph::name())).item(Ref::from_schema_name(HIF)).into()
    }
}

impl ToSchema for JsonResult {
    fn schemas(schemas: &mut Vec<(String, RefOr<Schema>)>) {
        schemas.push((Hypergraph::name().into(), Hypergraph::schema()));
        Hypergraph::schemas(schemas);
        let incidences = ArrayBuilder::new().items(ObjectBuilder::new());
        schemas
            .push((HIF.into(), ObjectBuilder::new().property("incidences", incidences).required("incidences").into()));
    }
}

/// Read the result
///
/// At any time. Each edge comes with the queries that prove it. Until the session is complete, the result also has
/// suspects, the share of each size that is cleared, and an estimate of what remains.
#[utoipa::path(get, path = "/sessions/{id}/hypergraph", tag = "sessions", params(("id" = Uuid, Path), Export),
    responses((status = 200, description = "The result", content(
        (JsonResult = "application/json"),
        (String = "text/csv"),
        (String = "text/vnd.graphviz"),
        (String = "image/svg+xml"),
        (String = "text/plain"),
    ))))]
pub async fn get_hypergraph(
    State(service): State<Service>,
    Viewer(caller): Viewer,
    Path(id): Path<Uuid>,
    Query(export): Query<Export>,
) -> Result<Response, Problem> {
    let session = service.read(&caller, id).await?;
    let frame = Framing { view: export.view, width: export.width, height: export.height }.frame()?;
    Ok(service.compute(&caller, move |cancel| render(&session, export, frame, cancel)).await?)
}

/// Read the drawing
///
/// The marks and names of the picture that `/hypergraph?format=svg` paints, for a page that paints its own. It has
/// the 3,000 smallest edges at most.
#[utoipa::path(get, path = "/sessions/{id}/drawing", tag = "sessions", params(("id" = Uuid, Path), Framing),
    responses((status = 200, description = "The layout", body = Drawing)))]
pub async fn get_drawing(
    State(service): State<Service>,
    Viewer(caller): Viewer,
    Path(id): Path<Uuid>,
    Query(framing): Query<Framing>,
) -> Result<Response, Problem> {
    let (session, frame) = (service.read(&caller, id).await?, framing.frame()?);
    let draw = move |_: &_| {
        let edges = session.edges();
        Json(Drawing::new(session.items().names(), &edges[..edges.len().min(MAX_DRAWN)], frame)).into_response()
    };
    Ok(service.compute(&caller, draw).await?)
}

fn render(session: &Snapshot, Export { format, outlook, .. }: Export, frame: Frame, cancel: &Cancel) -> Response {
    let (items, edges) = (session.items().names(), &session.edges());
    let Some(format) = format else {
        let findings = if outlook == Some(false) { session.proved() } else { session.findings(cancel) };
        return Json(Hypergraph { findings, dnf: export::dnf(items, edges) }).into_response();
    };
    let file = format.write(&export::Hypergraph {
        name: session.settings().name.as_deref(),
        items,
        edges,
        queries: session.queries(),
        complete: session.status() == Status::Complete,
        complete_up_to: session.progress().complete_up_to,
        caveats: &session.proved().statement,
        frame,
    });
    download(file, &stem(session, "result"))
}
