import type { Checker, Observation } from '../review/recheck/checkers';
import { originOf, type Problem } from './problems';
import { logEnd, watch, type Fresh } from './watching';

export const readsFailingPages = true;

/** Whether an error may have kept the task's code from running at all. */
function comesFirst(problem: Problem, file: unknown): boolean {
  const { kind, text } = problem;
  if (kind === 'page' || kind === 'traceback' || /^(<script>|SyntaxError)/.test(text)) return true;
  return (kind === 'uncaught' || kind === 'rejection') && (!file || originOf(problem)?.file === file);
}

/** A request's address, without the way in which it failed. */
function requestOf(text: unknown): string | undefined {
  return /^[A-Z]+ \S+(?= failed: )/.exec(String(text))?.[0];
}

export const check: Checker = async (frame, task, { client, app, signal, reload }) => {
  const fresh = task.visual?.fresh as Fresh | undefined;
  const [key, request] = [String(task.context?.errorId), requestOf(task.context?.message)];
  // The first load came before the log's place was known, and has warmed the server.
  const logFrom = await logEnd(client, app.id);
  await reload();
  const waitMs = 2 * (Number(fresh?.lagMs) || 0);
  const { problems } = await watch(client, frame, { logFrom, key, waitMs, signal });
  const found = problems.map((problem) => {
    const { file, line } = originOf(problem) ?? {};
    return { key: problem.key, title: problem.text, file, line };
  });
  const verdict = (state: Observation['state'], message: string): Observation => ({ state, message, found });

  const same = problems.find((one) => one.key === key || (request && requestOf(one.text) === request));
  if (same) return verdict('still_there', `A fresh load of ${task.route} gives: ${same.text}`);
  if (fresh?.lagMs === undefined) {
    const why = fresh ? 'Loading the page did not cause it before the fix either.' : 'It is not known what causes it.';
    return verdict('unchecked', `${why} Do what led to it, and look at Audit › Errors.`);
  }
  if (frame.status >= 400) return verdict('unchecked', `${task.route} answered with HTTP ${frame.status}.`);
  if (frame.faults.dropped.peek()) return verdict('unchecked', 'The page has more errors than can be listed.');
  const blocker = problems.find((one) => !fresh.keys.includes(one.key) && comesFirst(one, task.file));
  if (blocker) return verdict('unchecked', `A new error may have stopped the page first: ${blocker.text}`);
  return verdict('gone', `A fresh load of ${task.route} caused it before, and does not now.`);
};
