/** What notebooks need at start-up. `schema/plugin.json` puts the commands in the toolbar and on a key. */
import type { JupyterFrontEnd } from '@jupyterlab/application';
import { Notification, showErrorMessage, type ICommandPalette } from '@jupyterlab/apputils';
import { NotebookActions, type INotebookTracker, type NotebookPanel } from '@jupyterlab/notebook';
import { listIcon } from '@jupyterlab/ui-components';
import { messageOf } from '../../api/client';
import { isOnServerDisk } from '../drives';
import { pinIcon } from '../icons';
import type { LabHost } from '../LabHost';
import { Baseline, type NotebookContext } from './Baseline';
import styles from './commands.css';
import { offerFixes } from './tracebacks';

const PIN = 'annotask:pin';
const TASKS = 'annotask:tasks';
// Lab cuts a notification at 140 characters.
const ELSEWHERE =
  "This kernel's environment lacks annotask-jupyter. Install it there to import it. Pins and reviews work without it.";

const baselines = new WeakMap<NotebookContext, Baseline>();

export function baselineOf({ context }: NotebookPanel): Baseline {
  const baseline = baselines.get(context) ?? new Baseline(context);
  baselines.set(context, baseline);
  return baseline;
}

/** Returns the way to tell the Pin button whether a notebook is in Pin mode. */
export function addNotebookCommands(
  app: JupyterFrontEnd,
  notebooks: INotebookTracker,
  palette: ICommandPalette | null,
  host: () => Promise<LabHost>,
  inUse: Promise<LabHost>,
): (panel: NotebookPanel, picking: boolean) => void {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(styles);
  document.adoptedStyleSheets.push(sheet);

  const explain = (error: unknown): Promise<void> => showErrorMessage('Annotask cannot open', messageOf(error));
  const picking = new WeakSet<NotebookPanel>();
  const add = (id: string, act: (host: LabHost, panel: NotebookPanel) => Promise<void>, options: object): void => {
    app.commands.addCommand(id, {
      ...options,
      describedBy: { args: { type: 'object', properties: {} } },
      isEnabled: () => notebooks.currentWidget !== null,
      execute: async () => {
        const panel = notebooks.currentWidget;
        if (!panel) return;
        await act(await host(), panel).catch(explain);
      },
    });
    palette?.addItem({ command: id, category: 'Annotask' });
  };
  add(PIN, async (lab, panel) => (await lab.notebookIn(panel)).pins.toggle(), {
    label: 'Pin in Notebook',
    caption: 'Point at something, and make a task of it',
    icon: pinIcon,
    isToggled: () => notebooks.currentWidget !== null && picking.has(notebooks.currentWidget),
  });
  add(TASKS, (lab, panel) => lab.toggleTasks(panel), {
    label: 'Show Tasks Beside Notebook',
    caption: 'Show the tasks and their reviews',
    icon: listIcon,
  });

  NotebookActions.executed.connect((_, { error }) => {
    if (error?.errorValue === "No module named 'annotask_jupyter'") Notification.info(ELSEWHERE, { autoClose: 20_000 });
  });

  let loaded: LabHost | undefined;
  const offers = new WeakMap<NotebookPanel, () => void>();
  const fix = async (panel: NotebookPanel, traceback: HTMLElement): Promise<void> => {
    (await (await host()).notebookIn(panel)).pressed.value = traceback;
  };
  const follow = async (panel: NotebookPanel): Promise<void> => {
    await panel.revealed;
    offers.get(panel)?.();
    if (loaded) return void (await loaded.notebookIn(panel));
    const { path } = panel.context;
    if (!/\.ipynb$/i.test(path) || !isOnServerDisk(app.serviceManager.contents, path)) return;
    const withdraw = offerFixes(panel, (traceback) => void fix(panel, traceback).catch(explain));
    offers.set(panel, withdraw);
  };
  const attach = (panel: NotebookPanel): void => {
    baselineOf(panel);
    // Nobody has asked for anything yet. Pressing Pin tries again, and gives the reason.
    follow(panel).catch(() => undefined);
  };
  notebooks.forEach(attach);
  void inUse.then((lab) => {
    loaded = lab;
    notebooks.forEach(attach);
  });
  notebooks.widgetAdded.connect((_, panel) => attach(panel));
  notebooks.currentChanged.connect(() => [PIN, TASKS].forEach((id) => app.commands.notifyCommandChanged(id)));

  return (panel, isPicking) => {
    if (isPicking) picking.add(panel);
    else picking.delete(panel);
    app.commands.notifyCommandChanged(PIN);
  };
}
