//! The bodies that the server and the command line exchange, each declared once.
//!
//! Those that a session itself reads or fills in are declared beside that code, and passed on here.

mod answers;
mod imports;
mod sessions;
mod uploads;

pub use answers::{Answers, Correction, NewObservations};
pub use imports::{ImportedItems, ImportedObservations, ImportedScores, TableWithItems};
pub use sessions::{AllSettings, Hypergraph, Listing, Reagents, SessionDetail, SessionPage};
pub use uploads::{StateAfterUpload, Undo, UploadReport, Verdict};

pub use crate::session::{
    Answer, Budget, Depth, ErrorRates, Experiment, Findings, Guess, Hints, ItemList, Named, NewSession, OpenQuery,
    Patch, Plate, PlateSize, Progress, Score, Settings, Source, State, Status, StrategyName, Trait, Warning, Well,
};
