/** A task's worktree in Lab: a file browser for it, and its documents kept in step with the disk. */
import type { JupyterFrontEnd } from '@jupyterlab/application';
import type { IDocumentWidget } from '@jupyterlab/docregistry';
import type { FileBrowser, IFileBrowserFactory } from '@jupyterlab/filebrowser';
import type { NotebookPanel } from '@jupyterlab/notebook';
import { ServerConnection } from '@jupyterlab/services';
import type { TaskWorktree } from '../api/generated';
import type { WorktreeHost } from '../views/host';
import { fileWatchers } from '../views/state/workspace';
import { WORKTREE_DRIVE } from './drives';
import { openInEditor } from './editor';
import { worktreeIcon } from './icons';
import { cellsOf, type Baseline } from './notebook/Baseline';

function isGone(error: unknown): boolean {
  return error instanceof ServerConnection.ResponseError && error.response.status === 404;
}

export class Worktrees {
  private browser: FileBrowser | undefined;
  private refreshed: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly app: JupyterFrontEnd,
    private readonly browsers: IFileBrowserFactory | null,
    private readonly baselineOf: (panel: NotebookPanel) => Baseline,
  ) {
    const refresh = (): void => void (this.refreshed = this.refreshed.then(() => this.refresh()));
    fileWatchers.add(refresh);
    // The same file of the user's may be open beside it.
    app.shell.currentChanged?.connect(() => this.markTabs());
    this.markTabs();
  }

  hostFor({ id, folder }: TaskWorktree): WorktreeHost {
    // A project may be one folder of a larger repository.
    const top = folder.slice(folder.lastIndexOf(`/${id}`) + 1);
    const onDrive = (path: string): string => `${WORKTREE_DRIVE}:${top}/${path}`;
    return {
      browse: () => this.browse(top),
      openFile: (path, line) => openInEditor(this.app, onDrive(path), line),
      openCell: (path, cellId) => this.openCell(onDrive(path), cellId),
    };
  }

  private async browse(top: string): Promise<void> {
    const { app, browsers } = this;
    await app.serviceManager.contents.get(`${WORKTREE_DRIVE}:${top}`, { content: false });
    if (!browsers) throw new Error('This page of Jupyter has no file browser.');
    this.browser ??= browsers.createFileBrowser('annotask-worktree', {
      driveName: WORKTREE_DRIVE,
      auto: false,
      restore: false,
      state: null,
    });
    const { browser } = this;
    Object.assign(browser.title, { icon: worktreeIcon, caption: "Files in the task's worktree" });
    await browser.model.cd(`/${top}`);
    if (!browser.isAttached) app.shell.add(browser, 'left', { rank: 251 });
    app.shell.activateById(browser.id);
  }

  private async openCell(path: string, cellId: string): Promise<void> {
    await this.app.serviceManager.contents.get(path, { content: false });
    const panel = (await this.app.commands.execute('docmanager:open', { path, factory: 'Notebook' })) as NotebookPanel;
    await Promise.all([panel.context.ready, panel.revealed]);
    const index = panel.content.widgets.findIndex(({ model }) => model.id === cellId);
    if (index < 0) return;
    panel.content.activeCellIndex = index;
    await panel.content.scrollToItem(index);
  }

  private documents(): IDocumentWidget[] {
    const widgets = [...this.app.shell.widgets('main')] as unknown as Partial<IDocumentWidget>[];
    return widgets.filter((one): one is IDocumentWidget => Boolean(one.context?.path.startsWith(`${WORKTREE_DRIVE}:`)));
  }

  private markTabs(): void {
    for (const { title } of this.documents()) title.dataset = { ...title.dataset, 'annotask-worktree': 'true' };
  }

  /** To Lab, a notebook is unsaved as soon as its kernel starts. */
  private hasUnsavedText(widget: IDocumentWidget): boolean {
    if (!widget.context.model.dirty) return false;
    if (!widget.hasClass('jp-NotebookPanel')) return true;
    const { version, context } = this.baselineOf(widget as NotebookPanel);
    return JSON.stringify(version?.cells) !== JSON.stringify(cellsOf(context.model));
  }

  /** Unsaved text is never replaced, nor closed. Text editors are refreshed with the user's own. */
  private async refresh(): Promise<void> {
    const { contents } = this.app.serviceManager;
    const follow = async (widget: IDocumentWidget): Promise<void> => {
      const { context } = widget;
      if (!context.isReady) return;
      const onDisk = await contents.get(context.path, { content: false }).catch((error) => {
        if (isGone(error) && !this.hasUnsavedText(widget)) widget.dispose();
      });
      const isOld = onDisk?.type === 'notebook' && onDisk.last_modified !== context.contentsModel?.last_modified;
      if (isOld && !this.hasUnsavedText(widget)) await context.revert();
    };
    const closeBrowser = async (browser: FileBrowser): Promise<void> => {
      const [top = ''] = browser.model.path.split('/');
      if (!(await contents.get(top, { content: false }).then(() => false, isGone))) return;
      browser.model.dispose();
      browser.dispose();
      this.browser = undefined;
    };
    await Promise.allSettled([...this.documents().map(follow), this.browser && closeBrowser(this.browser)]);
  }
}
