use serde_json::{Value, json};

use crate::common::{Reply, Server};
use crate::saved::{parse, text, workbook};

/// Its first round tests each of six items on its own, in A1 to A6.
pub struct Plate {
    pub server: Server,
    pub path: String,
}

impl Plate {
    pub fn new(plate: Value) -> Self {
        let server = Server::start();
        let (path, _) = server.create(Self::settings(plate));
        Self { server, path }
    }

    pub fn settings(plate: Value) -> Value {
        json!({"items": 6, "max_edge_size": 2, "strategy": "levelwise", "spot_checks": false, "plate": plate,
               "observations": [{"items": [], "answer": false}]})
    }

    pub fn upload(&self, round: u32, options: &str, file: impl AsRef<[u8]>) -> Reply {
        self.server.upload(&format!("{}/rounds/{round}/results?{options}", self.path), file)
    }

    /// A field of the first round's queries.
    pub fn history(&self, field: &str) -> Value {
        let history = self.server.get(&format!("{}/queries", self.path)).ok();
        history["queries"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|query| query["round"] == 1)
            .map(|query| query[field].clone())
            .collect()
    }

    pub fn is_unanswered(&self) -> bool {
        self.history("answer").as_array().unwrap().iter().all(Value::is_null)
    }
}

pub const ABOVE: &str = "threshold=0.5&yes=above";

pub fn row(values: &str) -> String {
    format!(",1,2,3,4,5,6,7,8\nA,{values}\n")
}

#[test]
fn values_become_answers_and_never_a_no_by_default() {
    let file = row("0.9,0.5,0.1,OVRFLW,MISSED,,3.0");
    for (options, expected) in [
        ("threshold=0.5&yes=above&margin=0", json!([true, false, false, true, "failed", null])),
        ("threshold=0.5&yes=below&margin=0", json!([false, false, true, false, "failed", null])),
    ] {
        let plate = Plate::new(json!({"wells": 96}));
        let preview = plate.upload(1, &format!("{options}&dry_run=true"), &file).ok();
        assert!(plate.is_unanswered());
        let reply = plate.upload(1, options, &file).ok();
        assert_eq!(preview["upload"]["answers"], reply["upload"]["answers"]);
        assert_eq!(reply["upload"]["unanswered"], json!([reply["queries"][0]["id"]]));
        assert_eq!(plate.history("answer"), expected);
        assert_eq!(plate.history("raw"), json!(["0.9", "0.5", "0.1", "OVRFLW", "MISSED", null]));
    }
}

#[test]
fn a_refused_file_changes_nothing() {
    let plate = Plate::new(json!({"wells": 96}));
    let file = row("0.9,0.1");
    plate.upload(1, "", &file).refused(422, "threshold: line 2");
    plate.upload(1, "threshold=0.5", &file).refused(422, "yes:");
    plate.upload(1, "threshold=NaN&yes=above", &file).refused(422, "threshold:");
    plate.upload(1, &format!("{ABOVE}&treshold=1"), &file).refused(422, "treshold");
    plate.upload(1, ABOVE, format!("{file}\n{file}")).refused(422, "grid: choose one");
    plate.upload(1, ABOVE, "well,value\nA1,1\nP24,1\n").refused(422, "line 3: round 1 is on 96 wells");
    plate.upload(1, ABOVE, "well,value\nH1,1\n").refused(422, "no value for any query");
    plate.upload(1, "", "query_id,answer\n2,yes\n99,no\n").refused(409, "line 3: query 99 is not in round 1");
    plate.upload(1, "", "query_id,well,answer\n2,A2,yes\n").refused(409, "was not issued for the well");
    plate.upload(7, ABOVE, &file).refused(404, "round");
    assert!(plate.is_unanswered());
}

#[test]
fn a_file_counts_for_one_round_which_can_be_replaced() {
    let plate = Plate::new(json!({"wells": 96}));
    let file = row("0.28,0.1,0.1,0.11,0.1,0.1");
    plate.server.settled(plate.upload(1, ABOVE, &file).ok());
    plate.upload(1, ABOVE, &file).expect(200);
    plate.upload(2, ABOVE, &file).refused(409, "uploaded for round 1");
    plate.upload(2, &format!("{ABOVE}&dry_run=true"), &file).refused(409, "uploaded for round 1");

    let lower = "threshold=0.2&yes=above";
    plate.upload(1, lower, &file).refused(409, "query 2 in A1 was answered no, and is yes in this file");
    plate.upload(1, &format!("{lower}&replace=true"), &file).refused(422, "reason");
    let replace = format!("{}/rounds/1/results?{lower}&replace=true&reason=threshold+too+high", plate.path);
    plate.server.member("default", "station").upload(&replace, &file).expect(403);
    let changed = json!([{"query_id": 2, "well": "A1", "from": false, "to": true}]);
    assert_eq!(plate.server.upload(&replace, &file).ok()["upload"]["changed"], changed);
    assert_eq!(plate.history("answer"), json!([true, false, false, false, false, false]));
    assert!(plate.server.get(&format!("{}/log", plate.path)).text().contains("threshold too high"));
}

#[test]
fn a_failed_control_holds_the_round_back() {
    let plate = Plate::new(json!({"wells": 96, "blanks": ["A7"], "positives": ["A8"], "positive": ["1", "2"]}));
    let file = |controls| row(&format!("0.1,0.1,0.1,0.1,0.1,0.123,{controls}"));
    plate.upload(1, ABOVE, file("0.8,0.9")).refused(422, "the blank in A7 reads \"0.8\"");
    plate.upload(1, ABOVE, file("0.1,0.2")).refused(422, "the positive control in A8 reads \"0.2\"");
    plate.upload(1, ABOVE, file("0.1,")).refused(422, "A8 has no value");
    let preview = plate.upload(1, &format!("{ABOVE}&dry_run=true"), file("MISSED,0.9")).ok();
    assert!(preview["upload"]["held_back"].as_str().unwrap().contains("A7"));
    assert!(plate.is_unanswered());
    assert!(plate.server.get(&plate.path).ok()["warnings"].to_string().contains("A8"));
    assert!(plate.server.get(&format!("{}/log", plate.path)).text().contains("0.123"));

    plate.upload(1, &format!("{ABOVE}&force=true&reason=a+bubble"), file("0.8,0.9")).ok();
    assert_eq!(plate.history("answer"), json!([false; 6].to_vec()));
    assert!(plate.server.get(&format!("{}/log", plate.path)).text().contains("a bubble"));
    assert_eq!(plate.upload(1, ABOVE, file("0.1,OVER")).ok()["upload"]["controls"][1]["passed"], true);
}

#[test]
fn a_filled_in_worklist_needs_no_plate_and_fits_only_its_own_session() {
    for as_workbook in [false, true] {
        let plate = Plate::new(json!(null));
        plate.server.patch(&plate.path, json!({"batch_size": 6})).ok();
        plate.server.settled(plate.server.post(&format!("{}/rounds/1/withdraw", plate.path), json!({})).ok());
        let mut rows = parse(&plate.server.get(&format!("{}/rounds/2/worklist", plate.path)).expect(200).body);
        for (row, answer) in rows[1..].iter_mut().zip(["Yes", "no", "1", "0", "spilt", ""]) {
            row[3] = answer.into();
        }
        let file = if as_workbook { workbook(&[("Pools", &rows)]) } else { text(&rows, b';').into() };

        let (other, _) = plate.server.create(Plate::settings(json!({"wells": 96})));
        plate.server.upload(&format!("{other}/rounds/1/results"), &file).refused(409, "the file is about plate");
        let reply = plate.upload(2, "", &file).ok();
        let answers: Value =
            reply["upload"]["answers"].as_array().unwrap().iter().map(|read| read["answer"].clone()).collect();
        assert_eq!(answers, json!([true, false, true, false, "failed"]));
    }
}

#[test]
fn no_amplification_is_the_weakest_signal() {
    let file = "well,Cq\nA1,28.4\nA2,Undetermined\nA3,38.5\nA4,0\nA5,\nA6,No Ct\n";
    let plate = Plate::new(json!({"wells": 96}));
    plate.upload(1, "threshold=37&yes=above", file).refused(422, "`override=direction`");
    plate.upload(1, "threshold=37&yes=below", row("28.4,0,38.5")).refused(422, "0 is no amplification");
    let suggested = plate.upload(1, "dry_run=true", file).ok()["upload"]["threshold"].take();
    assert_eq!(suggested, json!({"value": 40.0, "yes": "below", "margin": 1.0}));
    plate.upload(1, "threshold=37&yes=below", file).ok();
    assert_eq!(plate.history("answer"), json!([true, false, false, false, false, false]));
}

#[test]
fn a_well_too_near_the_threshold_is_tested_again_once() {
    let plate = Plate::new(json!({"wells": 96}));
    let reply = plate.upload(1, ABOVE, row("0.11,0.47,0.09,0.12,0.1,0.13")).ok();
    assert_eq!(plate.history("answer"), json!([false, "failed", false, false, false, false]));
    assert_eq!(reply["upload"]["answers"][1]["near"], true);

    let state = plate.server.settled(reply);
    let queries = state["queries"].as_array().unwrap();
    let again = queries.iter().position(|query| query["items"] == json!(["2"])).unwrap();
    let cells = queries
        .iter()
        .enumerate()
        .map(|(at, query)| format!("{},{}\n", query["id"], if at == again { 0.46 } else { 0.1 }));
    let reply =
        plate.upload(2, &format!("{ABOVE}&margin=0.2"), format!("query_id,OD\n{}", cells.collect::<String>())).ok();
    assert_eq!(reply["upload"]["answers"][again]["answer"], false);
}

#[test]
fn replicates_count_when_they_agree() {
    let plate = Plate::new(json!({"wells": 96}));
    let reply = plate.upload(1, ABOVE, "well,OD\nA1,1\nA1,2\nA2,0.1\nA2,MISSED\nA3,0.1\nA3,0.9\n").ok();
    assert_eq!(reply["upload"]["answers"][0]["reading"], 1.5);
    plate.upload(1, "", "query_id,answer\n5,no\n5,no\n6,yes\n6,no\n").ok();
    assert_eq!(plate.history("answer"), json!([true, false, "failed", false, "failed", null]));
    assert_eq!(plate.history("raw")[0], "1; 2");
}

#[test]
fn a_well_that_a_person_marked_failed_stays_so() {
    let plate = Plate::new(json!({"wells": 96}));
    plate.server.post(&format!("{}/answer", plate.path), json!({"query_id": 2, "answer": "failed"})).ok();
    let file = row("0.1,0.1,0.9,0.1,0.1,0.1");
    plate.upload(1, &format!("{ABOVE}&leave_out=H1"), &file).refused(422, "leave_out: \"H1\"");
    assert_eq!(plate.upload(1, &format!("{ABOVE}&leave_out=A3"), &file).ok()["upload"]["kept_failed"], json!([2]));
    plate.upload(1, &format!("{ABOVE}&replace=true&reason=again"), &file).ok();
    assert_eq!(plate.history("answer"), json!(["failed", false, "failed", false, false, false]));
}

#[test]
fn the_suggested_threshold_is_applied_only_when_asked_for_and_clear() {
    let plate = Plate::new(json!({"wells": 96}));
    let (file, flat) = (row("0.11,0.12,0.95,0.09,0.1,0.13"), row("0.11,0.12,0.14,0.09,0.1,0.13"));
    plate.upload(1, "threshold=auto", &file).refused(422, "yes:");
    plate.upload(1, "yes=above", &file).refused(422, "`auto`, which is yes above 0.");
    plate.upload(1, "threshold=auto&yes=above", &flat).refused(422, "the plate has no clear signal");
    assert!(plate.is_unanswered());
    plate.upload(1, "threshold=auto&yes=above", &file).ok();
    assert_eq!(plate.history("answer"), json!([false, false, true, false, false, false]));
}

#[test]
fn each_edge_has_the_reading_of_its_own_test() {
    let plate = Plate::new(json!({"wells": 96}));
    plate.server.post(&format!("{}/answer", plate.path), json!({"query_id": 2, "answer": true, "reading": -0.75})).ok();
    plate.upload(1, ABOVE, "well;OD\nA2;1,25\nA3;OVRFLW\nA4;0,1\nA5;0,1\nA6;0,1\n").ok();
    let result = |format: &str| plate.server.get(&format!("{}/hypergraph?{format}", plate.path)).expect(200);
    let readings = |edges: &Value, at: &str| -> Value {
        edges.as_array().unwrap().iter().map(|edge| edge.pointer(at).cloned()).collect()
    };
    let edges = result("outlook=false").json()["edges"].take();
    assert_eq!(readings(&edges, "/reading"), json!([-0.75, 1.25, null]));
    assert_eq!(edges[2]["raw"], "OVRFLW");
    assert_eq!(readings(&result("format=hif").json()["edges"], "/attrs/reading"), json!([-0.75, 1.25, null]));
    let column: Vec<String> = parse(&result("format=csv").body).into_iter().map(|row| row[5].clone()).collect();
    assert_eq!(column, ["reading", "-0.75", "1.25", "OVRFLW"]);
}
