//! What one request or one team may use.

use std::num::NonZero;

/// Each limit is a flag of `hyperprobe serve` and a variable.
#[derive(Clone, Debug, clap::Args)]
#[command(next_help_heading = "Limits")]
pub struct Limits {
    /// The largest request body, in MiB
    #[arg(long, env = "HYPERPROBE_MAX_BODY_MIB", default_value_t = Self::DEFAULT.max_body_mib, value_name = "N")]
    pub max_body_mib: usize,

    /// Requests a second for each team, on each replica
    #[arg(long, env = "HYPERPROBE_MAX_RATE", default_value_t = Self::DEFAULT.max_rate, value_name = "N")]
    pub max_rate: NonZero<u32>,

    /// Stored sessions for each team
    #[arg(long, env = "HYPERPROBE_MAX_SESSIONS", default_value_t = Self::DEFAULT.max_sessions, value_name = "N")]
    pub max_sessions: u32,

    /// Slow plans, and as many heavy reads, that each team may run at once; more wait their turn
    #[arg(long, env = "HYPERPROBE_MAX_JOBS", default_value_t = Self::DEFAULT.max_jobs, value_name = "N")]
    pub max_jobs: NonZero<u16>,

    /// Open event streams for each team, on each replica
    #[arg(long, env = "HYPERPROBE_MAX_STREAMS", default_value_t = Self::DEFAULT.max_streams, value_name = "N")]
    pub max_streams: u16,

    /// Seconds after its last use at which a session leaves memory
    #[arg(long, env = "HYPERPROBE_IDLE_SECONDS", default_value_t = Self::DEFAULT.idle_seconds, value_name = "N")]
    pub idle_seconds: u32,

    /// Memory for sessions, by estimate, past which those unused for longest leave it early
    #[arg(long, env = "HYPERPROBE_CACHE_MIB", default_value_t = Self::DEFAULT.cache_mib, value_name = "N")]
    pub cache_mib: usize,
}

impl Limits {
    pub const DEFAULT: Self = Self {
        max_body_mib: 32,
        max_rate: NonZero::new(50_000).unwrap(),
        max_sessions: 100_000,
        max_jobs: NonZero::new(8).unwrap(),
        max_streams: 2_000,
        idle_seconds: 900,
        cache_mib: 350,
    };
}
