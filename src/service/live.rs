//! Reading and changing one session.

use std::sync::Arc;

use serde::de::DeserializeOwned;
use tokio::task::block_in_place;
use tokio::time::Instant;
use uuid::Uuid;

use super::records::head_of;
use super::slot::{Live, Slot, Snapshot};
use super::teams::take_turn;
use super::{Author, Caller, Error, Record, Service};
use crate::session::{Entry, Refusal, Session};
use crate::store::{Append, EntryRow};

/// How many entries are read from the store at once.
const PAGE: u64 = 2_000;
/// A session that is further behind is folded afresh: under noise, each applied answer weighs all the others again.
const MOST_BEHIND: u64 = 256;

impl Service {
    /// The session as it is stored. If it needs a plan, that is begun, and waited for during its first two seconds.
    pub async fn read(&self, caller: &Caller, id: Uuid) -> Result<Snapshot, Error> {
        let (service, slot) = (self.clone(), self.slot(caller, id).await?);
        Self::to_the_end(async move {
            let (begun, mut held) = (Instant::now(), slot.live.lock().await);
            service.catch_up(&slot, &mut held).await?;
            match service.await_plan(&slot, held, begun).await {
                // What is stored can be read even while no plan can be added to it.
                Err(Error::Unavailable(_) | Error::Internal(_)) => {
                    Ok(service.catch_up(&slot, &mut *slot.live.lock().await).await?.snapshot(&slot))
                }
                outcome => outcome,
            }
        })
        .await
    }

    /// Stores the entries that `decide` gives, and then waits for a plan as [`Self::read`] does.
    ///
    /// `decide` runs off the async threads, and again if another replica wrote first.
    pub async fn command(
        &self,
        caller: &Caller,
        id: Uuid,
        decide: impl Fn(&Session) -> Result<Vec<Entry>, Refusal> + Send + 'static,
    ) -> Result<Snapshot, Error> {
        let (service, slot, author) = (self.clone(), self.slot(caller, id).await?, Author::from(caller));
        Self::to_the_end(async move {
            let (begun, mut held) = (Instant::now(), slot.live.lock().await);
            // A lone server is almost never behind, and a write finds out by itself.
            let mut is_checked = service.0.store.has_replicas();
            loop {
                if is_checked {
                    service.catch_up(&slot, &mut held).await?;
                }
                if let Some(mut live) = held.take() {
                    let decided = block_in_place(|| match decide(&live.session) {
                        Ok(entries) if !entries.is_empty() => Ok(live.extend(entries, Some(author.clone()))),
                        unchanged => Err(unchanged.map(drop)),
                    });
                    match decided {
                        Ok(rows) => {
                            *held = service.commit(&slot, live, rows?).await?;
                            if held.is_some() {
                                break;
                            }
                        }
                        Err(verdict) => {
                            *held = Some(live);
                            if is_checked {
                                break verdict?;
                            }
                        }
                    }
                }
                is_checked = true;
            }
            service.await_plan(&slot, held, begun).await
        })
        .await
    }

    /// Stores rows that `live` has applied, in one commit with the next plan if that is quick. Gives `live` back,
    /// unless another replica wrote first.
    pub(super) async fn commit(
        &self,
        slot: &Arc<Slot>,
        mut live: Live,
        mut rows: Vec<EntryRow>,
    ) -> Result<Option<Live>, Error> {
        rows.extend(self.plan_briefly(slot, &mut live).await?);
        let append = Append { session: slot.id.to_string(), head: head_of(&live.session)?, entries: rows };
        let is_taken = self.0.store.append(append).await?;
        self.announce(slot.id);
        Ok(is_taken.then_some(live))
    }

    /// Applies what the store has and `held` lacks.
    pub(super) async fn catch_up<'a>(&self, slot: &Slot, held: &'a mut Option<Live>) -> Result<&'a mut Live, Error> {
        let Some(stored) = self.0.store.session(&slot.id.to_string()).await?.map(|row| row.head.version as u64) else {
            *held = None;
            return Err(Error::no_session(slot.id));
        };
        // A log that has shrunk was restored from a backup.
        let live = match held
            .take()
            .filter(|live| stored.checked_sub(live.session.version()).is_some_and(|gap| gap <= MOST_BEHIND))
        {
            Some(live) if live.session.version() == stored => live,
            Some(mut live) => {
                let records = self.records(slot.id, live.session.version(), stored).await?;
                block_in_place(|| live.apply(&records))?;
                live
            }
            None => {
                let _turn = take_turn(&self.team(&slot.team).reads).await;
                let records = self.records(slot.id, 0, stored).await?;
                self.metrics().loads.inc();
                self.0.cores.run(&slot.team, || Live::fold(records))?.await?.map_err(Error::internal)?
            }
        };
        Ok(held.insert(live))
    }

    /// The records after `after`, up to and with `through`.
    pub(super) async fn records<Content: DeserializeOwned>(
        &self,
        id: Uuid,
        after: u64,
        through: u64,
    ) -> Result<Vec<Record<Content>>, Error> {
        let mut records = Vec::new();
        for start in (after..through).step_by(PAGE as usize) {
            let end = through.min(start + PAGE);
            let rows = self.0.store.entries(&id.to_string(), start as i64, end as i64).await?;
            if (rows.len() as u64) < end - start {
                // It was deleted in the meantime.
                return Err(Error::no_session(id));
            }
            records.extend(block_in_place(|| rows.into_iter().map(Record::try_from).collect::<Result<Vec<_>, _>>())?);
        }
        Ok(records)
    }
}
