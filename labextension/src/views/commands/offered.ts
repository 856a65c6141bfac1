import type { Command } from '../common/commands';
import type { View } from '../common/context';

export type Listed = Command & { title: string; group: string };

/** After what belongs to the page in front. */
const LAST_GROUPS = ['Tasks', 'App', 'Go to', 'Everywhere'];

/** What the parts in front offer now, group by group. */
export function offered({ commands }: View): Listed[] {
  const listed = [...commands].flatMap((offer) => offer()).filter((one): one is Listed => Boolean(one.title));
  const groups = [...new Set(listed.map(({ group }) => group))];
  groups.sort((one, other) => LAST_GROUPS.indexOf(one) - LAST_GROUPS.indexOf(other));
  return groups.flatMap((name) => listed.filter(({ group }) => group === name));
}
