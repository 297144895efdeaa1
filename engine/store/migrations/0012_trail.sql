DROP INDEX `standings_in_order`;--> statement-breakpoint
ALTER TABLE `standings` ADD `set_back_from` text;--> statement-breakpoint
ALTER TABLE `standings` ADD `hold` text;--> statement-breakpoint
ALTER TABLE `standings` ADD `asked` text;--> statement-breakpoint
CREATE INDEX `standings_in_order` ON `standings` (`rank`,"id" desc,`repo_id`,`stage`,`since`,`opened_at`);--> statement-breakpoint
CREATE INDEX `audit_by_owner` ON `audit` (`about_item`) WHERE "audit"."actor" = 'owner';--> statement-breakpoint
CREATE INDEX `items_to_filter` ON `items` (`id`,`state`,`kind`,`author_kind`,`number`,`title`,`labels`) WHERE "items"."state" = 'open';--> statement-breakpoint
DELETE FROM `flags` WHERE `name` = 'derived-with';
