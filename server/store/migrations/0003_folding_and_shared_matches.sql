-- A server numbers its commits, so that it can delete the rows that it has folded while it adds more.
ALTER TABLE journal ADD COLUMN batch BIGINT NOT NULL DEFAULT 0;

-- The pairs of shared matches that workers are playing.
CREATE TABLE claims (
    tournament_id BIGINT NOT NULL,
    pair BIGINT NOT NULL,
    -- A random number, which is new at each start of a worker.
    worker BIGINT NOT NULL,
    -- When the worker last said that it is at work, by the database's clock.
    renewed_ms BIGINT NOT NULL,
    PRIMARY KEY (tournament_id, pair)
);
