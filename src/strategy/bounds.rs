//! Bounds on the number of experiments.
