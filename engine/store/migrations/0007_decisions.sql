CREATE TABLE `consultations` (
	`run_id` text PRIMARY KEY NOT NULL,
	`about_item` integer NOT NULL,
	`fingerprint` text NOT NULL,
	`offered` text NOT NULL,
	`answer` text,
	FOREIGN KEY (`run_id`) REFERENCES `runs`(`id`) ON UPDATE no action ON DELETE no action,
	FOREIGN KEY (`about_item`) REFERENCES `items`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE INDEX `consultations_by_item` ON `consultations` (`about_item`);--> statement-breakpoint
CREATE TABLE `decisions` (
	`id` integer PRIMARY KEY NOT NULL,
	`about_item` integer NOT NULL,
	`target_id` integer NOT NULL,
	`move` text NOT NULL,
	`rule` text NOT NULL,
	`matter` text NOT NULL,
	`did` text NOT NULL,
	`expects` text NOT NULL,
	`at` integer NOT NULL,
	`deadline` integer NOT NULL,
	`state` text NOT NULL,
	`stage` text NOT NULL,
	FOREIGN KEY (`about_item`) REFERENCES `items`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE INDEX `decisions_by_item` ON `decisions` (`about_item`);--> statement-breakpoint
CREATE INDEX `decisions_by_state` ON `decisions` (`state`);