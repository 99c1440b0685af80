-- Version 2 of a project file. A later version must keep opening this one.
-- An upgrade drops what changed and runs this again, so it creates only what is missing.

CREATE TABLE IF NOT EXISTS project (
    id TEXT NOT NULL    -- random, so that a page left open never saves into another project
);
INSERT INTO project SELECT hex(randomblob(8)) WHERE NOT EXISTS (SELECT 1 FROM project);

CREATE TABLE IF NOT EXISTS sentences (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL UNIQUE,     -- its id in exports
    tokens TEXT NOT NULL UNIQUE    -- a JSON list
);

-- One candidate word.
CREATE TABLE IF NOT EXISTS items (
    id INTEGER PRIMARY KEY,
    sentence INTEGER NOT NULL REFERENCES sentences,
    token INTEGER NOT NULL,
    verb TEXT NOT NULL,
    pos TEXT NOT NULL,
    annotators INTEGER NOT NULL,   -- more than one makes it evaluation data
    prefill TEXT,                  -- the model's label, as in `revisions`
    UNIQUE (sentence, token)
);

-- One person's part in one item. It is open, and nobody's, until someone saves or skips it.
-- 'surplus' is a label beyond those that its item needs, which only version 1 accepted.
CREATE TABLE IF NOT EXISTS tasks (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    item INTEGER NOT NULL REFERENCES items,
    stage TEXT NOT NULL CHECK (stage IN ('generate', 'consolidate')),
    status TEXT NOT NULL DEFAULT 'open' CHECK (status IN ('open', 'skipped', 'saved', 'surplus')),
    priority REAL NOT NULL DEFAULT 0,       -- open tasks are offered by (priority, id)
    person TEXT,
    turn INTEGER,                           -- 1 for the person's first task of the stage, then 2, ...
    revision INTEGER REFERENCES revisions,  -- the latest save
    is_graded INTEGER NOT NULL DEFAULT 0,   -- its person has seen how it differs from gold
    UNIQUE (item, stage, person),
    UNIQUE (stage, person, turn)
);
CREATE INDEX IF NOT EXISTS open_tasks ON tasks (stage, priority) WHERE status = 'open';
CREATE INDEX IF NOT EXISTS skipped_tasks ON tasks (stage, person, turn) WHERE status = 'skipped';

-- Every save there has ever been. Rows are never changed or deleted.
CREATE TABLE IF NOT EXISTS revisions (
    id INTEGER PRIMARY KEY,
    task INTEGER NOT NULL REFERENCES tasks,
    saved_at REAL NOT NULL,
    label TEXT NOT NULL    -- JSON, as `labels.dump_label` writes it
);
CREATE INDEX IF NOT EXISTS revisions_of_task ON revisions (task);

-- Who is looking at an unfinished item, or has started to label it.
CREATE TABLE IF NOT EXISTS claims (
    item INTEGER NOT NULL REFERENCES items,
    stage TEXT NOT NULL,
    person TEXT NOT NULL,
    is_started INTEGER NOT NULL,
    since REAL NOT NULL,
    PRIMARY KEY (item, stage, person)
);

-- No open task before (priority, task) is free for this person, so searches start there.
CREATE TABLE IF NOT EXISTS bookmarks (
    stage TEXT NOT NULL,
    person TEXT NOT NULL,
    priority REAL NOT NULL,
    task INTEGER NOT NULL,
    PRIMARY KEY (stage, person)
);

-- How many tasks there are of each kind, so that showing progress never counts rows.
CREATE TABLE IF NOT EXISTS tallies (
    stage TEXT NOT NULL,
    status TEXT NOT NULL,
    person TEXT NOT NULL,
    tasks INTEGER NOT NULL,
    PRIMARY KEY (stage, status, person)
);
CREATE TRIGGER IF NOT EXISTS tally_insert AFTER INSERT ON tasks BEGIN
    INSERT INTO tallies VALUES (new.stage, new.status, coalesce(new.person, ''), 1)
    ON CONFLICT (stage, status, person) DO UPDATE SET tasks = tasks + 1;
END;
CREATE TRIGGER IF NOT EXISTS tally_update AFTER UPDATE OF status, person ON tasks BEGIN
    UPDATE tallies SET tasks = tasks - 1
    WHERE (stage, status, person) = (old.stage, old.status, coalesce(old.person, ''));
    INSERT INTO tallies VALUES (new.stage, new.status, coalesce(new.person, ''), 1)
    ON CONFLICT (stage, status, person) DO UPDATE SET tasks = tasks + 1;
END;
CREATE TRIGGER IF NOT EXISTS tally_delete AFTER DELETE ON tasks BEGIN
    UPDATE tallies SET tasks = tasks - 1
    WHERE (stage, status, person) = (old.stage, old.status, coalesce(old.person, ''));
END;

CREATE TABLE IF NOT EXISTS logins (
    person TEXT PRIMARY KEY,
    password_sha256 TEXT    -- NULL once revoked
);
