//! How often the ranges of what is left hold the truth.

use anyhow::Result;
use hyperprobe::simulation::{Cost, Trial};
use hyperprobe::strategy::guided::Guided;
use hyperprobe::strategy::{Halt, Proposal, Ranges, Request, Strategy};
use rand::RngExt;

use crate::{Case, Options, common, heading};

/// Keeps each round's ranges, with the edges and the cost until then.
struct Recorder {
    guided: Guided,
    rounds: usize,
    claims: Vec<(Ranges, usize, Cost)>,
}

impl Strategy for Recorder {
    fn propose(&mut self, request: &Request<'_>) -> Result<Proposal, Halt> {
        let (proposal, evidence) = (self.guided.propose(request)?, request.evidence);
        let ranges = proposal.outlook.as_ref().and_then(|outlook| outlook.ranges(request.count));
        let cost = Cost { experiments: evidence.len(), rounds: self.rounds };
        self.claims.extend(ranges.map(|ranges| (ranges, evidence.edges().len(), cost)));
        self.rounds += 1;
        Ok(proposal)
    }
}

pub fn coverage(options: &Options, cases: Vec<Case>, batch: usize) -> Result<()> {
    heading(&["Case", "Rounds with a range", "Edges within it", "Experiments", "Rounds"]);
    for case in cases.iter().filter(|case| options.wants(case)) {
        let runs = options.repeat(1, |mut rng| {
            let (hidden, mut trial) = (case.draw(&mut rng), Trial::new(case.rules.clone(), batch));
            let mut recorder = Recorder { guided: Guided::new(rng.random()), rounds: 0, claims: Vec::new() };
            let end = common::play(&mut trial, &mut recorder, &hidden, &mut rng)?;
            let holds = |[low, high]: [f64; 2], left: usize| (low..=high).contains(&(left as f64));
            let judge = |(ranges, edges, cost): (Ranges, usize, Cost)| {
                let edges = holds(ranges.edges, trial.evidence.edges().len().saturating_sub(edges));
                [
                    edges,
                    holds(ranges.experiments, end.experiments - cost.experiments),
                    holds(ranges.rounds, end.rounds - cost.rounds),
                ]
            };
            Ok(recorder.claims.into_iter().map(judge).collect::<Vec<_>>())
        })?;
        let claims = runs.concat();
        let [edges, experiments, rounds] =
            [0, 1, 2].map(|at| 100 * claims.iter().filter(|held| held[at]).count() / claims.len().max(1));
        println!("| {} | {} | {edges}% | {experiments}% | {rounds}% |", case.name, claims.len());
    }
    Ok(())
}
