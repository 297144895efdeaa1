CREATE TABLE `news` (
	`id` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`kind` text NOT NULL,
	`repo_id` integer NOT NULL,
	`about_item` integer,
	`run_id` text,
	`at` integer NOT NULL
);
--> statement-breakpoint
ALTER TABLE `repos` ADD `first_synced_at` integer;