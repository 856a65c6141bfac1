/** The styles that every host starts with. A view that loads on demand passes its own to `addStyles`. */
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
import { addStyles } from './sheet';
import tasks from './tasks.css';
import usage from './usage.css';
import workbench from './workbench.css';

addStyles(base, controls, workbench, tasks, runs, settings, review, cells, apps, annotate, init, usage, mount, catalog);

export { addStyles, adoptStyles } from './sheet';
