//! Creating, running and changing sessions.

mod answers;
mod catalogue;
mod changes;
mod history;
mod reagents;
mod replaced;
mod reply;
mod result;
mod search;

use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

pub(super) use reply::{Reply, View};

use crate::service::Service;

pub fn routes() -> OpenApiRouter<Service> {
    OpenApiRouter::new()
        .routes(routes!(catalogue::create_session, catalogue::list_sessions))
        .routes(routes!(catalogue::get_session, changes::change_session, catalogue::delete_session))
        .routes(routes!(answers::answer_queries))
        .routes(routes!(result::get_hypergraph))
        .routes(routes!(result::get_drawing))
        .routes(routes!(reagents::list_items))
        .routes(routes!(changes::preview_change))
        .routes(routes!(search::list_queries))
        .routes(routes!(history::get_query))
        .routes(routes!(history::list_rounds))
        .routes(routes!(history::get_round))
        .routes(routes!(history::get_curve))
        .routes(routes!(history::read_log))
        .routes(routes!(answers::claim_queries))
        .routes(routes!(answers::correct_answer))
        .routes(routes!(answers::add_observations))
        .routes(routes!(changes::withdraw_round))
        .routes(routes!(changes::cancel_session))
        .routes(routes!(catalogue::merge_sessions))
}
