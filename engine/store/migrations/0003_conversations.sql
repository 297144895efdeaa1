CREATE TABLE `backend_holds` (
	`backend` text PRIMARY KEY NOT NULL,
	`cause` text NOT NULL,
	`since` integer NOT NULL,
	`until` integer
);
--> statement-breakpoint
CREATE TABLE `paused_roles` (
	`role` text PRIMARY KEY NOT NULL
);
--> statement-breakpoint
CREATE TABLE `schedule_ticks` (
	`repo_id` integer NOT NULL,
	`recipe` text NOT NULL,
	`at` integer NOT NULL,
	`result` text NOT NULL,
	`run_id` text,
	PRIMARY KEY(`repo_id`, `recipe`),
	FOREIGN KEY (`repo_id`) REFERENCES `repos`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE TABLE `messages` (
	`id` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`run_id` text NOT NULL,
	`place` integer NOT NULL,
	`kind` text NOT NULL,
	`state` text NOT NULL,
	`ask` text,
	`answer` text,
	`at` integer NOT NULL,
	`text` text NOT NULL,
	FOREIGN KEY (`run_id`) REFERENCES `runs`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE INDEX `messages_by_run` ON `messages` (`run_id`,`place`);--> statement-breakpoint
CREATE INDEX `messages_by_state` ON `messages` (`run_id`,`state`);--> statement-breakpoint
CREATE TABLE `pulses` (
	`run_id` text PRIMARY KEY NOT NULL,
	`tool` text,
	`active_at` integer,
	`stalled` integer DEFAULT false NOT NULL,
	`tokens` integer,
	`cost` real DEFAULT 0 NOT NULL,
	`unpriced_tokens` integer DEFAULT 0 NOT NULL,
	`tests` text,
	`files` integer,
	`plan` text DEFAULT '[]' NOT NULL,
	FOREIGN KEY (`run_id`) REFERENCES `runs`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE TABLE `refused_hosts` (
	`run_id` text NOT NULL,
	`host` text NOT NULL,
	`at` integer NOT NULL,
	PRIMARY KEY(`run_id`, `host`),
	FOREIGN KEY (`run_id`) REFERENCES `runs`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE TABLE `agent_reviews` (
	`id` integer PRIMARY KEY NOT NULL,
	`run_id` text NOT NULL,
	`sha` text NOT NULL,
	`verdict` text NOT NULL,
	`summary` text NOT NULL,
	`at` integer NOT NULL,
	FOREIGN KEY (`run_id`) REFERENCES `runs`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE INDEX `agent_reviews_by_run` ON `agent_reviews` (`run_id`);--> statement-breakpoint
CREATE TABLE `findings` (
	`id` integer PRIMARY KEY NOT NULL,
	`run_id` text NOT NULL,
	`review_id` integer,
	`priority` text NOT NULL,
	`title` text NOT NULL,
	`path` text,
	`line` integer,
	`at` integer NOT NULL,
	`detail` text NOT NULL,
	FOREIGN KEY (`run_id`) REFERENCES `runs`(`id`) ON UPDATE no action ON DELETE no action,
	FOREIGN KEY (`review_id`) REFERENCES `agent_reviews`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE INDEX `findings_by_run` ON `findings` (`run_id`);--> statement-breakpoint
CREATE TABLE `usage` (
	`id` integer PRIMARY KEY NOT NULL,
	`run_id` text NOT NULL,
	`key` text NOT NULL,
	`at` integer NOT NULL,
	`backend` text NOT NULL,
	`model` text NOT NULL,
	`input` integer NOT NULL,
	`output` integer NOT NULL,
	`cache_read` integer NOT NULL,
	`cache_write` integer NOT NULL,
	`cost` real,
	FOREIGN KEY (`run_id`) REFERENCES `runs`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE UNIQUE INDEX `usage_once` ON `usage` (`run_id`,`key`);--> statement-breakpoint
CREATE INDEX `usage_by_time` ON `usage` (`at`);--> statement-breakpoint
ALTER TABLE `runs` RENAME COLUMN `follow_ups_answered` TO `follow_ups_heard`;--> statement-breakpoint
ALTER TABLE `runs` ADD `outcome` text DEFAULT 'change' NOT NULL;--> statement-breakpoint
ALTER TABLE `runs` ADD `recipe` text;--> statement-breakpoint
ALTER TABLE `runs` ADD `backend_pinned` integer DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE `runs` ADD `model` text;--> statement-breakpoint
ALTER TABLE `runs` ADD `attachments` text DEFAULT '[]' NOT NULL;--> statement-breakpoint
CREATE INDEX `runs_by_role` ON `runs` (`role`,`created_at`);--> statement-breakpoint
CREATE INDEX `attempts_by_run` ON `attempts` (`run_id`);