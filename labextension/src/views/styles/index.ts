import annotate from './annotate.css';
import apps from './apps.css';
import base from './base.css';
import catalog from './catalog.css';
import cells from './cells.css';
import controls from './controls.css';
import init from './init.css';
import mount from './mount.css';
import review from './review.css';
import runs from './runs.css';
import settings from './settings.css';
import tasks from './tasks.css';
import usage from './usage.css';
import workbench from './workbench.css';

const sheet = new CSSStyleSheet();
sheet.replaceSync(
  [base, controls, workbench, tasks, runs, settings, review, cells, apps, annotate, init, usage, mount, catalog].join(
    '\n',
  ),
);

/** A constructed sheet needs no `unsafe-inline`, and also reaches hosts that render in a shadow root. */
export function adoptStyles(element: HTMLElement): void {
  const root = element.getRootNode();
  const owner = root instanceof ShadowRoot ? root : document;
  if (!owner.adoptedStyleSheets.includes(sheet)) owner.adoptedStyleSheets.push(sheet);
}
