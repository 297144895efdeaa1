-- One index for items and runs. It keeps no text and no positions, so a word costs about a byte for each row.
-- A rowid is `tier << 40 | id`, which makes rowid order the ranking: a query stops after its first few rows.
-- Tiers: 5 open title, 4 closed title, 3 open text, 2 closed text, 1 run title, 0 run text.
-- Every prefix is indexed, because FTS5 answers any other by first reading all the rows that have it.
CREATE VIRTUAL TABLE search_index USING fts5(
  words, content = '', contentless_delete = 1, detail = none,
  prefix = '1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20',
  tokenize = "unicode61 remove_diacritics 2 categories 'L* N* M* Co'"
);
--> statement-breakpoint
-- Runs have text ids, and VACUUM may renumber their rowids.
CREATE TABLE search_runs (id integer PRIMARY KEY, run_id text NOT NULL UNIQUE);
--> statement-breakpoint
-- Inserting here indexes a text. It is plain SQL, so that any program can still write to items and runs.
CREATE VIEW search_input (tier, id, repo_id, text) AS SELECT NULL, NULL, NULL, NULL WHERE false;
--> statement-breakpoint
-- U+E000 and the repository's id make a word by which a query leaves out removed repositories.
-- U+FE0F ends many emoji, and as a mark it would join the next word.
-- Scripts without spaces (UNSPACED in contract/search-words.ts) are indexed as overlapping pairs of characters.
-- The tokenizer takes newer emoji for letters, so those are cut off too when one touches a word.
-- substr counts from the start of a text, so the text is first cut into short pieces.
CREATE TRIGGER search_input_insert INSTEAD OF INSERT ON search_input BEGIN
  INSERT INTO search_index (rowid, words) VALUES (new.tier << 40 | new.id, char(0xE000) || new.repo_id || ' ' || replace(replace((
    WITH RECURSIVE
      unspaced (pattern) AS MATERIALIZED (
        SELECT printf('*[%s-%s%s-%s%s-%s%s-%s%s-%s%s-%s%s]*',
          char(0xE00), char(0xEFF), char(0x1000), char(0x109F), char(0x1780), char(0x17FF),
          char(0x3040), char(0x30FF), char(0x3400), char(0x9FFF), char(0x20000), char(0x323AF),
          iif(new.text GLOB printf('*[%s-%s][A-Za-z]*', char(0x1F000), char(0x1FAFF)), char(0x1F000, 45, 0x1FAFF), ''))
      ),
      pieces (start, piece) AS (
        SELECT 1, substr(new.text, 1, 101)
        UNION ALL
        SELECT start + 100, substr(new.text, start + 100, 101) FROM pieces WHERE piece <> '' AND start + 100 <= 20000
      ),
      places (place) AS (SELECT 1 UNION ALL SELECT place + 1 FROM places WHERE place < 100)
    SELECT CASE WHEN new.text NOT GLOB pattern THEN new.text ELSE (
      SELECT group_concat(CASE
        WHEN substr(piece, place, 1) NOT GLOB pattern THEN substr(piece, place, 1)
        WHEN substr(piece, place + 1, 1) GLOB pattern THEN ' ' || substr(piece, place, 2) || ' '
        ELSE ' ' || substr(piece, place, 1) || ' '
      END, '' ORDER BY start, place) || substr(new.text, 20001)
      FROM pieces CROSS JOIN places WHERE place <= length(piece)
    ) END FROM unspaced
  ), char(0xE000), ' '), char(0xFE0F), ' '));
END;
--> statement-breakpoint
CREATE VIEW search_item_texts (tier, id, repo_id, text) AS
  SELECT 4 + (state = 'open'), id, repo_id, title FROM items
  UNION ALL
  SELECT 2 + (state = 'open'), id, repo_id, concat_ws(' ', title, labels, author, body) FROM items;
--> statement-breakpoint
CREATE VIEW search_run_texts (tier, id, repo_id, text, run_id) AS
  SELECT 1, search_runs.id, repo_id, concat_ws(' ', run_id, title), run_id FROM search_runs JOIN runs ON runs.id = run_id
  UNION ALL
  SELECT 0, search_runs.id, repo_id, concat_ws(' ', run_id, title, task), run_id FROM search_runs JOIN runs ON runs.id = run_id
  WHERE task IS NOT NULL;
--> statement-breakpoint
CREATE TRIGGER search_items_insert AFTER INSERT ON items BEGIN
  INSERT INTO search_input SELECT * FROM search_item_texts WHERE id = new.id;
END;
--> statement-breakpoint
CREATE TRIGGER search_items_update AFTER UPDATE OF title, labels, author, body, state, repo_id ON items
WHEN (old.title, old.labels, old.author, old.body, old.state = 'open', old.repo_id)
  IS NOT (new.title, new.labels, new.author, new.body, new.state = 'open', new.repo_id)
BEGIN
  DELETE FROM search_index WHERE rowid = (4 + (old.state = 'open')) << 40 | old.id;
  DELETE FROM search_index WHERE rowid = (2 + (old.state = 'open')) << 40 | old.id;
  INSERT INTO search_input SELECT * FROM search_item_texts WHERE id = new.id;
END;
--> statement-breakpoint
CREATE TRIGGER search_items_delete AFTER DELETE ON items BEGIN
  DELETE FROM search_index WHERE rowid = (4 + (old.state = 'open')) << 40 | old.id;
  DELETE FROM search_index WHERE rowid = (2 + (old.state = 'open')) << 40 | old.id;
END;
--> statement-breakpoint
CREATE TRIGGER search_runs_insert AFTER INSERT ON runs BEGIN
  INSERT INTO search_runs (run_id) VALUES (new.id);
  INSERT INTO search_input SELECT tier, id, repo_id, text FROM search_run_texts WHERE run_id = new.id;
END;
--> statement-breakpoint
CREATE TRIGGER search_runs_update AFTER UPDATE OF title, task, repo_id ON runs
WHEN (old.title, old.task, old.repo_id) IS NOT (new.title, new.task, new.repo_id)
BEGIN
  DELETE FROM search_index WHERE rowid = (SELECT 1 << 40 | id FROM search_runs WHERE run_id = old.id);
  DELETE FROM search_index WHERE rowid = (SELECT id FROM search_runs WHERE run_id = old.id);
  INSERT INTO search_input SELECT tier, id, repo_id, text FROM search_run_texts WHERE run_id = new.id;
END;
--> statement-breakpoint
CREATE TRIGGER search_runs_delete AFTER DELETE ON runs BEGIN
  DELETE FROM search_index WHERE rowid = (SELECT 1 << 40 | id FROM search_runs WHERE run_id = old.id);
  DELETE FROM search_index WHERE rowid = (SELECT id FROM search_runs WHERE run_id = old.id);
  DELETE FROM search_runs WHERE run_id = old.id;
END;
--> statement-breakpoint
INSERT INTO search_runs (run_id) SELECT id FROM runs ORDER BY created_at;
--> statement-breakpoint
INSERT INTO search_input SELECT tier, id, repo_id, text FROM search_run_texts UNION ALL SELECT * FROM search_item_texts;
