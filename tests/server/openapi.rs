//! The OpenAPI document and its page.

use std::fs;

use crate::common::Server;

#[test]
fn the_stored_document_is_current() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/openapi.yaml");
    let served = Server::start().with_token(None).get("/openapi.yaml").expect(200).text();
    if std::env::var_os("UPDATE_OPENAPI").is_some() {
        fs::write(path, &served).unwrap();
    }
    let is_current = fs::read_to_string(path).unwrap() == served;
    assert!(is_current, "openapi.yaml is stale; run `UPDATE_OPENAPI=1 cargo test --test server openapi`");
}

#[test]
fn the_api_page_needs_no_token_and_no_other_origin() {
    let server = Server::start();
    let visitor = server.with_token(None);
    assert_eq!(visitor.get("/docs").expect(303).header("location"), "docs/");
    let page = visitor.get("/docs/").expect(200).text();
    assert!(page.contains("swagger-ui-bundle.js") && !page.contains("http"), "{page}");
    visitor.get("/docs/swagger-ui-bundle.js").expect(200);
    let script = visitor.get("/docs/swagger-initializer.js").expect(200).text();
    assert!(script.contains(r#""../openapi.yaml""#) && script.contains(r#""validatorUrl": "none""#), "{script}");
    visitor.get("/docs/missing.js").refused(404, "no such file");
}
