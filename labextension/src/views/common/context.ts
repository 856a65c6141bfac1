import { createContext } from 'preact';
import { useContext } from 'preact/hooks';
import type { Place, ViewOptions } from '../host';
import type { Notices } from '../state/notices';
import type { Workspace } from '../state/workspace';
import type { PageName } from '../workbench/pages';

export interface View extends ViewOptions {
  workspace: Workspace;
  notices: Notices;
  root: HTMLElement;
  /** Opens another page. A view that is mounted alone has none. */
  go?: (page: PageName, place?: Place) => void;
  /** False while another page is in front. */
  isShowing?: () => boolean;
}

export const ViewContext = createContext<View | null>(null);

export function useView(): View {
  const view = useContext(ViewContext);
  if (!view) throw new Error('A view must be mounted with mountView.');
  return view;
}
