/** Until someone uses us, Lab loads none of our views, and asks the server nothing that would make it load. */
import type { JupyterFrontEnd } from '@jupyterlab/application';
import { URLExt } from '@jupyterlab/coreutils';
import type { IDefaultFileBrowser } from '@jupyterlab/filebrowser';
import type { INotebookTracker } from '@jupyterlab/notebook';
import { ServerConnection } from '@jupyterlab/services';
import type { Widget } from '@lumino/widgets';

const IN_USE_EVENT = 'urn:annotask-jupyter:in-use';

/** Calls `wake` once anyone has called the server, or Lab comes to a project that has a store. */
export function watchForUse(
  app: JupyterFrontEnd,
  files: IDefaultFileBrowser | null,
  notebooks: INotebookTracker | null,
  isAwake: () => boolean,
  wake: () => void,
): void {
  const { contents, events, serverSettings } = app.serviceManager;
  const ask = (path: string | undefined): void => {
    if (isAwake() || path === undefined) return;
    const query = new URLSearchParams({ path: contents.localPath(path) });
    const url = `${URLExt.join(serverSettings.baseUrl, '__annotask/in-use')}?${query}`;
    ServerConnection.makeRequest(url, {}, serverSettings)
      .then((reply) => reply.json() as Promise<{ inUse?: boolean }>)
      .then(({ inUse }) => inUse && wake())
      .catch(() => undefined); // The next tab or folder asks again.
  };
  const askAbout = (tab: Widget | null): void => ask((tab as { context?: { path?: string } } | null)?.context?.path);

  events.stream.connect((_, { schema_id }) => schema_id === IN_USE_EVENT && wake());
  app.shell.currentChanged?.connect(() => askAbout(app.shell.currentWidget));
  notebooks?.widgetAdded.connect((_, panel) => askAbout(panel));
  files?.model.pathChanged.connect(() => ask(files.model.path));
  ask(files?.model.path ?? '');
  askAbout(app.shell.currentWidget);
  notebooks?.forEach(askAbout);
}
