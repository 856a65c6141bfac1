/** The styles that views share beyond the first screen. */
import { addStyles } from '.';
import catalog from './catalog.css';
import cells from './cells.css';
import review from './review.css';
import runs from './runs.css';
import settings from './settings.css';

addStyles(runs, settings, review, cells, catalog);
