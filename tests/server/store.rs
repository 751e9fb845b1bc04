//! One suite for the store, on both databases.

use futures_util::future::join_all;
use hyperprobe::store::{Append, Created, EntryRow, Error, Head, Selection, SessionRow, Store, TokenRow};
use tokio::runtime::Runtime;

use crate::database::Database;

on_both_databases!(
    entries_come_back_as_they_went_in,
    one_of_many_appends_to_a_version_wins,
    a_retry_key_counts_within_its_team,
    a_full_team_has_room_again_after_a_deletion,
    lists_are_filtered_and_paged,
    tokens_are_found_by_digest_until_deleted,
    a_newer_format_is_refused,
);

fn with_store(database: &Database, test: impl AsyncFnOnce(&Store)) {
    Runtime::new().unwrap().block_on(async { test(&Store::open(&database.location()).await.unwrap()).await });
}

fn head(version: i64) -> Head {
    Head { version, updated_at: version, status: "running".into(), search: String::new(), summary: "{}".into() }
}

fn session(id: &str, team: &str) -> SessionRow {
    SessionRow { id: id.into(), team: team.into(), created_at: 7, retry_key: None, retry_digest: None, head: head(1) }
}

fn entry(seq: i64, body: &str) -> EntryRow {
    let token = (seq % 2 == 1).then(|| "Zoë's robot".to_owned());
    EntryRow { seq, at: 1_800_000_000_000_000 + seq, token_id: token.clone(), token_name: token, body: body.into() }
}

async fn create(store: &Store, row: &SessionRow, most: i64) -> Created {
    store.create(row, &[entry(1, "first")], most).await.unwrap()
}

async fn append(store: &Store, session: &str, entries: Vec<EntryRow>) -> bool {
    let head = head(entries.last().unwrap().seq);
    store.append(Append { session: session.into(), head, entries }).await.unwrap()
}

fn entries_come_back_as_they_went_in(database: &Database) {
    // More than one statement takes.
    let entries: Vec<_> =
        (2..=1300).map(|seq| entry(seq, &format!("'; DROP TABLE entries; -- µ🧪 $1 {seq}"))).collect();
    with_store(database, async |store| {
        create(store, &session("a", "lab"), 9).await;
        assert!(append(store, "a", entries.clone()).await);
    });
    with_store(database, async |store| {
        assert_eq!(store.entries("a", 1, 9999).await.unwrap(), entries);
        assert_eq!(store.entries("a", 10, 12).await.unwrap(), entries[9..11]);
        assert_eq!(store.session("a").await.unwrap(), Some(SessionRow { head: head(1300), ..session("a", "lab") }));
        assert_eq!(store.versions(&["a".into(), "b".into()]).await.unwrap(), [("a".into(), 1300)]);
    });
}

fn one_of_many_appends_to_a_version_wins(database: &Database) {
    with_store(database, async |store| {
        let replicas = [store, &Store::open(&database.location()).await.unwrap()];
        let ids: Vec<_> = (0..20).map(|number| format!("s{number}")).collect();
        for id in &ids {
            create(store, &session(id, "lab"), 99).await;
        }
        let race = async |id: &String| {
            let attempt = |writer: usize| append(replicas[writer % 2], id, vec![entry(2, &writer.to_string())]);
            let taken = join_all((0..6).map(attempt)).await;
            let winners: Vec<_> = (0..6).filter(|&writer| taken[writer]).map(|at| entry(2, &at.to_string())).collect();
            assert_eq!(winners.len(), 1);
            assert_eq!(store.entries(id, 1, 9).await.unwrap(), winners);
        };
        join_all(ids.iter().map(race)).await;
        assert!(!append(store, "s0", vec![entry(4, "after a gap")]).await);
        assert!(!append(store, "missing", vec![entry(2, "")]).await);
    });
}

fn a_retry_key_counts_within_its_team(database: &Database) {
    with_store(database, async |store| {
        let keyed = |id, team| SessionRow { retry_key: Some("key".into()), ..session(id, team) };
        let rows = [keyed("a", "lab"), keyed("b", "lab"), keyed("c", "lab")];
        // A retry is answered even though the first attempt filled the team.
        let outcomes = join_all(rows.iter().map(|row| create(store, row, 1))).await;
        let winner = &rows[outcomes.iter().position(|outcome| *outcome == Created::New).unwrap()];
        let retries = outcomes.iter().filter(|&outcome| *outcome == Created::Earlier(winner.clone().into()));
        assert_eq!(retries.count(), 2);
        assert_eq!(create(store, &keyed("d", "other"), 1).await, Created::New);
    });
}

fn a_full_team_has_room_again_after_a_deletion(database: &Database) {
    with_store(database, async |store| {
        let (first, second) = (session("a", "lab"), session("b", "lab"));
        create(store, &first, 1).await;
        assert!(append(store, "a", vec![entry(2, "")]).await);
        assert!(!store.delete(&first).await.unwrap(), "the log has moved on");
        assert_eq!(create(store, &second, 1).await, Created::TeamIsFull);
        assert_eq!(store.session("b").await.unwrap(), None);

        assert!(store.delete(&SessionRow { head: head(2), ..first }).await.unwrap());
        assert_eq!(store.entries("a", 0, 9).await.unwrap(), []);
        assert_eq!(create(store, &second, 1).await, Created::New);
    });
}

fn lists_are_filtered_and_paged(database: &Database) {
    with_store(database, async |store| {
        let rows =
            [("a", "x", 1, "50% ethanol"), ("b", "x", 2, "a_b!"), ("c", "y", 2, "500 axb"), ("d", "x", 3, "a\\b")];
        for (id, team, created_at, name) in rows {
            let status = if id == "b" { "complete" } else { "running" };
            let head = Head { search: name.into(), status: status.into(), ..head(1) };
            create(store, &SessionRow { created_at, head, ..session(id, team) }, 9).await;
        }
        let all = Selection { limit: 9, ..Selection::default() };
        for (selection, expected) in [
            (all, "dcba"),
            (Selection { limit: 2, ..all }, "dc"),
            (Selection { after: Some((2, "c")), ..all }, "ba"),
            (Selection { team: Some("x"), status: Some("running"), ..all }, "da"),
            (Selection { team: Some("x"), id: Some("c"), ..all }, ""),
            (Selection { search: Some("50%"), ..all }, "a"),
            (Selection { search: Some("a_b"), ..all }, "b"),
            (Selection { search: Some("!"), ..all }, "b"),
            (Selection { search: Some("\\"), ..all }, "d"),
        ] {
            let ids: String = store.sessions(selection).await.unwrap().into_iter().map(|row| row.id).collect();
            assert_eq!(ids, expected);
        }
    });
}

fn tokens_are_found_by_digest_until_deleted(database: &Database) {
    with_store(database, async |store| {
        let [id, digest, name, team, role] = ["1", "d", "robot", "lab", "station"].map(String::from);
        let token = TokenRow { id, digest, name, team, role, session: None, created_at: 1, expires_at: Some(i64::MAX) };
        store.add_token(&token).await.unwrap();
        assert_eq!(store.token("d").await.unwrap().as_ref(), Some(&token));
        assert_eq!(store.tokens().await.unwrap(), [token]);
        assert!(store.delete_token("1").await.unwrap());
        assert!(!store.delete_token("1").await.unwrap());
        assert_eq!(store.token("d").await.unwrap(), None);
    });
}

fn a_newer_format_is_refused(database: &Database) {
    with_store(database, async |store| store.close().await);
    database.execute("UPDATE _sqlx_migrations SET version = 9999 WHERE version = 1");
    let refusal = Runtime::new().unwrap().block_on(Store::open(&database.location())).err();
    assert!(matches!(refusal, Some(Error::Newer { found: 9999, .. })), "{refusal:?}");
}

#[test]
#[ignore = "needs PostgreSQL's initdb and pg_ctl"]
fn replicas_that_start_together_migrate_once() {
    let database = Database::postgres();
    let location = database.location();
    Runtime::new().unwrap().block_on(async {
        for store in join_all((0..6).map(|_| Store::open(&location))).await {
            store.unwrap().check().await.unwrap();
        }
    });
}
