//! Membership queries for straight-line code: an algorithm is an `async` block that awaits its answers, and
//! [`Coroutine`] polls it by hand.

use std::pin::Pin;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::task::{Context, Poll, Waker};

use rustc_hash::FxHashSet;

use super::cover_free::Rows;
use crate::lattice::ItemSet;
use crate::strategy::{Halt, Request};

/// The paper's `MQ`. What the evidence implies costs no experiment.
#[derive(Clone, Default)]
pub struct Oracle(Arc<Mutex<Exchange>>);

#[derive(Default)]
struct Exchange {
    question: Option<Question>,
    reply: Option<ItemSet>,
}

/// Does any of these pools answer yes?
struct Question {
    /// Pools that were taken from `rest` and have no answer yet.
    asked: Vec<ItemSet>,
    rest: Rows,
}

/// An algorithm in mid-run.
pub struct Coroutine {
    oracle: Oracle,
    /// `None` once it has ended.
    algorithm: Option<Pin<Box<dyn Future<Output = ()> + Send>>>,
}

impl Oracle {
    pub async fn ask(&self, pool: ItemSet) -> bool {
        self.ask_any(Box::new(std::iter::once(pool))).await.is_some()
    }

    /// One of `pools` that answers yes and holds no known term. They do not depend on each other, so they can share a round.
    pub async fn ask_any(&self, pools: Rows) -> Option<ItemSet> {
        self.exchange().question = Some(Question { asked: Vec::new(), rest: pools });
        std::future::poll_fn(|_| match &mut *self.exchange() {
            Exchange { question: Some(_), .. } => Poll::Pending,
            Exchange { reply, .. } => Poll::Ready(reply.take()),
        })
        .await
    }

    fn exchange(&self) -> MutexGuard<'_, Exchange> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Question {
    /// The reply, if the evidence gives it. Otherwise `asked` has a round of pools beside the pending ones.
    fn settle(&mut self, request: &Request<'_>, pending: &FxHashSet<&ItemSet>) -> Result<Poll<Option<ItemSet>>, Halt> {
        let implied = |pool: &ItemSet| request.evidence.implied(pool).map(|(yes, _)| yes);
        if let Some(pool) = self.asked.iter().find(|pool| implied(pool) == Some(true)) {
            return Ok(Poll::Ready(Some(pool.clone())));
        }
        self.asked.retain(|pool| implied(pool).is_none());
        let mut fresh = self.asked.iter().filter(|pool| !pending.contains(pool)).count();
        while fresh < request.count {
            if request.cancel.is_raised() {
                return Err(Halt::Cancelled);
            }
            let Some(pool) = self.rest.next() else { break };
            if request.evidence.barriers().has_subset_of(&pool) {
                continue;
            }
            match implied(&pool) {
                Some(true) => return Ok(Poll::Ready(Some(pool))),
                // A no for a pool around this one settles it, and a yes ends the question.
                None if !self.asked.iter().any(|asked| pool.is_subset(asked)) => {
                    fresh += usize::from(!pending.contains(&pool));
                    self.asked.push(pool);
                }
                _ => {}
            }
        }
        Ok(if self.asked.is_empty() { Poll::Ready(None) } else { Poll::Pending })
    }
}

impl Coroutine {
    pub fn new<F: Future<Output = ()> + Send + 'static>(algorithm: impl FnOnce(Oracle) -> F) -> Self {
        let oracle = Oracle::default();
        Self { algorithm: Some(Box::pin(algorithm(oracle.clone()))), oracle }
    }

    /// Runs until it needs experiments, and returns those that are not pending. `None` once it has ended.
    pub fn resume(&mut self, request: &Request<'_>) -> Result<Option<Vec<ItemSet>>, Halt> {
        let pending: FxHashSet<&ItemSet> = request.pending.iter().collect();
        while let Some(algorithm) = &mut self.algorithm {
            if algorithm.as_mut().poll(&mut Context::from_waker(Waker::noop())).is_ready() {
                self.algorithm = None;
                break;
            }
            let mut exchange = self.oracle.exchange();
            let question = exchange.question.as_mut().expect("an algorithm awaits nothing but its oracle");
            let Poll::Ready(reply) = question.settle(request, &pending)? else {
                let fresh = question.asked.iter().filter(|pool| !pending.contains(pool));
                return Ok(Some(fresh.take(request.count).cloned().collect()));
            };
            *exchange = Exchange { question: None, reply };
        }
        Ok(None)
    }
}
