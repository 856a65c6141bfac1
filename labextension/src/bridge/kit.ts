/** What the bridge lends a probe. A probe is a bundle of its own, so a module that it imported would be a second, empty copy. */
import { describe, renderedHtml, resolveSources } from './describe';
import { locate, locatorOf } from './locate';
import { isRequesting } from './network';
import { onLayout, type Overlay } from './overlay';
import { Picker } from './picker';
import { quiet, restage } from './restage';
import { allRoots, listenEverywhere, selectEverywhere } from './roots';
import { findSecrets, redact } from './secrets';
import { prepareToSeek, readOrigins, seek } from './seeking';
import { sourceOf } from './source';
import { fragmentUrlOf } from './source/fragments';

const SHARED = {
  allRoots,
  describe,
  findSecrets,
  fragmentUrlOf,
  isRequesting,
  listenEverywhere,
  locate,
  locatorOf,
  onLayout,
  Picker,
  prepareToSeek,
  quiet,
  readOrigins,
  redact,
  renderedHtml,
  resolveSources,
  restage,
  seek,
  selectEverywhere,
  sourceOf,
};

export type Kit<Event = never> = typeof SHARED & { overlay: Overlay; emit: (event: Event) => void };

export function kitFor<Event>(overlay: Overlay, emit: (event: Event) => void): Kit<Event> {
  return { ...SHARED, overlay, emit };
}
