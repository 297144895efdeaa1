// A hook of Copilot CLI, inside the sandbox: prints the to-do list of the session that it is told of.
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { json } from 'node:stream/consumers';

try {
  const { sessionId } = await json(process.stdin);
  const file = join(process.env.COPILOT_HOME, 'session-state', sessionId, 'session.db');
  const database = new DatabaseSync(file, { readOnly: true });
  const todos = database.prepare('select title, status from todos order by rowid limit 100').all();
  console.log(JSON.stringify({ todos }));
} catch {
  // There is no list yet.
  console.log('{}');
}
