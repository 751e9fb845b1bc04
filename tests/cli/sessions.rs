use std::fs;

use serde_json::json;

use crate::common::Server;
use crate::{Finished, finish};

fn typed(server: &Server, line: &str, input: &str) -> Finished {
    finish(server.command().args(line.split(' ')), input)
}

fn call(server: &Server, line: &str) -> Finished {
    typed(server, line, "")
}

/// The blank is known not to react, so the first round tests the two items on their own.
fn create(server: &Server, more: &str) -> String {
    fs::write(server.folder.path().join("earlier.csv"), "HCl,bleach,answer\n0,0,no\n").unwrap();
    let more_settings =
        json!({"spot_checks": false, "error_rates": {"false_positive": 0, "false_negative": 0}, "name": "overridden"});
    fs::write(server.folder.path().join("more.json"), more_settings.to_string()).unwrap();
    let line =
        format!("create - -d 2 --strategy levelwise --observations earlier.csv --settings more.json --json {more}");
    typed(server, &line, "name;well\nHCl;A1\nbleach;A2\n").json()["id"].as_str().unwrap().to_owned()
}

#[test]
fn a_study_at_the_prompt() {
    let server = Server::start();
    let id = create(&server, "--name acids --batch-size 2");
    assert!(call(&server, "list").ok().contains(&format!("{id}  running")));
    call(&server, "status acids --check").fails(5, "the session is running");

    let skipped = typed(&server, "answer acids", "what?\ns\nN\n").ok();
    assert!(skipped.contains("Query 2:") && !skipped.contains("Query 3:"), "{skipped}");
    assert_eq!(typed(&server, &format!("answer {} --json", &id[..8]), "no\nno\n").json()["status"], "complete");
    call(&server, "answer acids 4 yes").fails(3, "was answered no");
    call(&server, "answer acids 4 yes --correct misread").ok();
    call(&server, "status acids --check").ok();
    let result = "1 edge\n  HCl + bleach\nThere are no other edges, if every answer is right.\n";
    assert_eq!(call(&server, "result acids").ok(), result);
    assert_eq!(call(&server, "result acids --format dnf").ok().trim(), "(HCl & bleach)");

    call(&server, "export acids -o moved.json").ok();
    assert_eq!(call(&server, "import moved.json --json").json()["progress"]["edges"], 1);
    call(&server, "status acids").fails(2, "fits several sessions");
    assert_eq!(call(&server, &format!(r#"change {id} {{"name":"old"}} --json"#)).json()["name"], "old");
}

#[test]
fn flags_and_the_settings_file_may_each_give_a_part_of_a_setting() {
    let server = Server::start();
    let file = json!({"max_edge_size": 2, "plate": {"blanks": ["H12"]}, "error_rates": {"false_negative": 0.1}});
    fs::write(server.folder.path().join("part.json"), file.to_string()).unwrap();
    let create = |flags: &str| typed(&server, &format!("create - --json {flags}"), "HCl\nbleach\n");
    let id = create("--settings part.json --plate 384 --volume-nl 50 --false-positive 0.02").json()["id"].clone();
    let settings = server.get(&format!("/sessions/{}", id.as_str().unwrap())).ok()["settings"].take();
    assert_eq!(settings["plate"], json!({"wells": 384, "blanks": ["H12"], "volume_nl": 50.0}));
    assert_eq!(settings["error_rates"], json!({"false_positive": 0.02, "false_negative": 0.1}));
    create("--settings part.json").fails(3, "wells");
    create("-d 2 --blanks H12").fails(2, "give --plate");
    create("-d deep").fails(2, "or \"any\"");
}

#[test]
fn a_study_by_plates() {
    let server = Server::start();
    let id = create(&server, "--plate 96 --blanks H11,H12 --volume-nl 25 --backfill P24");
    assert!(call(&server, &format!("worklist {id} -f echo")).ok().contains(",H12,25,solvent"));
    call(&server, &format!("worklist {id} -f xlsx -o plate.xlsx")).ok();
    call(&server, &format!("upload {id} plate.xlsx")).fails(3, "no value for any query");

    let upload = |options: &str, blank| {
        typed(
            &server,
            &format!("upload {id} - -t 0.5 --yes above{options}"),
            &format!("A1,0.1\nA2,0.7\nH11,0\nH12,{blank}\n"),
        )
    };
    upload(" --dry-run", 0.9).fails(3, "the blank in H12");
    assert!(upload(" --dry-run", 0.1).ok().contains("Would record for round 1: 1 yes, 1 no"));
    assert_eq!(upload(" --json", 0.1).json()["status"], "complete");
    call(&server, &format!("worklist {id}")).fails(2, "no round is open");
}

#[test]
fn the_token_is_found_beside_the_database() {
    let server = Server::with(&[("HYPERPROBE_ADMIN_TOKEN", "")]);
    assert_eq!(call(&server, "list --json").json(), json!({"sessions": []}));
    call(&server, "list --token wrong").fails(3, "token");
}

#[test]
fn exit_codes_tell_failures_apart() {
    let server = Server::start();
    call(&server, "create missing.csv -d 2").fails(1, "cannot read missing.csv");
    call(&server, "create missing.csv").fails(2, "--max-edge-size");
    call(&server, "list --server nonsense").fails(2, "--server");
    call(&server, "status nothing").fails(3, "there is no session");
    typed(&server, "create - -d 2", "a\na\n").fails(3, "line 2");

    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap();
    std::thread::spawn(move || listener.incoming().for_each(drop));
    call(&server, &format!("list --server http://{address}")).fails(4, "cannot reach");
}

#[test]
fn names_cannot_steer_the_terminal() {
    let server = Server::start();
    server.create(json!({"name": "\u{1b}[2Jgone", "items": 2, "max_edge_size": 1}));
    assert!(call(&server, "list").ok().contains(" [2Jgone"));
}

#[test]
fn completions_know_the_subcommands() {
    let folder = tempfile::tempdir().unwrap();
    for shell in ["bash", "zsh", "fish"] {
        assert!(
            finish(crate::common::hyperprobe(folder.path()).args(["completions", shell]), "").ok().contains("worklist")
        );
    }
}
