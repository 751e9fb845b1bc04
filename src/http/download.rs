//! Replies that are saved as files.

use axum::http::header;
use axum::response::{IntoResponse, Response};
use itertools::Itertools;

use crate::formats::File;
use crate::service::Snapshot;

/// In characters. With the rest, it keeps within the 255 bytes of a file's name.
const MAX_TITLE: usize = 50;

/// A file to save as `stem`, which holds no space, quote or separator. A page or picture that is opened instead can run
/// nothing.
pub fn download(file: File, stem: &str) -> Response {
    let name = format!("{stem}.{}", file.extension);
    let mut disposition = format!("attachment; filename=\"{}\"", name.replace(|c: char| !c.is_ascii(), "_"));
    if !name.is_ascii() {
        disposition += "; filename*=UTF-8''";
        disposition.extend(form_urlencoded::byte_serialize(name.as_bytes()));
    }
    let headers = [
        (header::CONTENT_TYPE, file.media_type.to_owned()),
        (header::CONTENT_DISPOSITION, disposition),
        (header::CONTENT_SECURITY_POLICY, "default-src 'none'; style-src 'unsafe-inline'; sandbox".to_owned()),
    ];
    (headers, file.bytes).into_response()
}

/// `Shelf_4-3fa85f64-result`: the study's name, the start of its id, and what the file holds.
pub fn stem(session: &Snapshot, content: &str) -> String {
    let name = session.settings().name.as_deref().unwrap_or_default();
    let words = name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).join("_");
    let title: String = words.chars().take(MAX_TITLE).collect();
    format!("{}-{:.8}-{content}", if title.is_empty() { "study" } else { &title }, session.id.to_string())
}
