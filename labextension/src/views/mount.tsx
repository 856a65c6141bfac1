/** Puts a view into any element. To add a view, give it a line in `VIEWS`. */
import { signal } from '@preact/signals';
import { render, type ComponentChildren, type ComponentType } from 'preact';
import { messageOf } from '../api/client';
import { CommandDialogs } from './commands/CommandDialogs';
import type { View } from './common/context';
import { ViewFrame } from './common/ViewFrame';
import type { ViewOptions } from './host';
import { Notices } from './state/notices';
import { openWorkspace } from './state/workspace';
import { adoptStyles, withSharedStyles } from './styles';
import { wearTheme } from './themes/wearing';

const VIEWS = {
  annotate: async () => (await import('./annotate/AnnotateView')).AnnotateView,
  endpoints: async () => (await import('./endpoints/EndpointsView')).EndpointsView,
  tasks: async () => (await import('./tasks/TasksView')).TasksView,
  terminal: async () => (await import('./terminals/TerminalView')).TerminalView,
  queue: async () => (await import('./tasks/QueueView')).QueueView,
  usage: async () => (await import('./activity/UsageTabs')).UsageTabs,
  wireframe: async () => (await import('./wireframe/WireframeView')).WireframeView,
  workbench: async () => (await import('./workbench/WorkbenchView')).WorkbenchView,
} satisfies Record<string, () => Promise<ComponentType>>;

export type ViewName = keyof typeof VIEWS;

export interface Mounted {
  /** Draws `content` in place of what was there, keeping the state of what stays. */
  show: (content: ComponentChildren) => void;
  unmount: () => void;
}

/** Gives `element` the views' styles and context, so that any of their parts can be shown in it. */
export function mountParts(element: HTMLElement, { client, host, place }: ViewOptions): Mounted {
  const { workspace, release } = openWorkspace(client);
  const view: View = {
    client,
    host,
    place,
    workspace,
    root: element,
    notices: new Notices(),
    commands: new Set(),
    dialog: signal(),
  };
  let mounted = true;
  adoptStyles(element);
  element.classList.add('at-root');
  return {
    show(content) {
      if (mounted) render(<ViewFrame view={view}>{content}</ViewFrame>, element);
    },
    unmount() {
      if (!mounted) return;
      mounted = false;
      render(null, element);
      release();
    },
  };
}

/** For a whole view: it fills `element`, wears the chosen theme, and hears the keys pressed inside it. */
export function mountWhole(element: HTMLElement, options: ViewOptions): Mounted {
  const { show, unmount } = mountParts(element, options);
  const undress = wearTheme(element);
  element.tabIndex = -1;
  return {
    show,
    unmount() {
      undress();
      unmount();
    },
  };
}

/** Returns the cleanup. */
export function mountView(name: ViewName, element: HTMLElement, options: ViewOptions): () => void {
  const { show, unmount } = mountWhole(element, options);
  // The workbench has the dialogs itself, and fetches the shared styles with the pages that need them.
  const isWorkbench = name === 'workbench';
  (isWorkbench ? VIEWS[name]() : withSharedStyles<ComponentType>(VIEWS[name])).then(
    (Content) =>
      show(
        <>
          <Content />
          {!isWorkbench && <CommandDialogs />}
        </>,
      ),
    (error) => (element.textContent = `Annotask could not load this view: ${messageOf(error)}`),
  );
  return unmount;
}
