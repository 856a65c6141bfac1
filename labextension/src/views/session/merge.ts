/** Three-way merges of JSON documents, for two tabs that wrote at once. */

type Fields = Record<string, unknown>;

/** Halves of these from two writers would make something that neither meant. */
const WHOLE = new Set(['rect', 'originalRect', 'live', 'change']);

function isFields(value: unknown): value is Fields {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function isSame(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (Array.isArray(a) && Array.isArray(b)) return a.length === b.length && a.every((one, at) => isSame(one, b[at]));
  return isFields(a) && isFields(b) && Object.keys({ ...a, ...b }).every((key) => isSame(a[key], b[key]));
}

/** A list of blocks, entries or routes by identity; undefined for any other value. */
function keyed(list: unknown): Map<unknown, unknown> | undefined {
  if (!Array.isArray(list) || !list.every(isFields)) return undefined;
  const items = new Map(list.map((item) => [item.id ?? item.route, item]));
  return items.size === list.length && !items.has(undefined) ? items : undefined;
}

/**
 * Both sides' changes to `base`. Where they changed the same value, mine wins; an edit wins over a removal.
 * What they left alone keeps its identity, so that views need not draw it again.
 */
export function merge<Value>(base: Value, mine: Value, theirs: Value): Value;
export function merge(base: unknown, mine: unknown, theirs: unknown, field?: string): unknown;
export function merge(base: unknown, mine: unknown, theirs: unknown, field = ''): unknown {
  if (isSame(base, theirs)) return mine;
  if (mine === undefined || theirs === undefined) {
    if (isSame(base, mine)) return theirs;
    const kept = mine ?? theirs;
    // Only blocks, entries and sketches outlive a removal; a cleared field stays cleared.
    return isFields(kept) ? kept : mine;
  }
  const [myItems, theirItems] = [keyed(mine), keyed(theirs)];
  if (myItems && theirItems) {
    const baseItems = keyed(base);
    return [...new Set([...theirItems.keys(), ...myItems.keys()])]
      .map((key) => merge(baseItems?.get(key), myItems.get(key), theirItems.get(key)))
      .filter((item) => item !== undefined);
  }
  // The blocks of two captures of one page would double it.
  if (isFields(mine) && isFields(theirs) && !WHOLE.has(field) && mine.capturedAt === theirs.capturedAt) {
    const old = isFields(base) ? base : {};
    const keys = Object.keys({ ...theirs, ...mine });
    const fields = keys.map((key) => [key, merge(old[key], mine[key], theirs[key], key)]);
    return Object.fromEntries(fields.filter(([, value]) => value !== undefined));
  }
  return isSame(base, mine) ? theirs : mine;
}
