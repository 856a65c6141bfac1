/** From a problem to the fields of its task. */
import type { Client } from '../../api/client';
import type { PlacedCall } from '../../api/generated';
import type { AppFrame } from '../app/frame';
import { inTurn, screenOf, withUnseen } from '../app/unseen';
import { fileAndLine } from '../common/format';
import type { Fix } from '../findings/fixing';
import { KINDS, originOf, type Problem } from './problems';
import { logEnd, watch, type Fresh, type Seen } from './watching';

/** An error that comes later than this is not waited for. */
const WAIT_LIMIT_MS = 10_000;
const LOAD_LIMIT_MS = 8000;
const TITLE_LIMIT = 200;

function lineOf({ function: name, file, source, line, code }: PlacedCall): string {
  return `at ${name ? `${name} ` : ''}(${fileAndLine(file ?? source, line)})${file && code ? `\n    ${code}` : ''}`;
}

/** Only an error that a fresh load shows now can be called gone when a later one does not. */
async function loadAfresh(client: Client, shown: AppFrame, route: string, { key, idleMs = 0 }: Problem): Promise<Seen> {
  const { appId } = shown.mounting;
  const [{ apps }, logFrom] = await Promise.all([client.call('apps.list', {}), logEnd(client, appId)]);
  const app = apps.find(({ id, state }) => id === appId && state === 'running');
  if (!app) throw new Error('The app is not running.');
  const waitMs = idleMs < WAIT_LIMIT_MS ? Math.max(idleMs * 1.5, 1000) : 0;
  const signal = AbortSignal.timeout(LOAD_LIMIT_MS + waitMs);
  return withUnseen(client, app, route, screenOf(shown), signal, (frame) =>
    watch(client, frame, { logFrom, key, waitMs, signal }),
  );
}

export async function fixOf(client: Client, frame: AppFrame, listed: Problem, others: Problem[]): Promise<Fix> {
  const route = listed.route ?? frame.safeRoute;
  const seen = await inTurn(() => loadAfresh(client, frame, route, listed)).catch(() => undefined);
  const again = seen?.problems.find(({ key }) => key === listed.key);
  // The fresh page can explain its own scripts, and their lines are today's.
  const problem = again && originOf(again) ? again : listed;
  // A failing page has no line. The exception that the server logged while it made the page has.
  const logged = again?.kind === 'page' ? seen?.problems.find(({ kind }) => kind === 'traceback') : undefined;
  const { file, line, precision } = originOf(logged ?? problem) ?? {};
  const causes = logged ? [logged.text, ...(logged.causes ?? [])] : problem.causes;
  const keys = seen?.problems.map(({ key }) => key);
  const fresh: Fresh | undefined = keys && { keys, lagMs: seen?.lagMs };
  const [title = ''] = problem.text.replaceAll('`', "'").trim().split('\n');
  return {
    // As code, so that the page's words are neither Markdown nor the reviewer's own.
    description: `Fix this ${KINDS[problem.kind].noun}: \`${title.slice(0, TITLE_LIMIT) || 'no message'}\``,
    file,
    line,
    precision,
    precision_note:
      precision === 'approximate' ? 'The line could not be confirmed against the code that ran.' : undefined,
    route,
    context: {
      errorId: listed.key,
      level: { warning: 'warn', uncaught: 'unhandled', rejection: 'unhandled' }[problem.kind as string] ?? 'error',
      kind: problem.kind,
      message: problem.text,
      causes: causes?.length ? causes : undefined,
      stack: (logged ?? problem).calls?.map(lineOf).join('\n') ?? '',
      occurrences: listed.count,
      happens_on_load: seen && Boolean(again),
    },
    visual: { fresh },
    known: keys && [...keys, ...others.map(({ key }) => key)],
  };
}
