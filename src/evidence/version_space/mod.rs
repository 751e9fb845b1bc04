//! Borders and patterns of the version space.
