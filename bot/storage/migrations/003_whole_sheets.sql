-- Format 3: all of a character's state is on its sheet. convert_003.py rewrites the stored JSON.

-- The version of which this one's body is a delta. NULL: the body is whole. The checksum is always the whole body's.
ALTER TABLE versions ADD COLUMN base INTEGER;

-- An erasure has touched the table, and its messages and this record have yet to follow.
ALTER TABLE deliveries ADD COLUMN wipe_due INTEGER NOT NULL DEFAULT 0;
CREATE INDEX deliveries_to_wipe ON deliveries (table_id) WHERE wipe_due;

-- A picture goes with the last version that names it.
DROP TRIGGER release_pictures;
DROP TABLE loose_pictures;
DELETE FROM pictures WHERE id NOT IN (SELECT picture FROM picture_uses);

CREATE TRIGGER release_pictures AFTER DELETE ON versions
BEGIN
    DELETE FROM pictures
    WHERE id IN (SELECT picture FROM picture_uses WHERE version = OLD.number)
        AND NOT EXISTS (SELECT 1 FROM picture_uses WHERE picture = pictures.id AND version != OLD.number);
    DELETE FROM picture_uses WHERE version = OLD.number;
END;

-- A player whose character was only offered at a table is its member too, so that /forget-me looks there.
INSERT OR IGNORE INTO members
SELECT owner, written_at FROM versions WHERE owner IS NOT NULL AND written_at IN (SELECT id FROM tables);

DELETE FROM notes WHERE name IN ('rewrite_due', 'checkpoint');
