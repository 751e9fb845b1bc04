-- For SQLite and PostgreSQL alike. Times are microseconds since 1970, ids are UUIDs as text.

-- The count of each team's sessions, so that its limit is kept across replicas without counting rows.
CREATE TABLE teams (
    name     TEXT NOT NULL PRIMARY KEY,
    sessions BIGINT NOT NULL
);

CREATE TABLE sessions (
    id           TEXT NOT NULL PRIMARY KEY,
    team         TEXT NOT NULL,
    created_at   BIGINT NOT NULL,
    -- The Idempotency-Key of the request that created it, and a digest of that request.
    retry_key    TEXT,
    retry_digest TEXT,
    -- The number of entries. A writer must name it to append.
    version      BIGINT NOT NULL,
    updated_at   BIGINT NOT NULL,
    -- Derived from the entries, so that lists and events need not fold them.
    status       TEXT NOT NULL,
    search       TEXT NOT NULL,
    summary      TEXT NOT NULL,
    UNIQUE (team, retry_key)
);

CREATE INDEX sessions_by_age ON sessions (created_at, id);
CREATE INDEX sessions_by_team_and_age ON sessions (team, created_at, id);

CREATE TABLE entries (
    session    TEXT NOT NULL REFERENCES sessions (id) ON DELETE CASCADE,
    seq        BIGINT NOT NULL,
    at         BIGINT NOT NULL,
    -- Null for what the planner wrote. The name outlives the token.
    token_id   TEXT,
    token_name TEXT,
    body       TEXT NOT NULL,
    PRIMARY KEY (session, seq)
);

CREATE TABLE tokens (
    id         TEXT NOT NULL PRIMARY KEY,
    digest     TEXT NOT NULL UNIQUE,
    name       TEXT NOT NULL,
    team       TEXT NOT NULL,
    role       TEXT NOT NULL,
    session    TEXT,
    created_at BIGINT NOT NULL,
    expires_at BIGINT
);
