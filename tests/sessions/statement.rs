//! What a session says of its result.

use serde_json::json;

use crate::bench::{Bench, hidden, ideal};

fn statement(bench: &Bench) -> Vec<String> {
    serde_json::from_value(bench.findings()["statement"].clone()).unwrap()
}

#[test]
fn the_claim_carries_its_conditions() {
    let (hidden, settings) = (hidden(20, &[&[0, 1]]), json!({"items": 20, "max_edge_size": 2}));
    let mut bench = Bench::new(settings.clone());
    assert_eq!(statement(&bench)[0], "The search is not finished, so there may be edges.");
    bench.finish(&hidden);
    let (said, grounds) = (statement(&bench), bench.findings()["rests_on"].clone());
    assert_eq!(said[0], "There are no other edges of up to 2 items, at 99% confidence.");
    let nos = bench.session.queries().iter().filter(|query| query.answer == Some(false.into()));
    let largest = nos.map(|query| query.pool.len()).max().unwrap();
    assert!(said[1].contains("cautious estimate") && said[2].contains(&format!("up to {largest} items")), "{said:?}");
    assert_eq!((&grounds["confidence"], &grounds["largest_pool"]), (&json!(0.99), &json!(largest)));

    let mut bench = Bench::new(ideal(settings));
    bench.patch(json!({"forbid": [["5", "6"]]}));
    bench.finish(&hidden);
    let said = statement(&bench);
    assert!(said[0].ends_with("among the sets that were tested, if every answer is right."), "{said:?}");
    assert!(said[2].ends_with("are forbidden: 5 + 6."), "{said:?}");
}

#[test]
fn edges_are_listed_while_searching_and_checked_by_the_end() {
    let hidden = hidden(24, &[&[0, 1], &[7, 9], &[15]]);
    let mut bench = Bench::new(json!({"items": 24, "max_edge_size": 2}));
    while bench.state()["phase"] == "searching" {
        bench.step(|query| hidden.reacts(&query.pool));
    }
    let checked = |bench: &Bench| bench.session.edges().iter().filter(|edge| !edge.unchecked).count();
    assert_eq!((bench.edges().len(), checked(&bench)), (3, 0));
    bench.finish(&hidden);
    assert_eq!(checked(&bench), 3);
    assert!(bench.session.edges().iter().all(|edge| edge.probability > Some(0.99)));
}

#[test]
fn a_yes_that_a_larger_edge_explains_ends_in_naming_it() {
    for batch in [1, 48] {
        let mut bench = Bench::new(json!({"items": 24, "max_edge_size": 2, "batch_size": batch}));
        bench.finish(&hidden(24, &[&[0, 1], &[5, 9, 20]]));
        assert_eq!(bench.edges().len(), 2);
        let warning = &bench.state()["warnings"][0];
        assert_eq!(warning["code"], "larger_edges");
        assert!(warning["message"].as_str().unwrap().contains("raise max_edge_size to 3"));
        assert!(statement(&bench).iter().any(|sentence| sentence.starts_with("6 + 10 + 21 lies beyond")));
    }
}

#[test]
fn a_query_shows_when_guided_stood_in() {
    let hidden = hidden(12, &[&[0, 1], &[5, 6]]);
    let mut bench = Bench::new(json!({"items": 12, "max_edge_size": 2, "strategy": "algorithm_1"}));
    bench.run(|query| hidden.reacts(&query.pool) && !query.pool.contains(11));
    bench.assert_proved(&hidden);
    let planners: Vec<_> = bench
        .session
        .queries()
        .iter()
        .map(|query| json!(bench.session.query_record(query))["planned_by"].clone())
        .collect();
    assert!(planners[0].is_null() && planners.contains(&json!("guided")));
}
