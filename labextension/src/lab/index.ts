/** The plugin. Lab waits for this file at every start, so all else loads once someone uses us. */
import { ILayoutRestorer, type JupyterFrontEnd, type JupyterFrontEndPlugin } from '@jupyterlab/application';
import { ICommandPalette, WidgetTracker } from '@jupyterlab/apputils';
import { PageConfig } from '@jupyterlab/coreutils';
import { IDefaultFileBrowser, IFileBrowserFactory } from '@jupyterlab/filebrowser';
import { ILauncher } from '@jupyterlab/launcher';
import { INotebookTracker } from '@jupyterlab/notebook';
import { IRenderMimeRegistry } from '@jupyterlab/rendermime';
import { PromiseDelegate } from '@lumino/coreutils';
import { Widget } from '@lumino/widgets';
import { page } from '../widgets/handover';
import { WorktreeDrive } from './drives';
import { pinIcon, sideIcon } from './icons';
import type { AnnotatePanel, LabHost } from './LabHost';
import { addNotebookCommands, baselineOf } from './notebook/commands';
import { watchForUse } from './standby';

const OPEN = 'annotask:open';

function activate(
  app: JupyterFrontEnd,
  files: IDefaultFileBrowser | null,
  launcher: ILauncher | null,
  palette: ICommandPalette | null,
  restorer: ILayoutRestorer | null,
  notebooks: INotebookTracker | null,
  rendermime: IRenderMimeRegistry | null,
  browsers: IFileBrowserFactory | null,
): void {
  // Now, so that Lab can bring back the tabs that were open on it.
  app.serviceManager.contents.addDrive(new WorktreeDrive(app.serviceManager.serverSettings));
  const tracker = new WidgetTracker<AnnotatePanel>({ namespace: 'annotask' });
  let loading: Promise<LabHost> | undefined;
  const inUse = new PromiseDelegate<LabHost>();
  const host = (): Promise<LabHost> => {
    loading ??= import('./LabHost').then(({ LabHost }) => new LabHost(app, services));
    inUse.resolve(loading);
    return loading;
  };
  const onPicking = notebooks ? addNotebookCommands(app, notebooks, palette, host, inUse.promise) : () => undefined;
  const services = { tracker, files, browsers, notebooks, rendermime, baselineOf, onPicking };

  app.commands.addCommand(OPEN, {
    label: ({ isPalette }) => (isPalette ? 'Open Annotask' : 'Annotask'),
    caption: 'Point at your app, and review what your agent changed',
    icon: ({ isPalette }) => (isPalette ? undefined : pinIcon),
    describedBy: {
      args: {
        type: 'object',
        properties: {
          cwd: { type: 'string', description: "A path in the project; by default the side panel's." },
          app: { type: 'string', description: 'The id of the app to show.' },
          task: { type: 'string', description: 'The id of the task to show.' },
          terminal: { type: 'string', description: 'The id of the terminal to show on the page agents.' },
          page: { type: 'string', description: 'The page to show, such as settings.' },
          tab: { type: 'string', description: "That page's tab, such as Errors." },
        },
      },
    },
    execute: async (args) => (await host()).open(args),
  });
  launcher?.add({ command: OPEN, category: 'Other', rank: 1 });
  palette?.addItem({ command: OPEN, category: 'Annotask', args: { isPalette: true } });

  const side = new Widget();
  side.id = 'annotask-side';
  side.title.icon = sideIcon;
  side.title.caption = 'Annotask';
  app.shell.add(side, 'left', { rank: 250 });
  restorer?.add(side, side.id);
  void restorer?.restore(tracker, {
    command: OPEN,
    args: (panel) => ({ cwd: panel.cwd, restoring: true, ...panel.remembered }),
    name: (panel) => panel.id,
  });

  page.annotaskLabViews = { mount: async (...widget) => (await host()).mountWidget(...widget) };

  const wake = (): void => void host();
  new ResizeObserver(() => side.node.clientWidth && wake()).observe(side.node);
  void app.restored.then(async () => {
    watchForUse(app, files, notebooks, () => loading !== undefined, wake);
    (await inUse.promise).fillSidePanel(side);
    (await import('./freshEditors')).keepEditorsFresh(app);
  });

  // Read now: Lab's router rewrites the address as it starts.
  const query = new URLSearchParams(location.search);
  void app.restored.then(async () => {
    if (query.get('annotask') !== 'open') return;
    let cwd: string | undefined;
    if (PageConfig.getOption('notebookPage') === 'notebooks') {
      // Notebook 7 opens the page's notebook late, and its `treePath` is left over from some other page.
      if (!notebooks?.currentWidget) await new Promise((done) => notebooks?.currentChanged.connect(done));
    } else {
      await files?.model.restored;
      // The file browser may not have reached the folder in a `lab/tree/…` address yet.
      cwd = PageConfig.getOption('treePath') || undefined;
    }
    await app.commands.execute(OPEN, { cwd, app: query.get('app') ?? undefined, task: query.get('task') ?? undefined });
  });
}

const plugin: JupyterFrontEndPlugin<void> = {
  id: 'annotask-jupyter:plugin',
  description: 'Point at something, hand it to a coding agent, and review the result.',
  autoStart: true,
  optional: [
    IDefaultFileBrowser,
    ILauncher,
    ICommandPalette,
    ILayoutRestorer,
    INotebookTracker,
    IRenderMimeRegistry,
    IFileBrowserFactory,
  ],
  activate,
};

export default plugin;
