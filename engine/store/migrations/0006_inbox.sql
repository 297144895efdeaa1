CREATE TABLE `inbox` (
	`id` text PRIMARY KEY NOT NULL,
	`kind` text NOT NULL,
	`cause` text NOT NULL,
	`repo_id` integer,
	`about_item` integer,
	`run_id` text,
	`title` text NOT NULL,
	`why` text NOT NULL,
	`destination` text NOT NULL,
	`since` integer NOT NULL,
	`unblocks` integer DEFAULT 0 NOT NULL,
	`task` text,
	`snoozed_until` integer,
	`acknowledged_at` integer,
	`told` integer DEFAULT false NOT NULL
);
--> statement-breakpoint
CREATE INDEX `inbox_untold` ON `inbox` (`since`) WHERE not "inbox"."told";