//! The generic search of concept learning: take a node from a queue, test it, queue its refinements.
//!
//! The [`Space`] holds the refinement operator and the pruning, the [`Queue`] the order, and [`Work`] the limit.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// What is searched.
pub trait Space {
    type Node;
    type Found;

    /// Tests `node`, and queues those of its refinements that pruning cannot rule out.
    /// Costly nodes charge `work` for more than the one step that every node costs.
    fn refine(&mut self, node: Self::Node, queue: &mut impl Queue<Self::Node>, work: &mut Work) -> Option<Self::Found>;
}

/// The order in which nodes are refined.
pub trait Queue<Node> {
    fn put(&mut self, node: Node);
    fn take(&mut self) -> Option<Node>;
}

/// Last in, first out.
pub type DepthFirst<Node> = Vec<Node>;

impl<Node> Queue<Node> for DepthFirst<Node> {
    fn put(&mut self, node: Node) {
        self.push(node);
    }

    fn take(&mut self) -> Option<Node> {
        self.pop()
    }
}

/// First in, first out.
pub type BreadthFirst<Node> = VecDeque<Node>;

impl<Node> Queue<Node> for BreadthFirst<Node> {
    fn put(&mut self, node: Node) {
        self.push_back(node);
    }

    fn take(&mut self) -> Option<Node> {
        self.pop_front()
    }
}

/// Refines nodes until one yields a find. `None` means that the queue is exhausted.
/// After a find or a stop, the same queue carries on where it was.
pub fn next<S: Space>(
    space: &mut S,
    queue: &mut impl Queue<S::Node>,
    work: &mut Work,
) -> Result<Option<S::Found>, Stopped> {
    loop {
        work.check()?;
        let Some(node) = queue.take() else { return Ok(None) };
        work.spend(1);
        if let Some(found) = space.refine(node, queue, work) {
            return Ok(Some(found));
        }
    }
}

/// Why a search ended early.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Stopped {
    #[error("the work limit was reached")]
    OutOfSteps,
    #[error("cancelled")]
    Cancelled,
}

/// A flag that another thread raises to stop work. Clones share it.
#[derive(Clone, Debug, Default)]
pub struct Cancel(Arc<AtomicBool>);

impl Cancel {
    pub fn raise(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    pub fn is_raised(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

/// An allowance of steps, each about one operation on a set of a few hundred items (some 10 ns).
/// Steps, unlike a clock, give the same result on every machine.
#[derive(Clone, Debug)]
pub struct Work {
    left: u64,
    cancel: Cancel,
}

impl Work {
    pub fn new(steps: u64, cancel: &Cancel) -> Self {
        Self { left: steps, cancel: cancel.clone() }
    }

    pub fn steps(steps: u64) -> Self {
        Self { left: steps, cancel: Cancel::default() }
    }

    pub fn unlimited() -> Self {
        Self::steps(u64::MAX)
    }

    pub fn spend(&mut self, steps: usize) {
        self.left = self.left.saturating_sub(steps as u64);
    }

    pub fn check(&self) -> Result<(), Stopped> {
        if self.cancel.is_raised() {
            Err(Stopped::Cancelled)
        } else if self.left == 0 {
            Err(Stopped::OutOfSteps)
        } else {
            Ok(())
        }
    }
}
