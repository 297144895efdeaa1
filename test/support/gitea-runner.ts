import type { Gitea } from './gitea.ts';
import { until } from './skep.ts';

/** Takes a repository's next Actions jobs as a runner does, and fails each with the log that is given for it. */
export async function failJobs(gitea: Gitea, repo: string, logs: Record<string, string[]>) {
  let identity = {};
  async function send(method: string, body: object): Promise<any> {
    const response = await fetch(`${gitea.url}/api/actions/runner.v1.RunnerService/${method}`, {
      method: 'POST',
      headers: { 'content-type': 'application/json', ...identity },
      body: JSON.stringify(body),
    });
    if (!response.ok) throw new Error(`${method} answered ${response.status}: ${await response.text()}`);
    return response.json();
  }
  const path = `/repos/${repo}/actions/runners/registration-token`;
  const { token } = await gitea.api<{ token: string }>('POST', path);
  const { runner } = await send('Register', { name: 'test', token, labels: ['test'] });
  identity = { 'x-runner-uuid': runner.uuid, 'x-runner-token': runner.token };
  for (let left = Object.keys(logs).length; left > 0; left--) {
    const { id, context } = await until('a job', async () => (await send('FetchTask', {})).task);
    const time = new Date().toISOString();
    const rows = logs[context.job]!.map((content) => ({ time, content }));
    await send('UpdateLog', { taskId: id, index: 0, rows, noMore: true });
    await send('UpdateTask', { state: { id, result: 'RESULT_FAILURE', stoppedAt: time } });
  }
}
