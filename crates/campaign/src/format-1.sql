-- Texts named `terms`, `state`, `rulebook` and `body` are JSON.

-- The campaign as it stands, so that opening it reads no history.
CREATE TABLE head (
    id INTEGER PRIMARY KEY CHECK (id = 1),
    seed INTEGER NOT NULL,
    revision INTEGER NOT NULL,
    terms TEXT NOT NULL,
    state TEXT NOT NULL
) STRICT;

CREATE TABLE edition (id INTEGER PRIMARY KEY, rulebook TEXT NOT NULL) STRICT;

CREATE TABLE entry (
    number INTEGER PRIMARY KEY,
    standing INTEGER NOT NULL,
    first_day INTEGER NOT NULL,
    last_day INTEGER NOT NULL,
    body TEXT NOT NULL
) STRICT;
CREATE INDEX entry_undo ON entry (standing);
CREATE INDEX entry_day ON entry (standing, last_day);

-- Which entries changed which stored key, of those that can be asked about at least.
-- The empty key stands for any mention of the character.
CREATE TABLE touch (
    who INTEGER NOT NULL,
    key TEXT NOT NULL,
    number INTEGER NOT NULL,
    PRIMARY KEY (who, key, number)
) STRICT, WITHOUT ROWID;

-- The other version of each entry that an amendment rewrote. Undo and redo swap the two.
CREATE TABLE replaced (
    amendment INTEGER NOT NULL,
    number INTEGER NOT NULL,
    body TEXT NOT NULL,
    PRIMARY KEY (amendment, number)
) STRICT;

-- The idempotency keys that have been used, and what each did.
CREATE TABLE receipt (key TEXT PRIMARY KEY, number INTEGER NOT NULL, did TEXT NOT NULL) STRICT, WITHOUT ROWID;

CREATE TABLE kept (name TEXT PRIMARY KEY, text TEXT NOT NULL) STRICT, WITHOUT ROWID;

-- A cache, which can be deleted at any time.
CREATE TABLE compiled (id INTEGER PRIMARY KEY CHECK (id = 1), seal INTEGER NOT NULL, rules BLOB NOT NULL) STRICT;
