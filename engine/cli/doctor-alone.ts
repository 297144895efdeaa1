import { createHome, homeRoot } from '../config/home.ts';
import type { HealthCheck } from '../contract/shared.ts';
import { runChecks } from '../health/doctor.ts';
import { assembleServices, closeServices } from '../services/assemble.ts';

/** The checks with no engine running. Starting one would resume runs, so the real store stays shut. */
export async function checkWithoutEngine(): Promise<HealthCheck[]> {
  const services = assembleServices(
    { env: process.env, now: Date.now },
    { ...createHome(homeRoot()), database: ':memory:' },
  );
  try {
    return await runChecks(services, { repos: true });
  } finally {
    await closeServices(services);
  }
}
