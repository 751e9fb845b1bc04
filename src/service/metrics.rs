//! What Prometheus sees. No label names a team or a session.

use std::time::{Duration, Instant};

use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::Registry;

use crate::store::CommitMetrics;

const METHODS: [&str; 7] = ["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"];

type Labels<const N: usize> = [(&'static str, String); N];

pub struct Metrics {
    registry: Registry,
    requests: Family<Labels<3>, Counter>,
    request_seconds: Family<Labels<2>, Histogram>,
    plans: Gauge,
    plan_seconds: Histogram,
    /// Requests of every kind.
    pub(super) answered: Counter,
    pub(super) loads: Counter,
    pub(super) evictions: Counter,
    pub(super) loaded_sessions: Gauge,
    pub(super) streams: Gauge,
}

impl Metrics {
    pub(super) fn new(commits: &CommitMetrics) -> Self {
        let mut registry = Registry::with_prefix("hyperprobe");
        macro_rules! register {
            ($name:literal, $help:literal, $metric:expr) => {{
                let metric = $metric;
                registry.register($name, $help, metric.clone());
                metric
            }};
        }
        let seconds: fn() -> Histogram = || Histogram::new(exponential_buckets(0.000_25, 4.0, 10));
        register!("commit_seconds", "Time for one group commit", commits.seconds.clone());
        register!("appends", "Appends that went into those commits", commits.appends.clone());
        register!("append_failures", "Appends that the database failed to take", commits.failures.clone());
        Self {
            requests: register!("requests", "Requests answered", Family::default()),
            request_seconds: register!("request_seconds", "Time to answer", Family::new_with_constructor(seconds)),
            plans: register!("plans_running", "Plans being made", Gauge::default()),
            plan_seconds: register!("plan_seconds", "Time to make a plan", seconds()),
            loads: register!("session_loads", "Sessions folded from their stored logs", Counter::default()),
            evictions: register!("sessions_evicted", "Sessions that left memory", Counter::default()),
            loaded_sessions: register!("sessions_loaded", "Sessions in memory", Gauge::default()),
            streams: register!("event_streams", "Open event streams", Gauge::default()),
            answered: Counter::default(),
            registry,
        }
    }

    pub fn count_request(&self, method: &str, route: &str, status: u16, took: Duration) {
        self.answered.inc();
        // A client can make up methods, and each would be a new series.
        let method = ("method", if METHODS.contains(&method) { method } else { "other" }.to_owned());
        let route = ("route", route.to_owned());
        self.request_seconds.get_or_create(&[method.clone(), route.clone()]).observe(took.as_secs_f64());
        self.requests.get_or_create(&[method, route, ("status", status.to_string())]).inc();
    }

    pub(super) fn time_plan<T>(&self, plan: impl FnOnce() -> T) -> T {
        /// Also counts a plan that panics.
        struct Timer<'a>(&'a Metrics, Instant);
        impl Drop for Timer<'_> {
            fn drop(&mut self) {
                self.0.plans.dec();
                self.0.plan_seconds.observe(self.1.elapsed().as_secs_f64());
            }
        }
        self.plans.inc();
        let _timer = Timer(self, Instant::now());
        plan()
    }

    pub fn text(&self) -> String {
        let mut text = String::new();
        prometheus_client::encoding::text::encode(&mut text, &self.registry).expect("a string takes any text");
        text
    }
}
