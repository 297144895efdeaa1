import { defineConfig } from '@playwright/test';

export default defineConfig({
  testDir: 'test/desktop',
  // The tests share one display, one keyboard focus and one notification server.
  workers: 1,
  retries: 0,
  forbidOnly: process.env.CI === 'true',
  timeout: 600_000,
  expect: { timeout: 120_000 },
  reporter: 'list',
});
