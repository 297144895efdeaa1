CREATE TABLE `audit_searches` (
	`id` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`name` text NOT NULL,
	`filter` text NOT NULL
);
--> statement-breakpoint
CREATE INDEX `audit_by_time` ON `audit` (`at`,`action`);--> statement-breakpoint
-- Like search_index. Only a word of over six letters is found by first reading all the rows that have it.
CREATE VIRTUAL TABLE `audit_words` USING fts5(words, content='', contentless_delete=1, detail=none, prefix='1 2 3 4 5 6', tokenize="unicode61 remove_diacritics 2 categories 'L* N* M* Co'");--> statement-breakpoint
-- Otherwise pruning sets off a rewrite of a whole level of the index, in one step.
INSERT INTO audit_words (audit_words, rank) VALUES ('deletemerge', 0);--> statement-breakpoint
-- The item's number follows a private-use character, so that `#12` is not found by every other 12.
CREATE VIEW `audit_text` AS
SELECT a.id, concat_ws(' ', replace(a.text, char(0xFE0F), ' '), a.action, a.run_id, r.name, char(0xE000) || i.number) AS words
FROM audit a LEFT JOIN repos r ON r.id = a.repo_id LEFT JOIN items i ON i.id = a.about_item;--> statement-breakpoint
INSERT INTO audit_words (rowid, words) SELECT id, words FROM audit_text;--> statement-breakpoint
CREATE TRIGGER `audit_words_added` AFTER INSERT ON `audit` BEGIN
  INSERT INTO audit_words (rowid, words) SELECT id, words FROM audit_text WHERE id = new.id;
END;--> statement-breakpoint
CREATE TRIGGER `audit_words_removed` AFTER DELETE ON `audit` BEGIN
  DELETE FROM audit_words WHERE rowid = old.id;
END;
