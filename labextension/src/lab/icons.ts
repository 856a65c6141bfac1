import { LabIcon } from '@jupyterlab/ui-components';
import svgstr from '../shell/icon.svg';

export const pinIcon = new LabIcon({ name: 'annotask:pin', svgstr });

/** Grey, as Lab's own side bar icons are; the class lets the theme colour it. */
export const sideIcon = new LabIcon({
  name: 'annotask:side',
  svgstr: svgstr.replace(/fill="#\w+"/, 'class="jp-icon3" fill="#616161"'),
});

export const worktreeIcon = new LabIcon({
  name: 'annotask:worktree',
  svgstr:
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24"><path class="jp-icon3" fill="#616161" fill-rule="evenodd" d="M2 4h8l2 2h10v14H2Zm6 5v9h2v-3h6v-5h-2v3h-4V9Z"/></svg>',
});
