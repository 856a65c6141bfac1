import type { Client } from '../../api/client';
import type { Outcome, Review } from '../../api/generated';

/** The ticked files. Taking a file's unattributed changes takes the task's own in it too. */
export interface UndoChoice {
  own: string[];
  unattributed: string[];
}

export function everythingOwn({ files }: Review): UndoChoice {
  return { own: files.map(({ path }) => path), unattributed: [] };
}

export function countOf({ own, unattributed }: UndoChoice): number {
  return new Set([...own, ...unattributed]).size;
}

/** Undoes the chosen files. With `feedback` it denies too, in one step with the undo, so that no agent claims between. */
export async function undo(
  client: Client,
  taskId: string,
  review: Review,
  choice: UndoChoice,
  feedback?: string,
): Promise<Outcome> {
  const { own, unattributed } = choice;
  // A ticked file may have been undone since, and must not stand in for one that is not ticked.
  const ownOnly = review.files
    .map(({ path }) => path)
    .filter((path) => own.includes(path) && !unattributed.includes(path));
  // Naming no paths also puts back the folders that the task made or removed.
  const rest = { task_id: taskId, paths: ownOnly.length === review.files.length ? undefined : ownOnly };
  const outcomes: Outcome[] = [];
  if (unattributed.length) {
    outcomes.push(await client.call('review.revert', { task_id: taskId, paths: unattributed, unattributed: true }));
  }
  if (feedback) outcomes.push(await client.call('review.deny', { ...rest, feedback, revert: ownOnly.length > 0 }));
  else if (ownOnly.length) outcomes.push(await client.call('review.revert', rest));
  return {
    reverted: outcomes.flatMap(({ reverted }) => reverted ?? []),
    conflicts: outcomes.flatMap(({ conflicts }) => conflicts ?? []),
    reasons: Object.fromEntries(outcomes.flatMap(({ reasons }) => Object.entries(reasons ?? {}))),
  };
}
