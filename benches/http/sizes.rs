//! Each route and each of the server's subcommands, at a usual size and at ten times that.

use serde_json::{Value, json};

use crate::common::Server;
use crate::{in_parallel, milliseconds, quantile, random_lab};

type Timings = Vec<(String, f64)>;

pub fn usual_and_tenfold() {
    println!("Usual: 1,000 stored sessions, and one of 200 items, 10 edges and 2 answered plates of 96 wells.\n");
    println!("| | usual, ms | tenfold, ms |\n| --- | ---: | ---: |");
    for ((label, usual), (_, tenfold)) in measure(1).into_iter().zip(measure(10)) {
        println!("| {label} | {usual:.1} | {tenfold:.1} |");
    }
}

/// Times requests to the routes of one session.
struct Bench {
    server: Server,
    id: String,
    timings: Timings,
}

impl Bench {
    /// `route` is a method and a path, with `{id}` for the session. Waits out any planning.
    fn once(&mut self, route: &str, body: impl AsRef<[u8]>) -> Value {
        let (took, reply) = self.send(route, body.as_ref());
        self.timings.push((format!("`{route}`"), took));
        reply
    }

    /// The median of five, for a request that changes nothing.
    fn read(&mut self, route: &str, body: impl AsRef<[u8]>) {
        let times = [(); 5].map(|()| self.send(route, body.as_ref()).0);
        self.timings.push((format!("`{route}`"), quantile(&times, 0.5)));
    }

    fn send(&self, route: &str, body: &[u8]) -> (f64, Value) {
        let (method, path) = route.split_once(' ').unwrap();
        let (took, reply) = milliseconds(|| self.server.send(method, &path.replace("{id}", &self.id), &[], body));
        assert!(reply.status < 300, "{route}: {} {}", reply.status, reply.text());
        let state = serde_json::from_slice(&reply.body).unwrap_or_default();
        let (waited, state) = milliseconds(|| self.server.settled(state));
        (took + waited, state)
    }

    fn fetch(&self, path: &str) -> Vec<u8> {
        self.server.get(&format!("/sessions/{}{path}", self.id)).expect(200).body
    }

    fn subcommand(&mut self, arguments: &[&str]) {
        let (took, output) = milliseconds(|| self.server.command().args(arguments).output().unwrap());
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        self.timings.push((format!("`hyperprobe {}`", arguments[0]), took));
    }
}

fn measure(scale: usize) -> Timings {
    let (server, items) = (Server::start(), 200 * scale);
    let small = json!({"items": 96, "max_edge_size": 2, "name": "stored", "strategy": "levelwise"});
    in_parallel(8, |_| (0..125 * scale).map(|_| drop(server.create(small.clone()))).collect());
    let (lab, mut bench) = (random_lab(1, items, 10 * scale), Bench { server, id: String::new(), timings: Vec::new() });

    let settings = json!({"items": items, "max_edge_size": 2, "plate": {"wells": 96}, "seed": 1});
    let mut state = bench.once("POST /sessions", settings.to_string());
    bench.id = state["id"].as_str().unwrap().into();
    for _ in 1..2 * scale {
        state = lab.step(&bench.server, &state);
    }
    bench.once("POST /sessions/{id}/answer", lab.answers(&state).to_string());
    reads(&mut bench, items);
    changes(&mut bench, items);

    let token = bench.once("POST /tokens", json!({"name": "robot", "team": "lab", "role": "station"}).to_string());
    bench.read("GET /tokens", "");
    let (took, _) = bench.send(&format!("DELETE /tokens/{}", token["id"].as_str().unwrap()), b"");
    bench.timings.push(("`DELETE /tokens/{id}`".into(), took));
    bench.subcommand(&["health"]);
    bench.subcommand(&["backup", "copy.db"]);
    bench.server.kill();
    bench.subcommand(&["restore", "copy.db"]);
    let (took, ()) = milliseconds(|| bench.server.restart());
    bench.timings.push(("`hyperprobe serve`, until it listens".into(), took));
    bench.timings
}

fn reads(bench: &mut Bench, items: usize) {
    for route in ["/readyz", "/metrics", "/me", "/sessions", "/sessions?search=absent", "/sessions?status=blocked"] {
        bench.read(&format!("GET {route}"), "");
    }
    let views = ["", "?view=summary", "/queries", "/queries/1", "/rounds", "/rounds/1", "/curve", "/log", "/borders"];
    for view in views.into_iter().chain(["/hypergraph", "/hypergraph?format=svg", "/rounds/1/worklist", "/export"]) {
        bench.read(&format!("GET /sessions/{{id}}{view}"), "");
    }
    let pools: Vec<_> = (1..items).map(|item| [item.to_string(), (item + 1).to_string()]).collect();
    bench.read("POST /sessions/{id}/predictions", json!({"pools": pools}).to_string());
    bench.read("POST /sessions/{id}/patterns", json!({"top": 10}).to_string());
    bench.read("POST /estimates", json!({"items": items, "max_edge_size": 2, "max_edges": items / 20}).to_string());
    bench.read("POST /imports/items", (1..=items).map(|item| format!("reagent {item}\n")).collect::<String>());
}

fn changes(bench: &mut Bench, items: usize) {
    bench.once("POST /sessions/{id}/claims", json!({"station": "robot", "count": 8}).to_string());
    let observations: Vec<_> = (1..=items).map(|item| json!({"items": [item.to_string()], "answer": false})).collect();
    bench.once("POST /sessions/{id}/observations", json!({"observations": observations}).to_string());
    bench.once("PUT /sessions/{id}/queries/1/answer", json!({"answer": "failed"}).to_string());
    bench.once("PATCH /sessions/{id}", json!({"max_edge_size": 3}).to_string());
    let round = bench.server.get(&format!("/sessions/{}", bench.id)).ok()["queries"][0]["round"].clone();
    let (took, _) = bench.send(&format!("POST /sessions/{{id}}/rounds/{round}/withdraw"), b"{}");
    bench.timings.push(("`POST /sessions/{id}/rounds/{round}/withdraw`".into(), took));
    let copy = bench.once("POST /sessions/import", bench.fetch("/export"));
    bench.once("POST /sessions/merge", json!({"sessions": [bench.id, copy["id"]]}).to_string());
    bench.server.restart();
    let (took, _) = bench.send("GET /sessions/{id}?view=summary", b"");
    bench.timings.push(("the first read after a restart".into(), took));
    bench.once("POST /sessions/{id}/cancel", "");
    bench.once("DELETE /sessions/{id}", "");
}
