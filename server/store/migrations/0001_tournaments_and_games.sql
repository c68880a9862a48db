-- Plain SQL that SQLite and PostgreSQL both take. The program makes the ids.

CREATE TABLE counters (
    name TEXT PRIMARY KEY,
    next_id BIGINT NOT NULL
);

INSERT INTO counters (name, next_id) VALUES ('tournaments', 1), ('games', 1), ('acts', 1), ('servers', 1);

CREATE TABLE tournaments (
    id BIGINT PRIMARY KEY,
    name TEXT NOT NULL UNIQUE,
    -- JSON: the terms and the entrants.
    definition TEXT NOT NULL,
    -- JSON: whether it is paused or finished, its byes and its play-offs.
    course TEXT NOT NULL,
    -- JSON: the server's settings for it, with the hashes of the tokens.
    hosting TEXT NOT NULL
);

-- What the organizer has done.
CREATE TABLE acts (
    id BIGINT PRIMARY KEY,
    tournament_id BIGINT NOT NULL REFERENCES tournaments (id),
    time_ms BIGINT NOT NULL,
    act TEXT NOT NULL,
    summary TEXT NOT NULL,
    reason TEXT
);

CREATE TABLE games (
    id BIGINT PRIMARY KEY,
    state TEXT NOT NULL CHECK (state IN ('scheduled', 'open', 'ended')),
    -- The tournament's name, which an imported game may have too.
    event TEXT,
    first_player TEXT,
    second_player TEXT,
    -- JSON, as `export` writes it, once the game has started. A hosted game's secret and deal are
    -- never in it, and its plies only once it has ended.
    record TEXT,
    result TEXT,
    reason TEXT,
    fingerprint TEXT,
    superseded_by BIGINT,
    started_ms BIGINT,

    -- The schedule. These are null for an imported game.
    tournament_id BIGINT REFERENCES tournaments (id),
    place BIGINT,
    round BIGINT,
    -- 0 for a game of the tournament itself.
    playoff BIGINT,
    secret TEXT
);

CREATE INDEX games_by_tournament ON games (tournament_id, place);
CREATE INDEX games_by_fingerprint ON games (fingerprint) WHERE fingerprint IS NOT NULL;
CREATE INDEX games_by_event ON games (event, id) WHERE state <> 'scheduled';
CREATE INDEX games_by_first ON games (first_player, id) WHERE state <> 'scheduled';
CREATE INDEX games_by_second ON games (second_player, id) WHERE state <> 'scheduled';
CREATE INDEX games_by_result ON games (result, id) WHERE result IS NOT NULL;
CREATE INDEX games_by_reason ON games (reason, id) WHERE reason IS NOT NULL;
CREATE INDEX open_games ON games (id) WHERE state = 'open';
-- A secret stays hidden while it is in this index.
CREATE INDEX secrets_in_use ON games (secret) WHERE state <> 'ended';

CREATE TABLE annotations (
    id BIGINT PRIMARY KEY REFERENCES games (id),
    -- JSON, as `annotate` prints it.
    annotation TEXT NOT NULL
);

-- The plies of open games, a line each. They move into the game's record when it ends.
CREATE TABLE journal (
    epoch BIGINT NOT NULL,
    lines TEXT NOT NULL
);

-- Older lines of the journal, by game.
CREATE TABLE plies (
    game_id BIGINT NOT NULL,
    lines TEXT NOT NULL
);

CREATE INDEX plies_by_game ON plies (game_id);

-- The servers that may write.
CREATE TABLE servers (
    epoch BIGINT PRIMARY KEY,
    name TEXT NOT NULL,
    beats BIGINT NOT NULL
);

-- A lease lasts while its epoch is in `servers`. It comes before its tournament is stored.
CREATE TABLE leases (
    tournament TEXT PRIMARY KEY,
    epoch BIGINT NOT NULL
);
