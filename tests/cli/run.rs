use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use serde_json::{Value, json};
use tempfile::{TempDir, tempdir};

use crate::common::{ADMIN_TOKEN, Server, hyperprobe};
use crate::{Finished, finish};

const ITEMS: &str = "-a\n-b=1\nc d\n$(touch injected)\n*\nf\ng\nh\n";
/// Defines `has ITEM`, over the items in `$pool`.
const HAS: &str = r#"has() { printf '%s\n' "$pool" | grep -qxF -- "$1"; }"#;
const FROM_ARGUMENTS: &str = r#"pool=$(printf '%s\n' "$@")"#;

fn folder() -> TempDir {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("items.txt"), ITEMS).unwrap();
    folder
}

fn command(folder: &Path, options: &str, script: &str) -> Command {
    let mut command = hyperprobe(folder);
    command.args(["run", "--json"]).args(options.split_whitespace());
    command.args(["--", "sh", "-c", &format!("{HAS}; {FROM_ARGUMENTS}; {script}"), "test"]);
    command
}

fn run(options: &str, script: &str) -> Finished {
    let folder = folder();
    let finished = finish(&mut command(folder.path(), &format!("--items items.txt --seed 1 {options}"), script), "");
    assert!(!folder.path().join("injected").exists());
    finished
}

fn edges(finished: Finished) -> Value {
    finished.json()["edges"].as_array().unwrap().iter().map(|edge| edge["items"].clone()).collect()
}

#[test]
fn failures_and_crashes_are_found_however_the_items_are_passed() {
    let test = r#"has -a && has "c d" && exit 3; has '$(touch injected)' && has '*' && kill -KILL $$; exit 0"#;
    let expected = json!([["-a", "c d"], ["$(touch injected)", "*"]]);
    assert_eq!(edges(run("", test)), expected);
    assert_eq!(edges(run("--pass file --jobs 3", &format!(r#"pool=$(cat "$1"); {test}"#))), expected);
    assert_eq!(edges(run("--pass stdin", &format!("pool=$(cat); {test}"))), expected);
}

#[test]
fn the_items_take_the_place_of_the_braces() {
    let folder = folder();
    let mut command = command(folder.path(), "-i -x -i y", r#"for last; do :; done; [ "$last" = end ] && ! has y"#);
    assert_eq!(edges(finish(command.args(["{}", "end"]), "")), json!([["y"]]));
}

#[test]
fn an_item_brings_what_it_requires_at_no_cost_in_depth() {
    let unmet = "has -a && ! has f && exit 127; has -b=1 && ! has g && exit 127; has f && ! has h && exit 127";
    let options = "-d 2 --requires -a f --requires -b=1 g --requires f h";
    let found = |test: &str| edges(run(options, &format!("{unmet}; {test}")));
    assert_eq!(found("! (has -a && has -b=1)"), json!([["-a", "-b=1"]]));
    assert_eq!(found("! (has g && has h)"), json!([["g", "h"]]), "their users only inherit the clash");
    assert_eq!(edges(run("--requires f g --requires g f", "! has g")), json!([["f"]]));
    run("--requires f nothing", "true").fails(2, "\"nothing\" is not one of the items");
}

#[test]
fn a_ban_covers_what_an_item_brings_along() {
    let folder = folder();
    fs::write(folder.path().join("bans.json"), r#"{"forbidden": [["g", "h"]]}"#).unwrap();
    let options = "--items items.txt --settings bans.json --requires f g";
    let finished = finish(&mut command(folder.path(), options, "has g && has h && exit 127; ! has -a"), "");
    assert_eq!(edges(finished), json!([["-a"]]));
}

#[test]
fn what_goes_into_every_well_goes_into_every_run() {
    let folder = folder();
    fs::write(folder.path().join("base.json"), r#"{"always": ["base"], "sides": [["f", "g"], ["h"]]}"#).unwrap();
    let test = r#"[ "$1" = base ] || exit 127; ! (has f && has h)"#;
    let finished = finish(&mut command(folder.path(), "--items items.txt --settings base.json", test), "");
    assert_eq!(edges(finished), json!([["f", "h"]]));
}

#[test]
fn an_item_that_joins_the_session_during_a_run_is_passed_too() {
    let (server, folder) = (Server::start(), folder());
    let script = format!(
        r#"has a && [ ! -e joined ] && touch joined &&
            HYPERPROBE_TOKEN={ADMIN_TOKEN} "$BINARY" change growing '{{"add_items": ["late"]}}'; ! (has a && has late)"#
    );
    let mut command = command(folder.path(), "-i a -i b --name growing", &script);
    let binary = command.get_program().to_owned();
    command.env("BINARY", binary).env("HYPERPROBE_URL", &server.url).env("HYPERPROBE_TOKEN", ADMIN_TOKEN);
    assert_eq!(edges(finish(&mut command, "")), json!([["a", "late"]]));
}

#[test]
fn a_failure_is_explained_however_many_items_it_takes_or_else_the_run_fails() {
    let five = "has -a && has -b=1 && has f && has g && has h && exit 1";
    let expected = json!([["*"], ["-a", "-b=1", "f", "g", "h"]]);
    assert_eq!(edges(run("", &format!("{five}; ! has '*'"))), expected);
    assert_eq!(edges(run("-d 2", &format!("{five}; true"))), json!([expected[1]]));

    let folder = folder();
    fs::write(folder.path().join("ideal.json"), r#"{"spot_checks": false}"#).unwrap();
    let shallow = "--items items.txt -d 2 --deterministic --settings ideal.json";
    finish(&mut command(folder.path(), shallow, &format!("{five}; true")), "").fails(5, "no edge explains");
    fs::write(folder.path().join("many.txt"), (1..=20).map(|item| format!("t{item}\n")).collect::<String>()).unwrap();
    let all = edges(finish(&mut command(folder.path(), "--items many.txt --deterministic", "[ $# -lt 20 ]"), ""));
    assert_eq!(all[0].as_array().unwrap().len(), 20);
}

#[test]
fn many_edges_end_the_search_at_any_depth() {
    let folder = folder();
    fs::write(folder.path().join("many.txt"), (1..=16).map(|item| format!("{item}\n")).collect::<String>()).unwrap();
    let pairs = "for at in 1 2 3 4 5 6 7 8; do has $at && has $((at + 8)) && exit 1; done; true";
    let result = finish(&mut command(folder.path(), "--items many.txt --seed 1", pairs), "").json();
    assert_eq!((result["edges"].as_array().unwrap().len(), &result["complete_up_to"]), (8, &json!(3)));
}

#[test]
fn a_cleaner_and_a_rare_failure_hide_nothing() {
    let cleaned = "has -a && ! has f && exit 1; ! has g || has h";
    for options in ["", "--deterministic"] {
        assert_eq!(edges(run(options, cleaned)), json!([["-a"], ["g"]]), "{options}");
    }
    let one_in_three = "has g || exit 0; echo >> count; [ $(($(wc -l < count) % 3)) != 0 ]";
    assert_eq!(edges(run("-d 1 --false-negative 0.67", one_in_three)), json!([["g"]]));
}

#[test]
fn the_yes_can_be_a_success_or_one_kind_of_failure() {
    assert_eq!(edges(run("--invert", "has f && has g")), json!([["f", "g"]]));
    run("--invert", "true").fails(6, "passes with no items");
    let test = r"has f && printf 'x\r\nvictim\r\n' >&2; has g && echo no victim; false";
    assert_eq!(edges(run("--yes-match ^victim$", test)), json!([["f"]]));
    assert!(run("--yes-match typo", test).stderr.contains("did not match --yes-match"));
    run("--yes-match (", test).fails(2, "--yes-match");
}

#[test]
fn the_first_edge_ends_the_run_with_any_number_of_jobs() {
    for options in ["--first", "--first --jobs 4", "--first --deterministic --jobs 2"] {
        let found = edges(run(options, "has -a && has f && exit 1; ! (has g && has h)"));
        assert!([json!([["-a", "f"]]), json!([["g", "h"]])].contains(&found), "{found}");
    }
}

#[test]
fn a_list_has_one_name_a_line_unless_it_is_named_as_a_table() {
    let folder = folder();
    for (file, found) in [("list", "b,A2"), ("list.csv", "b")] {
        fs::write(folder.path().join(file), "# a remark\nname,well\na,A1\nb,A2\n").unwrap();
        let mut command =
            command(folder.path(), &format!("--items {file}"), "! has b && ! has b,A2 && ! has '# a remark'");
        assert_eq!(edges(finish(&mut command, "")), json!([[found]]));
    }
}

#[test]
fn too_many_arguments_call_for_a_file() {
    let folder = folder();
    let list: String = (0..15_000).map(|item| format!("{item:x<499}\n")).collect();
    fs::write(folder.path().join("long.txt"), list).unwrap();
    finish(&mut command(folder.path(), "--items long.txt -d 1", "true"), "").fails(6, "use --pass file");
}

#[test]
fn a_broken_command_stops_the_run() {
    run("", "echo no makefile; exit 2").fails(6, "fails with no items at all (exit status: 2)\nno makefile");
    run("", "has g && exit 126; true").fails(6, "could not run on");
    let folder = folder();
    finish(hyperprobe(folder.path()).args(["run", "-i", "a", "--", "./missing"]), "")
        .fails(6, "cannot start ./missing");
}

#[test]
fn what_cannot_be_tested_proves_nothing() {
    run("-d 1", "has g && exit 125; true").fails(5, "blocked");
}

#[test]
fn a_hang_is_killed_with_all_that_it_started() {
    let folder = folder();
    let test = "has b || exit 0; (sleep 2; touch survived) & wait";
    let hang = |options| finish(&mut command(folder.path(), &format!("-i b --timeout 1 {options}"), test), "");
    assert_eq!(edges(hang("--timeout-is-yes")), json!([["b"]]));
    hang("").fails(5, "blocked");
    assert!(!folder.path().join("survived").exists());
}

/// Logs each pool, and hangs at the fifth until `go` exists.
const STALLING: &str = r#"echo "[$*]" >> log; [ "$(wc -l < log)" = 5 ] && [ ! -e go ] && touch stalled && sleep 60
    ! (has f && has h)"#;

fn interrupt(mut command: Command, folder: &Path) -> String {
    let child = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    (0..3000).find(|_| {
        std::thread::sleep(Duration::from_millis(20));
        folder.join("stalled").exists()
    });
    rustix::process::kill_process(rustix::process::Pid::from_child(&child), rustix::process::Signal::INT).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(130));
    fs::write(folder.join("go"), "").unwrap();
    String::from_utf8(output.stderr).unwrap()
}

#[test]
fn an_interrupted_run_resumes_and_a_finished_one_does_not() {
    let folder = folder();
    let command = || command(folder.path(), "--items items.txt", STALLING);
    assert!(interrupt(command(), folder.path()).contains("resumes the run"));
    let resumed = finish(&mut command(), "");
    assert!(resumed.stderr.contains("from 3 answers"), "{}", resumed.stderr);
    assert_eq!(edges(resumed), json!([["f", "h"]]));

    let log = fs::read_to_string(folder.path().join("log")).unwrap();
    let pools: Vec<&str> = log.lines().collect();
    assert_eq!(pools[5..7], ["[]", pools[4]], "the check without items, then the test that was cut short");
    assert!(!finish(&mut command(), "").stderr.contains("Resuming"));
}

#[test]
fn a_run_on_a_named_server_resumes_by_its_session() {
    let (server, folder) = (Server::start(), folder());
    let command = |options: &str| {
        let mut command = command(folder.path(), options, STALLING);
        command.env("HYPERPROBE_URL", &server.url).env("HYPERPROBE_TOKEN", ADMIN_TOKEN);
        command
    };
    let hint = interrupt(command("--items items.txt"), folder.path());
    let option = hint.lines().find_map(|line| line.split_once("Resume with ")).unwrap().1;
    assert_eq!(edges(finish(&mut command(option), "")), json!([["f", "h"]]));
    assert_eq!(server.get("/sessions").ok()["sessions"].as_array().unwrap().len(), 1);
}
