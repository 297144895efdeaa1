CREATE TABLE `marks` (
	`item_id` integer PRIMARY KEY NOT NULL,
	`pinned` integer DEFAULT false NOT NULL,
	`kept_back` integer DEFAULT false NOT NULL,
	`level_hold` integer DEFAULT false NOT NULL,
	`self_accepted_at` integer,
	FOREIGN KEY (`item_id`) REFERENCES `items`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE TABLE `paused_repos` (
	`repo_id` integer PRIMARY KEY NOT NULL,
	FOREIGN KEY (`repo_id`) REFERENCES `repos`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE TABLE `usage_windows` (
	`backend` text NOT NULL,
	`name` text NOT NULL,
	`used_percent` real NOT NULL,
	`resets_at` integer NOT NULL,
	PRIMARY KEY(`backend`, `name`)
);
--> statement-breakpoint
CREATE TABLE `usage_hours` (
	`hour` integer NOT NULL,
	`repo_id` integer NOT NULL,
	`role` text NOT NULL,
	`backend` text NOT NULL,
	`model` text NOT NULL,
	`requests` integer NOT NULL,
	`input` integer NOT NULL,
	`output` integer NOT NULL,
	`cache_read` integer NOT NULL,
	`cache_write` integer NOT NULL,
	`cost` real NOT NULL,
	`unpriced_tokens` integer NOT NULL,
	PRIMARY KEY(`hour`, `repo_id`, `role`, `backend`, `model`)
);
--> statement-breakpoint
ALTER TABLE `pulses` ADD `worked_ms` integer DEFAULT 0 NOT NULL;--> statement-breakpoint
ALTER TABLE `pulses` ADD `model` text;--> statement-breakpoint
ALTER TABLE `standings` ADD `lane` text;--> statement-breakpoint
ALTER TABLE `standings` ADD `priority` integer DEFAULT 0 NOT NULL;--> statement-breakpoint
ALTER TABLE `standings` ADD `opened_at` integer DEFAULT 0 NOT NULL;--> statement-breakpoint
CREATE INDEX `standings_in_queue` ON `standings` (`repo_id`,`lane`,`priority`,`opened_at`) WHERE "standings"."lane" is not null;--> statement-breakpoint
ALTER TABLE `runs` ADD `start_reason` text DEFAULT 'You asked for it.' NOT NULL;--> statement-breakpoint
ALTER TABLE `runs` ADD `final` integer DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE `runs` ADD `parked` integer DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE `runs` ADD `waiting_since` integer;--> statement-breakpoint
ALTER TABLE `runs` ADD `renewed_at` text;--> statement-breakpoint
ALTER TABLE `runs` ADD `paths` text DEFAULT '[]' NOT NULL;--> statement-breakpoint
ALTER TABLE `runs` ADD `reworks` integer DEFAULT 0 NOT NULL;--> statement-breakpoint
CREATE INDEX `runs_by_repo` ON `runs` (`repo_id`,`authority`,`created_at`);--> statement-breakpoint
CREATE INDEX `runs_unasked` ON `runs` (`authority`,`role`,`created_at`);--> statement-breakpoint
CREATE INDEX `runs_by_recipe` ON `runs` (`repo_id`,`recipe`,`created_at`);--> statement-breakpoint
CREATE INDEX `intents_by_actor` ON `intents` (`actor`,`opened_id`);--> statement-breakpoint
CREATE INDEX `intents_by_run` ON `intents` (`run_id`);