CREATE TABLE `audit` (
	`id` integer PRIMARY KEY NOT NULL,
	`at` integer NOT NULL,
	`actor` text NOT NULL,
	`action` text NOT NULL,
	`repo_id` integer,
	`about_item` integer,
	`run_id` text,
	`text` text NOT NULL
);
--> statement-breakpoint
CREATE INDEX `audit_by_item` ON `audit` (`about_item`);--> statement-breakpoint
CREATE INDEX `audit_by_run` ON `audit` (`run_id`);--> statement-breakpoint
CREATE TABLE `cached_replies` (
	`forge` text NOT NULL,
	`url` text NOT NULL,
	`etag` text NOT NULL,
	`link` text,
	`used_at` integer NOT NULL,
	`body` text NOT NULL,
	PRIMARY KEY(`forge`, `url`)
);
--> statement-breakpoint
CREATE INDEX `cached_replies_by_use` ON `cached_replies` (`used_at`);--> statement-breakpoint
CREATE TABLE `quotas` (
	`forge` text NOT NULL,
	`resource` text NOT NULL,
	`limit` integer,
	`remaining` integer,
	`reset_at` integer,
	`blocked_until` integer,
	PRIMARY KEY(`forge`, `resource`)
);
--> statement-breakpoint
CREATE TABLE `secrets` (
	`url` text NOT NULL,
	`kind` text NOT NULL,
	`sealed` blob NOT NULL,
	PRIMARY KEY(`url`, `kind`)
);
--> statement-breakpoint
CREATE TABLE `intents` (
	`id` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`repo_id` integer NOT NULL,
	`item_id` integer,
	`run_id` text,
	`lane` text NOT NULL,
	`actor` text NOT NULL,
	`authority` text NOT NULL,
	`state` text NOT NULL,
	`reason` text,
	`nonce` text NOT NULL,
	`sent_at` integer,
	`failures` integer DEFAULT 0 NOT NULL,
	`retry_at` integer DEFAULT 0 NOT NULL,
	`created_at` integer NOT NULL,
	`opened_id` integer,
	`write` text NOT NULL,
	FOREIGN KEY (`repo_id`) REFERENCES `repos`(`id`) ON UPDATE no action ON DELETE no action,
	FOREIGN KEY (`item_id`) REFERENCES `items`(`id`) ON UPDATE no action ON DELETE no action,
	FOREIGN KEY (`run_id`) REFERENCES `runs`(`id`) ON UPDATE no action ON DELETE no action,
	FOREIGN KEY (`opened_id`) REFERENCES `items`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE UNIQUE INDEX `intents_nonce_unique` ON `intents` (`nonce`);--> statement-breakpoint
CREATE INDEX `intents_by_state` ON `intents` (`state`);--> statement-breakpoint
CREATE INDEX `intents_by_item` ON `intents` (`item_id`);--> statement-breakpoint
CREATE TABLE `acceptances` (
	`item_id` integer PRIMARY KEY NOT NULL,
	`digest` text NOT NULL,
	`title` text NOT NULL,
	`body` text NOT NULL,
	FOREIGN KEY (`item_id`) REFERENCES `items`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE TABLE `closings` (
	`item_id` integer NOT NULL,
	`repo_id` integer NOT NULL,
	`issue_number` integer NOT NULL,
	PRIMARY KEY(`item_id`, `issue_number`),
	FOREIGN KEY (`item_id`) REFERENCES `items`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE INDEX `closings_by_issue` ON `closings` (`repo_id`,`issue_number`);--> statement-breakpoint
CREATE TABLE `comments` (
	`item_id` integer NOT NULL,
	`forge_id` text NOT NULL,
	`author` text NOT NULL,
	`trusted` integer NOT NULL,
	`created_at` integer NOT NULL,
	`body` text NOT NULL,
	PRIMARY KEY(`item_id`, `forge_id`),
	FOREIGN KEY (`item_id`) REFERENCES `items`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE TABLE `items` (
	`id` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`repo_id` integer NOT NULL,
	`kind` text NOT NULL,
	`number` integer NOT NULL,
	`state` text NOT NULL,
	`title` text NOT NULL,
	`author` text NOT NULL,
	`author_kind` text DEFAULT 'person' NOT NULL,
	`author_trusted` integer NOT NULL,
	`digest` text NOT NULL,
	`labels` text NOT NULL,
	`assignees` text NOT NULL,
	`url` text,
	`created_at` integer NOT NULL,
	`updated_at` integer NOT NULL,
	`pull` text,
	`checks` text,
	`rules` text,
	`unmergeable_since` integer,
	`run_id` text,
	`body` text NOT NULL,
	FOREIGN KEY (`repo_id`) REFERENCES `repos`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE UNIQUE INDEX `items_by_number` ON `items` (`repo_id`,`number`,`kind`);--> statement-breakpoint
CREATE INDEX `items_by_state` ON `items` (`repo_id`,`state`,`kind`);--> statement-breakpoint
CREATE INDEX `items_by_run` ON `items` (`run_id`,`state`) WHERE "items"."run_id" is not null;--> statement-breakpoint
CREATE TABLE `links` (
	`item_id` integer NOT NULL,
	`kind` text NOT NULL,
	`position` integer NOT NULL,
	`repo` text NOT NULL,
	`number` integer NOT NULL,
	`open` integer,
	PRIMARY KEY(`item_id`, `kind`, `position`),
	FOREIGN KEY (`item_id`) REFERENCES `items`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE INDEX `links_by_target` ON `links` (`repo`,`number`);--> statement-breakpoint
CREATE TABLE `standings` (
	`id` integer PRIMARY KEY NOT NULL,
	`repo_id` integer NOT NULL,
	`kind` text NOT NULL,
	`pile` text,
	`outside` text,
	`stage` text NOT NULL,
	`band` text NOT NULL,
	`rank` integer,
	`since` integer NOT NULL,
	`expires_at` integer,
	`standing` text NOT NULL,
	FOREIGN KEY (`id`) REFERENCES `items`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE INDEX `standings_in_order` ON `standings` (`rank`,"id" desc,`repo_id`);--> statement-breakpoint
CREATE INDEX `standings_by_repo` ON `standings` (`repo_id`,`rank`,"id" desc);--> statement-breakpoint
CREATE INDEX `standings_for_totals` ON `standings` (`repo_id`,`kind`,`pile`,`outside`,`band`);--> statement-breakpoint
CREATE INDEX `standings_by_expiry` ON `standings` (`expires_at`) WHERE "standings"."expires_at" is not null;--> statement-breakpoint
CREATE TABLE `local_comments` (
	`id` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`repo_id` integer NOT NULL,
	`number` integer NOT NULL,
	`body` text NOT NULL,
	`created_at` integer NOT NULL
);
--> statement-breakpoint
CREATE INDEX `local_comments_by_item` ON `local_comments` (`repo_id`,`number`);--> statement-breakpoint
CREATE TABLE `local_items` (
	`repo_id` integer NOT NULL,
	`number` integer NOT NULL,
	`kind` text NOT NULL,
	`state` text NOT NULL,
	`title` text NOT NULL,
	`body` text NOT NULL,
	`labels` text DEFAULT '[]' NOT NULL,
	`head_ref` text,
	`base_ref` text,
	`head_sha` text,
	`created_at` integer NOT NULL,
	`updated_at` integer NOT NULL,
	PRIMARY KEY(`repo_id`, `number`)
);
--> statement-breakpoint
CREATE TABLE `coverage` (
	`repo_id` integer PRIMARY KEY NOT NULL,
	`url` text NOT NULL,
	`percent` real,
	`read_at` integer,
	`tried_at` integer NOT NULL,
	`problem` text
);
--> statement-breakpoint
CREATE TABLE `pile_samples` (
	`at` integer NOT NULL,
	`repo_id` integer NOT NULL,
	`issues` integer NOT NULL,
	`pulls` integer NOT NULL,
	`actionable` integer NOT NULL,
	`held` integer NOT NULL,
	`blocked` integer NOT NULL,
	`outside` integer NOT NULL,
	PRIMARY KEY(`repo_id`, `at`)
);
--> statement-breakpoint
CREATE TABLE `saved_filters` (
	`id` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`name` text NOT NULL,
	`pinned` integer NOT NULL,
	`filter` text NOT NULL
);
--> statement-breakpoint
CREATE TABLE `repos` (
	`id` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`forge` text NOT NULL,
	`name` text NOT NULL,
	`key` text NOT NULL,
	`forge_id` text,
	`mirror` text NOT NULL,
	`location` text NOT NULL,
	`active` integer NOT NULL,
	`default_branch` text,
	`private` integer DEFAULT true NOT NULL,
	`viewer` text,
	`cursor` text,
	`synced_at` integer,
	`problem` text,
	`labels` text DEFAULT '[]' NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `repos_by_name` ON `repos` (`key`,`forge`);--> statement-breakpoint
CREATE TABLE `attempts` (
	`marker` text PRIMARY KEY NOT NULL,
	`run_id` text NOT NULL,
	`kind` text NOT NULL,
	`token_hash` text,
	`pid` integer,
	`start_time` text,
	`started_at` integer NOT NULL,
	`ended_at` integer,
	`exit_code` integer,
	FOREIGN KEY (`run_id`) REFERENCES `runs`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE INDEX `attempts_by_end` ON `attempts` (`ended_at`);--> statement-breakpoint
CREATE TABLE `runs` (
	`id` text PRIMARY KEY NOT NULL,
	`repo_id` integer NOT NULL,
	`item_id` integer,
	`role` text NOT NULL,
	`backend` text NOT NULL,
	`authority` text NOT NULL,
	`anyway` integer DEFAULT false NOT NULL,
	`title` text NOT NULL,
	`state` text NOT NULL,
	`step` text NOT NULL,
	`waits_for` text,
	`why` text NOT NULL,
	`branch` text NOT NULL,
	`base_branch` text,
	`base_sha` text,
	`head_sha` text,
	`pushed_sha` text,
	`approved_sha` text,
	`concerns` text DEFAULT '[]' NOT NULL,
	`intent_id` integer,
	`session_id` text NOT NULL,
	`turns` integer DEFAULT 0 NOT NULL,
	`verify_retries` integer DEFAULT 0 NOT NULL,
	`workspace` text DEFAULT 'none' NOT NULL,
	`kept_work` text,
	`created_at` integer NOT NULL,
	`ended_at` integer,
	`task` text,
	`follow_ups` text DEFAULT '[]' NOT NULL,
	`follow_ups_answered` integer DEFAULT 0 NOT NULL,
	`blocker` text,
	`description` text,
	FOREIGN KEY (`repo_id`) REFERENCES `repos`(`id`) ON UPDATE no action ON DELETE no action,
	FOREIGN KEY (`item_id`) REFERENCES `items`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE UNIQUE INDEX `runs_one_per_item` ON `runs` (`item_id`) WHERE "runs"."state" in ('queued', 'working', 'needs-you');--> statement-breakpoint
CREATE INDEX `runs_by_item` ON `runs` (`item_id`,`created_at`);--> statement-breakpoint
CREATE INDEX `runs_by_state` ON `runs` (`state`,`created_at`);--> statement-breakpoint
CREATE INDEX `runs_by_end` ON `runs` (`state`,`ended_at`);--> statement-breakpoint
CREATE INDEX `runs_by_time` ON `runs` (`created_at`);--> statement-breakpoint
CREATE INDEX `runs_by_workspace` ON `runs` (`workspace`);--> statement-breakpoint
CREATE UNIQUE INDEX `runs_by_branch` ON `runs` (`branch`);--> statement-breakpoint
CREATE TABLE `verifications` (
	`id` integer PRIMARY KEY NOT NULL,
	`run_id` text NOT NULL,
	`sha` text NOT NULL,
	`result` text NOT NULL,
	`command` text,
	`at` integer NOT NULL,
	`output` text NOT NULL,
	FOREIGN KEY (`run_id`) REFERENCES `runs`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE INDEX `verifications_by_commit` ON `verifications` (`run_id`,`sha`);--> statement-breakpoint
CREATE TABLE `flags` (
	`name` text PRIMARY KEY NOT NULL,
	`value` text NOT NULL
);
--> statement-breakpoint
CREATE TABLE `notices` (
	`subject` text PRIMARY KEY NOT NULL,
	`cause` text NOT NULL
);
