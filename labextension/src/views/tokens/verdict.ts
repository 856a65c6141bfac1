import type { Seen } from '../../bridge/tokens/model';
import { plural } from '../common/format';
import type { Observation } from '../review/recheck/checkers';

const TEXT_LIMIT = 200;

export interface Part extends Partial<Seen> {
  label: string;
}

/** One value that is missing decides. The page shows the change only if every value was seen. */
export function verdictOf(parts: Part[], noun = 'value'): Observation {
  if (!parts.length) return { state: 'unchecked', message: `The task lists no ${noun}s to look for.` };
  const count = (wanted?: boolean): number => parts.filter(({ holds }) => holds === wanted).length;
  const [shown, unknown] = [count(true), count(undefined)];
  const rest = unknown ? ` It cannot tell for ${unknown}.` : '';
  return {
    state: count(false) ? 'still_there' : shown === parts.length ? 'gone' : 'unchecked',
    message: `A freshly loaded page has ${shown} of ${plural(parts.length, noun)}.${rest}`,
    parts: parts.map(({ label, holds, detail }) => ({
      label: label.slice(0, TEXT_LIMIT),
      state: holds === undefined ? 'unchecked' : holds ? 'gone' : 'still_there',
      detail: holds ? undefined : detail?.slice(0, TEXT_LIMIT),
    })),
  };
}
