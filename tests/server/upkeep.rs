//! Backup, restore, the move to PostgreSQL, and files from other releases and programs.

use std::fs;
use std::process::Command;

use serde_json::json;

use crate::common::Server;
use crate::database::Database;
use crate::{answered, eventually, lab, study};

on_both_databases!(a_backup_of_a_busy_server_restores_into_either_database);

#[track_caller]
fn succeeds(command: &mut Command) {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}

#[track_caller]
fn fails(command: &mut Command, cause: &str) {
    let output = command.output().unwrap();
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(!output.status.success() && message.contains(cause), "{message}");
}

fn a_backup_of_a_busy_server_restores_into_either_database(database: &Database) {
    let server = database.server();
    let member = server.member("lab", "operator");
    let (path, _) = member.create(json!({"items": 40, "max_edge_size": 2, "strategy": "levelwise"}));
    let before = std::thread::scope(|scope| {
        scope.spawn(|| lab().finish(&member, &path));
        eventually(|| answered(&server.get(&path).ok()) >= 20);
        let before = answered(&server.get(&path).ok());
        succeeds(server.command().args(["backup", "copy.db"]));
        before
    });
    fails(server.command().args(["backup", "copy.db"]), "exists already");

    for target in [Some(Database::sqlite()), database.is_postgres().then(Database::postgres)].into_iter().flatten() {
        succeeds(server.command().args(["restore", "copy.db", "--database-url", &target.url]));
        let restored = target.server();
        let member = restored.with_token(member.token.as_deref());
        assert!(answered(&member.get(&path).ok()) >= before);
        lab().finish(&member, &path);
    }
}

#[test]
fn a_restore_refuses_a_running_server_and_a_bad_file_and_keeps_what_it_replaces() {
    let mut server = Server::start();
    let (early, _) = server.create(study());
    succeeds(server.command().args(["backup", "copy.db"]));
    let (late, _) = server.create(study());
    fails(server.command().args(["restore", "copy.db"]), "stop its server");
    // Killed, so the late session is only in the write-ahead log.
    server.kill();

    let folder = server.folder.path().to_owned();
    let whole = fs::read(folder.join("copy.db")).unwrap();
    let mut damaged = whole.clone();
    damaged[whole.len() / 2..][..4096].fill(0xff);
    for (content, cause) in
        [(&b""[..], "no hyperprobe database"), (&[7; 999], "not a database"), (&damaged, "cannot restore")]
    {
        fs::write(folder.join("bad.db"), content).unwrap();
        fails(server.command().args(["restore", "bad.db"]), cause);
    }
    fails(server.command().args(["restore", "missing.db"]), "missing.db");

    succeeds(server.command().args(["restore", "copy.db"]));
    server.restart();
    server.get(&late).expect(404);
    lab().finish(&server, &early);
    let kept = format!("sqlite://{}/hyperprobe.db.before-restore", folder.display());
    Server::with(&[("HYPERPROBE_DATABASE_URL", &kept)]).get(&late).expect(200);
}

#[test]
#[ignore = "needs PostgreSQL's initdb and pg_ctl"]
fn a_sqlite_store_moves_to_postgres() {
    let (mut old, database) = (Server::start(), Database::postgres());
    let member = old.member("lab", "operator");
    let (path, state) = member.create(study());
    lab().step(&member, &state);
    let views = [path.clone(), format!("{path}/log"), "/sessions".into(), "/tokens".into()];
    let before = views.each_ref().map(|view| old.get(view).ok());
    fails(old.command().args(["move-to-postgres", &database.url]), "stop its server");
    old.kill();
    succeeds(old.command().args(["move-to-postgres", &database.url]));
    fails(old.command().args(["move-to-postgres", &database.url]), "already holds");

    let new = Server::with(&[("HYPERPROBE_DATABASE_URL", &database.url), ("HYPERPROBE_MAX_SESSIONS", "1")]);
    assert_eq!(views.each_ref().map(|view| new.get(view).ok()), before);
    let member = new.with_token(member.token.as_deref());
    member.post("/sessions", study()).expect(429);
    lab().finish(&member, &path);
}

#[test]
fn another_programs_database_is_refused_untouched() {
    let (mut server, other) = (Server::start(), Database::sqlite());
    let file = other.url.trim_start_matches("sqlite://");
    fs::write(file, b"").unwrap();
    other.execute("CREATE TABLE recipes (name TEXT)");
    let before = fs::read(file).unwrap();
    server.kill();
    fails(server.command().env("HYPERPROBE_DATABASE_URL", &other.url), "another program's");
    assert_eq!(fs::read(file).unwrap(), before);
}

#[test]
fn an_etag_does_not_come_again_after_a_restore() {
    let mut server = Server::start();
    let (path, state) = server.create(study());
    succeeds(server.command().args(["backup", "copy.db"]));
    let tag_after = |server: &Server, answer: bool| {
        let answer = json!({"query_id": state["queries"][0]["id"], "answer": answer});
        server.settled(server.post(&format!("{path}/answer"), answer).ok());
        server.get(&path).header("etag").to_owned()
    };
    let tag = tag_after(&server, true);
    server.restart();
    server.send("GET", &path, &[("If-None-Match", &tag)], b"").expect(304);
    server.kill();
    succeeds(server.command().args(["restore", "copy.db"]));
    server.restart();
    assert_ne!(tag_after(&server, false), tag);
    server.send("GET", &path, &[("If-None-Match", &tag)], b"").expect(200);
}

#[test]
fn a_backup_clears_away_what_a_killed_one_left_and_spares_one_under_way() {
    let server = Server::start();
    let [_, busy] = ["killed", "busy"].map(|name| {
        let draft = server.folder.path().join(format!("backups/hyperprobe-unfinished-{name}"));
        fs::create_dir_all(&draft).unwrap();
        fs::File::create(draft.join("lock")).unwrap()
    });
    busy.lock().unwrap();
    succeeds(server.command().args(["backup", "backups/copy.db"]));
    let files = fs::read_dir(server.folder.path().join("backups")).unwrap();
    let mut names: Vec<_> = files.map(|file| file.unwrap().file_name()).collect();
    names.sort();
    assert_eq!(names, ["copy.db", "hyperprobe-unfinished-busy"]);
}
