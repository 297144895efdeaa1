import { updateHead } from '../ledger/heads.ts';
import { nextBatchMove } from '../policy/bisect.ts';
import { readBase } from '../remotes/read-base.ts';
import { carsOn, pullsOn, type Car } from './cars.ts';
import { buildChain, type Link } from './chain.ts';
import { carInFront, holdBack, mergeCar, updateCar } from './moves.ts';
import { numbersOf, type Pass, type Progress } from './pass.ts';

function progress(hasMoved: boolean): Progress {
  return hasMoved ? 'moved' : 'waits';
}

async function mergeLinks(pass: Pass, links: Link[]): Promise<Progress> {
  for (const [index, { car }] of links.entries()) {
    // The gate is first asked on what is stored, and would take the base before the last merge for the present one.
    if (index > 0) await readBase(pass.ledger, pass.remote, pass.line.branch);
    if (!(await mergeCar(pass, car, (links[index - 1] ?? pass.base).tree))) return progress(index > 0);
  }
  return 'moved';
}

/** A car is not blamed for what fails without it too, such as a registry that has gone down since the base passed. */
async function blame(pass: Pass, { car, tree }: Link): Promise<void> {
  const { tester, base, signal } = pass;
  const { command, output, at } = tester.known(tree)!;
  pass.say(`#${car.pull.number} failed. Checking whether ${base.branch} fails without it.`, 'testing', [car]);
  const alone = await tester.test(base, [], signal, at);
  holdBack(
    pass,
    car,
    alone.passed
      ? { cause: 'fails', why: `\`${command}\` fails once it is merged with ${base.branch}.`, output }
      : {
          cause: 'base',
          why: `\`${alone.command}\` fails on ${base.branch} itself, so it waits until that is mended.`,
          output: alone.output,
        },
  );
}

async function testOrMerge(pass: Pass, links: Link[]): Promise<Progress> {
  const { tester, base, signal } = pass;
  const results = links.map(({ tree }) => tester.known(tree)?.passed ?? null);
  if (results[0] === null) results[0] = (await tester.adopt(links[0]!)) || null;
  const move = nextBatchMove(results);
  if (move.do === 'merge') return mergeLinks(pass, links.slice(0, move.length));
  if (move.do === 'blame-first') await blame(pass, links[0]!);
  else {
    const cars = links.slice(0, move.length).map(({ car }) => car);
    pass.say(
      `Testing ${numbersOf(cars.map(({ pull }) => pull.number))} on top of ${base.branch}.`,
      'testing',
      cars,
    );
    await tester.test(links[move.length - 1]!, cars, signal);
  }
  return 'moved';
}

/** A failure of the base that is no longer believed is tried again, in case it was a passing one. */
async function retryBase(pass: Pass): Promise<Progress> {
  const { ledger, line, base, tester, repo, signal } = pass;
  const waiting = pullsOn(ledger, line, ['watch-base']).filter(
    ({ item }) => item.head?.heldBack?.onto === base.tree,
  );
  if (waiting.length === 0 || (repo.verify && !(await tester.test(base, [], signal)).passed)) return 'waits';
  for (const { item } of waiting) updateHead(ledger, item.id, item.head!.sha, { heldBack: null });
  return 'moved';
}

/** The car whose turn it is where they go one at a time. Null while that one waits for its checks. */
function nextInLine(pass: Pass, cars: Car[]): Car | null {
  const front = carInFront(pass.ledger, pass.line)?.item;
  const car = front ? cars.find(({ pull }) => pull.id === front.id) : cars[0];
  if (!car) pass.say(`Waits for the checks of #${front!.number}, which it has brought up to date.`);
  return car ?? null;
}

/** Makes the train's next move. */
export async function advance(pass: Pass): Promise<Progress> {
  const { ledger, line, base, remote, repo, tester } = pass;
  const cars = carsOn(ledger, line);
  if (!cars[0]) return retryBase(pass);
  const { test, batch } = cars[0].facts.work.train;
  const { mergeQueue, ...rules } = await remote.forge.rules(line.branch);
  // Only an administrator may read some rules, but the forge tells anyone that a pull request is behind.
  const strict = rules.strict || cars.some(({ pull }) => pull.pull.behind);
  const isVerified = test && Boolean(repo.verify);
  const mustHoldBase = !mergeQueue && (strict || (test && !isVerified));
  const first = mustHoldBase ? nextInLine(pass, cars) : cars[0];
  if (!first) return 'waits';

  // On a base that fails, a batch would only be halved down to single cars.
  const isBatched = isVerified && !strict && !mergeQueue && tester.known(base.tree)?.passed !== false;
  const chain = await buildChain(ledger, remote.mirror, line, {
    base,
    cars: isBatched ? cars : [first],
    most: batch,
  });
  if ('heldBack' in chain) {
    holdBack(pass, chain.car, chain.heldBack);
    return 'moved';
  }
  if (mustHoldBase && !(await remote.mirror.isAncestor(base.sha, first.pull.head.sha)))
    return progress(await updateCar(pass, first));
  return isVerified ? testOrMerge(pass, chain) : mergeLinks(pass, chain);
}
