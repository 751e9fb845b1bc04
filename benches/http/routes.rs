//! Each route, and the subcommands that do work of their own, under the defaults.
//!
//! Times the scale: 1,000 stored sessions, and one of 200 items and 10 pairs with 2 answered plates of 96 wells.

use base64::prelude::{BASE64_STANDARD, Engine};
use itertools::Itertools;
use serde_json::{Value, json};

use crate::common::{Lab, Server};
use crate::meter::{Costs, Meter};
use crate::settings::{pairs, scores, sides, traits};
use crate::{in_parallel, random_lab};

/// Its code is printed only on a terminal.
const UNMEASURED: &str = "POST /sign-in";

pub fn measure(scale: usize) -> Costs {
    let (server, items) = (Server::start(), 200 * scale);
    let small = json!({"items": 96, "max_edge_size": 2, "name": "stored", "strategy": "levelwise"});
    in_parallel(8, |_| (0..125 * scale).map(|_| drop(server.create(small.clone()))).collect());
    let (lab, meter) = (random_lab(1, items, 10 * scale), &mut Meter::new(server));

    let settings = json!({"items": items, "max_edge_size": 2, "plate": {"wells": 96}, "seed": 1});
    let mut state = meter.once("POST /sessions", settings.to_string());
    meter.set("{id}", &state["id"]);
    meter.set("{query}", &1.into());
    for _ in 1..2 * scale {
        state = lab.step(&meter.server, &state);
    }
    state = meter.once("POST /sessions/{id}/answer", lab.answers(&state).to_string());
    meter.set("{round}", &state["queries"][0]["round"]);
    reads(meter, items);
    files(meter, items);
    uploads(meter, &lab, &state);
    let copy = meter.once("POST /sessions/import", export(meter));
    changes(meter, items, &copy["id"]);
    meter.set("{id}", &copy["id"]);
    finish(meter, &lab);
    tokens(meter);
    assert_every_route_is_measured(meter);
    subcommands(meter, items);
    std::mem::take(&mut meter.costs)
}

fn export(meter: &Meter) -> Vec<u8> {
    meter.server.get(&meter.path("/sessions/{id}/export")).expect(200).body
}

fn reads(meter: &mut Meter, items: usize) {
    let lists = ["/sessions", "/sessions?search=absent", "/sessions?status=blocked"];
    for route in ["/healthz", "/readyz", "/metrics", "/me"].into_iter().chain(lists) {
        meter.read(&format!("GET {route}"), "");
    }
    let state = ["", "?view=summary", "/items", "/rounds", "/rounds/{round}", "/curve", "/log", "/export"];
    let queries = ["/queries", "/queries?item=7", "/queries?unexplained=true", "/queries/{query}", "/borders"];
    let result = ["/hypergraph", "/hypergraph?outlook=false", "/hypergraph?format=svg", "/drawing"];
    for view in itertools::chain!(state, queries, result) {
        meter.read(&format!("GET /sessions/{{id}}{view}"), "");
    }
    for format in ["csv", "xlsx", "html"] {
        meter.read(&format!("GET /sessions/{{id}}/rounds/{{round}}/worklist?format={format}"), "");
    }
    let events = meter.path("/sessions/{id}/events");
    meter.work("GET /sessions/{id}/events", |server| {
        assert_eq!(server.open("GET", &events, &[], b"").unwrap().status(), 200)
    });
    meter.read("POST /sessions/{id}/preview", json!({"max_pool_size": 8}).to_string());
    meter.read("POST /sessions/{id}/predictions", json!({"pools": pairs(items, items).collect_vec()}).to_string());
    meter.read("POST /sessions/{id}/patterns", json!({"top": 10}).to_string());
    let mut guess = json!({"items": items, "max_edge_size": 2, "expected_edges": items / 20, "batch_size": 96});
    meter.read("POST /estimates", guess.to_string());
    guess["sides"] = json!(sides(items, 2));
    meter.read("POST /estimates with sides", guess.to_string());
}

fn files(meter: &mut Meter, items: usize) {
    let list = (1..=items).map(|item| format!("reagent {item},class {},{}\n", item % 12, ["bait", "prey"][item % 2]));
    let list = format!("name,class,role\n{}", list.format(""));
    for options in ["", "?format=lines", "?traits=true&side=role"] {
        meter.read(&format!("POST /imports/items{options}"), &list);
    }
    let table = format!("items,answer\n{}", pairs(items, 10 * items).map(|[a, b]| format!("{a};{b},no\n")).format(""));
    meter.read("POST /imports/observations?session={id}", &table);
    let with_items = json!({"items": items, "file": BASE64_STANDARD.encode(&table)});
    meter.read("POST /imports/observations/with-items", with_items.to_string());
    let rows = pairs(items, 10 * items).zip(0..).map(|([a, b], at)| format!("r{a},r{b},{}.5\n", at % 97));
    meter.read("POST /imports/scores", format!("one,other,score\n{}", rows.format("")));
    let row = |row| format!("{row},{}\n", (1..=12).map(|column| format!("0.{column}")).format(","));
    let grid = |read| format!("Read {read}\n,{}\n{}\n", (1..=12).format(","), ('A'..='H').map(row).format(""));
    meter.read("POST /imports/plate", (0..items / 50).map(grid).join(""));
}

fn uploads(meter: &mut Meter, lab: &Lab, state: &Value) {
    let row = |query: &Value| format!("{},{}.5\n", query["well"].as_str().unwrap(), u8::from(lab.reacts(query)));
    let file = format!("well,value\n{}", state["queries"].as_array().unwrap().iter().map(row).format(""));
    meter.read("POST /sessions/{id}/rounds/{round}/results?dry_run=true&threshold=1&yes=above", &file);
    meter.once("POST /sessions/{id}/rounds/{round}/results?threshold=1&yes=above", &file);
    meter.once("POST /sessions/{id}/rounds/{round}/results/undo", r#"{"reason": "another plate"}"#);
}

fn changes(meter: &mut Meter, items: usize, copy: &Value) {
    meter.once("POST /sessions/merge", json!({"sessions": [meter.path("{id}"), copy]}).to_string());
    meter.once("POST /sessions/{id}/claims", json!({"station": "robot", "count": 8}).to_string());
    let observations: Vec<_> = (1..=items).map(|item| json!({"items": [item.to_string()], "answer": false})).collect();
    meter.once("POST /sessions/{id}/observations", json!({"observations": observations}).to_string());
    meter.once("PUT /sessions/{id}/queries/{query}/answer", json!({"answer": "failed"}).to_string());
    for (setting, value) in [
        ("error_rates", json!({"false_positive": 0.02, "false_negative": 0.05})),
        ("expected_edges", json!(items / 20)),
        ("always", json!(["buffer", "catalyst"])),
        ("hints", json!({"traits": traits(items), "scores": scores(items), "sessions": [copy]})),
        ("sides", json!(sides(items, 2))),
        ("add_items", json!(items / 2)),
        ("max_edge_size", json!(3)),
    ] {
        meter.once(&format!("PATCH /sessions/{{id}} with {setting}"), json!({setting: value}).to_string());
    }
    let state = meter.server.get(&meter.path("/sessions/{id}")).ok();
    meter.set("{round}", &state["queries"][0]["round"]);
    meter.once("POST /sessions/{id}/rounds/{round}/withdraw after those changes", "");
    meter.server.restart();
    meter.once("GET /sessions/{id}?view=summary after a restart", "");
    meter.once("POST /sessions/{id}/cancel", "");
    meter.once("DELETE /sessions/{id}", "");
}

fn finish(meter: &mut Meter, lab: &Lab) {
    let path = meter.path("/sessions/{id}");
    meter.work("all the other plates, and the checks", |server| lab.finish(server, &path));
    for view in ["/hypergraph", "/hypergraph?format=svg", "/hypergraph?format=hif", "/curve", "/borders"] {
        meter.read(&format!("GET /sessions/{{id}}{view} once complete"), "");
    }
    meter.once("POST /sessions/import once complete", export(meter));
}

fn tokens(meter: &mut Meter) {
    let token = meter.once("POST /tokens", json!({"name": "robot", "team": "lab", "role": "station"}).to_string());
    meter.read("GET /tokens", "");
    meter.set("{id}", &token["id"]);
    meter.once("DELETE /tokens/{id}", "");
    let visitor = meter.server.member("lab", "viewer");
    meter.work("POST /sign-out", |_| visitor.send("POST", "/sign-out", &[], b"").expect(204));
}

fn assert_every_route_is_measured(meter: &Meter) {
    let document: Value = yaml_serde::from_str(&meter.server.get("/openapi.yaml").expect(200).text()).unwrap();
    let measured = meter.costs.iter().map(|(label, _)| label.split([' ', '?']).take(2).join(" ")).collect_vec();
    for (route, methods) in document["paths"].as_object().unwrap() {
        for request in methods.as_object().unwrap().keys().map(|method| format!("{} {route}", method.to_uppercase())) {
            assert!(request == UNMEASURED || measured.contains(&request), "{request} is not measured");
        }
    }
}

fn subcommands(meter: &mut Meter, items: usize) {
    let folder = meter.server.folder.path();
    std::fs::write(folder.join("items"), (1..=items).join("\n")).unwrap();
    std::fs::write(folder.join("test"), r#"[ "$(grep -cxE '7|50|120|199')" != 4 ]"#).unwrap();
    for flags in ["", "--deterministic ", "--first --jobs 4 "] {
        subcommand(meter, &format!("run --items items --pass stdin --seed 1 {flags}-- sh test"));
    }
    subcommand(meter, "health");
    subcommand(meter, "backup copy.db");
    meter.server.kill();
    subcommand(meter, "restore copy.db");
    meter.time("hyperprobe serve, until it listens", Server::restart);
}

fn subcommand(meter: &mut Meter, line: &str) {
    meter.time(&format!("hyperprobe {line}"), |server| {
        let output = server.command().args(line.split(' ')).output().unwrap();
        assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
    });
}
