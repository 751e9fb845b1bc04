//! The first two plates under each setting that has a size or changes the plan: 200 items and 10 pairs, times the scale.

use itertools::Itertools;
use serde_json::{Value, json};

use crate::common::Server;
use crate::meter::{Costs, Meter};
use crate::{ideal, random_lab};

pub fn measure(scale: usize) -> Costs {
    let (items, mut costs) = (200 * scale, Costs::new());
    let lab = random_lab(1, items, 10 * scale);
    let hits: Value = lab.edges.iter().map(|edge| json!({"items": edge, "answer": true})).collect();
    for (label, mut settings) in variants(items) {
        // A server for each, so that none finds memory that another has freed.
        let mut meter = Meter::new(Server::start());
        if let Some(sessions) = settings.pointer_mut("/hints/sessions") {
            let earlier = json!({"items": items, "max_edge_size": 2, "strategy": "levelwise", "observations": hits});
            *sessions = json!([meter.server.create(earlier).1["id"]]);
        }
        for (name, usual) in [("items", items), ("max_edge_size", 2), ("batch_size", 96), ("seed", 1)] {
            settings.as_object_mut().unwrap().entry(name).or_insert(usual.into());
        }
        meter.work(label, |server| lab.step(server, &server.create(settings).1));
        costs.extend(meter.costs);
    }
    costs
}

fn variants(items: usize) -> Vec<(&'static str, Value)> {
    let observations: Value = pairs(items, 10 * items).map(|pool| json!({"items": pool, "answer": false})).collect();
    vec![
        ("the defaults", json!({})),
        ("the ideal lab", ideal(json!({}))),
        ("`spot_checks` off", json!({"spot_checks": false})),
        ("`error_rates` of 0.05 and 0.6", json!({"error_rates": {"false_positive": 0.05, "false_negative": 0.6}})),
        ("`confidence` of 0.9999", json!({"confidence": 0.9999})),
        ("`max_edge_size` of 3", json!({"max_edge_size": 3})),
        ("`max_edge_size` any", json!({"max_edge_size": "any"})),
        ("`max_pool_size` of 10", json!({"max_pool_size": 10})),
        ("`sieve`", json!({"strategy": "sieve"})),
        ("`forbidden`, a pair for each item", json!({"forbidden": pairs(items, items).collect_vec()})),
        ("`observations`, ten for each item", json!({"observations": observations})),
        ("`expected_edges`", json!({"expected_edges": items / 20})),
        ("`budget` of one round", json!({"expected_edges": items / 20, "budget": {"rounds": 1}})),
        ("`budget` of two rounds", json!({"expected_edges": items / 20, "budget": {"rounds": 2}})),
        ("`sides`, two", json!({"sides": sides(items, 2)})),
        ("`sides`, of four items each", json!({"sides": sides(items, items / 4)})),
        ("`always`", json!({"always": ["buffer", "catalyst"]})),
        ("`hints.traits`", json!({"hints": {"traits": traits(items)}})),
        ("`hints.scores`, ten for each item", json!({"hints": {"scores": scores(items)}})),
        ("`hints.sessions`", json!({"hints": {"sessions": []}})),
    ]
}

/// Pairs that all differ.
pub fn pairs(items: usize, count: usize) -> impl Iterator<Item = [String; 2]> {
    (0..count).map(move |at| [at, at + 1 + at / items].map(|item| (item % items + 1).to_string()))
}

pub fn sides(items: usize, count: usize) -> Vec<Vec<String>> {
    (1..=count).map(|first| (first..=items).step_by(count).map(|item| item.to_string()).collect()).collect()
}

pub fn traits(items: usize) -> Value {
    let of = |value: fn(usize) -> Value| (1..=items).map(|item| (item.to_string(), value(item))).collect::<Value>();
    json!({"class": of(|item| format!("class {}", item % 12).into()), "mass": of(|item| (item * 37 % 501).into())})
}

pub fn scores(items: usize) -> Value {
    let score = |(set, at)| json!({"items": set, "score": at % 97});
    json!({"docking": pairs(items, 10 * items).zip(0..).map(score).collect::<Value>()})
}
