import type { JupyterFrontEnd } from '@jupyterlab/application';
import { showErrorMessage, type WidgetTracker } from '@jupyterlab/apputils';
import { PageConfig, URLExt } from '@jupyterlab/coreutils';
import type { IDefaultFileBrowser, IFileBrowserFactory } from '@jupyterlab/filebrowser';
import type { INotebookTracker, NotebookPanel } from '@jupyterlab/notebook';
import type { IRenderMimeRegistry } from '@jupyterlab/rendermime';
import { Widget } from '@lumino/widgets';
import { signal } from '@preact/signals';
import { messageOf } from '../api/client';
import type { Host, Place } from '../views/host';
import { mountView, type ViewName } from '../views/mount';
import { isOnServerDisk, WORKTREE_DRIVE } from './drives';
import { openInEditor } from './editor';
import { pinIcon } from './icons';
import type { Baseline } from './notebook/Baseline';
import type { Notebooks } from './notebook/Notebooks';
import type { OpenNotebook } from './notebook/OpenNotebook';
import { Notifier } from './notifications';
import { Projects, type Project } from './projects';
import { renderUntrusted } from './renderUntrusted';
import { SidePanel } from './SidePanel';
import { TaskPanel } from './TaskPanel';
import { Worktrees } from './worktrees';

interface OpenArguments extends Place {
  cwd?: string;
  restoring?: boolean;
}

export interface Services {
  tracker: WidgetTracker<AnnotatePanel>;
  files: IDefaultFileBrowser | null;
  browsers: IFileBrowserFactory | null;
  notebooks: INotebookTracker | null;
  rendermime: IRenderMimeRegistry | null;
  baselineOf: (panel: NotebookPanel) => Baseline;
  onPicking: (panel: NotebookPanel, picking: boolean) => void;
}

/** Notebook 7 shows one document on each page, and has no tabs for ours. */
const NOTEBOOK_7_PAGE = PageConfig.getOption('notebookPage');

/** One project's Annotate view, as a tab. */
export class AnnotatePanel extends Widget {
  readonly place = signal<Place>({});
  readonly cwd: string;
  remembered: Place = {};
  private readonly unmount: () => void;

  constructor(id: string, project: Project, host: Host, onMoved: () => void) {
    super();
    this.id = id;
    this.cwd = project.serverPath ?? '';
    Object.assign(this.title, { label: `Annotask: ${project.name}`, icon: pinIcon, closable: true });
    const remember = (place: Place): void => {
      this.remembered = place;
      onMoved();
    };
    this.unmount = mountView('workbench', this.node, {
      client: project.client,
      host: { ...host, remember },
      place: this.place,
    });
  }

  override dispose(): void {
    if (!this.isDisposed) this.unmount();
    super.dispose();
  }

  protected override onActivateRequest(): void {
    if (!this.node.contains(document.activeElement)) this.node.focus();
  }

  protected override onCloseRequest(): void {
    this.dispose();
  }
}

/** The file or project that a tab shows. A terminal, a launcher or a worktree's file has none. */
function pathOf(tab: Widget | null): string | undefined {
  const path = tab instanceof AnnotatePanel ? tab.cwd : (tab as { context?: { path?: string } } | null)?.context?.path;
  return path?.startsWith(`${WORKTREE_DRIVE}:`) ? undefined : path;
}

/** Puts the views into Lab: a tab for each project, the side bars, open notebooks and their widgets. */
export class LabHost {
  private readonly projects: Projects;
  private readonly taskPanel: TaskPanel;
  private readonly worktrees: Worktrees;
  private notebooks: Promise<Notebooks> | undefined;
  private openPath: string | undefined;

  constructor(
    private readonly app: JupyterFrontEnd,
    private readonly services: Services,
  ) {
    this.projects = new Projects(app.serviceManager.serverSettings);
    this.worktrees = new Worktrees(app, services.browsers, services.baselineOf);
    this.taskPanel = new TaskPanel(
      app.shell,
      (project) => this.hostFor(project),
      // The card is of use even if its cell cannot be shown.
      (project, task) => void this.revealInFront(project, task).catch(() => undefined),
    );
  }

  async open({ cwd, restoring, app, task, terminal, page, tab }: OpenArguments): Promise<AnnotatePanel | undefined> {
    try {
      const project = await this.projects.locate(cwd ?? this.folder());
      if (!restoring && !app && (await this.openInNotebook(project, task))) return undefined;
      return this.show(project, { app, task, terminal, page, tab }, !restoring);
    } catch (error) {
      if (!restoring) await showErrorMessage('Annotask cannot open', messageOf(error));
      return undefined;
    }
  }

  async notebookIn(panel: NotebookPanel): Promise<OpenNotebook> {
    this.notebooks ??= import('./notebook/Notebooks').then(
      ({ Notebooks }) =>
        new Notebooks(this.app, {
          locate: (path) => this.projects.locate(path),
          hostFor: (project) => this.hostFor(project),
          showTask: (project, task) => this.taskPanel.show(project, task),
          onPicking: this.services.onPicking,
        }),
    );
    return (await this.notebooks).open(panel, this.services.baselineOf(panel));
  }

  async toggleTasks(panel: NotebookPanel): Promise<void> {
    this.taskPanel.toggle(await this.projects.locate(panel.context.localPath));
  }

  /** The side panel shows the project of the file in front, or of the folder that the user has since browsed to. */
  fillSidePanel(widget: Widget): void {
    const side = new SidePanel(widget);
    const notifier = new Notifier();
    const { files, notebooks } = this.services;
    const follow = (open?: string): void => {
      this.openPath = open;
      const folder = this.folder();
      this.projects.locate(folder).then(
        (project) => {
          if (folder !== this.folder()) return;
          const host = this.hostFor(project);
          notifier.follow(project, host);
          side.show(project, { client: project.client, host });
          if (open !== undefined) this.taskPanel.follow(project);
        },
        (error) => folder === this.folder() && side.showFailure(error),
      );
    };
    const followTab = (): void => {
      const path = pathOf(this.app.shell.currentWidget);
      if (path !== undefined) follow(path);
    };
    this.app.shell.currentChanged?.connect(followTab);
    if (NOTEBOOK_7_PAGE) notebooks?.currentChanged.connect(followTab);
    files?.model.pathChanged.connect(() => follow());
    // The file browser comes back to its last folder late, which is not the user's doing.
    void files?.model.restored.then(followTab);
    follow(pathOf(this.app.shell.currentWidget));
  }

  async mountWidget(view: ViewName, element: HTMLElement, root: string, place: Place): Promise<(() => void) | null> {
    const project = await this.projects.at(root).catch(() => null);
    return (
      project && mountView(view, element, { client: project.client, host: this.hostFor(project), place: signal(place) })
    );
  }

  private folder(): string {
    const { files, notebooks } = this.services;
    const alone = NOTEBOOK_7_PAGE ? notebooks?.currentWidget?.context.path : undefined;
    return this.app.serviceManager.contents.localPath(alone ?? this.openPath ?? files?.model.path ?? '');
  }

  private hostFor(project: Project): Host {
    const { serverPath } = project;
    const { rendermime } = this.services;
    const onServer = (path: string): string => (serverPath ? `${serverPath}/${path}` : path);
    return {
      openAnnotate: (task) => {
        // A task whose notebook cannot be opened is still to be seen.
        const opened = this.openInNotebook(project, task).catch(() => false);
        void opened.then((done) => done || this.show(project, { task }, true));
      },
      openTerminal: (terminal) => void this.show(project, { page: 'agents', terminal }, true),
      worktree: NOTEBOOK_7_PAGE ? undefined : (worktree) => this.worktrees.hostFor(worktree),
      renderOutput: rendermime ? (output) => renderUntrusted(rendermime, output) : undefined,
      // Lab reaches no file outside the server's root.
      ...(serverPath !== null && {
        openFile: (path, line) => openInEditor(this.app, onServer(path), line),
        openCell: (path, cellId, task) => this.openCell(project, onServer(path), cellId, task),
      }),
    };
  }

  /** False if the task is not about a notebook's cell. */
  private async openInNotebook(project: Project, taskId: string | undefined): Promise<boolean> {
    const { openCell } = this.hostFor(project);
    const task = taskId ? await project.client.call('tasks.get', { task_id: taskId }).catch(() => null) : null;
    if (!openCell || !task?.file || !task.cell) return false;
    await openCell(task.file, task.cell.shown_in ?? task.cell.id, task.id);
    return true;
  }

  /** Scrolls to a task's cell if its notebook is the one in front. It opens nothing, and leaves the focus. */
  private async revealInFront({ client, serverPath }: Project, taskId: string): Promise<void> {
    const { file, cell } = await client.call('tasks.get', { task_id: taskId });
    const panel = this.services.notebooks?.currentWidget;
    if (!cell || !panel?.isVisible || panel.context.localPath !== (serverPath ? `${serverPath}/${file}` : file)) return;
    await (await this.notebookIn(panel)).reveal(cell.shown_in ?? cell.id, taskId);
  }

  private async openCell(project: Project, path: string, cellId: string, task?: string): Promise<void> {
    const { app } = this;
    const { contents } = app.serviceManager;
    const find = (): NotebookPanel | undefined => {
      const views = this.services.notebooks?.filter(
        ({ context }) => context.localPath === path && isOnServerDisk(contents, context.path),
      );
      return views?.find(({ isVisible }) => isVisible) ?? views?.[0];
    };
    // Lab's own answer to a missing file is a dialog and a tab that closes.
    if (!find()) await contents.get(path, { content: false });
    if (NOTEBOOK_7_PAGE && !find()) {
      const page = URLExt.join(PageConfig.getBaseUrl(), 'notebooks', URLExt.encodeParts(path));
      return void window.open(task ? `${page}?${new URLSearchParams({ annotask: 'open', task })}` : page);
    }
    if (!find()?.isVisible) await app.commands.execute('docmanager:open', { path, factory: 'Notebook' });
    const panel = find();
    if (!panel) throw new Error('Jupyter did not open it as a notebook.');
    if (task) this.taskPanel.show(project, task);
    await (await this.notebookIn(panel)).reveal(cellId, task);
  }

  private show(project: Project, place: Place, activate: boolean): AnnotatePanel | undefined {
    if (NOTEBOOK_7_PAGE) return void window.open(this.projects.shellUrl(project, place));
    const id = `annotask-annotate-${encodeURIComponent(project.serverPath ?? '')}`;
    let panel = this.services.tracker.find((open) => open.id === id);
    if (!panel) {
      const save = (): void => void (panel && this.services.tracker.save(panel));
      panel = new AnnotatePanel(id, project, this.hostFor(project), save);
      void this.services.tracker.add(panel);
      this.app.shell.add(panel, 'main', { activate });
    }
    panel.place.value = place;
    if (activate) this.app.shell.activateById(id);
    return panel;
  }
}
