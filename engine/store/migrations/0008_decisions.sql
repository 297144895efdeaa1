CREATE TABLE `directions` (
	`id` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`item_id` integer NOT NULL,
	`run_id` text,
	`at` integer NOT NULL,
	`text` text NOT NULL,
	FOREIGN KEY (`item_id`) REFERENCES `items`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE INDEX `directions_by_item` ON `directions` (`item_id`);--> statement-breakpoint
CREATE TABLE `ticks` (
	`item_id` integer NOT NULL,
	`key` text NOT NULL,
	`file` text,
	PRIMARY KEY(`item_id`, `key`),
	FOREIGN KEY (`item_id`) REFERENCES `items`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
ALTER TABLE `marks` ADD `declined` integer DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE `marks` ADD `unparked_at` integer;--> statement-breakpoint
ALTER TABLE `marks` ADD `human_note` text;--> statement-breakpoint
ALTER TABLE `intents` ADD `lacks` text;