import { ServerConnection } from '@jupyterlab/services';
import type { Client } from '../api/client';
import { routes, type Located } from '../api/generated';
import { httpClient, type Connection } from '../api/http';
import type { Place } from '../views/host';

export type Project = Located & { client: Client };

function connectionOf(settings: ServerConnection.ISettings): Connection {
  return {
    url: new URL('__annotask/', new URL(settings.baseUrl, location.href)).href,
    // A tab says that it has closed as its page goes away, so that request has to outlive the page.
    fetch: (url, init) =>
      ServerConnection.makeRequest(url, { ...init, keepalive: url.includes(routes['notebooks.close'].path) }, settings),
    openSocket(url) {
      const address = new URL(url);
      // Lab says when the login cookie will not do, as for a server on another host.
      if (settings.appendToken && settings.token) address.searchParams.set('token', settings.token);
      return new settings.WebSocket(address);
    },
  };
}

/** Finds the project that a path belongs to. */
export class Projects {
  private readonly connection: Connection;
  /** One client for each project, so that its views share a socket and a list. */
  private readonly clients = new Map<string, Client>();

  constructor(settings: ServerConnection.ISettings) {
    this.connection = connectionOf(settings);
  }

  /** The address of the project's page outside Lab. */
  shellUrl({ project }: Project, place: Place): string {
    const named = Object.entries({ project, ...place }).filter(
      (field): field is [string, string] => typeof field[1] === 'string' && field[1] !== '',
    );
    return `${this.connection.url}?${new URLSearchParams(named)}`;
  }

  private clientFor(project: string): Client {
    const client = this.clients.get(project) ?? httpClient(this.connection, project || undefined);
    this.clients.set(project, client);
    return client;
  }

  async locate(path: string): Promise<Project> {
    const located = await this.clientFor('').call('projects.locate', { path });
    return { ...located, client: this.clientFor(located.project) };
  }

  /** A kernel names its project by absolute path. It need not have a store yet, and may not be on this server. */
  async at(root: string): Promise<Project> {
    const nearest = await this.locate(root);
    if (nearest.root === root) return nearest;
    const client = this.clientFor(root);
    await client.call('status', {});
    const under = root.startsWith(`${nearest.root}/`) && nearest.serverPath !== null;
    const serverPath = under ? `${nearest.serverPath}${root.slice(nearest.root.length)}`.replace(/^\//, '') : null;
    return { project: root, root, name: root.replace(/^.*\//, ''), serverPath, client };
  }
}
