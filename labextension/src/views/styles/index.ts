/** The styles of the first screen. A view that loads on demand passes its own to `addStyles`. */
import annotate from './annotate.css';
import apps from './apps.css';
import base from './base.css';
import controls from './controls.css';
import mount from './mount.css';
import { addStyles } from './sheet';
import tasks from './tasks.css';
import workbench from './workbench.css';

addStyles(base, controls, workbench, tasks, apps, annotate, mount);

export { addStyles, adoptStyles } from './sheet';

/** Loads a view after the shared styles, so that its own come later and win. */
export async function withSharedStyles<Loaded>(load: () => Promise<Loaded>): Promise<Loaded> {
  await import('./shared');
  return load();
}
