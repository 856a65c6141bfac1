import type { ReadonlySignal, Signal } from '@preact/signals';
import { createContext } from 'preact';
import { useContext } from 'preact/hooks';
import type { Highlights } from '../app/highlights';
import type { Place, ViewOptions } from '../host';
import type { Notices } from '../state/notices';
import type { Workspace } from '../state/workspace';
import type { PageName } from '../workbench/pages';
import type { Command } from './commands';

export interface View extends ViewOptions {
  workspace: Workspace;
  notices: Notices;
  root: HTMLElement;
  /** Each gives the commands of one part of the view, or none while that part is hidden. */
  commands: Set<() => Command[]>;
  /** Which of the view's own dialogs is open. */
  dialog: Signal<'commands' | 'keys' | 'themes' | undefined>;
  /** Opens another page. A view that is mounted alone has none. */
  go?: (page: PageName, place?: Place) => void;
  page?: ReadonlySignal<PageName>;
  highlights?: Highlights;
  /** False while another page or tab is in front. A component that asks while it renders follows the answer. */
  isShowing?: () => boolean;
}

export const ViewContext = createContext<View | null>(null);

export function useView(): View {
  const view = useContext(ViewContext);
  if (!view) throw new Error('A view must be mounted with mountView.');
  return view;
}
