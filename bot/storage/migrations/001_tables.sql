-- What undo leaves alone: the Admin, settings, safety list and prepared hunts.
CREATE TABLE tables (
    id INTEGER PRIMARY KEY, -- the channel
    guild INTEGER NOT NULL,
    format INTEGER NOT NULL,
    desk BLOB NOT NULL
);
CREATE INDEX tables_by_guild ON tables (guild);

-- The game after each action. The current state is the highest step that is not undone.
CREATE TABLE snapshots (
    table_id INTEGER NOT NULL,
    step INTEGER NOT NULL CHECK (step > 0),
    undone INTEGER NOT NULL DEFAULT 0,
    request INTEGER, -- its log entry; NULL for a step that cannot be undone
    format INTEGER NOT NULL,
    game BLOB NOT NULL,
    PRIMARY KEY (table_id, step)
);

-- The plan of the snapshots' hunt, from this step until the next one here. Empty while there is no hunt.
CREATE TABLE plans (
    table_id INTEGER NOT NULL,
    step INTEGER NOT NULL,
    format INTEGER NOT NULL,
    plan BLOB NOT NULL,
    PRIMARY KEY (table_id, step)
);

CREATE TABLE log (
    id INTEGER PRIMARY KEY,
    table_id INTEGER NOT NULL,
    request INTEGER NOT NULL, -- the interaction, so that a repeated one fails
    actor INTEGER NOT NULL,
    hunt TEXT,
    undone INTEGER NOT NULL DEFAULT 0,
    format INTEGER NOT NULL,
    public BLOB NOT NULL,
    private BLOB NOT NULL,
    UNIQUE (table_id, request)
);

-- Where to look when someone asks to be forgotten.
CREATE TABLE members (
    user INTEGER NOT NULL,
    table_id INTEGER NOT NULL,
    PRIMARY KEY (user, table_id)
) WITHOUT ROWID;

-- The board's and the DM's message ids, and the Admin's unread notices.
CREATE TABLE deliveries (
    table_id INTEGER PRIMARY KEY,
    record BLOB NOT NULL
);

-- Servers that have removed the bot, and since when (Unix time).
CREATE TABLE departures (
    guild INTEGER PRIMARY KEY,
    since INTEGER NOT NULL
);

-- Small facts about the installation, such as which commands Discord has.
CREATE TABLE notes (
    name TEXT PRIMARY KEY,
    value TEXT NOT NULL
);

-- One INSERT here is a whole action: one statement, so one transaction and one trip to the database thread.
CREATE VIEW changes (table_id, guild, desk, game, plan, step, oldest_step, members, request, actor, hunt, public, private, format)
AS SELECT NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL WHERE 0;

CREATE TRIGGER apply_change INSTEAD OF INSERT ON changes
BEGIN
    INSERT INTO log (table_id, request, actor, hunt, format, public, private)
    SELECT NEW.table_id, NEW.request, NEW.actor, NEW.hunt, NEW.format, NEW.public, NEW.private
    WHERE NEW.request IS NOT NULL;

    INSERT OR REPLACE INTO tables (id, guild, format, desk)
    SELECT NEW.table_id, NEW.guild, NEW.format, NEW.desk WHERE NEW.desk IS NOT NULL;

    DELETE FROM snapshots WHERE NEW.game IS NOT NULL AND table_id = NEW.table_id AND step >= NEW.step;
    DELETE FROM snapshots WHERE NEW.game IS NOT NULL AND table_id = NEW.table_id AND step < NEW.oldest_step;
    INSERT INTO snapshots (table_id, step, request, format, game)
    SELECT NEW.table_id, NEW.step, iif(NEW.oldest_step < NEW.step, NEW.request, NULL), NEW.format, NEW.game
    WHERE NEW.game IS NOT NULL;

    DELETE FROM plans WHERE NEW.game IS NOT NULL AND table_id = NEW.table_id AND step >= NEW.step;
    INSERT INTO plans SELECT NEW.table_id, NEW.step, NEW.format, NEW.plan WHERE NEW.plan IS NOT NULL;
    DELETE FROM plans WHERE NEW.plan IS NOT NULL AND table_id = NEW.table_id
        AND step < (SELECT max(step) FROM plans WHERE table_id = NEW.table_id AND step <= NEW.oldest_step);

    INSERT OR IGNORE INTO members (user, table_id) SELECT NEW.actor, NEW.table_id WHERE NEW.actor IS NOT NULL;
    INSERT OR IGNORE INTO members (user, table_id)
    SELECT value, NEW.table_id FROM json_each(CAST(NEW.members AS TEXT)) WHERE NEW.members IS NOT NULL;
END;

-- Likewise for undo and redo. Their own log entry only stops a repeated interaction, so it is born undone.
CREATE VIEW rewinds (table_id, step, undone, request, actor, format)
AS SELECT NULL, NULL, NULL, NULL, NULL, NULL WHERE 0;

CREATE TRIGGER apply_rewind INSTEAD OF INSERT ON rewinds
BEGIN
    INSERT INTO log (table_id, request, actor, undone, format, public, private)
    VALUES (NEW.table_id, NEW.request, NEW.actor, 1, NEW.format, X'5B5D', X'5B5D');

    UPDATE snapshots SET undone = NEW.undone WHERE table_id = NEW.table_id AND step = NEW.step;
    UPDATE log SET undone = NEW.undone
    WHERE table_id = NEW.table_id
        AND request = (SELECT request FROM snapshots WHERE table_id = NEW.table_id AND step = NEW.step);
END;
