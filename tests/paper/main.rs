//! The paper's algorithms, `levelwise`, the bounds and the version space, against brute force.

mod algorithms;
mod bounds;
mod cover_free;
mod levelwise;
mod reference;
mod version_space;
