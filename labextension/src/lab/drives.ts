import { Drive, type Contents, type ServerConnection } from '@jupyterlab/services';

export const WORKTREE_DRIVE = 'Worktree';

/** jupyter-collaboration's drive, RTC, holds the same files as the default one. */
export function isOnServerDisk(contents: Contents.IManager, path: string): boolean {
  return ['', 'RTC'].includes(contents.driveName(path));
}

/** The files of tasks' worktrees. A path begins with a worktree's id. */
export class WorktreeDrive extends Drive {
  constructor(serverSettings: ServerConnection.ISettings) {
    super({ name: WORKTREE_DRIVE, apiEndpoint: '__annotask/worktree-files', serverSettings });
    // With jupyter-collaboration, every document asks for its provider, which knows the server's own files alone.
    const { contentProviderRegistry: providers } = this;
    const find = providers.getProvider.bind(providers);
    providers.getProvider = () => find();
  }

  /** Jupyter's `files/` would give the user's own file. A blob would have Jupyter's origin, where scripts could run. */
  override async getDownloadUrl(path: string): Promise<string> {
    const file = await this.get(path, { type: 'file', format: 'base64', content: true });
    return `data:${file.mimetype ?? 'application/octet-stream'};base64,${String(file.content).replaceAll('\n', '')}`;
  }
}
