//! A lab that answers a server's queries from a known hypergraph.

use anyhow::Result;
use rustc_hash::FxHashMap;

use super::client::Client;
use crate::api::{Named, State, Status};
use crate::lattice::{Item, ItemSet};
use crate::simulation::Hidden;

pub struct Lab<'a> {
    hidden: &'a Hidden,
    positions: FxHashMap<&'a str, Item>,
}

impl<'a> Lab<'a> {
    pub fn new(names: &'a [String], hidden: &'a Hidden) -> Self {
        Self { hidden, positions: names.iter().map(String::as_str).zip(0..).collect() }
    }

    pub fn pool(&self, names: &Named) -> ItemSet {
        names.iter().filter_map(|name| self.positions.get(name).copied()).collect()
    }

    /// Answers while there are queries. `slips` is given each true answer, and says whether to report the other.
    pub fn play(
        &self,
        client: &Client,
        mut state: State,
        mut slips: impl FnMut(bool) -> bool,
        mut before_round: impl FnMut(&State),
    ) -> Result<State> {
        loop {
            state = client.settled(state)?;
            if state.status != Status::Running {
                return Ok(state);
            }
            before_round(&state);
            let answers = state.open_queries().iter().map(|query| {
                let truth = self.hidden.reacts(&self.pool(&query.items));
                (query.id, (truth != slips(truth)).into())
            });
            state = client.answer(&state.path(), answers)?;
        }
    }
}
