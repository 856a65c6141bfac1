/** The standalone page at `{base_url}__annotask/`. */
import { signal } from '@preact/signals';
import { h } from 'preact';
import { httpClient, type Connection } from '../api/http';
import type { Place, ProjectHost } from '../views/host';
import { mountWhole } from '../views/mount';
import { WorkbenchView } from '../views/workbench/WorkbenchView';

const PLACE = ['app', 'task', 'terminal', 'page', 'tab'] as const;

function xsrfCookie(): string {
  return /(?:^|;\s*)_xsrf=([^;]*)/.exec(document.cookie)?.[1] ?? '';
}

const connection: Connection = {
  url: new URL('.', location.href).href,
  fetch: (url, init) => fetch(url, { ...init, headers: { ...init.headers, 'X-XSRFToken': xsrfCookie() } }),
  openSocket: (url) => new WebSocket(url),
};

function remember(place: Place): void {
  const url = new URL(location.href);
  // Loading the page has turned a token into a login cookie; it must not stay in the history.
  url.searchParams.delete('token');
  for (const name of PLACE) {
    if (place[name]) url.searchParams.set(name, place[name]);
    else url.searchParams.delete(name);
  }
  if (url.href !== location.href) history.replaceState(null, '', url);
}

const projects: ProjectHost = {
  clientFor: (project) => httpClient(connection, project),
  urlOf: (project) => (project ? `${connection.url}?${new URLSearchParams({ project })}` : connection.url),
  showName: (name) => (document.title = `${name} · Annotask`),
};

const query = new URLSearchParams(location.search);
// On <body>, the view hears keys before anything has been clicked.
mountWhole(document.body, {
  client: projects.clientFor(query.get('project') ?? undefined),
  host: { remember, projects },
  place: signal(Object.fromEntries(PLACE.map((name) => [name, query.get(name) ?? undefined]))),
}).show(h(WorkbenchView, null));
