//! Singles, then pairs, and so on, each set on its own.
