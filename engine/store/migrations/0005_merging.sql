CREATE TABLE `deliveries` (
	`item_id` integer PRIMARY KEY NOT NULL,
	`issue_id` integer,
	`remaining` text,
	`merged_at` integer NOT NULL,
	`verdict` text,
	`e2e` text,
	`e2e_sha` text,
	`e2e_at` integer,
	`e2e_output` text,
	FOREIGN KEY (`item_id`) REFERENCES `items`(`id`) ON UPDATE no action ON DELETE no action,
	FOREIGN KEY (`issue_id`) REFERENCES `items`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE INDEX `deliveries_by_time` ON `deliveries` (`merged_at`);--> statement-breakpoint
CREATE INDEX `deliveries_by_test` ON `deliveries` (`e2e`);--> statement-breakpoint
CREATE INDEX `deliveries_by_issue` ON `deliveries` (`issue_id`);--> statement-breakpoint
CREATE TABLE `bases` (
	`repo_id` integer NOT NULL,
	`branch` text NOT NULL,
	`sha` text NOT NULL,
	`tree` text NOT NULL,
	`checks` text NOT NULL,
	`failing` text DEFAULT '[]' NOT NULL,
	`landing` text,
	`stopped` text,
	PRIMARY KEY(`repo_id`, `branch`),
	FOREIGN KEY (`repo_id`) REFERENCES `repos`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE TABLE `heads` (
	`item_id` integer NOT NULL,
	`sha` text NOT NULL,
	`origin` text NOT NULL,
	`updates` integer DEFAULT 0 NOT NULL,
	`at` integer NOT NULL,
	`read_with` text NOT NULL,
	`base_ref` text NOT NULL,
	`fork_point` text,
	`alerts` text NOT NULL,
	`is_bump` integer NOT NULL,
	`lines` integer NOT NULL,
	`accepted_at` integer,
	`cleared_at` integer,
	`approved_at` integer,
	`rejected_at` integer,
	`seen_at` integer,
	`tested_onto` text,
	`held_back` text,
	`sent_back` text DEFAULT '[]' NOT NULL,
	`checks` text,
	`expects` text DEFAULT '[]' NOT NULL,
	`opinions` text DEFAULT '[]' NOT NULL,
	`would_hold` text DEFAULT '[]' NOT NULL,
	`merged_by` text,
	`merged_at` integer,
	`paths` text NOT NULL,
	PRIMARY KEY(`item_id`, `sha`),
	FOREIGN KEY (`item_id`) REFERENCES `items`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE TABLE `opinions` (
	`item_id` integer PRIMARY KEY NOT NULL,
	`reviews` text NOT NULL,
	FOREIGN KEY (`item_id`) REFERENCES `items`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE TABLE `trials` (
	`id` integer PRIMARY KEY NOT NULL,
	`repo_id` integer NOT NULL,
	`tree` text NOT NULL,
	`recipe` text NOT NULL,
	`command` text NOT NULL,
	`passed` integer NOT NULL,
	`counts` integer DEFAULT true NOT NULL,
	`cars` text NOT NULL,
	`at` integer NOT NULL,
	`ms` integer,
	`output` text NOT NULL,
	FOREIGN KEY (`repo_id`) REFERENCES `repos`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE INDEX `trials_by_tree` ON `trials` (`repo_id`,`tree`);--> statement-breakpoint
CREATE INDEX `trials_by_time` ON `trials` (`repo_id`,`at`);--> statement-breakpoint
ALTER TABLE `marks` ADD `trouble` text;--> statement-breakpoint
ALTER TABLE `intents` ADD `approved_at` integer;--> statement-breakpoint
ALTER TABLE `standings` ADD `todo` text;--> statement-breakpoint
CREATE INDEX `standings_to_do` ON `standings` (`todo`) WHERE "standings"."todo" is not null;--> statement-breakpoint
ALTER TABLE `runs` ADD `repairs` integer DEFAULT 0 NOT NULL;--> statement-breakpoint
ALTER TABLE `runs` ADD `repaired_sha` text;--> statement-breakpoint
ALTER TABLE `runs` ADD `feedback_heard` text DEFAULT '[]' NOT NULL;--> statement-breakpoint
ALTER TABLE `runs` ADD `wants_base` integer DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE `runs` ADD `ready_made` integer DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE `runs` ADD `perspective` text;--> statement-breakpoint
ALTER TABLE `runs` ADD `adopts` integer;--> statement-breakpoint
ALTER TABLE `runs` ADD `adopted_sha` text;--> statement-breakpoint
ALTER TABLE `runs` ADD `left_rest` integer DEFAULT false NOT NULL;