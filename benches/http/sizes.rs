//! Each route and each of the server's subcommands, at a usual size and at ten times that.

use itertools::Itertools;
use serde_json::{Value, json};

use crate::common::{Lab, Server};
use crate::{in_parallel, milliseconds, quantile, random_lab};

/// What a request takes of the server, any planning included. The last two are read from `/proc`.
#[derive(Clone, Copy)]
struct Cost {
    milliseconds: f64,
    cpu_milliseconds: f64,
    /// Above what the server held before.
    peak_mib: f64,
}

type Costs = Vec<(String, Cost)>;

pub fn usual_and_tenfold() {
    println!("Usual: 1,000 stored sessions, and one of 200 items, 10 edges and 2 answered plates of 96 wells.\n");
    println!("| | usual, ms | CPU ms | MiB | tenfold, ms | CPU ms | MiB |\n| --- |{}", " ---: |".repeat(6));
    let cells = |cost: Cost| format!("{:.1} | {:.0} | {:.0}", cost.milliseconds, cost.cpu_milliseconds, cost.peak_mib);
    for ((label, usual), (_, tenfold)) in measure(1).into_iter().zip(measure(10)) {
        println!("| {label} | {} | {} |", cells(usual), cells(tenfold));
    }
}

/// Measures requests to the routes of one session.
struct Bench {
    server: Server,
    id: String,
    costs: Costs,
}

impl Bench {
    /// `route` is a method and a path, with `{id}` for the session, and then any remark. Waits out any planning.
    fn once(&mut self, route: &str, body: impl AsRef<[u8]>) -> Value {
        let (cost, reply) = self.send(route, body.as_ref());
        self.costs.push((format!("`{route}`"), cost));
        reply
    }

    /// The median time of five and the most memory, for a request that changes nothing.
    fn read(&mut self, route: &str, body: impl AsRef<[u8]>) {
        let costs = [(); 5].map(|()| self.send(route, body.as_ref()).0);
        let cost = Cost {
            milliseconds: quantile(&costs.map(|cost| cost.milliseconds), 0.5),
            cpu_milliseconds: costs.iter().map(|cost| cost.cpu_milliseconds / 5.0).sum(),
            peak_mib: costs.iter().map(|cost| cost.peak_mib).fold(0.0, f64::max),
        };
        self.costs.push((format!("`{route}`"), cost));
    }

    fn send(&self, route: &str, body: &[u8]) -> (Cost, Value) {
        let (method, path) = route.split(' ').next_tuple().unwrap();
        // This resets the peak.
        std::fs::write(format!("/proc/{}/clear_refs", self.server.pid()), "5").unwrap();
        let (cpu, memory) = self.usage();
        let (took, reply) = milliseconds(|| self.server.send(method, &path.replace("{id}", &self.id), &[], body));
        assert!(reply.status < 300, "{route}: {} {}", reply.status, reply.text());
        let state = serde_json::from_slice(&reply.body).unwrap_or_default();
        let (waited, state) = milliseconds(|| self.server.settled(state));
        let after = self.usage();
        (Cost { milliseconds: took + waited, cpu_milliseconds: after.0 - cpu, peak_mib: after.1 - memory }, state)
    }

    /// The server's CPU time in ms, in ticks of ten, and its peak of memory in MiB.
    fn usage(&self) -> (f64, f64) {
        let read = |file| std::fs::read_to_string(format!("/proc/{}/{file}", self.server.pid())).unwrap();
        let sum = |text: &str, skipped, count| -> f64 {
            text.split_whitespace().skip(skipped).take(count).map(|number| number.parse::<f64>().unwrap()).sum()
        };
        let ticks = sum(read("stat").rsplit_once(')').unwrap().1, 11, 2);
        (10.0 * ticks, sum(read("status").split_once("VmHWM:").unwrap().1, 0, 1) / 1024.0)
    }

    fn timed(&mut self, label: &str, milliseconds: f64) {
        self.costs.push((label.into(), Cost { milliseconds, cpu_milliseconds: f64::NAN, peak_mib: f64::NAN }));
    }

    fn fetch(&self, path: &str) -> Vec<u8> {
        self.server.get(&format!("/sessions/{}{path}", self.id)).expect(200).body
    }

    fn subcommand(&mut self, arguments: &[&str]) {
        let (took, output) = milliseconds(|| self.server.command().args(arguments).output().unwrap());
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        self.timed(&format!("`hyperprobe {}`", arguments[0]), took);
    }
}

fn measure(scale: usize) -> Costs {
    let (server, items) = (Server::start(), 200 * scale);
    let small = json!({"items": 96, "max_edge_size": 2, "name": "stored", "strategy": "levelwise"});
    in_parallel(8, |_| (0..125 * scale).map(|_| drop(server.create(small.clone()))).collect());
    let (lab, mut bench) = (random_lab(1, items, 10 * scale), Bench { server, id: String::new(), costs: Vec::new() });

    let settings = json!({"items": items, "max_edge_size": 2, "plate": {"wells": 96}, "seed": 1});
    let mut state = bench.once("POST /sessions", settings.to_string());
    bench.id = state["id"].as_str().unwrap().into();
    for _ in 1..2 * scale {
        state = lab.step(&bench.server, &state);
    }
    bench.once("POST /sessions/{id}/answer", lab.answers(&state).to_string());
    reads(&mut bench, items);
    uploads(&mut bench, &lab);
    creations(&mut bench, items);
    changes(&mut bench, items);

    let token = bench.once("POST /tokens", json!({"name": "robot", "team": "lab", "role": "station"}).to_string());
    bench.read("GET /tokens", "");
    let (cost, _) = bench.send(&format!("DELETE /tokens/{}", token["id"].as_str().unwrap()), b"");
    bench.costs.push(("`DELETE /tokens/{id}`".into(), cost));
    bench.subcommand(&["health"]);
    bench.subcommand(&["backup", "copy.db"]);
    bench.server.kill();
    bench.subcommand(&["restore", "copy.db"]);
    let (took, ()) = milliseconds(|| bench.server.restart());
    bench.timed("`hyperprobe serve`, until it listens", took);
    bench.costs
}

fn reads(bench: &mut Bench, items: usize) {
    for route in ["/readyz", "/metrics", "/me", "/sessions", "/sessions?search=absent", "/sessions?status=blocked"] {
        bench.read(&format!("GET {route}"), "");
    }
    let views = ["", "?view=summary", "/queries", "/queries/1", "/rounds", "/rounds/1", "/curve", "/log", "/borders"];
    for view in views.into_iter().chain(["/hypergraph", "/hypergraph?format=svg", "/rounds/1/worklist", "/export"]) {
        bench.read(&format!("GET /sessions/{{id}}{view}"), "");
    }
    for view in ["/drawing", "/items", "/queries?item=7", "/rounds/1/worklist?format=html"] {
        bench.read(&format!("GET /sessions/{{id}}{view}"), "");
    }
    bench.read("POST /sessions/{id}/preview", json!({"max_pool_size": 8}).to_string());
    let table: String = (1..items).map(|item| format!("{item};{},no\n", item + 1)).collect();
    bench.read("POST /imports/observations?session={id}", format!("items,answer\n{table}"));
    bench.read("POST /imports/items?format=lines", &table);
    let pools: Vec<_> = (1..items).map(|item| [item.to_string(), (item + 1).to_string()]).collect();
    bench.read("POST /sessions/{id}/predictions", json!({"pools": pools}).to_string());
    bench.read("POST /sessions/{id}/patterns", json!({"top": 10}).to_string());
    bench.read("POST /estimates", json!({"items": items, "max_edge_size": 2, "max_edges": items / 20}).to_string());
    bench.read("POST /imports/items", (1..=items).map(|item| format!("reagent {item}\n")).collect::<String>());
}

fn uploads(bench: &mut Bench, lab: &Lab) {
    let state = bench.server.get(&format!("/sessions/{}", bench.id)).ok();
    let queries = state["queries"].as_array().unwrap();
    let row = |query: &Value| format!("{},{}.5\n", query["well"].as_str().unwrap(), u8::from(lab.reacts(query)));
    let file = format!("well,value\n{}", queries.iter().map(row).join(""));
    for (route, body) in [("?threshold=1&yes=above", &*file), ("/undo", r#"{"reason": "another plate"}"#)] {
        let path = format!("POST /sessions/{{id}}/rounds/{}/results{route}", queries[0]["round"]);
        let (cost, _) = bench.send(&path, body.as_bytes());
        bench.costs.push((format!("`POST /sessions/{{id}}/rounds/{{round}}/results{route}`"), cost));
    }
}

/// The first plate under each setting that has a size or changes the plan.
fn creations(bench: &mut Bench, items: usize) {
    let pairs = |count| (1..=count).map(|at: usize| [at % items, (at % items + 1 + at / items) % items]);
    let pairs = |count| pairs(count).map(|pair| pair.map(|item| (item + 1).to_string()));
    let observations = pairs(10 * items).map(|pool| json!({"items": pool, "answer": false}));
    let traits: Value = (1..=items).map(|item| (item.to_string(), format!("class {}", item % 12))).collect();
    let scores: Value = pairs(10 * items).zip(0..).map(|(set, at)| json!({"items": set, "score": at % 97})).collect();
    for (setting, value) in [
        ("error_rates", json!({"false_positive": 0.05, "false_negative": 0.6})),
        ("spot_checks", json!(false)),
        ("strategy", json!("sieve")),
        ("forbidden", json!(pairs(items).collect_vec())),
        ("observations", observations.collect()),
        ("expected_edges", json!(items / 20)),
        ("hints", json!({"traits": {"class": traits}, "scores": {"docking": scores}, "sessions": [bench.id]})),
    ] {
        let settings = json!({"items": items, "max_edge_size": 2, "batch_size": 96, "seed": 1, setting: value});
        bench.once(&format!("POST /sessions with {setting}"), settings.to_string());
    }
}

fn changes(bench: &mut Bench, items: usize) {
    bench.once("POST /sessions/{id}/claims", json!({"station": "robot", "count": 8}).to_string());
    let observations: Vec<_> = (1..=items).map(|item| json!({"items": [item.to_string()], "answer": false})).collect();
    bench.once("POST /sessions/{id}/observations", json!({"observations": observations}).to_string());
    bench.once("PUT /sessions/{id}/queries/1/answer", json!({"answer": "failed"}).to_string());
    bench.once("PATCH /sessions/{id}", json!({"max_edge_size": 3}).to_string());
    let round = bench.server.get(&format!("/sessions/{}", bench.id)).ok()["queries"][0]["round"].clone();
    let (cost, _) = bench.send(&format!("POST /sessions/{{id}}/rounds/{round}/withdraw"), b"{}");
    bench.costs.push(("`POST /sessions/{id}/rounds/{round}/withdraw`".into(), cost));
    let copy = bench.once("POST /sessions/import", bench.fetch("/export"));
    bench.once("POST /sessions/merge", json!({"sessions": [bench.id, copy["id"]]}).to_string());
    bench.server.restart();
    let (cost, _) = bench.send("GET /sessions/{id}?view=summary", b"");
    bench.costs.push(("the first read after a restart".into(), cost));
    bench.once("POST /sessions/{id}/cancel", "");
    bench.once("DELETE /sessions/{id}", "");
}
