/** What the bridge lends a probe. A probe is a bundle of its own, so a module that it imported would be a second, empty copy. */
import { describe, resolveSources } from './describe';
import { locate, locatorOf } from './locate';
import { onLayout, type Overlay } from './overlay';
import { Picker } from './picker';
import { restage } from './restage';
import { allRoots, listenEverywhere, selectEverywhere } from './roots';
import { findSecrets, redact } from './secrets';
import { resolveSource, sourceOf } from './source';

const SHARED = {
  allRoots,
  describe,
  findSecrets,
  listenEverywhere,
  locate,
  locatorOf,
  onLayout,
  Picker,
  redact,
  resolveSource,
  resolveSources,
  restage,
  selectEverywhere,
  sourceOf,
};

export type Kit<Event = never> = typeof SHARED & { overlay: Overlay; emit: (event: Event) => void };

export function kitFor<Event>(overlay: Overlay, emit: (event: Event) => void): Kit<Event> {
  return { ...SHARED, overlay, emit };
}
