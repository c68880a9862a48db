-- These tables have no key. Without a replica identity, PostgreSQL refuses to delete from them once
-- they are part of a publication.
ALTER TABLE journal REPLICA IDENTITY FULL;
ALTER TABLE plies REPLICA IDENTITY FULL;
