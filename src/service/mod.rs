//! Live sessions: the cache, one writer each, planning and events.
//!
//! Nothing is shown before it is on disk. The database decides between writers, so any replica serves any session.

mod access;
mod admin_token;
mod cache;
mod catalogue;
mod cores;
mod events;
mod limits;
mod live;
mod metrics;
mod planning;
mod records;
mod slot;
mod studies;
mod teams;
mod tokens;
mod uploads;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use tokio::sync::watch;

pub use access::{Caller, DEFAULT_TEAM, Role};
pub use admin_token::{AdminToken, SECRET_PREFIX, new_secret};
pub use catalogue::{Filter, Page, Retry};
pub use events::{Change, Subscription};
pub use limits::Limits;
pub use metrics::Metrics;
pub use records::{Author, Record};
pub use slot::Snapshot;
pub use tokens::{IssuedToken, NewToken};
pub use uploads::Elsewhere;

use crate::lattice::search::Cancel;
use crate::session::Refusal;
use crate::store::{self, Store};

#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    #[error("{0}")]
    Unauthenticated(&'static str),
    #[error("{0}")]
    Forbidden(String),
    #[error("{0}")]
    NotFound(String),
    #[error("{0}")]
    Conflict(String),
    #[error("{0}")]
    Invalid(String),
    #[error("{0}")]
    OverLimit(String),
    /// A limit that no waiting clears.
    #[error("{0}")]
    OverQuota(String),
    #[error(transparent)]
    Unavailable(#[from] store::Error),
    /// A fault of the server's own, or stored data that cannot be read.
    #[error("{0}")]
    Internal(String),
}

impl Error {
    fn no_session(id: uuid::Uuid) -> Self {
        Self::NotFound(format!("there is no session {id}"))
    }

    fn internal(cause: impl std::fmt::Display) -> Self {
        Self::Internal(cause.to_string())
    }
}

impl From<Refusal> for Error {
    fn from(refusal: Refusal) -> Self {
        match refusal {
            Refusal::Invalid(detail) => Self::Invalid(detail),
            Refusal::Conflict(detail) => Self::Conflict(detail),
            Refusal::NotFound(detail) => Self::NotFound(detail),
        }
    }
}

/// All that the routes share. Clones are cheap.
#[derive(Clone)]
pub struct Service(Arc<Shared>);

struct Shared {
    store: Store,
    admin_token: AdminToken,
    limits: Limits,
    metrics: Metrics,
    cache: cache::Cache,
    cores: cores::Cores,
    teams: teams::Teams,
    watched: events::Watched,
    sign_in: tokens::SignIn,
    closing: watch::Sender<bool>,
}

impl Service {
    /// Needs a multi-threaded runtime, whose tasks it uses until that is shut down.
    pub fn start(store: Store, admin_token: AdminToken, limits: Limits) -> Self {
        let service = Self(Arc::new(Shared {
            metrics: Metrics::new(store.commit_metrics()),
            store,
            admin_token,
            limits,
            cache: Default::default(),
            cores: Default::default(),
            teams: Default::default(),
            watched: Default::default(),
            sign_in: Default::default(),
            closing: Default::default(),
        }));
        tokio::spawn(service.clone().keep_evicting());
        tokio::spawn(service.clone().keep_watching());
        #[cfg(target_os = "linux")]
        tokio::spawn(service.0.cores.clone().keep_sharing(service.metrics().answered.clone()));
        service
    }

    pub fn limits(&self) -> &Limits {
        &self.0.limits
    }

    pub fn metrics(&self) -> &Metrics {
        &self.0.metrics
    }

    pub async fn check_ready(&self) -> Result<(), Error> {
        Ok(self.0.store.check().await?)
    }

    /// Ends the event streams, which would otherwise hold up a graceful stop.
    pub fn begin_closing(&self) {
        self.0.closing.send_replace(true);
    }

    /// Ends once closing has begun.
    pub fn closing(&self) -> impl Future<Output = ()> + use<> {
        let mut closing = self.0.closing.subscribe();
        async move { drop(closing.wait_for(|&closing| closing).await) }
    }

    pub async fn close(&self) {
        self.0.store.close().await;
    }

    /// Runs heavy work off the async threads, when it is the team's turn. The flag is raised if the request is dropped.
    pub async fn compute<T: Send + 'static>(
        &self,
        caller: &Caller,
        work: impl FnOnce(&Cancel) -> T + Send + 'static,
    ) -> Result<T, Error> {
        let turn = teams::take_turn(&self.team(&caller.team).reads).await;
        let (_stop, cancel) = StopOnDrop::new();
        let job = self.0.cores.run(&caller.team, move || {
            let _turn = turn;
            work(&cancel)
        });
        job?.await
    }

    /// Runs `work` to its end even if the client hangs up.
    async fn to_the_end<T: Send + 'static>(
        work: impl Future<Output = Result<T, Error>> + Send + 'static,
    ) -> Result<T, Error> {
        tokio::spawn(tracing::Instrument::in_current_span(work)).await.map_err(Error::internal)?
    }
}

struct StopOnDrop(Cancel);

impl StopOnDrop {
    fn new() -> (Self, Cancel) {
        let cancel = Cancel::default();
        (Self(cancel.clone()), cancel)
    }
}

impl Drop for StopOnDrop {
    fn drop(&mut self) {
        self.0.raise();
    }
}

/// For values that a panic cannot leave half changed.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
