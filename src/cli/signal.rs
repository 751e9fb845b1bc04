//! The signals that ask a process to stop.

use super::exit::Failure;

/// The outcome of `work`, which is dropped at a signal, so that it can clean up.
pub async fn unless_interrupted<T>(work: impl Future<Output = anyhow::Result<T>>) -> anyhow::Result<T> {
    let interrupted = interruption()?;
    tokio::select! {
        biased;
        () = interrupted => Err(Failure::Interrupted.into()),
        outcome = work => outcome,
    }
}

/// Ends at Ctrl-C or SIGTERM, which from this call on no longer kill the process. Needs a runtime.
pub fn interruption() -> std::io::Result<impl Future<Output = ()>> {
    #[cfg(unix)]
    let (mut interrupt, mut terminate) = {
        use tokio::signal::unix::{SignalKind, signal};
        (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?)
    };
    #[cfg(windows)]
    let (mut interrupt, mut terminate) = (tokio::signal::windows::ctrl_c()?, tokio::signal::windows::ctrl_close()?);
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    })
}
