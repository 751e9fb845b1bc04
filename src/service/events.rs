//! Tells listeners that a session has changed, on this replica or another.
//!
//! A writer only raises a flag. Each listener reads the stored summary at its own pace, so a slow one skips ahead
//! and never delays an answer, and a session that is only watched need not be in memory.

use std::collections::HashMap;
use std::sync::Mutex;
use std::time::Duration;

use tokio::sync::{OwnedSemaphorePermit, watch};
use uuid::Uuid;

use super::{Caller, Error, Service, lock};
use crate::api::Listing;
use crate::session::Status;

/// How often the store is asked what other replicas wrote. One statement covers every watched session.
const POLL: Duration = Duration::from_millis(250);
/// How often a quiet stream checks that its token still stands and that no plan has been left lying.
const QUIET: Duration = Duration::from_secs(5);

/// For each watched session, the version that the last poll found; none if it found no such session.
pub type Watched = Mutex<HashMap<Uuid, watch::Sender<Option<i64>>>>;

pub enum Change {
    Progress(Box<Listing>),
    Deleted,
}

pub struct Subscription {
    service: Service,
    secret: String,
    id: Uuid,
    /// The version that the listener has.
    seen: Option<u64>,
    changes: watch::Receiver<Option<i64>>,
    is_over: bool,
    _turn: OwnedSemaphorePermit,
}

impl Service {
    /// The first change comes at once, unless the session is still at the version `seen`.
    pub async fn subscribe(
        &self,
        caller: &Caller,
        secret: &str,
        id: Uuid,
        seen: Option<u64>,
    ) -> Result<Subscription, Error> {
        self.listing(caller, id).await?;
        let full =
            |_| Error::OverLimit(format!("the team has its limit of {} event streams", self.limits().max_streams));
        let turn = self.team(&caller.team).streams.clone().try_acquire_owned().map_err(full)?;
        let mut changes = lock(&self.0.watched).entry(id).or_default().subscribe();
        changes.mark_changed();
        Ok(Subscription {
            service: self.clone(),
            secret: secret.into(),
            id,
            seen,
            changes,
            is_over: false,
            _turn: turn,
        })
    }

    pub(super) fn announce(&self, id: Uuid) {
        if let Some(listeners) = lock(&self.0.watched).get(&id) {
            listeners.send_modify(|_| ());
        }
    }

    pub(super) async fn keep_watching(self) {
        loop {
            tokio::time::sleep(POLL).await;
            let ids: Vec<_> = {
                let mut watched = lock(&self.0.watched);
                watched.retain(|_, listeners| !listeners.is_closed());
                self.metrics().streams.set(watched.values().map(|listeners| listeners.receiver_count() as i64).sum());
                watched.keys().copied().collect()
            };
            let names: Vec<_> = ids.iter().map(Uuid::to_string).collect();
            // Streams sit out a lost database, and catch up when it is back.
            let Ok(versions) = self.0.store.versions(&names).await else { continue };
            let (versions, watched) = (HashMap::<_, _>::from_iter(versions), lock(&self.0.watched));
            for (listeners, name) in ids.iter().zip(&names).filter_map(|(id, name)| Some((watched.get(id)?, name))) {
                let found = versions.get(name).copied();
                listeners.send_if_modified(|known| std::mem::replace(known, found) != found);
            }
        }
    }
}

impl Subscription {
    /// None once the session is deleted, the token no longer stands, or the server stops.
    pub async fn next(&mut self) -> Option<Change> {
        while !self.is_over {
            let is_quiet = tokio::select! {
                () = self.service.closing() => return None,
                woken = tokio::time::timeout(QUIET, self.changes.changed()) => woken.is_err(),
            };
            match self.look(is_quiet).await {
                Ok(listing) if self.seen.replace(listing.version) != Some(listing.version) => {
                    return Some(Change::Progress(Box::new(listing)));
                }
                Ok(_) | Err(Error::Unavailable(_)) => {}
                Err(Error::NotFound(_)) => {
                    self.is_over = true;
                    return Some(Change::Deleted);
                }
                Err(_) => return None,
            }
        }
        None
    }

    async fn look(&self, is_quiet: bool) -> Result<Listing, Error> {
        let caller = self.service.identify(&self.secret).await?;
        let listing = self.service.listing(&caller, self.id).await?;
        if is_quiet && listing.summary.status == Status::Planning {
            // The replica that was planning may have died. Reading takes over.
            self.service.read(&caller, self.id).await?;
        }
        Ok(listing)
    }
}
