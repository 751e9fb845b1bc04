//! Live sessions: the cache, one writer each, planning and events.
