// `skep-hook CHANNEL` posts its input to the run's server and prints the reply, for CLIs whose hooks are commands.

// An import would read every export, and one of them loads all of `fetch`.
const { request } = process.getBuiltinModule('node:http');

const { SKEP_RUN_URL, SKEP_RUN_TOKEN } = process.env;
const headers = { authorization: `Bearer ${SKEP_RUN_TOKEN}`, 'content-type': 'application/json' };
const post = request(`${SKEP_RUN_URL}/hook/${process.argv[2]}`, { method: 'POST', headers }, (reply) =>
  reply.statusCode === 200 ? reply.pipe(process.stdout) : reply.resume(),
);
// A hook that fails can block the CLI's tool call, and status is not worth that.
post.on('error', () => process.exit(0));
process.stdin.pipe(post);
