-- In version 1 a task was 'held' by whoever looked at it, and an item could get too many labels.

CREATE TEMP TABLE old_tasks AS
SELECT tasks.*,
    CASE stage WHEN 'generate' THEN annotators ELSE 1 END AS needed,
    -- Saved tasks take an item's places first, the latest of them before the others.
    row_number() OVER (
        PARTITION BY item, stage ORDER BY status = 'skipped', status != 'saved', tasks.id DESC
    ) AS place
FROM tasks JOIN items ON items.id = item;
DROP TABLE tasks;
DELETE FROM tallies;
DELETE FROM bookmarks;

-- schema.sql

INSERT INTO tasks (id, item, stage, status, priority, person, turn, revision)
SELECT id, item, stage, CASE WHEN status = 'saved' AND place > needed THEN 'surplus' ELSE status END,
    priority, person, turn, revision
FROM old_tasks WHERE status IN ('saved', 'skipped');

INSERT INTO tasks (id, item, stage, priority)
SELECT id, item, stage, priority FROM old_tasks WHERE status IN ('open', 'held') AND place <= needed;

INSERT INTO claims
SELECT item, stage, person, 0, held_since FROM old_tasks WHERE status = 'held' AND place <= needed;

DROP TABLE old_tasks;
