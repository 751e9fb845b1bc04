//! Connections to PostgreSQL, with the settings that the store relies on.

use std::time::Duration;

use sqlx::postgres::{PgConnectOptions, PgPoolOptions};
use sqlx::{ConnectOptions, Connection, Executor, PgConnection, PgPool, Row};

use super::{Error, patiently};

const CONNECTIONS: u32 = 16;
/// How long a request waits for PostgreSQL to come back before it gets a 503.
const RECONNECT: Duration = Duration::from_secs(3);

/// Whatever the cluster's defaults: a commit is on disk, a writer that loses a race sees the winner's row instead of
/// an error, and a replica that hangs gives up its rows.
const SETTINGS: &str = "SELECT set_config('synchronous_commit', 'on', false)
                        WHERE current_setting('synchronous_commit') = 'off';
                        SET default_transaction_isolation = 'read committed';
                        SET idle_in_transaction_session_timeout = '20s';
                        SET client_min_messages = warning";

pub(super) async fn pool(options: &PgConnectOptions) -> Result<PgPool, Error> {
    // No column holds a float, and PgBouncer refuses the parameter.
    let options = options.clone().disable_statement_logging().extra_float_digits(None);
    // Before the pool is made, which would report a refused connection as its own timeout.
    if !patiently(keeps_sessions(&options)).await? {
        return Err(Error::Refused(
            "a pooler in transaction or statement mode is in between, which loses the settings that make commits \
             durable and the lock that guards migrations; connect directly, or set pool_mode = session"
                .into(),
        ));
    }
    let pool = PgPoolOptions::new().max_connections(CONNECTIONS).acquire_timeout(RECONNECT);
    // Only a connection that has been idle is tested, which spares a busy server a round trip for each statement.
    let pool = pool.test_before_acquire(false).before_acquire(|connection, about| {
        Box::pin(async move { Ok(about.idle_for < Duration::from_millis(100) || connection.ping().await.is_ok()) })
    });
    let pool = pool.after_connect(|connection, _| Box::pin(async { connection.execute(SETTINGS).await.map(drop) }));
    Ok(pool.connect_with(options).await?)
}

/// Whether each connection has a server process to itself. A pooler that hands out the process used last gives two
/// connections the same one, and a pooler that takes turns gives one connection several.
async fn keeps_sessions(options: &PgConnectOptions) -> sqlx::Result<bool> {
    let (mut one, mut other) = (options.connect().await?, options.connect().await?);
    let (first, second) = (process(&mut one).await?, process(&mut other).await?);
    let is_kept = first != second && process(&mut other).await? == second && process(&mut one).await? == first;
    one.close().await?;
    other.close().await?;
    Ok(is_kept)
}

/// Not a prepared statement, which such a pooler may lose too.
async fn process(connection: &mut PgConnection) -> sqlx::Result<i32> {
    sqlx::raw_sql("SELECT pg_backend_pid()").fetch_one(connection).await?.try_get(0)
}
