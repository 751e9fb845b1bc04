//! What a request takes of the server: time, CPU time and memory.

use itertools::Itertools;
use serde_json::Value;

use crate::common::Server;
use crate::{milliseconds, quantile};

#[derive(Clone, Copy)]
pub struct Cost {
    milliseconds: f64,
    /// None for the work of another process than the server.
    server: Option<Usage>,
}

#[derive(Clone, Copy)]
struct Usage {
    cpu_milliseconds: f64,
    /// Above what the server held before.
    peak_mib: f64,
}

pub type Costs = Vec<(String, Cost)>;

/// Prints what `measure` gives at the scales 1 and 10, side by side.
pub fn usual_and_tenfold(measure: fn(usize) -> Costs) {
    println!("| | usual, ms | CPU ms | MiB | tenfold, ms | CPU ms | MiB |\n| --- |{}", " ---: |".repeat(6));
    let cells = |Cost { milliseconds, server }| match server {
        Some(Usage { cpu_milliseconds: cpu, peak_mib }) => format!("{milliseconds:.1} | {cpu:.0} | {peak_mib:.0}"),
        None => format!("{milliseconds:.1} | |"),
    };
    for ((label, usual), (_, tenfold)) in measure(1).into_iter().zip_eq(measure(10)) {
        println!("| {label} | {} | {} |", cells(usual), cells(tenfold));
    }
}

/// Collects the costs of requests to one server.
pub struct Meter {
    pub server: Server,
    pub costs: Costs,
    /// What stands for the parameters of a route, such as `{id}`.
    parameters: Vec<(&'static str, String)>,
}

impl Meter {
    pub fn new(server: Server) -> Self {
        Self { server, costs: Vec::new(), parameters: Vec::new() }
    }

    pub fn set(&mut self, parameter: &'static str, value: &Value) {
        self.parameters.insert(0, (parameter, value.as_str().map_or_else(|| value.to_string(), String::from)));
    }

    pub fn path(&self, route: &str) -> String {
        self.parameters.iter().fold(route.into(), |path, (parameter, value)| path.replace(parameter, value))
    }

    /// `request` is a method and a route, and then any remark. Any planning that follows counts too.
    pub fn once(&mut self, request: &str, body: impl AsRef<[u8]>) -> Value {
        let (cost, reply) = self.cost(|| self.send(request, body.as_ref()));
        self.costs.push((request.into(), cost));
        reply
    }

    /// The median time of five and the most memory, for a request that changes nothing.
    pub fn read(&mut self, request: &str, body: impl AsRef<[u8]>) {
        let (mut cost, times) =
            self.cost(|| [(); 5].map(|()| milliseconds(|| self.exchange(request, body.as_ref())).0));
        cost.milliseconds = quantile(&times, 0.5);
        cost.server.iter_mut().for_each(|usage| usage.cpu_milliseconds /= 5.0);
        self.costs.push((request.into(), cost));
    }

    /// For several requests together.
    pub fn work<T>(&mut self, label: &str, work: impl FnOnce(&Server) -> T) -> T {
        let (cost, outcome) = self.cost(|| work(&self.server));
        self.costs.push((label.into(), cost));
        outcome
    }

    /// For work outside the server's process.
    pub fn time(&mut self, label: &str, work: impl FnOnce(&mut Server)) {
        let (milliseconds, ()) = milliseconds(|| work(&mut self.server));
        self.costs.push((label.into(), Cost { milliseconds, server: None }));
    }

    fn send(&self, request: &str, body: &[u8]) -> Value {
        self.server.settled(serde_json::from_slice(&self.exchange(request, body)).unwrap_or_default())
    }

    fn exchange(&self, request: &str, body: &[u8]) -> Vec<u8> {
        let (method, route) = request.split(' ').next_tuple().unwrap();
        let reply = self.server.send(method, &self.path(route), &[], body);
        assert!(reply.status < 300, "{request}: {} {}", reply.status, reply.text());
        reply.body
    }

    fn cost<T>(&self, work: impl FnOnce() -> T) -> (Cost, T) {
        // This resets the peak.
        std::fs::write(format!("/proc/{}/clear_refs", self.server.pid()), "5").unwrap();
        let (cpu, memory) = (cpu_milliseconds(&self.server), mebibytes(&self.server, "VmHWM:"));
        let (milliseconds, outcome) = milliseconds(work);
        let usage = Usage {
            cpu_milliseconds: cpu_milliseconds(&self.server) - cpu,
            peak_mib: (mebibytes(&self.server, "VmHWM:") - memory).max(0.0),
        };
        (Cost { milliseconds, server: Some(usage) }, outcome)
    }
}

/// In ticks of ten.
pub fn cpu_milliseconds(server: &Server) -> f64 {
    10.0 * sum(process_file(server, "stat").rsplit_once(')').unwrap().1, 11, 2)
}

/// A field of the process's status.
pub fn mebibytes(server: &Server, field: &str) -> f64 {
    sum(process_file(server, "status").split_once(field).unwrap().1, 0, 1) / 1024.0
}

fn process_file(server: &Server, name: &str) -> String {
    std::fs::read_to_string(format!("/proc/{}/{name}", server.pid())).expect("this part needs Linux")
}

fn sum(words: &str, skipped: usize, count: usize) -> f64 {
    words.split_whitespace().skip(skipped).take(count).map(|number| number.parse::<f64>().unwrap()).sum()
}
