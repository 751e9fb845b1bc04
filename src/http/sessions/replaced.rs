//! What a correction or a change of settings took the place of, which only the log before it holds.

use rustc_hash::FxHashMap;
use serde::Serialize;
use utoipa::ToSchema;

use crate::evidence::QueryId;
use crate::service::{Caller, Error, Service, Snapshot};
use crate::session::{Event, Reading, Settings};

/// Records that are read at a time.
const CHUNK: usize = 1000;

#[derive(Serialize, ToSchema)]
pub struct Replaced {
    /// For `changed`: the settings before it.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    settings: Option<Box<Settings>>,
    /// For `corrected`: the answers before it.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    answers: Option<Vec<Reading>>,
}

/// What stands at some point of the log.
#[derive(Default)]
struct Standing {
    settings: Option<Box<Settings>>,
    answers: FxHashMap<QueryId, Reading>,
}

impl Standing {
    fn apply(&mut self, event: &Event) -> Option<Replaced> {
        let mut put = |answers: &[Reading]| -> Vec<Reading> {
            answers.iter().filter_map(|reading| self.answers.insert(reading.query, reading.clone())).collect()
        };
        match event {
            Event::Corrected { answers, .. } => Some(Replaced { answers: Some(put(answers)), settings: None }),
            Event::Answered { answers, .. } | Event::Observed { answers, .. } => {
                put(answers);
                None
            }
            Event::Created { settings, .. } | Event::Changed { settings, .. } => {
                self.settings.replace(settings.clone()).map(|old| Replaced { settings: Some(old), answers: None })
            }
            _ => None,
        }
    }
}

/// What each of `events` replaced. They follow the first `skipped` entries of the log.
pub async fn by_each(
    service: &Service,
    caller: &Caller,
    session: &Snapshot,
    skipped: usize,
    events: &[&Event],
) -> Result<Vec<Option<Replaced>>, Error> {
    let mut standing = Standing::default();
    if events.iter().any(|event| matches!(event, Event::Corrected { .. } | Event::Changed { .. })) {
        for start in (0..skipped).step_by(CHUNK) {
            for record in service.log(caller, session.id, start as u64, CHUNK.min(skipped - start)).await? {
                standing.apply(&session.event(record.seq, record.entry));
            }
        }
    }
    Ok(events.iter().map(|event| standing.apply(event)).collect())
}
