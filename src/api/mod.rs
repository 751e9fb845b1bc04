//! The bodies that the server and the command line exchange, each declared once.
//!
//! Those that a session itself reads or fills in are declared beside that code, and passed on here.

mod answers;
mod sessions;
mod uploads;

pub use answers::{Answers, Correction, NewObservations};
pub use sessions::{AllSettings, Hypergraph, Listing, SessionDetail, SessionPage};
pub use uploads::{StateAfterUpload, UploadReport, Verdict};

pub use crate::session::{
    Answer, Depth, ErrorRates, Experiment, Findings, ItemList, Named, NewSession, OpenQuery, Progress, Settings, State,
    Status, Warning,
};
