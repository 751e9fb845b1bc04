//! Checks of the answers against what the session assumes.
