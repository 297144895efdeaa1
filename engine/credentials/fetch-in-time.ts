const TIMEOUT_MS = 30_000;

/** Octokit has no time limit of its own, and one signal in its options would serve every request. */
export function fetchInTime(...signals: AbortSignal[]): typeof fetch {
  return (url, init) =>
    fetch(url, { ...init, signal: AbortSignal.any([AbortSignal.timeout(TIMEOUT_MS), ...signals]) });
}
