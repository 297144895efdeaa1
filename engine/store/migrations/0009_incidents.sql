DROP TABLE `notices`;--> statement-breakpoint
ALTER TABLE `inbox` ADD `fix_run` text;--> statement-breakpoint
ALTER TABLE `repos` ADD `failing` text DEFAULT '[]' NOT NULL;--> statement-breakpoint
DELETE FROM `flags` WHERE `name` = 'derived-with';
