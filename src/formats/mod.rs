//! The files of a lab: reagent lists, worklists, reader exports and hypergraph exports. Bytes in, bytes out.

pub mod export;
pub mod observations;
pub mod readings;
pub mod reagents;
pub mod results;
pub mod scores;
mod table;
mod text;
mod value;
pub mod worklist;

/// The largest file that is read.
pub const MAX_BYTES: usize = 16 << 20;

/// A file to download.
#[derive(Clone, Debug)]
pub struct File {
    pub media_type: &'static str,
    pub extension: &'static str,
    pub bytes: Vec<u8>,
}

impl File {
    fn new(media_type: &'static str, extension: &'static str, bytes: impl Into<Vec<u8>>) -> Self {
        Self { media_type, extension, bytes: bytes.into() }
    }

    fn csv(bytes: Vec<u8>) -> Self {
        Self::new("text/csv; charset=utf-8", "csv", bytes)
    }

    /// A CSV file for people. Excel takes one for UTF-8 only if it begins with a byte-order mark.
    fn table(bytes: Vec<u8>) -> Self {
        Self::csv(if bytes.is_ascii() { bytes } else { ["\u{feff}".as_bytes(), &bytes].concat() })
    }
}

/// Why a file cannot be read or written. The text names the line and the remedy.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error("{0}")]
    Invalid(String),
    /// The file is sound, but belongs to another round or session.
    #[error("{0}")]
    Mismatch(String),
    #[error("{0}")]
    TooLarge(String),
}

impl Error {
    fn invalid(message: impl Into<String>) -> Self {
        Self::Invalid(message.into())
    }

    fn at(line: usize, message: impl std::fmt::Display) -> Self {
        Self::Invalid(format!("line {line}: {message}"))
    }

    /// The file can be read in two ways, and `parameter` chooses.
    fn ask(parameter: &str, question: impl std::fmt::Display) -> Self {
        Self::Invalid(format!("{parameter}: {question}"))
    }

    fn over(limit: usize, what: &str) -> Self {
        Self::TooLarge(format!("the file has more than {limit} {what}"))
    }
}

pub type Result<T> = std::result::Result<T, Error>;

fn well(line: usize, cell: &str) -> Result<crate::session::Well> {
    cell.parse().map_err(|_| Error::at(line, format!("{} is not a well from A1 to AF48", text::quote(cell))))
}
