//! A lab that answers from a known hypergraph.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::Client;

type Names = BTreeSet<String>;

pub struct Lab {
    pub edges: BTreeSet<Names>,
}

impl Lab {
    /// `Lab::new(&[&[1, 2], &[5]])` for numbered items, or the same with names.
    pub fn new<T: ToString>(edges: &[&[T]]) -> Self {
        Self { edges: edges.iter().map(|edge| edge.iter().map(T::to_string).collect()).collect() }
    }

    pub fn reacts(&self, query: &Value) -> bool {
        let pool = names(query);
        self.edges.iter().any(|edge| edge.is_subset(&pool))
    }

    /// The body that answers every query of `state`.
    pub fn answers(&self, state: &Value) -> Value {
        let answer = |query: &Value| json!({"query_id": query["id"], "answer": self.reacts(query)});
        json!({"answers": state["queries"].as_array().unwrap().iter().map(answer).collect::<Vec<_>>()})
    }

    /// Answers one round, and returns the next state that is not `planning`.
    pub fn step(&self, client: &Client, state: &Value) -> Value {
        let path = format!("/sessions/{}/answer", state["id"].as_str().unwrap());
        client.settled(client.post(&path, self.answers(state)).ok())
    }

    /// Answers while the session at `path` is running, and returns its last state.
    pub fn run(&self, client: &Client, path: &str) -> Value {
        let mut state = client.settled(client.get(path).ok());
        while state["status"] == "running" {
            state = self.step(client, &state);
        }
        state
    }

    /// Runs the session to its end, asserts that it found exactly this lab's edges, and returns its hypergraph.
    #[track_caller]
    pub fn finish(&self, client: &Client, path: &str) -> Value {
        let state = self.run(client, path);
        assert_eq!(state["status"], "complete", "{state}");
        let hypergraph = client.get(&format!("{path}/hypergraph")).ok();
        assert_eq!(hypergraph["edges"].as_array().unwrap().iter().map(names).collect::<BTreeSet<_>>(), self.edges);
        hypergraph
    }
}

fn names(holder: &Value) -> Names {
    holder["items"].as_array().unwrap().iter().map(|name| name.as_str().unwrap().to_owned()).collect()
}
