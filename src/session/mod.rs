//! Settings, log entries and the state machine. No I/O and no clock.
