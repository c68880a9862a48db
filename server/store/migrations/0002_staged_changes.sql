-- A change that is too large for one transaction waits here in parts, until each has been applied.
CREATE TABLE staged_parts (
    -- The tournament's name, since the change may be the one that creates it.
    tournament TEXT NOT NULL,
    -- Part 0 is empty. It is here from the moment that the change counts until its end.
    part BIGINT NOT NULL,
    -- JSON: the rows to write.
    statements TEXT NOT NULL,
    PRIMARY KEY (tournament, part)
);
