import type { Measurement } from '../../api/generated';
import type { Checker } from '../review/recheck/checkers';
import { measureLoad } from './recorder';

/** Loads the page until the server has seen enough of it: times vary from one load to the next. */
export const check: Checker = async (frame, task, { client, reload }) => {
  const { findingId, value, metrics } = task.context ?? {};
  if (typeof findingId !== 'string') throw new Error('The task names no finding.');
  const recorded = (metrics as { mode?: string } | undefined)?.mode === 'recording';
  for (const loads: Measurement[] = []; ; await reload()) {
    loads.push(await measureLoad(frame));
    const judged = await client.call('performance.judge', { findingId, before: Number(value) || 0, recorded, loads });
    const found = judged.findings.map(({ findingId: key, title, detail }) => ({ key, title: `${title}. ${detail}` }));
    if (judged.settled) return { state: judged.state, message: judged.message, found };
  }
};
